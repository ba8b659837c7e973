"""The inbox, for a key that may edit."""

from fastapi import APIRouter
from starlette.requests import Request

from askonce.inbox import Card, Resolution
from askonce_bot.desk.refusal import Refusal
from askonce_bot.web.api.callers import ERRORS, Caller, EditKey
from askonce_bot.web.api.entry_routes import records
from askonce_bot.web.api.schemas import (
    AttachBody,
    CardAnswerBody,
    CardsReply,
    JsonObject,
    Offset,
    PageSize,
    SettledReply,
    WholeCardReply,
    next_page,
)
from askonce_bot.web.visits import Id

router = APIRouter(prefix="/inbox", tags=["inbox"], responses=ERRORS)


@router.get("", response_model=CardsReply, summary="List the cards, most asked first")
def list_inbox(caller: EditKey, request: Request, offset: Offset = 0, limit: PageSize = 50) -> JsonObject:
    board, name = caller.console.board, caller.collection.name
    card_ids = board.ids(name)
    cards = [_card(card) for card in board.cards(name, card_ids[offset : offset + limit])]
    return {"cards": cards, "total": len(card_ids), "next": next_page(request, offset, limit, len(card_ids))}


@router.get("/{card_id}", response_model=WholeCardReply, summary="A card, with the entries that may answer it")
def get_card(caller: EditKey, card_id: Id) -> JsonObject:
    card = caller.console.board.card(caller.collection.name, card_id)
    likely = caller.console.board.likely(caller.collection, card) or []
    found = [{"id": each.entry.id, "question": each.entry.question, "confidence": each.confidence} for each in likely]
    return _card(card) | {"likely": found}


@router.post("/{card_id}/answer", response_model=SettledReply, summary="Answer a card with a new entry")
def answer_card(caller: EditKey, card_id: Id, body: CardAnswerBody) -> JsonObject:
    inbox, by = caller.console.desk.inbox, caller.author
    return _settled(caller, inbox.create(by.collection, card_id, body.question, body.answer, author=by.name))


@router.post("/{card_id}/attach", response_model=SettledReply, summary="Make a card's questions phrasings of an entry")
def attach_card(caller: EditKey, card_id: Id, body: AttachBody) -> JsonObject:
    inbox, by = caller.console.desk.inbox, caller.author
    return _settled(caller, inbox.attach(by.collection, card_id, body.entry_id, author=by.name))


@router.post("/{card_id}/approve", response_model=SettledReply, summary="Accept what a card proposes")
def approve_card(caller: EditKey, card_id: Id) -> JsonObject:
    by = caller.author
    return _settled(caller, caller.console.desk.inbox.approve(by.collection, card_id, author=by.name))


@router.delete("/{card_id}", status_code=204, summary="Dismiss a card")
def dismiss_card(caller: EditKey, card_id: Id) -> None:
    by = caller.author
    _settled(caller, caller.console.desk.inbox.dismiss(by.collection, card_id, author=by.name))


def _card(card: Card) -> JsonObject:
    return {
        "id": card.id,
        "kind": card.kind,
        "examples": card.examples,
        "people": card.people,
        "private": card.private,
        "proposal": card.proposal,
        "entry_id": card.sent.id if card.sent else None,
        "reply": card.reply.answer if card.reply else "",
        "links": card.links,
    }


def _settled(caller: Caller, resolution: Resolution | None) -> JsonObject:
    if resolution is None:
        raise Refusal("inbox.gone")
    return {"entry": records(caller, [resolution.entry])[0] if resolution.entry else None}
