"""Turns any failure into a page in the visitor's language, or into the API's one error format."""

from dataclasses import dataclass, field
from http import HTTPStatus
from math import ceil

from fastapi.exceptions import RequestValidationError
from fastapi.routing import iter_route_contexts
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response

from askonce import errors
from askonce_bot.desk.refusal import Refusal, explained, log_bug
from askonce_bot.locales import ENGLISH, Catalogue, catalogue
from askonce_bot.web.console import console_of
from askonce_bot.web.gate import body_limit
from askonce_bot.web.templating import catalogue_for, render

_REFUSALS = {
    "web_errors.wrong_host": 400,
    "web_errors.signed_out": 401,
    "web_errors.bad_key": 401,
    "web_errors.link_used": 403,
    "web_errors.stale_form": 403,
    "web_errors.foreign_form": 403,
    "web_errors.not_staff": 403,
    "web_errors.admins_only": 403,
    "web_errors.ask_only": 403,
    "web_errors.key_suspended": 403,
    "sources.owners_only": 403,
    "answer.not_yours": 403,
    "web_errors.not_found": 404,
    "web_errors.job_gone": 404,
    "errors.entry_gone": 404,
    "errors.expired": 404,
    "inbox.gone": 404,
    "sources.gone": 404,
    "answer.voted_already": 409,
    "web_history.moved_on": 409,
    "web_editor.changed_meanwhile": 409,
    "web_entries.list_changed": 409,
    "web_errors.no_telegram": 503,
    "errors.try_again": 503,
}
_CODES = {
    400: "bad_request",
    401: "unauthorized",
    403: "forbidden",
    404: "not_found",
    405: "method_not_allowed",
    409: "conflict",
    413: "too_large",
    422: "invalid",
    429: "rate_limited",
    500: "internal",
    503: "unavailable",
}
# The editor's fields that are shown back if it cannot be opened again.
_TYPED = ("question", "answer", "phrasings", "category", "translation", "button_text", "button_url", "follow_up_text")


@dataclass(frozen=True, slots=True)
class Trouble:
    status: int
    message: str
    headers: dict[str, str] = field(default_factory=dict)


def too_many(seconds: float) -> HTTPException:
    return HTTPException(429, headers={"retry-after": str(ceil(seconds))})


def trouble(t: Catalogue, error: Refusal | errors.AskonceError) -> Trouble:
    match error:
        case Refusal(key="errors.expired"):
            return Trouble(404, t("web_errors.no_ask"))
        case Refusal():
            return Trouble(_REFUSALS.get(error.key, 422), explained(t, error))
        case errors.NoSuchEntryError():
            return Trouble(404, t("web_errors.no_entry", id=error.entry_id))
        case errors.DuplicateError():
            return Trouble(409, t("web_errors.duplicate", id=error.entry_id, text=error.text))
        case errors.EmptyAnswerError():
            return Trouble(422, t("web_errors.empty_answer"))
        case errors.ChangedSinceError() | errors.EditedMeanwhileError():
            return Trouble(409, explained(t, error))
    return Trouble(422 if isinstance(error, errors.EntryError) else 503, explained(t, error))


def error_reply(request: Request, error: Exception) -> Response:
    path = request.scope["path"]
    if path.startswith("/api/"):
        found = _trouble_of(request, catalogue(ENGLISH), error)
        challenge = {"www-authenticate": "Bearer"} if found.status == 401 else {}
        body = {"error": {"code": _CODES[found.status], "message": found.message.encode(errors="replace").decode()}}
        return JSONResponse(body, found.status, found.headers | challenge)
    t = catalogue_for(request, getattr(request.state, "language", ""))
    # A page takes no typed value but the ids in its path.
    found = _trouble_of(request, t, HTTPException(404) if isinstance(error, RequestValidationError) else error)
    form = getattr(request.state, "form", None)
    typed = [text for name in _TYPED for text in form.getlist(name) if text and isinstance(text, str)] if form else []
    values = {"trouble": found, "typed": typed, "back": _back(request), "is_public": path.startswith("/faq/")}
    response = render(request, t, "error_page.html", found.status, **values)
    response.headers.update(found.headers)
    return response


def _back(request: Request) -> str:
    """The page that the visitor came from, if it is one of ours."""
    referer = request.headers.get("referer", "")
    origins = console_of(request).address.origins(request.headers.get("host", ""))
    return referer if any(referer.startswith(f"{origin}/c/") for origin in origins) else ""


def _trouble_of(request: Request, t: Catalogue, error: Exception) -> Trouble:
    match error:
        case Refusal() | errors.AskonceError():
            return trouble(t, error)
        case RequestValidationError(body=bytes()):  # It was not even read as JSON.
            return Trouble(422, t("web_errors.not_json"))
        case RequestValidationError():
            first = error.errors()[0]
            return Trouble(422, f"{'.'.join(map(str, first['loc']))[:200]}: {first['msg']}.")
        case HTTPException(status_code=404):
            return Trouble(404, t("web_errors.not_found"))
        case HTTPException(status_code=405):  # The framework names the methods of only one route.
            routes = (
                route for route in iter_route_contexts(request.app.routes) if route.path_regex.match(request.url.path)
            )
            allowed = sorted({method for route in routes for method in route.methods or ()})
            return Trouble(405, f"{error.detail}.", {"allow": ", ".join(allowed)})
        case HTTPException(status_code=413):
            return Trouble(413, t("web_errors.too_large", limit=body_limit(request) // 1_000_000))
        case HTTPException(status_code=429):
            return Trouble(429, t("web_errors.slow_down"), dict(error.headers or {}))
        case HTTPException():
            return Trouble(error.status_code, f"{error.detail.rstrip('.')}.", dict(error.headers or {}))
        case ClientDisconnect():
            return Trouble(400, HTTPStatus.BAD_REQUEST.phrase)
    log_bug(error)
    return Trouble(500, t("web_errors.bug"))
