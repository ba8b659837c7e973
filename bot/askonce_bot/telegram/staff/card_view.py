"""A card of the inbox as text and buttons."""

from askonce.entry import Entry
from askonce.inbox import Card, StaffReply
from askonce_bot.telegram.sending.letter import Keyboard, Row
from askonce_bot.telegram.sending.rich import Rich, bold, linked, short
from askonce_bot.telegram.staff.revising import full_label
from askonce_bot.telegram.staff.versions_view import compared
from askonce_bot.telegram.turn import Turn

_SHOWN = 1_500  # characters of a proposed answer


def text(turn: Turn, card: Card) -> list[Rich | str]:
    t = turn.t
    if card.kind == "synonym":
        return [t("inbox.synonym", first=card.question, second=card.proposal)]
    if card.kind == "changed":
        return [t("inbox.changed"), *compared(turn, card.sent, card.version)]
    # Every example is shown, because each becomes a phrasing.
    shown: list[Rich | str] = [t(f"inbox.{card.kind}", count=card.people)]
    shown += [f"• {short(example, 250)}" for example in card.examples]
    if card.links:
        numbers = (Rich(" ") + linked(f"[{number}]", link) for number, link in enumerate(card.links, 1))
        shown.append(sum(numbers, Rich(t("inbox.messages"))))
    if card.proposal:
        shown += ["", bold(t("inbox.proposed")), f"❓ {card.title}", _cut(Rich(card.proposal))]
    if (reply := card.reply) and reply.is_written:
        title = [f"❓ {reply.title}"] if reply.title else []
        shown += ["", bold(t("inbox.replied")), *title, _cut(Rich(reply.answer, reply.markup.spans))]
        shown += [t("entries.has_file", count=len(reply.markup.files))] if reply.markup.files else []
    if card.sent:
        shown += ["", t("inbox.sent", entry=_named(turn, card.sent))]
    if card.suggested:
        shown += ["", t(_why_suggested(card), entry=_named(turn, card.suggested))]
    return shown


def actions(turn: Turn, card: Card) -> Keyboard:
    """The likeliest comes first."""
    t, button = turn.t, turn.button
    accept, dismissal = button(t("inbox.approve"), "ok", card.id), button(t("inbox.dismiss"), "skip", card.id)
    if card.kind == "synonym":
        return [[accept, dismissal]]
    if card.kind == "changed":
        return [[button(t("inbox.take_theirs"), "ok", card.id), button(t("inbox.keep_ours"), "skip", card.id)]]
    rows: list[Row] = []
    if card.suggested:
        rows.append([button(t("inbox.attach", id=card.suggested.id), "att", card.id, card.suggested.id)])
    if (reply := card.reply) and reply.is_written:
        rows.insert(1 if _is_staffs_choice(card) else 0, _saving(turn, card.id, reply))
    write = button(t("inbox.rewrite" if card.proposal else "inbox.write"), "new", card.id)
    rows.append([accept, write] if card.proposal else [write, button(t("inbox.other_entry"), "whch", card.id)])
    if card.sent and card.sent.collection == turn.collection.name:
        rows.append([button(t("inbox.mend", id=card.sent.id), "mend", card.id)])
    if len(card.examples) > 1 and not card.proposal:
        rows.append([button(t("inbox.split"), "cut", card.id)])
    wrong = None if card.proposal else card.sent or card.suggested
    return [*rows, [*([button(t("inbox.block", id=wrong.id), "blk", card.id, wrong.id)] if wrong else []), dismissal]]


def _saving(turn: Turn, card_id: int, reply: StaffReply) -> Row:
    """For a question that was asked in private, staff write the title."""
    t = turn.t
    if not reply.title:
        return [turn.button(t("inbox.save_reply"), "ttl", card_id, reply.id)]
    save = turn.button(t("inbox.save_reply"), "keep", card_id, reply.id)
    return [save, turn.button(t("inbox.other_title"), "ttl", card_id, reply.id)]


def _is_staffs_choice(card: Card) -> bool:
    return bool(card.reply and card.suggested and card.reply.entry_id == card.suggested.id)


def _why_suggested(card: Card) -> str:
    if not (card.reply and _is_staffs_choice(card)):
        return "inbox.suggested"
    return "inbox.says_the_same" if card.reply.is_written else "inbox.staff_sent"


def _cut(answer: Rich) -> Rich:
    return answer[:_SHOWN] + "…" if len(answer.text) > _SHOWN else answer


def _named(turn: Turn, entry: Entry) -> str:
    return f"{full_label(turn, entry)}\n{short(entry.answer, 120)}"
