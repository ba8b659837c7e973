"""/faq_export."""

from askonce.files import EXPORT_FORMATS, export_bytes
from askonce_bot.desk.refusal import Refusal
from askonce_bot.telegram.sending.letter import Content, Letter, Upload
from askonce_bot.telegram.sending.rich import Rich
from askonce_bot.telegram.turn import Turn

_LARGEST_UPLOAD = 50 * 2**20  # bytes; Telegram's limit for bots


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
