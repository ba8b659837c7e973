"""Who is calling: the key in the Authorization header, checked and counted at each request."""

import time
from dataclasses import dataclass
from typing import Annotated, Any

from fastapi import Depends
from fastapi.openapi.models import HTTPBearer
from fastapi.security.base import SecurityBase
from starlette.requests import Request

from askonce_bot.desk.authoring import Author
from askonce_bot.desk.keys import ApiKey
from askonce_bot.desk.refusal import Refusal
from askonce_bot.desk.settings import Collection
from askonce_bot.desk.throttling import MINUTE
from askonce_bot.web.api.schemas import ErrorReply
from askonce_bot.web.console import Console, console_of
from askonce_bot.web.error_replies import too_many

ERRORS: dict[int | str, dict[str, Any]] = {
    status: {"model": ErrorReply, "description": description}
    for status, description in {
        400: "The request cannot be read, or names another host",
        401: "The key is missing, wrong or removed",
        403: "The key may not do this",
        404: "The key's collection has no such thing",
        409: "It repeats or would overwrite something",
        413: "The body is over 1 MB",
        422: "A value cannot be used",
        429: "The key has made too many requests. Retry-After gives the seconds to wait",
        503: "The database failed, or Telegram could not confirm the key's maker",
    }.items()
}


@dataclass(frozen=True, slots=True)
class Caller:
    console: Console
    key: ApiKey
    collection: Collection

    @property
    def author(self) -> Author:
        return Author(self.collection.name, f"API: {self.key.name}")


class _KeyCheck(SecurityBase):
    """A dependency that is also the security scheme of /openapi.json, since each dependency costs a question time."""

    def __init__(self, *, edits: bool) -> None:
        self.model, self.scheme_name, self._edits = HTTPBearer(), "key", edits

    async def __call__(self, request: Request) -> Caller:
        """These reads take less time than handing them to a thread would."""
        console = console_of(request)
        scheme, _, secret = request.headers.get("authorization", "").partition(" ")
        with console.desk.kb.store.read():
            if scheme.lower() != "bearer" or (key := console.keys.find(secret.strip())) is None:
                raise Refusal("web_errors.bad_key")
            collection = console.desk.settings.get(key.collection)
        if not console.key_requests.allow(key.id):
            raise too_many(console.key_requests.wait(key.id))
        await console.rights.check_key(key, collection, edits=self._edits)
        if time.time() - (key.used or 0) > MINUTE:
            console.desk.batch.add(console.keys.note_use, key.id)
        return Caller(console, key, collection)


AnyKey = Annotated[Caller, Depends(_KeyCheck(edits=False))]
EditKey = Annotated[Caller, Depends(_KeyCheck(edits=True))]
