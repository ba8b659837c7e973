"""/faq_inbox: one card at a time, each settled with one tap."""

from functools import partial

from askonce.entry import Entry
from askonce.inbox import Group, Resolution
from askonce_bot.admin import drafting
from askonce_bot.admin.entries import full_label, label, revise
from askonce_bot.admin.hand_off import catch_up, hand_off
from askonce_bot.sending.letter import Keyboard
from askonce_bot.sending.rich import Rich, bold, lines, short
from askonce_bot.turn import Refusal, Turn

_SEARCHED = 10  # cards, for the next one that a group may see
_DRAFT_SHOWN = 2500  # characters


async def show(turn: Turn, position: int = 0, *, done: str = "") -> None:
    """Inside a group it shows only what was asked there: no private question, and no draft."""
    hub, t = turn.hub, turn.t
    hub.lanes.step_aside()
    await hub.batch.flush()
    await catch_up(hub)
    count = await hub.threads.slow(hub.inbox.count, turn.collection)
    position = position if position < count else 0
    before = [done, ""] if done else []
    for at in range(position, min(count, position + _SEARCHED)):
        page = partial(hub.inbox.groups, offset=at, limit=1, shared=turn.place.shared)
        for group in await hub.threads.slow(page, turn.collection):
            if turn.private or not (group.private or group.proposal):
                hub.memory.positions.put((turn.message.chat_id, turn.collection), at)
                # Going back in a group could land on a hidden card, and so on this one again.
                pager = turn.pager("inbx", at, at + 1 < count)[bool(at and not turn.private) :]
                heading = bold(t("inbox.heading", number=at + 1, count=count))
                keyboard = [*_actions(turn, group), pager, turn.to_private("inbox")]
                turn.say(lines([*before, heading, *_card(turn, group)]), keyboard)
                return
    if count:
        turn.say(lines([*before, t("inbox.rest_in_private", count=count)]), [turn.to_private("inbox")])
    else:
        turn.say(lines([*before, t("inbox.empty")]))


async def attach(turn: Turn, group_id: int, entry_id: int) -> None:
    """From a group's inbox a shared entry is copied, even by an owner: the group's questions stay its own."""
    hub = turn.hub
    resolution = await hub.threads.write(hub.inbox.attach, turn.collection, group_id, entry_id, author=turn.author)
    await _settled(turn, resolution, "inbox.attached")


async def choose_entry(turn: Turn, group_id: int) -> None:
    async def attach_typed(reply: Turn) -> None:
        await attach(reply, group_id, drafting.entry_id_in(reply, "inbox.id_usage")[0])

    turn.prompt(turn.t("inbox.which_entry", question=short((await _get(turn, group_id)).question, 300)), attach_typed)


async def write_answer(turn: Turn, group_id: int) -> None:
    async def create(reply: Turn) -> None:
        inbox, (answer, markup) = reply.hub.inbox, drafting.prompted_answer(reply)
        resolution = await reply.hub.threads.write(
            inbox.create, reply.collection, group_id, answer, markup=markup, author=reply.author
        )
        await _settled(reply, resolution, "inbox.created")

    turn.prompt(turn.t("inbox.which_answer", question=short((await _get(turn, group_id)).question, 300)), create)


async def mend(turn: Turn, group_id: int) -> None:
    """The entry was the right one, and its answer was not good enough."""
    if (sent := (await _get(turn, group_id)).sent) is None:
        raise Refusal("errors.entry_gone")

    async def save(reply: Turn) -> None:
        await revise(reply, sent.id, *drafting.prompted_answer(reply))
        await attach(reply, group_id, sent.id)

    turn.prompt(turn.t("entries.new_answer", entry=label(sent, 200)), save)


async def approve(turn: Turn, group_id: int) -> None:
    resolution = await turn.hub.threads.write(turn.hub.inbox.approve, turn.collection, group_id, author=turn.author)
    await _settled(turn, resolution, "inbox.created" if resolution and resolution.entry else "inbox.approved")


async def dismiss(turn: Turn, group_id: int) -> None:
    await _settled(
        turn, await turn.hub.threads.write(turn.hub.inbox.dismiss, turn.collection, group_id), "inbox.dismissed"
    )


async def block(turn: Turn, group_id: int, entry_id: int) -> None:
    resolution = await turn.hub.threads.write(turn.hub.inbox.block, turn.collection, group_id, entry_id)
    await _settled(turn, resolution, "inbox.blocked")


async def split(turn: Turn, group_id: int) -> None:
    await turn.hub.threads.write(turn.hub.inbox.split, turn.collection, group_id)
    await _go_on(turn, turn.t("inbox.was_split"))


async def _get(turn: Turn, group_id: int) -> Group:
    group = await turn.hub.threads.slow(turn.hub.inbox.get, turn.collection, group_id)
    if group is None or (group.private and not turn.private):
        raise Refusal("inbox.gone")
    return group


def _card(turn: Turn, group: Group) -> list[Rich | str]:
    t = turn.t
    if group.kind == "synonym":
        return [t("inbox.synonym", first=group.question, second=group.proposal)]
    # Every example is shown, because each becomes a phrasing.
    card: list[Rich | str] = [t(f"inbox.{group.kind}", count=group.people)]
    card += [f"• {short(example, 250)}" for example in group.examples]
    if group.proposal:
        cut = "…" if len(group.proposal) > _DRAFT_SHOWN else ""
        card += ["", bold(t("inbox.proposed")), group.proposal[:_DRAFT_SHOWN] + cut]
    if group.sent:
        card += ["", t("inbox.sent", entry=_named(turn, group.sent))]
    if group.suggested:
        card += ["", t("inbox.suggested", entry=_named(turn, group.suggested))]
    return card


def _named(turn: Turn, entry: Entry) -> str:
    return f"{full_label(turn, entry)}\n{short(entry.answer, 120)}"


def _actions(turn: Turn, group: Group) -> Keyboard:
    t, button = turn.t, turn.button
    accept, dismissal = button(t("inbox.approve"), "ok", group.id), button(t("inbox.dismiss"), "skip", group.id)
    if group.kind == "synonym":
        return [[accept, dismissal]]
    write = button(t("inbox.rewrite" if group.proposal else "inbox.write"), "new", group.id)
    rows = [[accept, write] if group.proposal else [write, button(t("inbox.other_entry"), "whch", group.id)]]
    if group.suggested:
        rows.insert(0, [button(t("inbox.attach", id=group.suggested.id), "att", group.id, group.suggested.id)])
    if group.sent and group.sent.collection == turn.collection:
        rows.append([button(t("inbox.mend", id=group.sent.id), "mend", group.id)])
    if len(group.examples) > 1 and not group.proposal:
        rows.append([button(t("inbox.split"), "cut", group.id)])
    wrong = None if group.proposal else group.sent or group.suggested
    return [*rows, [*([button(t("inbox.block", id=wrong.id), "blk", group.id, wrong.id)] if wrong else []), dismissal]]


async def _settled(turn: Turn, resolution: Resolution | None, key: str) -> None:
    if resolution is None:
        await _go_on(turn, turn.t("inbox.gone"))
        return
    done = turn.t(key, entry=label(resolution.entry) if resolution.entry else "")
    if resolution.entry and resolution.reply_to:
        turn.hub.lanes.spawn(partial(hand_off, turn.hub, turn.place, resolution.entry, resolution.reply_to))
        done += "\n" + turn.t("inbox.handed_off", count=len(resolution.reply_to))
    await _go_on(turn, done)


async def _go_on(turn: Turn, done: str) -> None:
    """To the next card, and not back to those that the admin has passed over."""
    await show(turn, turn.hub.memory.positions.get((turn.message.chat_id, turn.collection)) or 0, done=done)
