"""/faq_follow and /faq_translate: an entry's follow-ups, and its answer in other languages."""

import re

from askonce.entry import Translation
from askonce_bot.desk.refusal import Refusal
from askonce_bot.telegram.staff import drafting, revising
from askonce_bot.telegram.turn import Turn


def follow(turn: Turn) -> None:
    entry_id, rest = drafting.entry_id_in(turn, "entries.follow_usage")
    target_id, text = drafting.entry_id_in(turn, "entries.follow_usage", rest)
    with turn.once():
        turn.desk.authoring.link(turn.author, entry_id, target_id, text.text)
    revising.show(turn, entry_id)


def set_follow_up_only(turn: Turn, entry_id: int, only: int) -> None:
    with turn.once():
        turn.desk.authoring.set_follow_up_only(turn.author, entry_id, bool(only))
    revising.show(turn, entry_id)


def translate(turn: Turn) -> None:
    entry_id, rest = drafting.entry_id_in(turn, "entries.translate_usage")
    language = re.match(r"([a-z]{2})(?![a-z-])[:：]?", rest.text, re.IGNORECASE)
    found = drafting.answer_in(turn, rest[language.end() :].strip()) if language else None
    if not (language and found and found[0]):
        raise Refusal("entries.translate_usage")
    answer, markup = found
    translation = Translation(language[1].lower(), "" if answer == "-" else answer, markup.spans)
    with turn.once():
        turn.desk.authoring.translate(turn.author, entry_id, translation)
    revising.show(turn, entry_id)
