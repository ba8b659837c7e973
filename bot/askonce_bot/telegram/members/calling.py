"""A member calls for a person: staff are told at once, and so is the member."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from telegram import Message

from askonce.entry import MAX_QUESTION, Media
from askonce_bot.desk.access import Role
from askonce_bot.desk.calls import Call
from askonce_bot.desk.statistics import Asked
from askonce_bot.telegram import incoming, notices
from askonce_bot.telegram.sending.letter import Content, Letter, Pending, with_files
from askonce_bot.telegram.sending.rich import Rich, linked, rich, short
from askonce_bot.telegram.turn import Turn
from askonce_bot.telegram.way_back import WayBack

_MENTIONED = 5  # Telegram notifies no more of those whom one message names.


async def from_message(turn: Turn, asked: Message, text: str, earlier: str = "") -> None:
    """`earlier` is what the member wrote just before, which is often what it is about."""
    text = "\n".join(filter(None, (earlier, text[:MAX_QUESTION])))
    key = incoming.message_key(turn.desk.digests, asked)
    await call_staff(turn, key, incoming.name_of(asked), text, asked, turn.client.albums.files_to_pass_on(asked))


async def from_file(turn: Turn) -> None:
    """A picture, a voice note or a round video with no words. A sticker or a GIF is only a gesture."""
    files = [file for file in turn.client.albums.files_to_pass_on(turn.message) if file.type != "animation"]
    key = incoming.message_key(turn.desk.digests, turn.message)
    if not files or not turn.receipt.is_new(key):
        return
    if call := await in_progress(turn):
        await pass_on(turn, call)
    elif turn.private and await turn.surely_has(Role.STAFF):  # They are about to reply to it with a command.
        turn.say(turn.t("calling.staffs_file"))
    else:
        await call_staff(turn, key, incoming.name_of(turn.message), "📎", turn.message, files, "calls.no_words")


async def call_staff(
    turn: Turn, key: int, name: str, text: str, about: Message, files: Sequence[Media] = (), opening: str = ""
) -> None:
    """The reply from staff will go to the message that it is `about`."""
    desk, t = turn.desk, turn.t
    way = WayBack.to(about, key, t.language)
    if incoming.ephemeral_id(about):  # No reply in the group may show what it said.
        way = WayBack(turn.user.id, 0, key, t.language)
    asker, link = desk.digests.pseudonym(turn.member[1]), incoming.link_to(about)
    wanted = Call(key, turn.collection.name, asker, name, text, link, str(way))
    turn.step_aside()
    call = await turn.client.threads.write(desk.calls.open, wanted)
    if call is not None and await turn.client.threads.write(desk.calls.is_confirmed, call.id):
        turn.toast = t("calling.again")
        return
    staff = await notices.staff_of(desk, turn.client, turn.collection, t.language) if call else []
    if call and await _notify(turn, call, staff, files):
        news = rich(t("calls.told"))
    elif staff and not incoming.is_confidential(turn.message):  # None of them has started the bot.
        names = (linked(short(each.name or "?"), f"tg://user?id={each.user_id}") + " " for each in staff[:_MENTIONED])
        news = sum(names, Rich()) + t("calls.mentioned")
    elif opening:  # The inbox holds only words.
        news = rich(t("calls.nobody_saw_it"))
    else:
        reply_to = str(way) if incoming.is_confidential(about) else None
        asked = Asked(key, turn.collection.name, 0, text=text[-MAX_QUESTION:], reply_to=reply_to, link=link)
        desk.inbox.file(asked, asker)
        news = rich(t("calls.nobody" if call else "calls.too_many"))
    letter = turn.letter(Content(rich(t(opening) + "\n\n" if opening else "") + news))
    if call:
        noted = partial(desk.calls.note_message, call.id, "to_member", letter.chat_id)
        turn.letters.append(replace(letter, on_sent=noted))
    elif desk.limits.may_reply(turn.member):
        turn.letters.append(letter)


async def in_progress(turn: Turn) -> Call | None:
    """The call that someone is attending to in this private chat, where few people use Reply."""
    desk = turn.desk
    if not turn.private:
        return None
    call = await turn.client.threads.read(desk.calls.attended, desk.digests.pseudonym(turn.user.id))
    if call is None or call.taker_id == turn.user.id:  # One of the staff may be trying it out.
        return None
    return call if WayBack.parse(call.reply_to).chat_id == turn.message.chat_id else None


async def pass_on(turn: Turn, call: Call) -> None:
    """What the member writes back goes to the one who has the call, while they are still of the staff."""
    desk, client = turn.desk, turn.client
    if not desk.limits.may_reply(turn.member):
        return
    collection = await client.threads.read(desk.settings.get, call.collection)
    if not await notices.is_staff(desk, client, collection, call.taker_id):
        freed = await client.threads.write(desk.calls.give_back, call.collection, call.id, call.taker_id)
        await notices.refresh(desk, client, collection, freed, turn.t.language, but=call.taker_id)
        turn.say(turn.t("calls.nobody_saw_it"))
        return
    t = (await notices.addressee(desk, client, collection, call.taker_id, otherwise=turn.t.language)).t
    text = rich(t("calls.from_member", name=short(call.name)) + "\n\n") + incoming.rich_of(turn.message)
    content = with_files(text, client.albums.files_to_pass_on(turn.message))
    noted = partial(desk.calls.note_message, call.id, "to_staff", call.taker_id)
    pending = Pending(turn.receipt.finish, turn.receipt.reopen)
    outcome = await client.outbox.send(Letter(call.taker_id, content, pending=pending, on_sent=noted))
    await client.threads.write(desk.batch.flush)
    if outcome != "sent":
        turn.say(turn.t("calls.not_passed_on"))


async def _notify(turn: Turn, call: Call, staff: Sequence[notices.Addressee], files: Sequence[Media]) -> bool:
    """Whether any of them has been reached. After a restart, those who were are not told again."""
    desk, outbox = turn.desk, turn.client.outbox
    told, outcomes = await turn.client.threads.read(desk.calls.notices, call.id), []
    for each in staff:
        if each.user_id not in told:
            noted = partial(desk.calls.note_message, call.id)
            if files:
                shown = Letter(each.user_id, with_files(Rich(), files))
                outbox.send(replace(shown, on_sent=partial(noted, "to_staff", each.user_id)))
            notice = Letter(each.user_id, notices.call_notice(each.t, turn.collection, call))
            outcomes.append(outbox.send(replace(notice, on_sent=partial(noted, "notice", each.user_id))))
    reached = "sent" in await asyncio.gather(*outcomes)
    await turn.client.threads.write(desk.batch.flush)
    return reached or bool(told)
