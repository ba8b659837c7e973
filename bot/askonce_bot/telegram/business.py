"""A Telegram Business account connects the bot, and the owners decide whether to serve it."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from telegram.error import BadRequest, Forbidden

from askonce.entry import SHARED
from askonce_bot.desk import Desk
from askonce_bot.desk.businesses import Business
from askonce_bot.locales import Catalogue
from askonce_bot.telegram.buttons import button
from askonce_bot.telegram.client import Client
from askonce_bot.telegram.notices import tell_owners
from askonce_bot.telegram.sending.letter import Content
from askonce_bot.telegram.sending.raw import call
from askonce_bot.telegram.sending.rich import rich, short


async def connected(desk: Desk, client: Client, connection: Mapping[str, Any]) -> None:
    """`connection` is a BusinessConnection, as JSON. The owners are asked once for each account but their own."""
    client.connections.drop(connection["id"])  # A customer's message must not find it before the account is stored.
    user = connection["user"]
    name = short(f"{user.get('first_name', '')} {user.get('last_name', '')}")
    business = Business(user["id"], name, "approved" if user["id"] in desk.access.owners else "pending")
    is_new = connection.get("is_enabled") and await client.threads.write(desk.businesses.meet, business)
    client.connections.put(connection["id"], connection)
    if is_new and business.status == "pending":
        await tell_owners(desk, client, lambda t: request(t, business))


async def served_holder(desk: Desk, client: Client, connection_id: str) -> int | None:
    """The user id of the account, if the bot may answer for it."""
    if client.connections.get(connection_id) is None:
        with suppress(BadRequest, Forbidden):
            found = await call(client.bot, "getBusinessConnection", business_connection_id=connection_id)
            if isinstance(found, dict):
                await connected(desk, client, found)
    connection = client.connections.get(connection_id)
    if not (connection and connection.get("is_enabled") and connection.get("rights", {}).get("can_reply")):
        return None
    business = await client.threads.read(desk.businesses.get, connection["user"]["id"])
    return business.user_id if business and business.status == "approved" else None


def request(t: Catalogue, business: Business) -> Content:
    approve = button(t("groups.approve"), "biz", SHARED, business.user_id, 1)
    refuse = button(t("business.refuse"), "biz", SHARED, business.user_id, 0)
    return Content(rich(t("business.request", name=business.name, id=business.user_id)), [[approve, refuse]])
