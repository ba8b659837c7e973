"""A three-way merge of one entry, part by part: as its source last gave it, as it gives it now, and as it is stored."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace

from askonce.entry import Entry, Markup

Part = tuple[str, ...]  # fields of an entry or of its markup that only make sense together

QUESTION: Part = ("question",)
TEXT: Part = ("answer", "spans")
FILES: Part = ("media", "album")
CONTENT: tuple[Part, ...] = (QUESTION, TEXT, FILES, ("buttons",), ("follow_ups",), ("translations",))
_PARTS = (*CONTENT, ("category",), ("follow_up_only",))


@dataclass(frozen=True, slots=True)
class Merger:
    entry: Entry  # with what only the source changed
    proposal: Entry | None  # that, with the source's side of what both changed; None if there is no such part


def differing(one: Entry, other: Entry, among: Iterable[Part] = _PARTS) -> list[Part]:
    return [part for part in among if _value(one, part) != _value(other, part)]


def taking(entry: Entry, parts: Iterable[Part], source: Entry) -> Entry:
    """The entry, with those parts as `source` has them."""
    for field in (field for part in parts for field in part):
        if hasattr(Markup, field):
            entry = replace(entry, markup=replace(entry.markup, **{field: getattr(source.markup, field)}))
        else:
            entry = replace(entry, **{field: getattr(source, field)})
    return entry


def empty_parts(entry: Entry) -> list[Part]:
    return [part for part in _PARTS if not any(_value(entry, part))]


def merge_parts(base: Entry, given: Entry, stored: Entry, undecided: Collection[Part] = ()) -> Merger:
    """`undecided` are the parts of an earlier proposal that staff have not yet dealt with."""
    if stored == base:
        return Merger(given, None)
    by_source, by_staff, apart = differing(base, given), differing(base, stored), differing(stored, given)
    disputed = [part for part in apart if part in by_staff and (part in by_source or part in undecided)]
    entry = taking(stored, [part for part in by_source if part not in by_staff], given)
    entry = replace(entry, extra=_extra(base, given, stored))
    if not entry.answer.strip() and not entry.markup.files:  # One side dropped the text, and the other the pictures.
        entry, disputed = taking(entry, [TEXT, FILES], stored), [*disputed, TEXT, FILES]
    proposal = _finished(taking(entry, disputed, given), base, given) if disputed else None
    return Merger(_finished(entry, base, given), proposal)


def _finished(entry: Entry, base: Entry, given: Entry) -> Entry:
    """Phrasings merge as sets, and so never clash. The link to the page goes with the text that stands there."""
    were_given, are_given = set(base.phrasings), set(given.phrasings)
    kept = [text for text in entry.phrasings if text not in were_given or text in are_given]
    added = [text for text in given.phrasings if text not in were_given]
    phrasings = tuple(text for text in dict.fromkeys(kept + added) if text != entry.question)
    page = given.markup.page if entry.answer == given.answer else entry.markup.page
    return replace(entry, phrasings=phrasings, markup=replace(entry.markup, page=page))


def _extra(base: Entry, given: Entry, stored: Entry) -> dict[str, object]:
    by_staff = {key: value for key, value in stored.extra.items() if key not in base.extra or base.extra[key] != value}
    return {**given.extra, **by_staff}


def _value(entry: Entry, part: Part) -> list[object]:
    return [getattr(entry.markup if hasattr(Markup, field) else entry, field) for field in part]
