"""What an entry must be before it is stored."""

import json
from dataclasses import dataclass, replace

from askonce.entry import MAX_ANSWER, MAX_PHRASINGS, MAX_QUESTION, Entry
from askonce.errors import EmptyAnswerError, EntryError, NothingToIndexError, NotUnicodeError, TooLongError
from askonce.store.entries import Indexed, Passages, analysed_passages
from askonce.text.tokeniser import Tokeniser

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
        "".join((entry.answer, *entry.wordings)).encode()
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
    if not entry.answer.strip() and entry.markup.media is None:
        raise EmptyAnswerError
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
