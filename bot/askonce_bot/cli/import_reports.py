"""How the command line shows what an import or a sync did, or would do."""

from dataclasses import asdict
from typing import TYPE_CHECKING

from askonce.entry import Entry
from askonce.errors import ModelError
from askonce_bot.cli.common import note

if TYPE_CHECKING:
    from askonce.files import ImportReport
    from askonce.knowledge_base import KnowledgeBase

_LINES, _CHARACTERS = 12, 1_000  # of an answer in a preview


def as_object(report: "ImportReport") -> dict[str, object]:
    from askonce.sources import SyncReport

    removed = {"removed": len(report.removed_questions)} if isinstance(report, SyncReport) else {}
    return asdict(report) | {"skipped": report.skipped, "conflicts": report.conflicts} | removed


def described(report: "ImportReport", name: str) -> str:
    from askonce.sources import SyncReport

    lines = [line for entry in report.first_entries for line in _previewed(entry)] if report.dry_run else []
    lines += [f"{'Update' if report.dry_run else 'Updated'}: {question}" for question in report.updated_questions]
    counts = f"{report.added:,} added, {report.updated:,} updated, "
    counts += f"{report.unchanged:,} unchanged, {report.skipped:,} skipped"
    if isinstance(report, SyncReport):
        lines += [f"{'Remove' if report.dry_run else 'Removed'}: {question}" for question in report.removed_questions]
        lines += [f"Changed on both sides, so left to the inbox: {question}" for question in report.disputed_questions]
        lines += [f"Left out, since staff removed or merged it: {question}" for question in report.declined_questions]
        counts += f", {len(report.removed_questions):,} removed"
        counts += f", {len(report.disputed_questions):,} for the inbox" if report.disputed_questions else ""
    lines += [f"{'Skipped' if remark.skipped else 'Check'} {remark}" for remark in report.notes]
    lines.append(f"{name}: {counts}.")
    if report.dry_run:
        lines.append("This was a dry run: nothing was stored.")
    return "\n".join(map(printable, lines))


def printable(line: str) -> str:
    """A page may hold a terminal's control codes."""
    return "".join(character if character.isprintable() else " " for character in line)


def compute_vectors(kb: "KnowledgeBase") -> None:
    try:
        kb.prepare()
    except ModelError as error:
        note(f"The entries are stored, but their vectors are not computed yet. {error}")


def _previewed(entry: Entry) -> list[str]:
    """The entry as members will get it, with what a terminal cannot show named in brackets."""
    markup = entry.markup
    answer = entry.answer[:_CHARACTERS].splitlines()[:_LINES]
    if answer != entry.answer.splitlines():
        answer.append(f"[… {len(entry.answer):,} characters in all]")
    answer += [f"[link: {url}]" for url in dict.fromkeys(span.url for span in markup.spans if span.url)][:_LINES]
    answer += [f"[{file.type}]" for file in markup.files]
    answer += [f"[button: {button.text} → {button.url}]" for button in markup.buttons]
    answer += [f"[button: {follow_up.text}]" for follow_up in markup.follow_ups]
    answer += [f"[page: {markup.page}]"] if markup.page else []
    title = f"{entry.question}  [{entry.category}]" if entry.category else entry.question
    return [title, *(f"   ~ {text}" for text in entry.phrasings[:_LINES]), *(f"   {line}" for line in answer), ""]
