"""What an entry must be before it is stored."""

import json
import re
from dataclasses import dataclass, replace

from askonce.entry import MAX_ANSWER, MAX_PHRASINGS, MAX_QUESTION, Entry, Markup, Translation
from askonce.errors import EmptyAnswerError, EntryError, NothingToIndexError, NotUnicodeError, TooLongError
from askonce.store.entries import Indexed, Passages, analysed_passages
from askonce.text.tokeniser import Tokeniser

MAX_CATEGORY = 200  # characters
MAX_FILES = 50
MAX_FOLLOW_UPS = 50  # With an answer's other buttons, they must stay within Telegram's 100.
MAX_TRANSLATIONS = 50

_IDS = 2**53  # Ids only grow, so one near the largest integer would leave none for later entries.


@dataclass(frozen=True, slots=True)
class Checked:
    """An entry that can be stored, with the analysis of each of its wordings and passages."""

    entry: Entry
    analyses: dict[str, Indexed]
    passages: Passages


def check(entry: Entry, tokeniser: Tokeniser) -> Checked:
    """Trims the wordings, and drops blank and repeated ones. The answer stays as it is, since spans point into it."""
    try:
        labels = (follow_up.text for follow_up in entry.markup.follow_ups)
        answers = (translation.answer for translation in entry.translations)
        "".join((entry.answer, entry.category, *entry.wordings, *labels, *answers)).encode()
        json.dumps(dict(entry.extra))
    except UnicodeEncodeError as error:
        raise NotUnicodeError from error
    except (TypeError, ValueError) as error:
        raise EntryError(f"An entry holds text, and its extra keys hold JSON values: {error}.") from error
    if not 0 <= entry.id < _IDS:
        raise EntryError(f"An entry cannot have the id {entry.id}. Leave it at 0, and it will be given one.")
    if len(entry.phrasings) > MAX_PHRASINGS:
        raise TooLongError("phrasings", MAX_PHRASINGS)
    if len(entry.answer) > MAX_ANSWER:
        raise TooLongError("answer", MAX_ANSWER)
    if not entry.answer.strip() and not entry.markup.files:
        raise EmptyAnswerError
    if len(category := " ".join(entry.category.split())) > MAX_CATEGORY:
        raise TooLongError("category", MAX_CATEGORY)
    entry = replace(entry, category=category, markup=_markup(entry.markup), translations=_translations(entry))
    analyses = {}
    for text in (entry.question.strip(), *filter(None, map(str.strip, entry.phrasings))):
        if len(text) > MAX_QUESTION:
            raise TooLongError("question", MAX_QUESTION)
        analyses[text] = Indexed.of(tokeniser.analyse(text))
        if not analyses[text].key:
            raise NothingToIndexError(text)
    question, *phrasings = analyses
    passages = analysed_passages(question, entry.answer, tokeniser)
    return Checked(replace(entry, question=question, phrasings=tuple(phrasings)), analyses, passages)


def _markup(markup: Markup) -> Markup:
    if len(markup.files) > MAX_FILES:
        raise TooLongError("files", MAX_FILES)
    if len(markup.follow_ups) > MAX_FOLLOW_UPS:
        raise TooLongError("follow_ups", MAX_FOLLOW_UPS)
    for follow_up in markup.follow_ups:
        if not follow_up.text.strip() or not 0 < follow_up.entry_id < _IDS:
            raise EntryError("A follow-up needs a text for its button, and the id of the entry that it leads to.")
    if markup.page and not re.match(r"https?://\S", markup.page, re.IGNORECASE):
        raise EntryError(f"An answer's page must be an http or https address, and {markup.page!r} is not.")
    return (
        replace(markup, media=markup.album[0], album=markup.album[1:]) if markup.album and not markup.media else markup
    )


def _translations(entry: Entry) -> tuple[Translation, ...]:
    if len(entry.translations) > MAX_TRANSLATIONS:
        raise TooLongError("translations", MAX_TRANSLATIONS)
    by_language: dict[str, Translation] = {}
    for translation in entry.translations:
        language = translation.language.strip().lower()
        if not re.fullmatch("[a-z]{2}", language):
            raise EntryError(f"{translation.language!r} is not a language. Give a two-letter code, such as en or zh.")
        if language in by_language:
            raise EntryError(f"The answer has two versions in the language {language}. Keep one.")
        if not translation.answer.strip():
            raise EmptyAnswerError
        if len(translation.answer) > MAX_ANSWER:
            raise TooLongError("answer", MAX_ANSWER)
        by_language[language] = replace(translation, language=language)
    return tuple(by_language.values())
