"""Puts the routes together."""

from importlib.metadata import version

from fastapi import FastAPI
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.staticfiles import StaticFiles
from starlette.types import Scope

from askonce_bot.web.api import asking_routes, entry_routes, inbox_routes
from askonce_bot.web.console import Console, console_of
from askonce_bot.web.error_replies import error_reply
from askonce_bot.web.gate import Gate
from askonce_bot.web.pages import (
    admin_pages,
    editor_page,
    entries_page,
    history_page,
    import_page,
    inbox_page,
    public_page,
    rules_page,
    sign_in_page,
    statistics_page,
    try_page,
)

_OF_A_COLLECTION = (
    entries_page,
    editor_page,
    inbox_page,
    try_page,
    statistics_page,
    import_page,
    history_page,
    rules_page,
    admin_pages,
)


class _Assets(StaticFiles):
    async def get_response(self, path: str, scope: Scope) -> Response:
        response = await super().get_response(path, scope)
        response.headers["cache-control"] = "no-cache"  # Kept by the browser, and checked, so an upgrade shows at once.
        return response


def build_application(console: Console) -> FastAPI:
    application = FastAPI(
        title="askonce",
        summary="Ask an FAQ, and work on its entries and inbox. A key belongs to one collection.",
        version=version("askonce"),
        docs_url=None,  # Those pages load scripts from another host.
        redoc_url=None,
        redirect_slashes=False,
        generate_unique_id_function=lambda route: route.name,
    )
    for kind in (HTTPException, RequestValidationError):  # Any other reaches the gate.
        application.add_exception_handler(kind, error_reply)
    application.state.console = console
    application.add_middleware(Gate, address=console.address, respond=error_reply)
    application.get("/healthz", summary="Whether the server can read its database")(health)
    for routes in (asking_routes, entry_routes, inbox_routes):
        application.include_router(routes.router, prefix="/api/v1")
    for pages in _OF_A_COLLECTION:
        application.include_router(pages.router, prefix="/c/{collection}", include_in_schema=False)
    for pages in (sign_in_page, public_page):
        application.include_router(pages.router, include_in_schema=False)
    application.mount("/static", _Assets(packages=[("askonce_bot.web", "static")]))
    return application


def health(request: Request) -> dict[str, str]:
    kb = console_of(request).desk.kb
    kb.store.meta("database_id")
    return {"status": "ok", "model": kb.model.status.state if kb.settings.ranker == "hybrid" else "off"}
