"""Takes an admin's answer to those who asked in private."""

import time
from collections.abc import Iterable
from contextlib import suppress

from askonce.entry import Entry
from askonce_bot.admin.rights import is_member
from askonce_bot.chat.answers import render, vote_buttons
from askonce_bot.hub import Hub
from askonce_bot.locales import catalogue
from askonce_bot.records.places import Place
from askonce_bot.records.questions import Asked
from askonce_bot.sending.letter import Letter
from askonce_bot.turn import Refusal


async def hand_off(hub: Hub, place: Place, entry: Entry, ways_back: Iterable[str]) -> None:
    """Someone who has left the group since gets nothing."""
    for way in ways_back:
        *numbers, language = way.split()
        user_id, message_id, token = map(int, numbers)
        with suppress(Refusal):
            if await is_member(hub, place, user_id):
                t = catalogue(language)
                votes = vote_buttons(t, place.collection, token)
                content = render(entry, None, intro=t("answer.handed_off") + "\n\n", keyboard=[votes])
                hub.outbox.send(Letter(user_id, content, reply_to=message_id))
                key = hub.digest(user_id, token)
                hub.note(Asked(key, place.collection, time.time(), entry.id, entry.question, reply_to=way))
