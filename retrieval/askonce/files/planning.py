"""Works out what a collection's entries become, without changing any."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import count

from askonce.entry import Entry
from askonce.files.linking import FIRST_PROVISIONAL, Linker
from askonce.files.matching import Match, Stored, match
from askonce.files.report import Note
from askonce.files.revising_rows import revised
from askonce.files.rows import Row, check_sizes
from askonce.files.screening import Wordings, without


@dataclass(slots=True)
class Plan:
    changed: list[Entry] = field(default_factory=list)  # A new one has the id 0, and a provisional one in follow-ups.
    exported_ids: list[int] = field(default_factory=list)  # for each of those, its id in an export, or 0
    updated_questions: list[str] = field(default_factory=list)
    unchanged: int = 0
    notes: list[Note] = field(default_factory=list)


def plan(
    rows: Sequence[Row], stored: Stored, wordings: Wordings, collection: str, held_back: Sequence[Row] = ()
) -> Plan:
    """Rows that are `held_back` change nothing, but follow-ups may lead to their entries."""
    result = Plan()
    drafts = _drafts(rows, stored, wordings, collection, result.notes)
    if any(row.entry.markup.follow_ups for row in rows):
        new_ids = count(FIRST_PROVISIONAL)
        ids = [entry.id or next(new_ids) for _, entry in drafts]
        placed = [(row, id_) for (found, _), id_ in zip(drafts, ids, strict=True) for row in found.rows]
        linker = Linker([*placed, *((row, row.entry.id) for row in held_back)], stored, wordings)
        drafts = [(found, _linked(entry, found, linker, result.notes)) for found, entry in drafts]
    for found, entry in drafts:
        lead, old = found.rows[0], found.old
        if entry == old:
            result.unchanged += 1
            continue
        result.changed.append(entry)
        result.exported_ids.append(lead.entry.id if lead.fingerprint else 0)
        if old:
            result.updated_questions.append(old.question)
        elif (mark := lead.fingerprint) and "markup" not in lead.complete and (mark.had_markup or mark.extra):
            result.notes.append(Note("markup_left_behind", lead.place, entry.question))
    return result


def _drafts(
    rows: Sequence[Row], stored: Stored, wordings: Wordings, collection: str, notes: list[Note]
) -> list[tuple[Match, Entry]]:
    """Each entry that the file makes, with its follow-ups as the file has them."""
    drafts = []
    matches = match(rows, stored, wordings)
    in_file = {wordings[text].key for row in rows for text in row.entry.wordings}
    touched = {found.old.id for found in matches if found.old}
    for found in matches:
        lead, old = _lead(found.rows), found.old
        taken = (_yield_to_others(row, old, stored, touched, wordings, notes) for row in found.rows)
        texts = [text for row in taken if row for text in row.entry.wordings]
        if not texts:
            continue
        entry = revised(lead, old, notes) if old else lead.entry
        if old and "phrasings" not in lead.complete:
            texts = _with_stored(texts, found, old, stored, in_file, wordings)
        question, *phrasings = dict.fromkeys(texts)
        check_sizes(lead.place, (question, *phrasings), entry.answer)
        if not entry.answer.strip() and not entry.markup.media:
            notes.append(Note("no_answer", lead.place, question, skipped=True))
            continue
        entry = replace(
            entry, question=question, phrasings=tuple(phrasings), id=old.id if old else 0, collection=collection
        )
        drafts.append((found, entry))
    return drafts


def _lead(rows: Sequence[Row]) -> Row:
    """The first row of an entry. Any of the others may supply a category or a translation that it lacks."""
    first = rows[0]
    if len(rows) == 1 or first.fingerprint:
        return first
    by_language = {each.language: each for row in reversed(rows) for each in row.entry.translations}
    languages = dict.fromkeys(each.language for row in rows for each in row.entry.translations)
    category = next((row.entry.category for row in rows if row.entry.category), "")
    translations = tuple(by_language[language] for language in languages)
    return replace(first, entry=replace(first.entry, category=category, translations=translations))


def _linked(entry: Entry, found: Match, linker: Linker, notes: list[Note]) -> Entry:
    lead = found.rows[0]
    if not (linked := linker.follow_ups(lead, found.old)):
        return entry
    if None in linked:
        notes.append(Note("follow_up_lost", lead.place, entry.question))
    return replace(entry, markup=replace(entry.markup, follow_ups=tuple(filter(None, linked))))


def _yield_to_others(
    row: Row, old: Entry | None, stored: Stored, touched: set[int], wordings: Wordings, notes: list[Note]
) -> Row | None:
    """An entry that the file does not mention keeps its wordings."""
    lost = {}
    for text in () if row.entry.follow_up_only else row.entry.wordings:
        for other in stored.owners.get(wordings[text].key, ()):
            if other.id not in touched and not other.follow_up_only:
                lost[text] = Note("conflict", row.place, text, other=other.id)
                break
    for text in [text for text in lost if row.distinct or (old and text in old.wordings)]:
        notes.append(lost.pop(text))
    return without(row, lost, notes)


def _with_stored(
    texts: list[str], found: Match, old: Entry, stored: Stored, in_file: set[str], wordings: Wordings
) -> list[str]:
    """Phrasings that admins have added stay, unless the file gives them to another entry."""
    own = {wordings[text].key for text in texts}
    kept = [text for text in old.phrasings if stored.keys[text] in own or stored.keys[text] not in in_file]
    return [texts[0] if found.renames else old.question, *kept, *texts]
