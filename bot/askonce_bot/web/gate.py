"""What holds for every request: the Host header is ours, the body has a limit, and the browser is told to be strict."""

from collections.abc import Callable

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from askonce_bot.desk.refusal import Refusal
from askonce_bot.web.address import Address

BODY_LIMIT = 1_000_000  # bytes, unless a route allows more to someone who has signed in

_LIMIT_KEY = "askonce.body_limit"
_POLICY = (
    b"default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob:; media-src 'self'; "
    b"connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)
_HEADERS = (
    (b"content-security-policy", _POLICY),
    (b"x-content-type-options", b"nosniff"),
    (b"referrer-policy", b"same-origin"),  # With no-referrer, a browser would not name the origin of a form either.
    (b"cross-origin-resource-policy", b"same-origin"),
)


def allow_body(request: Request, limit: int) -> None:
    request.scope[_LIMIT_KEY] = limit


def body_limit(request: Request) -> int:
    return int(request.scope.get(_LIMIT_KEY, BODY_LIMIT))


class Gate:
    """ASGI middleware. `respond` turns an exception into a response."""

    def __init__(self, app: ASGIApp, address: Address, respond: Callable[[Request, Exception], Response]) -> None:
        self._app, self._address, self._respond = app, address, respond

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request, received, started = Request(scope), 0, False
        announced = request.headers.get("content-length", "0")

        async def limited() -> Message:
            nonlocal received
            if int(announced) > body_limit(request):
                raise HTTPException(413)
            message = await receive()
            received += len(message.get("body", b""))
            if received > body_limit(request):
                raise HTTPException(413)
            return message

        async def strict(message: Message) -> None:
            nonlocal started
            if message["type"] == "http.response.start":
                started, message["headers"] = True, [*message["headers"], *_HEADERS]
                if b"cache-control" not in dict(message["headers"]):
                    message["headers"].append((b"cache-control", b"no-store"))
            await send(message)

        try:
            if not self._address.is_ours(request.headers.get("host", "")):
                raise Refusal("web_errors.wrong_host")
            await self._app(scope, limited, strict)
        except Exception as error:
            response = self._respond(request, error)
            if not started:
                await response(scope, receive, strict)
