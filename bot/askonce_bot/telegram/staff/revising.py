"""/faq_edit, /faq_phrase, /faq_undo and /faq_redo, and the buttons that do the same."""

from typing import Any

from telegram import InlineKeyboardButton

from askonce.entry import SHARED, Change, Entry
from askonce.particulars import without_particulars
from askonce_bot.desk.refusal import Refusal
from askonce_bot.telegram import incoming
from askonce_bot.telegram.sending.rich import Rich, bold, lines, short
from askonce_bot.telegram.staff import drafting
from askonce_bot.telegram.turn import Turn

_PHRASINGS_SHOWN = 10
_ANSWER_SHOWN = 1500  # characters


def show(turn: Turn, entry_id: int, page: int = 0, search: int = 0) -> None:
    """Phrasings are often members' own words, perhaps said in private, so a group is shown none."""
    t, entry = turn.t, _get(turn, entry_id)
    shown = entry.phrasings[:_PHRASINGS_SHOWN] if turn.private else ()
    text: list[Rich | str] = [bold(label(entry, 300)), *(f"~ {short(phrasing, 100)}" for phrasing in shown)]
    if hidden := len(entry.phrasings) - len(shown):
        text.append(t("common.more" if shown else "entries.phrasings_in_private", count=hidden))
    cut = "…" if len(entry.answer) > _ANSWER_SHOWN else ""
    text += ["", Rich(entry.answer, entry.markup.spans)[:_ANSWER_SHOWN] + cut]
    text += [f"🔗 {short(link.text)}" for link in entry.markup.buttons[:_PHRASINGS_SHOWN]]
    text += [f"↪️ #{each.entry_id} {short(each.text)}" for each in entry.markup.follow_ups[:_PHRASINGS_SHOWN]]
    text += [f"🌐 {each.language}: {short(each.answer)}" for each in entry.translations[:_PHRASINGS_SHOWN]]
    text += [t("entries.has_file", count=len(entry.markup.files))] if entry.markup.files else []
    text += [f"🗂 {entry.category}"] if entry.category else []
    text += [t("entries.is_follow_up_only")] if entry.follow_up_only else []
    only = t("entries.by_question_too" if entry.follow_up_only else "entries.follow_up_only")

    def key(name: str, verb: str) -> InlineKeyboardButton:
        return turn.button(t(name), verb, entry.id)

    keyboard = [
        [key("entries.change_question", "newq"), key("entries.change_answer", "newa")],
        [key("entries.add_phrasing", "newp"), *([key("entries.drop_phrasing", "phr")] if shown else [])],
        [key("entries.set_category", "cats"), turn.button(only, "only", entry.id, int(not entry.follow_up_only))],
        [key("entries.strip", "bare")] if entry.markup.media or entry.markup.buttons else [],
        [turn.button(t("common.back"), "list", page, search), key("entries.delete", "rm")],
        turn.to_private("edit", entry.id) if entry.phrasings else [],
    ]
    turn.say(lines(text), keyboard)


def edit(turn: Turn) -> None:
    entry_id, rest = drafting.entry_id_in(turn, "entries.edit_usage")
    question, typed = drafting.split_revision(rest)
    if found := drafting.answer_in(turn, typed):
        with turn.once():
            entry = turn.desk.authoring.mend(turn.author, entry_id, *found, question)
        kept_bar = typed == rest and drafting.has_bar(rest)  # It may have been meant as `question | answer`.
        turn.say(lines([answer_saved(turn, entry), turn.t("entries.bar_kept") if kept_bar else ""]))
    elif question:
        turn.say(saved(turn, _edit(turn, entry_id, question=question)))
    else:
        show(turn, entry_id)


def phrase(turn: Turn) -> None:
    entry_id, rest = drafting.entry_id_in(turn, "entries.phrase_usage")
    typed = rest.text.lstrip("|｜").strip().splitlines()
    replied = without_particulars(incoming.text_of(turn.replied)) if turn.replied else ""
    if not typed and not replied:
        raise Refusal("entries.phrase_usage")
    add_phrasings(turn, entry_id, typed or [replied])


def undo(turn: Turn) -> None:
    with turn.once():
        change = turn.desk.kb.undo(collection=turn.collection.name, author=turn.author.name)
    if change is None:
        raise Refusal("entries.nothing_to_undo")
    what, who = described(turn, change)
    turn.say(turn.t("entries.undone", change=what, author=who))


def redo(turn: Turn) -> None:
    with turn.once():
        change = turn.desk.kb.redo(collection=turn.collection.name, author=turn.author.name)
    if change is None:
        raise Refusal("entries.nothing_to_redo")
    turn.say(turn.t("entries.redone", change=described(turn, change)[0]))


def change_question(turn: Turn, entry_id: int) -> None:
    _prompt(turn, entry_id, "entries.new_question", "set_question")


def change_answer(turn: Turn, entry_id: int) -> None:
    _prompt(turn, entry_id, "entries.new_answer", "set_answer")


def add_phrasing(turn: Turn, entry_id: int) -> None:
    _prompt(turn, entry_id, "entries.new_phrasings", "add_phrasings")


def set_question(turn: Turn, entry_id: int) -> None:
    turn.say(saved(turn, _edit(turn, entry_id, question=turn.arguments.text)))


def set_answer(turn: Turn, entry_id: int) -> None:
    with turn.once():
        entry = turn.desk.authoring.mend(turn.author, entry_id, *drafting.prompted_answer(turn))
    turn.say(answer_saved(turn, entry))


def add_phrasings(turn: Turn, entry_id: int, phrasings: list[str] | None = None) -> None:
    entry = _edit(turn, entry_id, add_phrasings=phrasings or turn.arguments.text.splitlines())
    turn.say(turn.t("entries.phrased", entry=label(entry, 200), count=len(entry.wordings)))


def choose_phrasing(turn: Turn, entry_id: int) -> None:
    """The latest are offered, since they are the likeliest mistakes."""
    if not turn.private:
        raise Refusal("errors.expired")
    entry, digest = _get(turn, entry_id), turn.desk.digests.of
    rows = [[turn.button(f"✕ {text}", "drop", entry.id, digest(text))] for text in entry.phrasings[-30:]]
    back = [turn.button(turn.t("common.back"), "card", entry.id)]
    turn.say(turn.t("entries.which_phrasing", entry=label(entry, 200)), [*rows, back])


def drop_phrasing(turn: Turn, entry_id: int, key: int) -> None:
    with turn.once():
        turn.desk.authoring.drop_phrasing(turn.author, entry_id, key)
    show(turn, entry_id)


def strip(turn: Turn, entry_id: int) -> None:
    with turn.once():
        entry = turn.desk.authoring.strip(turn.author, entry_id)
    turn.say(saved(turn, entry))


def described(turn: Turn, change: Change) -> tuple[str, str]:
    """What was done, and by whom."""
    what = turn.t(f"changes.{change.action}", question=short(change.question), count=len(change.entry_ids))
    if change.action in ("edit", "remove") and len(change.entry_ids) > 1:
        what += f" {turn.t('common.more', count=len(change.entry_ids) - 1)}"
    return what, turn.t("common.shared") if change.author == SHARED else change.author or "?"


def saved(turn: Turn, entry: Entry) -> str:
    return turn.t("add.saved", id=entry.id, question=short(entry.question, 200))


def answer_saved(turn: Turn, entry: Entry) -> str:
    """Otherwise those who ask in another language would go on getting the old answer, unnoticed."""
    reminder = "\n" + turn.t("translating.unchanged", id=entry.id) if entry.translations else ""
    return saved(turn, entry) + reminder


def full_label(turn: Turn, entry: Entry) -> str:
    """In a group's FAQ, it also says when the entry is a shared one."""
    shared = entry.collection == SHARED and turn.collection.is_group
    return f"{label(entry)} ({turn.t('common.shared')})" if shared else label(entry)


def label(entry: Entry, limit: int = 80) -> str:
    return f"#{entry.id} {short(entry.question, limit)}"


def _get(turn: Turn, entry_id: int) -> Entry:
    return turn.desk.kb.get(entry_id, collection=turn.collection.name)


def _edit(turn: Turn, entry_id: int, **changes: Any) -> Entry:
    with turn.once():
        return turn.desk.kb.edit(entry_id, collection=turn.collection.name, author=turn.author.name, **changes)


def _prompt(turn: Turn, entry_id: int, message: str, step: str) -> None:
    turn.prompt(turn.t(message, entry=label(_get(turn, entry_id), 200)), step, entry_id=entry_id)
