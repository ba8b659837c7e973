"""The list of entries, and acting on many at once."""

from typing import cast, get_args

from fastapi import APIRouter
from starlette.datastructures import QueryParams
from starlette.responses import Response

from askonce_bot.desk.listing import EntryFilter, Sort, Use
from askonce_bot.desk.refusal import Refusal
from askonce_bot.web.downloads import answer_file
from askonce_bot.web.templating import Pager, whole_number
from askonce_bot.web.visits import Staff, Visit

router = APIRouter()

NO_CATEGORY = " "  # A real category has no space at either end.

_PAGE, _CHOICES = 50, 10  # entries


@router.get("/entries")
def list_entries(visit: Staff) -> Response:
    listing, name = visit.desk.listing, visit.collection.name
    wanted = _filter(visit, visit.request.query_params)
    offset = max(0, whole_number(visit.query("page")) - 1) * _PAGE
    found = listing.find(name, wanted, offset, _PAGE)
    pager = Pager.of(visit.request, _PAGE, found.total)
    return visit.page(
        "entries_page.html",
        found=found if pager.offset == offset else listing.find(name, wanted, pager.offset, _PAGE),
        pager=pager,
        categories=listing.categories(name),
        no_category=NO_CATEGORY,
        sources=visit.desk.sources.of(name),
        uses=get_args(Use),
        sorts=get_args(Sort),
    )


@router.post("/entries")
def act_on_entries(visit: Staff) -> Response:
    authoring, chosen = visit.desk.authoring, visit.numbers("chosen")
    if visit.field("on_all_pages"):
        chosen = visit.desk.listing.ids(visit.collection.name, _filter(visit, QueryParams(visit.field("back")[1:])))
        if len(chosen) != whole_number(visit.field("on_all_pages")):
            raise Refusal("web_entries.list_changed")
    if not chosen:
        return visit.go("entries", "none_chosen")
    removes = visit.field("action") == "remove"
    with visit.changing():
        if removes:
            authoring.remove_all(visit.author, chosen)
        else:
            authoring.set_category(visit.author, chosen, visit.field("category"))
    return visit.go("entries", "removed" if removes else "filed", len(chosen))


@router.get("/entry-choices")
def entry_choices(visit: Staff) -> Response:
    found = visit.desk.listing.find(visit.collection.name, EntryFilter(visit.query("q")), 0, _CHOICES)
    return visit.piece("choices_piece.html", entries=found.entries, words=visit.query("q"))


@router.get("/files/{file_id}")
async def staff_file(visit: Staff, file_id: str) -> Response:
    return await answer_file(visit.console, visit.collection.searched, file_id, unsaved=True)


def _filter(visit: Visit, query: QueryParams) -> EntryFilter:
    use, sort = query.get("use"), query.get("sort")
    return EntryFilter(
        words=query.get("q", ""),
        category=query["category"].strip() if query.get("category") else None,
        use=cast(Use, use) if use in get_args(Use) else None,
        among=_mirroring(visit, query["source"]) if query.get("source") else None,
        sort=cast(Sort, sort) if sort in get_args(Sort) else "oldest",
    )


def _mirroring(visit: Visit, chosen: str) -> set[int]:
    """The entries of the source with this id, or for "none" those of no source."""
    sources, name = visit.desk.sources, visit.collection.name
    ids = [source.id for source in sources.of(name) if chosen in ("none", str(source.id))]
    mirrored = {entry_id for source_id in ids for entry_id in sources.entry_ids(name, source_id)}
    return set(visit.desk.listing.ids(name, EntryFilter())) - mirrored if chosen == "none" else mirrored
