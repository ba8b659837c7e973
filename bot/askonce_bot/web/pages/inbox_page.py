"""The inbox: cards by how many asked, each beside the entries that may answer it."""

import time

from fastapi import APIRouter
from starlette.background import BackgroundTask
from starlette.responses import RedirectResponse, Response

from askonce_bot.desk.console_cards import LARGE
from askonce_bot.desk.refusal import Refusal
from askonce_bot.web.differences import differences
from askonce_bot.web.entry_form import named_entry
from askonce_bot.web.templating import Pager, whole_number
from askonce_bot.web.visits import Id, Staff, Visit

router = APIRouter()

_PAGE = 15  # cards
_RANKING_TIME = 0.03  # seconds; the page asks for the other cards' likely entries once it is shown


@router.get("/inbox")
def list_cards(visit: Staff) -> Response:
    board, collection = visit.console.board, visit.collection
    card_ids = board.ids_at_once(collection.name)
    pager = Pager.of(visit.request, _PAGE, len(card_ids))
    cards = board.cards(collection.name, card_ids[pager.offset : pager.end])
    deadline = time.monotonic() + _RANKING_TIME
    shown = [(card, board.likely(collection, card, may_rank=time.monotonic() < deadline)) for card in cards]
    new = max(0, board.count(collection.name) - len(card_ids))
    response = visit.page("inbox_page.html", shown=shown, pager=pager, new=new, differences=differences)
    if len(card_ids) > LARGE:
        response.background = BackgroundTask(board.ids, collection.name)
    return response


@router.get("/inbox/{card_id}")
def show_card(visit: Staff, card_id: Id) -> Response:
    card = visit.console.board.card(visit.collection.name, card_id)
    likely = visit.console.board.likely(visit.collection, card)
    if visit.query("piece"):
        return visit.piece("likely_piece.html", card=card, likely=likely, back=visit.query("back"))
    return visit.page("inbox_page.html", shown=[(card, likely)], pager=Pager(1, 1, 1), new=0, differences=differences)


@router.post("/inbox")
def act_on_cards(visit: Staff) -> Response:
    if not (chosen := visit.numbers("chosen")):
        return visit.go("inbox", "none_chosen")
    if visit.field("action") == "answer":
        return RedirectResponse(visit.url("entries/new", card=chosen, back=visit.field("back")), 303)
    return _settle(visit, chosen)


@router.post("/inbox/{card_id}")
def act_on_card(visit: Staff, card_id: Id) -> Response:
    visit.console.board.card(visit.collection.name, card_id)
    return _settle(visit, [card_id])


def _settle(visit: Visit, card_ids: list[int]) -> Response:
    inbox, name, author, action = visit.desk.inbox, visit.collection.name, visit.author.name, visit.field("action")
    with visit.changing():
        match action:
            case "attach":
                done = inbox.attach_all(name, card_ids, named_entry(visit, visit.field("entry")), author=author)
            case "dismiss" | "keep_ours":
                done = inbox.dismiss_all(name, card_ids, author=author)
            case "approve":
                done = inbox.approve(name, card_ids[0], author=author)
            case "save_reply":
                done = inbox.save_reply(name, card_ids[0], whole_number(visit.field("reply")), author=author)
            case "split":
                done = inbox.split(name, card_ids[0], author=author)
            case "block":
                done = inbox.block(name, card_ids[0], named_entry(visit, visit.field("entry")), author=author)
            case _:
                raise Refusal("web_errors.not_found")
    if done is None:
        raise Refusal("inbox.gone")
    notice = "saved" if action == "save_reply" else action
    return visit.go("inbox", notice, done.entry.id if done.entry else len(card_ids))
