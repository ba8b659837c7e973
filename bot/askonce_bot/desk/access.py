"""Who may do what. The roster is asked each time, so a demoted admin's very next action is refused."""

import secrets
from collections.abc import Iterable
from enum import Enum
from typing import Protocol

from askonce.store.database import Store
from askonce_bot.desk.refusal import Refusal
from askonce_bot.desk.settings import Collection


class Role(Enum):
    MEMBER = "member"
    ADMIN = "admin"
    OWNER = "owner"


class Roster(Protocol):
    """Who is in a group. It raises a Refusal if it cannot find out."""

    async def is_admin(self, chat_id: int, user_id: int) -> bool: ...

    async def is_member(self, chat_id: int, user_id: int) -> bool: ...


class Access:
    def __init__(self, store: Store, owners: Iterable[int]) -> None:
        self._store, self._owners = store, frozenset(owners)
        self.claim_secret = secrets.token_hex(16)  # It works only while there is no owner.

    @property
    def owners(self) -> frozenset[int]:
        """Those in the config, or else whoever claimed the bot."""
        if self._owners:
            return self._owners
        claimed = self._store.meta("owner")
        return frozenset([int(claimed)] if claimed else [])

    def claim(self, user_id: int, secret: str) -> None:
        with self._store.write():
            if self.owners or not secrets.compare_digest(secret.encode(), self.claim_secret.encode()):
                raise Refusal("groups.bad_claim")
            self._store.set_meta("owner", str(user_id))

    async def allows(self, roster: Roster, user_id: int, role: Role, collection: Collection) -> bool:
        """An owner has no rights in a group that they do not administer. Nobody has any in one that is not served."""
        if role is Role.OWNER:
            return user_id in self.owners
        if not collection.is_group:
            return role is Role.MEMBER or user_id in self.owners
        has_role = roster.is_admin if role is Role.ADMIN else roster.is_member
        return collection.served and await has_role(collection.chat_id, user_id)


def denial(role: Role, collection: Collection) -> Refusal:
    if role is Role.ADMIN:
        return Refusal("errors.not_admin" if collection.is_group else "errors.no_group")
    return Refusal("errors.not_owner" if role is Role.OWNER else "errors.not_member")
