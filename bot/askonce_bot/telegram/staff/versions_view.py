"""Two versions of an entry, one under the other, with what differs between them in view."""

from rapidfuzz.distance import Prefix

from askonce.entry import Entry
from askonce_bot.telegram.sending.rich import Rich, bold, short
from askonce_bot.telegram.staff.revising import label
from askonce_bot.telegram.turn import Turn

_SHOWN = 1_200  # characters of each answer
_BEFORE = 200  # of those, before the first difference
_QUESTION, _PART = 300, 150  # characters


def compared(turn: Turn, ours: Entry | None, theirs: Entry | None) -> list[Rich | str]:
    """None stands for an entry that has been removed."""
    t, shown = turn.t, list[Rich | str]()
    for heading, entry, other in (("inbox.ours", ours, theirs), ("inbox.theirs", theirs, ours)):
        shown += ["", bold(t(heading))]
        if entry is None:
            shown.append(t("inbox.removed"))
        else:
            shown += [label(entry, _QUESTION), _answer(entry, other or entry), *_parts(turn, entry, other or entry)]
    if ours and theirs and ours.markup.files != theirs.markup.files:
        shown += ["", t("inbox.other_files")]
    if ours and theirs and ours.answer == theirs.answer and ours.markup.spans != theirs.markup.spans:
        shown += ["", t("inbox.other_formatting")]
    return shown


def _answer(entry: Entry, other: Entry) -> Rich:
    alike = Prefix.similarity(entry.answer, other.answer) if entry.answer != other.answer else 0
    start = alike - _BEFORE if alike > _SHOWN - _BEFORE else 0
    stretch = Rich(entry.answer, entry.markup.spans)[start : start + _SHOWN]
    return Rich("…" if start else "") + stretch + ("…" if len(entry.answer) > start + _SHOWN else "")


def _parts(turn: Turn, entry: Entry, other: Entry) -> list[str]:
    """Those that the other version lacks, with the signs that /faq_edit gives them."""

    def listed(entry: Entry) -> list[str]:
        markup = entry.markup
        return [
            *([turn.t("entries.has_file", count=len(markup.files))] if markup.files else []),
            *(f"🔗 {link.text}: {link.url}" for link in markup.buttons),
            *(f"↪️ #{each.entry_id} {each.text}" for each in markup.follow_ups),
            *(f"🌐 {each.language}: {each.answer}" for each in entry.translations),
            *([f"🗂 {entry.category}"] if entry.category else []),
            *([turn.t("entries.is_follow_up_only")] if entry.follow_up_only else []),
        ]

    shared = set(listed(other))
    return [short(line, _PART) for line in listed(entry) if line not in shared]
