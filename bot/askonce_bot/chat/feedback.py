"""Members' taps and votes. They are evidence for the inbox, and never change the FAQ."""

import time
from dataclasses import replace

from askonce_bot.chat import incoming
from askonce_bot.chat.answers import render, vote_buttons
from askonce_bot.chat.browse import visible
from askonce_bot.chat.questions import pseudonym
from askonce_bot.hub import Hub
from askonce_bot.records.questions import Asked
from askonce_bot.turn import Refusal, Turn


async def vote(turn: Turn, token: int, helpful: int) -> None:
    hub, asked = turn.hub, await _asked(turn, token)
    if asked.entry_id is None:
        raise Refusal("errors.expired")
    if hub.memory.votes.get((asked.key, turn.user.id)):
        raise Refusal("answer.voted_already")
    hub.memory.votes.put((asked.key, turn.user.id), True)
    hub.batch.add(_save_vote, hub, asked, pseudonym(hub, turn.user.id), bool(helpful), time.time())
    turn.toast = turn.t("answer.thanks" if helpful else "answer.sorry")


async def pick(turn: Turn, token: int, entry_id: int) -> None:
    hub, asked = turn.hub, await _open_question(turn, token)
    entry = await visible(turn, entry_id)
    votes = vote_buttons(turn.t, turn.collection, token)
    turn.send(render(entry, turn.user, turn.place.title, keyboard=[votes]), replace=True)
    hub.note(replace(asked, entry_id=entry.id))
    _to_inbox(turn, asked, entry.id)


async def none_of_these(turn: Turn, token: int) -> None:
    _to_inbox(turn, await _open_question(turn, token), None)
    turn.say(turn.t("answer.unknown_private" if turn.private else "answer.unknown"))


async def _asked(turn: Turn, token: int) -> Asked:
    """The chat is part of the key, so a token is of no use in any other."""
    asked = await turn.hub.asked(turn.hub.digest(turn.message.chat_id, token))
    if asked is None or asked.collection != turn.collection:
        raise Refusal("errors.expired")
    return asked


async def _open_question(turn: Turn, token: int) -> Asked:
    asked = await _asked(turn, token)
    if asked.entry_id is not None or not asked.text:
        raise Refusal("errors.expired")
    if asked.asker not in ("", pseudonym(turn.hub, turn.user.id)):
        raise Refusal("answer.not_yours")
    turn.t = incoming.language_for(turn.place, turn.user, asked.text, question=True)
    return asked


def _to_inbox(turn: Turn, asked: Asked, picked: int | None) -> None:
    hub, asker = turn.hub, pseudonym(turn.hub, turn.user.id)
    hub.batch.add(
        hub.inbox.record,
        asked.collection,
        asked.text,
        asker=asker,
        entry_id=picked,
        reply_to=asked.reply_to,
        now=time.time(),
    )


def _save_vote(hub: Hub, asked: Asked, voter: str, helpful: bool, now: float) -> None:
    if hub.questions.vote(asked.key, voter, helpful) and not helpful and asked.text:
        hub.inbox.record(
            asked.collection,
            asked.text,
            asker=voter,
            kind="unhelpful",
            entry_id=asked.entry_id,
            reply_to=asked.reply_to,
            now=now,
        )
