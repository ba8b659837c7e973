"""What an import or a sync did, or would do, as messages."""

from dataclasses import replace
from typing import TYPE_CHECKING

from askonce.entry import Entry
from askonce.files import ImportReport
from askonce_bot.desk.presentation import note_text
from askonce_bot.locales import Catalogue
from askonce_bot.telegram.rendering import render
from askonce_bot.telegram.sending.letter import Content, Keyboard
from askonce_bot.telegram.sending.rich import Rich, bold, lines, rich, short
from askonce_bot.telegram.turn import Turn

if TYPE_CHECKING:
    from askonce.sources import SyncReport

_LISTED = 10  # notes, and questions of each kind
_SAMPLE = 2_000  # characters of an entry in a preview


def send_preview(turn: Turn, report: ImportReport, text: Rich, keyboard: Keyboard) -> None:
    """The first entries as members will get them: under `text` if they are short and plain, or else each by itself.

    The keyboard comes last, where the admin is looking, so it does not take the place of a message that was tapped.
    """
    count = report.added + report.updated
    samples = [
        _sample(turn, entry, turn.t("files.sample", number=number, count=count))
        for number, entry in enumerate(report.first_entries, 1)
    ]
    together = turn.notice(sum((rich("\n\n") + sample.text for sample in samples), text), keyboard)
    if len(together.parts()) == 1 and not any(sample.media or sample.keyboard for sample in samples):
        turn.send(together)
    else:
        for content in (*samples, turn.notice(text, keyboard)):
            turn.send(content)


def tap_sample(turn: Turn) -> None:
    turn.toast = turn.t("files.only_a_sample")


def summary(t: Catalogue, heading: str, report: ImportReport) -> Rich:
    return lines([bold(heading), _counts(t, report), *_details(t, report, {"files.updates": report.updated_questions})])


def sync_summary(t: Catalogue, heading: str, report: "SyncReport") -> Rich:
    questions = {
        "files.updates": report.updated_questions,
        "sources.removes": report.removed_questions,
        "sources.disputes": report.disputed_questions,
        "sources.declines": report.declined_questions,
    }
    further = t("sources.counts", removed=len(report.removed_questions), disputed=len(report.disputed_questions))
    return lines([bold(heading), _counts(t, report), further, *_details(t, report, questions)])


def _sample(turn: Turn, entry: Entry, heading: str) -> Content:
    """With the heading, it is not taken for an answer of the bot's, whose number a command in reply would act on."""
    content = render(turn.t, entry, turn.user, turn.collection.title, intro=f"{heading}\n")
    text = content.text
    if not entry.id:  # A new entry has no number yet.
        number = text.text.index(" #0\n")
        text = text[:number] + text[number + len(" #0") :]
    if len(text.text) > _SAMPLE:
        text = text.opening(_SAMPLE) + f" …\n\n{turn.t('files.sample_cut', count=f'{len(entry.answer):,}')}"
    follow_ups = [[turn.button(follow_up.text, "smpl")] for follow_up in entry.markup.follow_ups]
    return replace(content, text=text, keyboard=[*content.keyboard, *follow_ups])


def _counts(t: Catalogue, report: ImportReport) -> str:
    return t(
        "files.counts", added=report.added, updated=report.updated, unchanged=report.unchanged, skipped=report.skipped
    )


def _details(t: Catalogue, report: ImportReport, questions: dict[str, tuple[str, ...]]) -> list[str]:
    """`questions` go by the message that names each. Of the notes, those on what was left out come first."""
    listed = [t(key, question=short(text)) for key, texts in questions.items() for text in texts[:_LISTED]]
    listed += [note_text(t, note) for note in sorted(report.notes, key=lambda note: not note.skipped)[:_LISTED]]
    hidden = len(report.notes) + sum(map(len, questions.values())) - len(listed)
    return [*(f"• {line}" for line in listed), *([t("common.more", count=hidden)] if hidden else [])]
