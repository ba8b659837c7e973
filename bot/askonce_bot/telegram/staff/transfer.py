"""/faq_import and /faq_export."""

from telegram.error import InvalidToken, TelegramError

from askonce.files import EXPORT_FORMATS, FileError, ImportReport, Note, Place, export_bytes, import_faq, read_faq
from askonce_bot.desk.refusal import Refusal
from askonce_bot.locales import Catalogue
from askonce_bot.telegram.sending.letter import Content, Letter, Upload
from askonce_bot.telegram.sending.retry import retried
from askonce_bot.telegram.sending.rich import Rich, bold, lines, short, valid
from askonce_bot.telegram.turn import Turn

_LARGEST_DOWNLOAD, _LARGEST_UPLOAD = 20 * 2**20, 50 * 2**20  # bytes; Telegram's limits for bots
_DOWNLOAD_TIMEOUT = 120  # seconds
_NOTES_SHOWN = 10


async def preview(turn: Turn) -> None:
    document = turn.message.document or (turn.replied and turn.replied.document)
    if not document:
        raise Refusal("files.usage")
    if (document.file_size or 0) > _LARGEST_DOWNLOAD:
        raise Refusal("files.too_large")
    await _fetch_and_import(turn, document.file_id, valid(document.file_name or ""), dry_run=True)


async def export(turn: Turn) -> None:
    kind = turn.arguments.text.lower().lstrip(".") or "xlsx"
    await send_export(turn, EXPORT_FORMATS.index(kind) if kind in EXPORT_FORMATS else len(EXPORT_FORMATS))


async def send_export(turn: Turn, number: int) -> None:
    """The file goes to the admin in private, wherever it was asked for. `number` is a place in EXPORT_FORMATS."""
    kb, client, t = turn.desk.kb, turn.client, turn.t
    if number >= len(EXPORT_FORMATS):
        raise Refusal("files.export_usage", formats=", ".join(EXPORT_FORMATS))
    kind, link = EXPORT_FORMATS[number], turn.to_private("export", number)
    if not (count := await client.threads.read(kb.count, collection=turn.collection.name)):
        raise Refusal("entries.empty")
    if turn.anonymous:
        turn.say(t("files.open_private"), [link])
        return
    turn.step_aside()
    data = await client.threads.slow(export_bytes, kb, kind, collection=turn.collection.name)
    if len(data) > _LARGEST_UPLOAD:
        raise Refusal("files.export_too_large")
    content = Content(Rich(f"📂 {turn.title}\n{t('files.exported', count=count)}"), media=Upload(f"faq.{kind}", data))
    arrived = await client.outbox.send(Letter(turn.user.id, content)) == "sent"
    if not turn.private:  # A bot cannot write first to someone who has never started it.
        turn.say(t("files.sent" if arrived else "files.open_private"), [] if arrived else [link])


async def confirm(turn: Turn, file_id: str, name: str) -> None:
    """The file is fetched again, so that an unconfirmed preview holds no memory."""
    turn.say(turn.t("files.importing"))
    turn.post()
    await _fetch_and_import(turn, file_id, name, dry_run=False)


async def _fetch_and_import(turn: Turn, file_id: str, name: str, *, dry_run: bool) -> None:
    async def fetch() -> bytes:
        file = await turn.client.bot.get_file(file_id, read_timeout=_DOWNLOAD_TIMEOUT)
        return bytes(await file.download_as_bytearray(read_timeout=_DOWNLOAD_TIMEOUT))

    turn.step_aside()
    try:
        data = await retried(fetch)
    except (InvalidToken, OSError):  # The first is how the library reads a 404.
        turn.say(turn.t("files.own_server"))
    except TelegramError:
        turn.say(turn.t("files.no_download"))
    else:
        await turn.client.threads.slow(_import, turn, data, file_id, name, dry_run)


def _import(turn: Turn, data: bytes, file_id: str, name: str, dry_run: bool) -> None:
    t, by = turn.t, turn.author
    try:
        faq = read_faq(data, name)
        report = import_faq(
            turn.desk.kb, faq, collection=by.collection, author=by.name, dry_run=dry_run, within=turn.once
        )
    except FileError as error:
        cause = t(f"problems.{error.problem}", detail=error.detail, limit=f"{error.limit:,}")
        turn.say(t("files.refused", where=_where(t, error.place, short(name)), cause=cause))
        return
    changes = report.added or report.updated
    heading = "files.unchanged" if not changes else "files.preview" if dry_run else "files.imported"
    text = lines([bold(t(heading, name=short(name))), *_summary(t, report)])
    if dry_run and changes:
        token = turn.postpone("import", file_id=file_id, name=name).token
        turn.say(text, [[turn.button(t("files.confirm"), "do", token), turn.button(t("common.cancel"), "stop", token)]])
    else:
        turn.say(text + (f"\n\n{t('files.undo_hint')}" if changes else ""))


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
