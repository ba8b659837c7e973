"""Every command and every button, with who may use it."""

import inspect
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from functools import partial

from askonce_bot import buttons
from askonce_bot.admin import adding, entries, files, groups, inbox, reports, rules, settings
from askonce_bot.admin.rights import Role
from askonce_bot.chat import browse, feedback, incoming, welcome
from askonce_bot.turn import Refusal, Turn, prompt_key


@dataclass(frozen=True, slots=True)
class Action:
    role: Role
    run: Callable[..., Awaitable[None]]

    def takes(self, numbers: Sequence[int]) -> bool:
        try:
            inspect.signature(self.run).bind(None, *numbers)
        except TypeError:
            return False
        return True


async def _take_offer(turn: Turn, token: int) -> None:
    offers = turn.hub.memory.offers
    if (offer := offers.get(token)) is None or offer.collection != turn.collection:
        raise Refusal("errors.expired")
    offers.pop(token)
    await offer.resume(turn)


async def _cancel(turn: Turn) -> None:
    turn.hub.memory.prompts.pop(prompt_key(turn.message.chat_id, incoming.text_of(turn.message)))
    keyboard = turn.message.reply_markup.inline_keyboard if turn.message.reply_markup else ()
    for tap in (buttons.parse(str(key.callback_data)) for row in keyboard for key in row):
        if tap and tap.verb == "do":
            turn.hub.memory.offers.pop(tap.numbers[0])
    turn.say(turn.t("common.cancelled"))


def _for(role: Role, **handlers: Callable[..., Awaitable[None]]) -> dict[str, Action]:
    return {name: Action(role, run) for name, run in handlers.items()}


COMMANDS = {
    **_for(Role.MEMBER, start=welcome.start, help=welcome.show_help),
    **_for(Role.MEMBER, faq=browse.faq, faq_help=welcome.show_help, faq_groups=groups.show_own),
    **_for(
        Role.ADMIN,
        faq_add=adding.add,
        faq_list=entries.list_entries,
        faq_edit=entries.edit,
        faq_phrase=entries.phrase,
        faq_del=entries.delete_command,
        faq_undo=entries.undo,
        faq_test=reports.try_question,
        faq_stats=reports.statistics,
        faq_inbox=inbox.show,
        faq_settings=settings.command,
        faq_synonym=partial(rules.add_pair, kind="synonym"),
        faq_opposite=partial(rules.add_pair, kind="opposite"),
        faq_rules=rules.show,
        faq_import=files.preview,
        faq_export=files.export,
    ),
}

BUTTONS = {
    **_for(Role.MEMBER, vote=feedback.vote, pick=feedback.pick, none=feedback.none_of_these),
    **_for(Role.MEMBER, page=browse.show_page, show=browse.show_entry, use=welcome.switch),
    **_for(
        Role.ADMIN, do=_take_offer, stop=_cancel, join=adding.merge, add=adding.step_by_step, stat=reports.statistics
    ),
    **_for(
        Role.ADMIN,
        list=entries.list_entries,
        card=entries.card,
        newq=entries.change_question,
        newa=entries.change_answer,
        newp=entries.add_phrasing,
        phr=entries.choose_phrasing,
        drop=entries.drop_phrasing,
        bare=entries.strip,
        rm=entries.delete,
    ),
    **_for(
        Role.ADMIN,
        inbx=inbox.show,
        att=inbox.attach,
        whch=inbox.choose_entry,
        new=inbox.write_answer,
        ok=inbox.approve,
        skip=inbox.dismiss,
        blk=inbox.block,
        mend=inbox.mend,
        cut=inbox.split,
    ),
    **_for(Role.ADMIN, sets=settings.show, opt=settings.show_choices, set=settings.choose),
    **_for(Role.ADMIN, rule=rules.show, lift=rules.remove),
    **_for(Role.OWNER, allw=groups.decide, grps=groups.show_all, grp=groups.show_one),
}
