"""/faq_import: a file, or for an owner an address or a path. Columns if they are unclear, a preview, then the import.

It is read again at each step, so that an unconfirmed preview holds no memory.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from functools import partial
from typing import TYPE_CHECKING

from telegram import InlineKeyboardButton
from telegram.error import InvalidToken, TelegramError

from askonce.files import Faq, FileError, ImportReport, read_faq
from askonce_bot.desk.presentation import file_problem, place_label
from askonce_bot.desk.refusal import Refusal
from askonce_bot.desk.sources import cause_of
from askonce_bot.telegram import incoming
from askonce_bot.telegram.sending.retry import retried
from askonce_bot.telegram.sending.rich import lines, short, valid
from askonce_bot.telegram.staff import import_view
from askonce_bot.telegram.staff.waiting import finish_later
from askonce_bot.telegram.turn import Turn

if TYPE_CHECKING:
    from askonce.sources import Origin

_LARGEST_DOWNLOAD = 20 * 2**20  # bytes; Telegram's limit for bots
_DOWNLOAD_TIMEOUT = 120  # seconds
_MOST_COLUMNS = 60  # buttons
_ONCE, _IN_SYNC = 0, 1


@dataclass(frozen=True, slots=True)
class Wanted:
    """What is to be imported. A dialog stores these fields."""

    name: str  # without a `file_id`, an address or a path
    file_id: str = ""
    question_column: str = ""
    answer_column: str = ""

    @property
    def origin(self) -> "Origin":
        from askonce.sources import Origin

        return Origin(self.name, self.question_column, self.answer_column)

    @property
    def label(self) -> str:
        return short(self.name) if self.file_id else short(self.origin.name, 200)


async def command(turn: Turn) -> None:
    if document := turn.message.document or (turn.replied and turn.replied.document):
        if (document.file_size or 0) > _LARGEST_DOWNLOAD:
            raise Refusal("files.too_large")
        await _preview(turn, Wanted(valid(document.file_name or ""), document.file_id))
    elif location := _location_in(turn):
        await _preview(turn, Wanted(location))
    else:
        raise Refusal("files.usage")


async def choose_column(turn: Turn, choice: int, columns: list[str], **fields: str) -> None:
    wanted = Wanted(**fields)
    _check_rights(turn, wanted)
    if choice >= len(columns):
        raise Refusal("errors.expired")
    if wanted.question_column:
        await _preview(turn, replace(wanted, answer_column=columns[choice]))
    else:
        text = turn.t("files.which_answers", column=short(columns[choice]))
        others = columns[:choice] + columns[choice + 1 :]
        await turn.client.threads.write(_ask, turn, text, replace(wanted, question_column=columns[choice]), others)


async def confirm_file(turn: Turn, **fields: str) -> None:
    turn.say(turn.t("files.importing"))
    turn.post()
    await _with_file(turn, Wanted(**fields), _import_file)


async def confirm_origin(turn: Turn, choice: int, **fields: str) -> None:
    wanted = Wanted(**fields)
    _check_rights(turn, wanted)
    work = partial(_import_origin, wanted=wanted, sync=choice == _IN_SYNC)
    finish_later(turn, wanted.name, turn.t("files.importing"), work)


def _location_in(turn: Turn) -> str:
    """Of someone else's message only an address in plain view counts, since a link's words may hide where it leads."""
    links = (span.url for span in turn.arguments.spans if span.type == "text_link" and span.url)
    if typed := next(links, turn.arguments.text.strip()):
        return typed
    replied = incoming.text_of(turn.replied).split() if turn.replied else []
    return replied[0] if len(replied) == 1 and replied[0].startswith(("http://", "https://")) else ""


def _check_rights(turn: Turn, wanted: Wanted) -> None:
    """At each step, since any of the staff can tap a button."""
    if not wanted.file_id:
        turn.desk.sources.check_owner(turn.user.id)


async def _preview(turn: Turn, wanted: Wanted) -> None:
    _check_rights(turn, wanted)
    reading = turn.t("files.reading", name=wanted.label)
    if not wanted.file_id:
        finish_later(turn, wanted.name, reading, partial(_preview_origin, wanted=wanted))
        return
    if turn.press:
        turn.say(reading)
        turn.post()
    await _with_file(turn, wanted, _preview_file)


async def _with_file(turn: Turn, wanted: Wanted, use: Callable[[Turn, Wanted, Faq], None]) -> None:
    async def fetch() -> bytes:
        file = await turn.client.bot.get_file(wanted.file_id, read_timeout=_DOWNLOAD_TIMEOUT)
        return bytes(await file.download_as_bytearray(read_timeout=_DOWNLOAD_TIMEOUT))

    def read(data: bytes) -> None:
        with _file_errors_told(turn, wanted):
            question, answer = wanted.question_column, wanted.answer_column
            use(turn, wanted, read_faq(data, wanted.name, question_column=question, answer_column=answer))

    turn.step_aside()
    try:
        data = await retried(fetch)
    except (InvalidToken, OSError):  # The first is how the library reads a 404.
        turn.say(turn.t("files.own_server"))
    except TelegramError:
        turn.say(turn.t("files.no_download"))
    else:
        await turn.client.threads.slow(read, data)


def _preview_file(turn: Turn, wanted: Wanted, faq: Faq) -> None:
    t, report = turn.t, turn.desk.sources.import_once(turn.author, faq, dry_run=True)
    keys = []
    if _changes(report):
        token = turn.postpone("import", **asdict(wanted)).token
        keys = [turn.button(t("files.confirm"), "do", token), _cancel(turn, token)]
    heading = t("files.preview" if keys else "files.unchanged", name=wanted.label)
    import_view.send_preview(turn, report, import_view.summary(t, heading, report), [keys])


def _preview_origin(turn: Turn, wanted: Wanted) -> None:
    with _origin_errors_told(turn, wanted):
        t, outlook = turn.t, turn.desk.sources.preview(turn.user.id, turn.author, wanted.origin)
        once, synced = outlook.once, outlook.synced
        if once is None:
            text = import_view.sync_summary(t, t("sources.known", name=wanted.label), synced)
            choices = {_IN_SYNC: "sources.sync_now"} if synced.changed or synced.disputed_questions else {}
        else:
            heading = t("files.preview" if _changes(once) else "files.unchanged", name=wanted.label)
            text = lines([import_view.summary(t, heading, once), "", t("sources.offer")])
            if (synced.added, synced.updated) != (once.added, once.updated):
                disputed = len(synced.disputed_questions)
                text += "\n" + t("sources.differs", added=synced.added, updated=synced.updated, disputed=disputed)
            choices = {_IN_SYNC: "sources.keep"} | ({_ONCE: "sources.once"} if _changes(once) else {})
        keys = []
        if choices:
            token = turn.postpone("import_origin", **asdict(wanted)).token
            keys = [turn.button(t(label), "chs", token, choice) for choice, label in choices.items()]
            keys.append(_cancel(turn, token))
        import_view.send_preview(turn, once or synced, text, [keys[:2], keys[2:]])


def _import_file(turn: Turn, wanted: Wanted, faq: Faq) -> None:
    _say_imported(turn, wanted, turn.desk.sources.import_once(turn.author, faq, within=turn.once))


def _import_origin(turn: Turn, wanted: Wanted, sync: bool) -> None:
    from askonce.sources import SyncReport

    with _origin_errors_told(turn, wanted):
        t, report = turn.t, turn.desk.sources.add(turn.user.id, turn.author, wanted.origin, sync=sync, within=turn.once)
        if isinstance(report, SyncReport):
            text = import_view.sync_summary(t, t("sources.synced", name=wanted.label), report)
            turn.say(lines([text, "", t("sources.kept")]))
        else:
            _say_imported(turn, wanted, report)


def _say_imported(turn: Turn, wanted: Wanted, report: ImportReport) -> None:
    t = turn.t
    heading = t("files.imported" if _changes(report) else "files.unchanged", name=wanted.label)
    turn.say(lines([import_view.summary(t, heading, report), "", t("files.undo_hint") if _changes(report) else ""]))


@contextmanager
def _file_errors_told(turn: Turn, wanted: Wanted) -> Iterator[None]:
    try:
        yield
    except FileError as error:
        if len(error.columns) < 2:
            turn.say(turn.t("files.refused", problem=file_problem(turn.t, error, wanted.label)))
        else:
            text = turn.t("files.which_questions", where=place_label(turn.t, error.place, wanted.label))
            _ask(turn, text, Wanted(wanted.name, wanted.file_id), list(error.columns[:_MOST_COLUMNS]))


@contextmanager
def _origin_errors_told(turn: Turn, wanted: Wanted) -> Iterator[None]:
    from askonce.sources import SourceError

    try:
        with _file_errors_told(turn, wanted):
            yield
    except SourceError as error:
        problem = turn.t("files.problem", where=wanted.label, cause=cause_of(turn.t, error))
        turn.say(turn.t("files.refused", problem=problem))


def _ask(turn: Turn, text: str, wanted: Wanted, columns: list[str]) -> None:
    token = turn.postpone("import_column", columns=columns, **asdict(wanted)).token
    keys = [turn.button(name, "chs", token, number) for number, name in enumerate(columns)]
    turn.say(text, [*(keys[start : start + 2] for start in range(0, len(keys), 2)), [_cancel(turn, token)]])


def _cancel(turn: Turn, token: int) -> InlineKeyboardButton:
    return turn.button(turn.t("common.cancel"), "stop", token)


def _changes(report: ImportReport) -> bool:
    return bool(report.added or report.updated)
