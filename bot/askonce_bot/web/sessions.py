"""The cookie of someone who has signed in, and the proof that a form came from one of our pages (CSRF)."""

import hmac
from dataclasses import dataclass

from starlette.datastructures import FormData
from starlette.requests import Request
from starlette.responses import Response

from askonce_bot.desk.refusal import Refusal
from askonce_bot.desk.sign_ins import SESSION_LIFETIME, Person
from askonce_bot.web.console import console_of
from askonce_bot.web.gate import BODY_LIMIT

_COOKIE = "askonce_session"
_MOST_FILES = 50


@dataclass(frozen=True, slots=True)
class Session:
    secret: str
    person: Person

    @property
    def form_token(self) -> str:
        return hmac.new(self.secret.encode(), b"form", "sha256").hexdigest()

    def check(self, form: FormData) -> None:
        if not hmac.compare_digest(str(form.get("csrf", "")).encode(errors="replace"), self.form_token.encode()):
            raise Refusal("web_errors.stale_form")


def session_of(request: Request) -> Session:
    secret = request.cookies.get(_cookie_name(request), "")
    if (person := console_of(request).desk.sign_ins.signed_in(secret)) is None:
        raise Refusal("web_errors.signed_out")
    request.state.language = person.language
    return Session(secret, person)


def set_session(request: Request, response: Response, secret: str) -> None:
    """An empty secret removes the cookie."""
    lifetime = SESSION_LIFETIME if secret else 0
    response.set_cookie(_cookie_name(request), secret, lifetime, secure=_is_https(request), httponly=True)


def check_origin(request: Request) -> None:
    """A browser always says where a form comes from. Any other program has no cookie but its own."""
    origin, ours = request.headers.get("origin"), console_of(request).address.origins(request.headers["host"])
    site = request.headers.get("sec-fetch-site", "same-origin")
    if (origin is not None and origin not in ours) or site not in ("same-origin", "none"):
        raise Refusal("web_errors.foreign_form")


async def read_form(request: Request) -> FormData:
    """It is kept with the request, so that a page which reports a failure can show what was typed."""
    form = request.state.form = await request.form(max_files=_MOST_FILES, max_part_size=4 * BODY_LIMIT)
    return form


def _is_https(request: Request) -> bool:
    """A proxy on this machine says so in a header. One elsewhere is known by the public name."""
    address = console_of(request).address
    return request.url.scheme == "https" or f"https://{request.headers['host']}" == address.url


def _cookie_name(request: Request) -> str:
    """With the prefix, a browser lets no other subdomain set it."""
    return f"__Host-{_COOKIE}" if _is_https(request) else _COOKIE
