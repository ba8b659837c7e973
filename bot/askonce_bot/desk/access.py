"""Who may do what. The roster is asked each time, so a demoted admin's very next action is refused."""

import secrets
from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum
from typing import Protocol

from askonce.store import collections
from askonce.store.collections import BY_NAME
from askonce.store.database import Store
from askonce_bot.desk.refusal import Refusal
from askonce_bot.desk.settings import Collection

_USER_IDS = 2**52  # Telegram's are below this.
_LONGEST_NAME = 130  # characters


class Role(Enum):
    MEMBER = "member"
    STAFF = "staff"  # an admin or an editor: the entries, the rules and the inbox
    ADMIN = "admin"  # also the settings and the editors; for `shared`, an owner
    OWNER = "owner"


@dataclass(frozen=True, slots=True)
class Editor:
    user_id: int
    name: str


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

    def editors(self, collection: str) -> list[Editor]:
        query = f"SELECT user_id, name FROM editors WHERE collection_id = {BY_NAME} ORDER BY name, user_id"
        with self._store.read() as db:
            return [Editor(*row) for row in db.execute(query, [collection])]

    def add_editor(self, collection: str, editor: Editor) -> None:
        if not 0 < editor.user_id < _USER_IDS:
            raise Refusal("editors.bad_id")
        with self._store.write() as db:
            row = [collections.ensure(db, collection), editor.user_id, editor.name[:_LONGEST_NAME]]
            db.execute("INSERT OR REPLACE INTO editors VALUES (?, ?, ?)", row)

    def remove_editor(self, collection: str, user_id: int) -> None:
        with self._store.write() as db:
            delete = f"DELETE FROM editors WHERE collection_id = {BY_NAME} AND user_id = ?"
            db.execute(delete, [collection, user_id if 0 < user_id < _USER_IDS else 0])

    def is_editor(self, collection: str, user_id: int) -> bool:
        return any(editor.user_id == user_id for editor in self.editors(collection))

    async def allows(self, roster: Roster, user_id: int, role: Role, collection: Collection) -> bool:
        """An owner has no rights in a group that they do not administer, nor has an editor who has left it.

        Nobody has any in a group that is not served.
        """
        if role is Role.OWNER:
            return user_id in self.owners
        edits = role is Role.STAFF and self.is_editor(collection.name, user_id)
        if not collection.is_group:
            return role is Role.MEMBER or edits or user_id in self.owners
        has_role = roster.is_member if role is Role.MEMBER or edits else roster.is_admin
        return collection.served and await has_role(collection.chat_id, user_id)


def denial(role: Role, collection: Collection) -> Refusal:
    if role in (Role.STAFF, Role.ADMIN):
        return Refusal("errors.not_admin" if collection.is_group else "errors.no_group")
    return Refusal("errors.not_owner" if role is Role.OWNER else "errors.not_member")
