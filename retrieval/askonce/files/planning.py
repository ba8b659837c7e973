"""Works out what a collection's entries become, without changing any."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from askonce.entry import Entry, Markup
from askonce.files.matching import Match, Stored, match
from askonce.files.report import Note
from askonce.files.rows import Row, check_sizes
from askonce.files.screening import Wordings, without
from askonce.files.spans import covered, relocate


@dataclass(slots=True)
class Plan:
    changed: list[Entry] = field(default_factory=list)  # a new one has the id 0
    exported_ids: list[int] = field(default_factory=list)  # for each of those, its id in an export, or 0
    updated_questions: list[str] = field(default_factory=list)
    unchanged: int = 0
    notes: list[Note] = field(default_factory=list)


def plan(rows: Sequence[Row], stored: Stored, wordings: Wordings, collection: str) -> Plan:
    result = Plan()
    matches = match(rows, stored, wordings)
    in_file = {wordings[text].key for row in rows for text in row.entry.wordings}
    touched = {found.old.id for found in matches if found.old}
    for found in matches:
        lead, old = found.rows[0], found.old
        taken = (_yield_to_others(row, old, stored, touched, wordings, result.notes) for row in found.rows)
        texts = [text for row in taken if row for text in row.entry.wordings]
        if not texts:
            continue
        entry = lead.entry
        if old:
            entry = _revised(lead, old, result.notes)
            if not lead.all_phrasings:
                texts = _with_stored(texts, found, old, stored, in_file, wordings)
        question, *phrasings = dict.fromkeys(texts)
        check_sizes(lead.place, (question, *phrasings), entry.answer)
        if not entry.answer.strip() and not entry.markup.media:
            result.notes.append(Note("no_answer", lead.place, question, skipped=True))
            continue
        entry = replace(
            entry, question=question, phrasings=tuple(phrasings), id=old.id if old else 0, collection=collection
        )
        if entry == old:
            result.unchanged += 1
            continue
        result.changed.append(entry)
        result.exported_ids.append(lead.entry.id if lead.fingerprint else 0)
        if old:
            result.updated_questions.append(old.question)
    return result


def _yield_to_others(
    row: Row, old: Entry | None, stored: Stored, touched: set[int], wordings: Wordings, notes: list[Note]
) -> Row | None:
    """An entry that the file does not mention keeps its wordings."""
    lost = {}
    for text in row.entry.wordings:
        for other in stored.owners.get(wordings[text].key, ()):
            if other.id not in touched:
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


def _revised(row: Row, old: Entry, notes: list[Note]) -> Entry:
    """What a file has no way to say is kept from the stored entry."""
    new = replace(
        row.entry,
        category=row.entry.category or old.category,
        translations=row.entry.translations or old.translations,
        follow_up_only=row.entry.follow_up_only or old.follow_up_only,
    )
    if row.all_markup:
        return new
    answer, spans = new.answer, new.markup.spans
    # A cell that spells the stored answer is that answer, even if it reads as Markdown.
    if (row.typed == old.answer != answer) or (not spans and answer == old.answer):
        answer, spans = old.answer, old.markup.spans
    else:
        # An exported table shows no formatting, so an edit there cannot mean to remove any.
        carried = [span for span in old.markup.spans if row.fingerprint or (span.type == "placeholder" and not spans)]
        moved = [relocate(span, covered(span, old.answer), answer) for span in carried]
        spans = tuple(dict.fromkeys((*filter(None, moved), *spans)))
        if None in moved and row.fingerprint:
            notes.append(Note("formatting_lost", row.place, new.question))
    illustrated = new.markup if new.markup.media else old.markup
    markup = Markup(
        spans,
        illustrated.media,
        new.markup.buttons or old.markup.buttons,
        illustrated.album,
        new.markup.follow_ups or old.markup.follow_ups,
        new.markup.page or old.markup.page,
    )
    return replace(new, answer=answer, markup=markup, extra={**old.extra, **new.extra})
