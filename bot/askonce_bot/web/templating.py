"""Renders templates in the visitor's language. Every value is escaped."""

from dataclasses import dataclass
from datetime import datetime
from functools import cache
from math import ceil
from urllib.parse import quote, urlencode

from jinja2 import Environment, PackageLoader, StrictUndefined
from starlette.requests import Request
from starlette.responses import HTMLResponse

from askonce_bot.desk.presentation import LONG_ANSWER, OPENING
from askonce_bot.locales import ENGLISH, Catalogue, catalogue, languages, supported
from askonce_bot.web.answer_html import answer_html, is_safe_link

_LANGUAGE_COOKIE = "askonce_language"
_YEAR = 365 * 86_400  # seconds


@dataclass(frozen=True, slots=True)
class Pager:
    number: int  # from 1
    size: int
    total: int  # items

    @classmethod
    def of(cls, request: Request, size: int, total: int) -> "Pager":
        """A page past the end becomes the last, as after its items were removed."""
        return cls(max(1, min(whole_number(request.query_params.get("page", "")), ceil(total / size))), size, total)

    @property
    def offset(self) -> int:
        return (self.number - 1) * self.size

    @property
    def end(self) -> int:
        return min(self.offset + self.size, self.total)


def whole_number(text: str) -> int:
    """0 for anything else."""
    return int(text) if text.isdecimal() and len(text) < 19 else 0


@cache
def environment() -> Environment:
    made = Environment(
        loader=PackageLoader("askonce_bot.web"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    made.globals |= {"answer_html": answer_html, "catalogue": catalogue, "languages": languages}
    made.globals |= {"LONG_ANSWER": LONG_ANSWER, "OPENING": OPENING}
    made.filters |= {"number": "{:,}".format, "percent": "{:.0%}".format, "moment": _moment, "segment": _segment}
    made.tests["safe_link"] = is_safe_link
    return made


def compile_templates() -> None:
    """Otherwise each page is slow the first time."""
    for name in environment().list_templates():
        environment().get_template(name)


def catalogue_for(request: Request, preferred: str = "") -> Catalogue:
    """What the visitor chose here, or else `preferred`, or else what the browser asks for."""
    accepted = (part.partition(";")[0].strip() for part in request.headers.get("accept-language", "").split(","))
    codes = (request.query_params.get("lang"), request.cookies.get(_LANGUAGE_COOKIE), preferred, *accepted)
    return catalogue(next(filter(None, map(supported, codes)), ENGLISH))


def render(request: Request, t: Catalogue, template: str, status: int = 200, /, **values: object) -> HTMLResponse:
    def here(**changes: object) -> str:
        """This page's query, with some values changed. None removes one."""
        query = {**request.query_params, "lang": None, **changes}
        return "?" + urlencode({name: value for name, value in query.items() if value is not None})

    common = {"t": t, "here": here, "query": request.query_params, "is_get": request.method == "GET"}
    response = HTMLResponse(environment().get_template(template).render(common | values), status)
    if chosen := supported(request.query_params.get("lang")):
        response.set_cookie(_LANGUAGE_COOKIE, chosen, _YEAR, httponly=True)
    return response


def _segment(text: str) -> str:
    """As one part of a path. Jinja's `urlencode` leaves slashes, and an imported file's id may hold any."""
    return quote(text, safe="")


def _moment(timestamp: float) -> str:
    """By the server's clock."""
    return datetime.fromtimestamp(timestamp).strftime("%Y-%m-%d %H:%M")
