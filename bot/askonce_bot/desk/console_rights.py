"""What someone who has signed in, or the holder of a key, may do. It is asked anew at each request."""

from contextlib import suppress

from askonce.entry import SHARED
from askonce_bot.desk.access import Access, Role, Roster
from askonce_bot.desk.keys import ApiKey
from askonce_bot.desk.refusal import Refusal
from askonce_bot.desk.settings import Collection
from askonce_bot.desk.sign_ins import Person
from askonce_bot.desk.throttling import MINUTE, Expiring


class NoRoster:
    """For a console with no Telegram to ask. Not knowing grants nothing."""

    async def is_admin(self, chat_id: int, user_id: int) -> bool:
        raise Refusal("web_errors.no_telegram")

    is_member = is_admin


class Rights:
    def __init__(self, access: Access, roster: Roster) -> None:
        self._access, self._roster = access, roster
        self._confirmed: Expiring[int, bool] = Expiring(10_000, MINUTE)  # by the id of a key

    def is_owner(self, person: Person) -> bool:
        return person.user_id is None or person.user_id in self._access.owners

    async def role_in(self, person: Person, collection: Collection) -> Role | None:
        """ADMIN, STAFF or none. A link from the command line opens `shared`, and the group that it was printed for."""
        if person.user_id is None:
            return Role.ADMIN if collection.name in (SHARED, person.collection) else None
        for role in (Role.ADMIN, Role.STAFF):
            if await self._access.allows(self._roster, person.user_id, role, collection):
                return role
        return None

    async def open_to(self, person: Person, collections: list[Collection]) -> list[Collection]:
        allowed = []
        for collection in collections:
            with suppress(Refusal):
                if await self.role_in(person, collection):
                    allowed.append(collection)
        return allowed

    async def check_key(self, key: ApiKey, collection: Collection, *, edits: bool) -> None:
        """A key is worth no more than whoever made it. For a mere question, Telegram is asked only once a minute."""
        if edits and not key.may_edit:
            raise Refusal("web_errors.ask_only")
        if collection.status == "refused":
            raise Refusal("web_errors.key_suspended")
        if key.maker_id is not None and (edits or not self._confirmed.get(key.id)):
            is_admin = await self._access.allows(self._roster, key.maker_id, Role.ADMIN, collection)
            self._confirmed.put(key.id, is_admin)
            if not is_admin:
                raise Refusal("web_errors.key_suspended")
