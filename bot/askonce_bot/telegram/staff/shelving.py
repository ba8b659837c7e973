"""/faq_list, /faq_del and /faq_category: finding entries, and acting on several at once."""

from math import ceil

from askonce_bot.desk.browsing import PAGE
from askonce_bot.desk.listing import EntryFilter, Found
from askonce_bot.desk.refusal import Refusal
from askonce_bot.telegram.sending.rich import bold, lines, short
from askonce_bot.telegram.staff import drafting, ticking
from askonce_bot.telegram.staff.revising import label
from askonce_bot.telegram.turn import Turn

_NO_CATEGORY = ("-", "—", "－")


def command(turn: Turn) -> None:
    """A button has no room for the words of a search, so they wait in a dialog, and it names that."""
    words = short(turn.arguments.text, 200)
    show(turn, 0, turn.postpone("search", words=words).token if words else 0)


def search_again(turn: Turn, words: str) -> None:
    show(turn, 0, turn.dialog.token if turn.dialog else 0)


def show(turn: Turn, number: int = 0, search: int = 0) -> None:
    t, (found, number) = turn.t, _page(turn, number, search)
    if not found.entries:
        turn.say(t("entries.none_found" if search else "entries.empty"), [turn.to_private()])
        return
    pages = ceil(found.total / PAGE)
    keys = [turn.button(f"#{entry.id}", "card", entry.id, number, search) for entry in found.entries]
    pager = turn.pager("list", number, search, more=number + 1 < pages)
    select = [turn.button(t("ticking.select"), "sel", number, search)] if found.total > 1 else []
    heading = bold(t("entries.heading", page=number + 1, pages=pages))
    searched = [t("entries.found", words=_words(turn, search), count=found.total)] if search else []
    text = lines([heading, *searched, *map(label, found.entries), "", t("entries.hint")])
    turn.say(text, [keys[:4], keys[4:], pager, select, turn.to_private()])


def select(turn: Turn, number: int, search: int) -> None:
    t, (found, number) = turn.t, _page(turn, number, search)
    actions = [turn.button(t("entries.delete"), "rms"), turn.button(t("entries.set_category"), "cats")]
    rows = ticking.rows(turn, {entry.id: label(entry) for entry in found.entries})
    turn.say(t("ticking.hint"), [*rows, actions, [turn.button(t("common.back"), "list", number, search)]])


def delete_command(turn: Turn) -> None:
    entry_ids, rest = drafting.entry_ids_in(turn, "entries.delete_usage")
    if rest:
        raise Refusal("entries.delete_usage")
    _delete(turn, entry_ids)


def delete(turn: Turn, entry_id: int) -> None:
    _delete(turn, [entry_id])


def delete_ticked(turn: Turn) -> None:
    _delete(turn, ticking.chosen(turn))


def category_command(turn: Turn) -> None:
    entry_ids, rest = drafting.entry_ids_in(turn, "entries.category_usage")
    if not rest:
        raise Refusal("entries.category_usage")
    set_category(turn, entry_ids, rest.text)


def ask_for_category(turn: Turn, entry_id: int = 0) -> None:
    """For one entry, or else for those that are ticked."""
    entry_ids = [entry_id] if entry_id else ticking.chosen(turn)
    known = [short(name) for name in turn.desk.listing.categories(turn.collection.name) if name][:20]
    text = "\n".join([turn.t("entries.which_category"), *(f"• {name}" for name in known)])
    turn.prompt(text, "set_category", entry_ids=entry_ids)


def set_category(turn: Turn, entry_ids: list[int], category: str = "") -> None:
    category = category or turn.arguments.text
    with turn.once():
        filed = turn.desk.authoring.set_category(turn.author, entry_ids, "" if category in _NO_CATEGORY else category)
    turn.say(turn.t("entries.filed", count=len(filed), category=filed[0].category or turn.t("browse.other")))


def _delete(turn: Turn, entry_ids: list[int]) -> None:
    with turn.once():
        first, *others = turn.desk.authoring.remove_all(turn.author, entry_ids)
    more = f" {turn.t('common.more', count=len(others))}" if others else ""
    turn.say(turn.t("entries.deleted", entry=label(first, 200) + more))


def _page(turn: Turn, number: int, search: int) -> tuple[Found, int]:
    """A page past the end becomes the last."""
    name, wanted = turn.collection.name, EntryFilter(_words(turn, search))
    found = turn.desk.listing.find(name, wanted, number * PAGE, PAGE)
    if found.entries or not found.total:
        return found, number
    return _page(turn, (found.total - 1) // PAGE, search)


def _words(turn: Turn, search: int) -> str:
    if not search:
        return ""
    dialog = turn.desk.dialogs.get(search)
    if dialog is None or dialog.collection != turn.collection.name or dialog.step != "search":
        raise Refusal("errors.expired")
    return str(dialog.arguments["words"])
