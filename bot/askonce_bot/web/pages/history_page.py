"""The history of changes, with differences, undo and redo."""

from fastapi import APIRouter
from starlette.responses import Response

from askonce_bot.web.differences import differences
from askonce_bot.web.templating import Pager, whole_number
from askonce_bot.web.visits import Id, Staff

router = APIRouter()

_LINES, _ENTRIES = 30, 10  # on a page


@router.get("/history")
def list_changes(visit: Staff) -> Response:
    changes, name, entry_id = visit.console.changes, visit.collection.name, whole_number(visit.query("entry"))
    lines = changes.lines(name, entry_id)
    pager = Pager.of(visit.request, _LINES, len(lines))
    return visit.page(
        "history_page.html",
        lines=lines[pager.offset : pager.end],
        pager=pager,
        entry_id=entry_id,
        reversible=changes.reversible(name),
    )


@router.get("/history/{change_id}")
def show_change(visit: Staff, change_id: Id) -> Response:
    changes, name, entry_id = visit.console.changes, visit.collection.name, whole_number(visit.query("entry"))
    line = changes.line(name, change_id)
    pager = Pager.of(visit.request, _ENTRIES, 1 if entry_id else line.entry_count)
    versions = changes.versions(name, change_id, pager.offset, _ENTRIES, entry_id)
    shown = [(each, differences(each.before, each.after)) for each in versions]
    return visit.page("change_page.html", line=line, shown=shown, pager=pager, reversible=changes.reversible(name))


@router.post("/history/{change_id}")
def reverse_change(visit: Staff, change_id: Id) -> Response:
    changes = visit.console.changes
    is_redo = changes.line(visit.collection.name, change_id).action == "undo"
    changes.reverse(visit.author, change_id)
    page = visit.field("from")
    return visit.go(page if page in ("entries", "inbox", "rules") else "history", "redone" if is_redo else "undone")


@router.post("/history/{change_id}/{entry_id}")
def restore_entry(visit: Staff, change_id: Id, entry_id: Id) -> Response:
    with visit.changing():
        visit.console.changes.restore(visit.author, change_id, entry_id)
    return visit.go("history", "restored", entry_id)
