"""/faq_import and /faq_export."""

from functools import partial

from telegram import Document
from telegram.error import TelegramError

from askonce.files import EXPORT_FORMATS, FileError, ImportReport, Note, Place, export_bytes, import_faq, read_faq
from askonce_bot.locales import Catalogue
from askonce_bot.sending.letter import Content, Letter, Upload
from askonce_bot.sending.retry import retried
from askonce_bot.sending.rich import Rich, bold, lines, short, valid
from askonce_bot.turn import Refusal, Turn

_LARGEST_DOWNLOAD, _LARGEST_UPLOAD = 20 * 2**20, 50 * 2**20  # bytes; Telegram's limits for bots
_DOWNLOAD_TIMEOUT = 120  # seconds
_NOTES_SHOWN = 10


async def preview(turn: Turn) -> None:
    document = turn.message.document or (turn.replied and turn.replied.document)
    if not document:
        raise Refusal("files.usage")
    if (document.file_size or 0) > _LARGEST_DOWNLOAD:
        raise Refusal("files.too_large")
    await _import(turn, document, dry_run=True)


async def export(turn: Turn) -> None:
    kind = turn.arguments.text.lower().lstrip(".") or "xlsx"
    await send_export(turn, EXPORT_FORMATS.index(kind) if kind in EXPORT_FORMATS else len(EXPORT_FORMATS))


async def send_export(turn: Turn, number: int) -> None:
    """The file goes to the admin in private, wherever it was asked for. `number` is a place in EXPORT_FORMATS."""
    hub, t = turn.hub, turn.t
    if number >= len(EXPORT_FORMATS):
        raise Refusal("files.export_usage", formats=", ".join(EXPORT_FORMATS))
    kind, link = EXPORT_FORMATS[number], turn.to_private("export", number)
    if not (count := await hub.threads.read(hub.kb.count, collection=turn.collection)):
        raise Refusal("entries.empty")
    if turn.anonymous:
        turn.say(t("files.open_private"), [link])
        return
    hub.lanes.step_aside()
    data = await hub.threads.slow(export_bytes, hub.kb, kind, collection=turn.collection)
    if len(data) > _LARGEST_UPLOAD:
        raise Refusal("files.export_too_large")
    caption = Rich(f"📂 {turn.title()}\n{t('files.exported', count=count)}")
    arrived = await hub.outbox.send(Letter(turn.user.id, Content(caption, media=Upload(f"faq.{kind}", data))))
    if not turn.private:  # A bot cannot write first to someone who has never started it.
        turn.say(t("files.sent" if arrived else "files.open_private"), [] if arrived else [link])


async def _import(turn: Turn, document: Document, *, dry_run: bool) -> None:
    """The file is fetched again on confirmation, so that an unconfirmed preview holds no memory."""
    hub, t, name = turn.hub, turn.t, valid(document.file_name or "")
    hub.lanes.step_aside()
    data = await _download(turn, document)
    try:
        faq = await hub.threads.slow(read_faq, data, name)
        report = await hub.threads.slow(
            import_faq, hub.kb, faq, collection=turn.collection, author=turn.author, dry_run=dry_run
        )
    except FileError as error:
        cause = t(f"problems.{error.problem}", detail=error.detail, limit=f"{error.limit:,}")
        turn.say(t("files.refused", where=_where(t, error.place, short(name)), cause=cause))
        return
    changes = report.added or report.updated
    heading = "files.unchanged" if not changes else "files.preview" if dry_run else "files.imported"
    text = lines([bold(t(heading, name=short(name))), *_summary(t, report)])
    if dry_run and changes:
        confirm = turn.offer(t("files.confirm"), partial(_confirm, document=document))
        turn.say(text, [[confirm, turn.button(t("common.cancel"), "stop")]])
    else:
        turn.say(text + (f"\n\n{t('files.undo_hint')}" if changes else ""))


async def _confirm(turn: Turn, document: Document) -> None:
    turn.say(turn.t("files.importing"))
    await _import(turn, document, dry_run=False)


async def _download(turn: Turn, document: Document) -> bytes:
    async def fetch() -> bytes:
        file = await turn.hub.bot.get_file(document.file_id, read_timeout=_DOWNLOAD_TIMEOUT)
        return bytes(await file.download_as_bytearray(read_timeout=_DOWNLOAD_TIMEOUT))

    try:
        return await retried(fetch)
    except TelegramError:
        raise Refusal("files.no_download") from None


def _summary(t: Catalogue, report: ImportReport) -> list[str]:
    counts = t(
        "files.counts", added=report.added, updated=report.updated, unchanged=report.unchanged, skipped=report.skipped
    )
    updated = [t("files.updates", question=short(question)) for question in report.updated_questions[:_NOTES_SHOWN]]
    notes = [_note(t, note) for note in report.notes[:_NOTES_SHOWN]]
    hidden = len(report.notes) + report.updated - len(notes) - len(updated)
    return [counts, *(f"• {line}" for line in updated + notes), *([t("common.more", count=hidden)] if hidden else [])]


def _note(t: Catalogue, note: Note) -> str:
    other = _where(t, note.other) if isinstance(note.other, Place) else f"#{note.other}"
    subject = " ".join(filter(None, (_where(t, note.place), note.question and f"“{short(note.question)}”")))
    return t("files.note", subject=subject, reason=t(f"reasons.{note.reason}", other=other))


def _where(t: Catalogue, place: Place, name: str = "") -> str:
    sheet = place.sheet and t("files.sheet", name=short(place.sheet))
    number = t(f"files.{place.unit}", number=place.number) if place.number else ""
    return t("common.comma").join(filter(None, (name, sheet, number)))
