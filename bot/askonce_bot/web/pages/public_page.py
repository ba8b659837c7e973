"""An FAQ that its admins have published, for anyone to read and search."""

from typing import Annotated

from fastapi import APIRouter, Depends
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response

from askonce_bot.desk.console_public import Published
from askonce_bot.desk.throttling import Limit
from askonce_bot.web.console import console_of
from askonce_bot.web.downloads import answer_file
from askonce_bot.web.error_replies import too_many
from askonce_bot.web.templating import Pager, catalogue_for, render
from askonce_bot.web.visits import Id, check_name

router = APIRouter(prefix="/faq/{collection}")

_PAGE = 50  # entries


async def _published(request: Request, collection: str) -> Published:
    check_name(collection)
    _count(console_of(request).public_reads, _visitor(request))
    return console_of(request).public.open(collection)


Faq = Annotated[Published, Depends(_published)]


@router.get("")
async def public_faq(request: Request, faq: Faq) -> Response:
    console = console_of(request)
    if not (text := request.query_params.get("q", "").strip()):
        return await run_in_threadpool(_list, request, faq)
    _count(console.public_searches, _visitor(request))
    _count(console.all_public_searches, "")
    matches = await console.ranked(lambda: console.public.search(faq, text))
    return await run_in_threadpool(_show, request, faq, view="search", entries=matches.entries, is_sure=matches.is_sure)


@router.get("/{entry_id}")
def public_entry(request: Request, faq: Faq, entry_id: Id) -> Response:
    return _show(request, faq, view="entry", entries=[console_of(request).public.entry(faq, entry_id)])


@router.get("/files/{file_id}")
async def public_file(request: Request, faq: Faq, file_id: str) -> Response:
    return await answer_file(console_of(request), faq.collection.searched, file_id)


def _list(request: Request, faq: Published) -> Response:
    public, category = console_of(request).public, request.query_params.get("category")
    categories = public.categories(faq)
    pager = Pager.of(request, _PAGE, sum(categories.values()) if category is None else categories.get(category, 0))
    entries = public.page(faq, category, pager.number - 1, _PAGE)
    return _show(request, faq, view="list", entries=entries, categories=categories, pager=pager)


def _visitor(request: Request) -> str:
    return request.client.host if request.client else ""


def _count(limit: Limit[str], visitor: str) -> None:
    if not limit.allow(visitor):
        raise too_many(limit.wait(visitor))


def _show(request: Request, faq: Published, **values: object) -> Response:
    t, files = catalogue_for(request, faq.collection.language), console_of(request).files
    return render(request, t, "public_page.html", faq=faq, home=f"/faq/{faq.collection.name}", files=files, **values)
