"""One request by a member of staff, with its rights checked, and the ways to reply to it."""

import re
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Annotated
from urllib.parse import urlencode

from fastapi import Depends, Path
from starlette.datastructures import FormData, UploadFile
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response

from askonce.entry import SHARED
from askonce.files import MAX_BYTES
from askonce_bot.desk import Desk
from askonce_bot.desk.access import Role
from askonce_bot.desk.authoring import Author
from askonce_bot.desk.refusal import Refusal
from askonce_bot.desk.settings import Collection
from askonce_bot.locales import Catalogue
from askonce_bot.web.console import Console, console_of
from askonce_bot.web.gate import BODY_LIMIT, allow_body
from askonce_bot.web.sessions import Session, check_origin, read_form, session_of
from askonce_bot.web.templating import catalogue_for, render, whole_number

_NOTICE_COOKIE = "askonce_notice"
_NOTICE_LIFETIME = 60  # seconds
_COLLECTION = re.compile(rf"{SHARED}|-[1-9][0-9]{{0,17}}")


@dataclass(frozen=True, slots=True)
class Notice:
    """What the last form did, shown once on the page that follows it."""

    text: str
    change_id: int  # for the Undo button; 0 without one


@dataclass
class Visit:
    request: Request
    console: Console
    session: Session
    collection: Collection
    is_admin: bool
    form: FormData
    t: Catalogue
    _change_id: int = 0

    @property
    def desk(self) -> Desk:
        return self.console.desk

    @property
    def author(self) -> Author:
        return Author(self.collection.name, self.session.person.name)

    @property
    def is_owner(self) -> bool:
        return self.console.rights.is_owner(self.session.person)

    def query(self, name: str) -> str:
        return self.request.query_params.get(name, "").strip()

    def field(self, name: str) -> str:
        return next(iter(self.fields(name)), "").strip()

    def fields(self, name: str) -> list[str]:
        return [value for value in self.form.getlist(name) if isinstance(value, str)]

    def numbers(self, name: str) -> list[int]:
        """From the form, or from the query of a GET."""
        given = self.fields(name) if self.request.method == "POST" else self.request.query_params.getlist(name)
        return [number for number in map(whole_number, given) if number]

    def uploads(self, name: str) -> list[UploadFile]:
        return [value for value in self.form.getlist(name) if isinstance(value, UploadFile) and value.filename]

    def url(self, path: str, **query: object) -> str:
        """Within this collection."""
        return f"/c/{self.collection.name}/{path}" + (f"?{urlencode(query, doseq=True)}" if query else "")

    def page(self, template: str, status: int = 200, /, **values: object) -> Response:
        waiting = self.console.board.count(self.collection.name)
        response = self.piece(template, status, notice=self._notice(), waiting=waiting, **values)
        if _NOTICE_COOKIE in self.request.cookies:
            response.delete_cookie(_NOTICE_COOKIE)
        return response

    def piece(self, template: str, status: int = 200, /, **values: object) -> Response:
        """For a script to put into a page."""
        return render(self.request, self.t, template, status, visit=self, url=self.url, **values)

    @contextmanager
    def changing(self) -> Iterator[None]:
        """One transaction. If it makes a change, the notice that follows can undo that very one."""
        changes, name = self.console.changes, self.collection.name
        with self.desk.kb.store.write():
            before = changes.reversible(name).undo
            yield
            after = changes.reversible(name).undo
        self._change_id = after if after and after != before else 0

    def go(self, path: str, notice: str = "", number: int = 0) -> Response:
        """Redirects, so that a reload does nothing twice. `notice` is a key of the section web_done."""
        back = self.field("back").lstrip("?")  # the query of the list that the form was in
        response = RedirectResponse(self.url(path) + (f"?{back}" if back else ""), 303)
        if notice:
            value = f"{notice}:{number}:{self._change_id}"
            response.set_cookie(_NOTICE_COOKIE, value, _NOTICE_LIFETIME, httponly=True)
        return response

    def _notice(self) -> Notice | None:
        found = re.fullmatch(r"(\w+):(\d{1,18}):(\d{1,18})", self.request.cookies.get(_NOTICE_COOKIE, ""))
        if not found or f"web_done.{found[1]}" not in self.t.messages:
            return None
        return Notice(self.t(f"web_done.{found[1]}", number=found[2]), int(found[3]))


def check_name(collection: str) -> None:
    if not _COLLECTION.fullmatch(collection):
        raise Refusal("web_errors.not_found")


def _visit_as(role: Role, body_limit: int = BODY_LIMIT) -> Callable[[Request, str], AsyncIterator[Visit]]:
    async def visit(request: Request, collection: str) -> AsyncIterator[Visit]:
        console, posts, form = console_of(request), request.method == "POST", FormData()
        if posts:
            check_origin(request)
        try:
            try:
                session = session_of(request)
                check_name(collection)
                chosen = console.desk.settings.get(collection)
                held = await console.rights.role_in(session.person, chosen)
                if held not in (role, Role.ADMIN):
                    raise Refusal("web_errors.admins_only" if held else "web_errors.not_staff")
            except Refusal:
                with suppress(HTTPException):  # Within the usual limit, what was typed is shown back.
                    await read_form(request)
                raise
            if posts:
                allow_body(request, body_limit)
                session.check(form := await read_form(request))
            t = catalogue_for(request, session.person.language)
            yield Visit(request, console, session, chosen, held is Role.ADMIN, form, t)
        finally:
            await request.close()

    return visit


Staff = Annotated[Visit, Depends(_visit_as(Role.STAFF))]
StaffUpload = Annotated[Visit, Depends(_visit_as(Role.STAFF, MAX_BYTES + BODY_LIMIT))]
Admin = Annotated[Visit, Depends(_visit_as(Role.ADMIN))]
Id = Annotated[int, Path(ge=1, lt=2**63)]
