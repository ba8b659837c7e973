"""Every command, button and step of a dialog, with who may use it."""

import inspect
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from askonce_bot.desk.access import Role
from askonce_bot.desk.refusal import Refusal
from askonce_bot.telegram import welcome
from askonce_bot.telegram.members import browse, voting
from askonce_bot.telegram.staff import (
    adding,
    attending,
    bringing_in,
    cards,
    correcting,
    editors,
    enriching,
    groups,
    import_view,
    mirroring,
    preferences,
    reports,
    revising,
    rules,
    shelving,
    ticking,
    transfer,
    web_link,
)
from askonce_bot.telegram.turn import Handler, Turn


@dataclass(frozen=True, slots=True)
class Action:
    role: Role
    run: Handler

    def takes(self, numbers: Sequence[int]) -> bool:
        try:
            inspect.signature(self.run).bind(None, *numbers)
        except TypeError:
            return False
        return True


async def take_step(turn: Turn, token: int) -> None:
    await _go_on(turn, token, STEPS)


async def _take_choice(turn: Turn, token: int, choice: int) -> None:
    await _go_on(turn, token, CHOICES, choice)


async def _go_on(turn: Turn, token: int, steps: Mapping[str, Handler], *numbers: int) -> None:
    dialog = turn.dialog = await turn.client.threads.read(turn.desk.dialogs.get, token)
    is_open = dialog and dialog.collection == turn.collection.name and bool(dialog.prompt) != bool(turn.press)
    if not dialog or not is_open or dialog.step not in steps or dialog.is_late(turn.message.date.timestamp()):
        raise Refusal("errors.expired" if turn.press else "prompt.late")
    await turn.run(steps[dialog.step], *numbers, **dialog.arguments)


async def _vote(turn: Turn, token: int, helpful: int) -> None:
    """A 👎 from staff withdraws the answer."""
    can_withdraw = not helpful and await turn.client.threads.read(correcting.can_withdraw, turn, token)
    if can_withdraw and await turn.surely_has(Role.STAFF):
        turn.as_staff = True
        await turn.run(correcting.withdraw, token)
    else:
        await turn.run(voting.vote, token, helpful)


def _cancel(turn: Turn, token: int = 0) -> None:
    with turn.once():
        if (dialog := turn.desk.dialogs.get(token)) and dialog.collection == turn.collection.name:
            turn.desk.dialogs.close(token)
    turn.say(turn.t("common.cancelled"))


def _for(role: Role, **handlers: Handler) -> dict[str, Action]:
    return {name: Action(role, run) for name, run in handlers.items()}


COMMANDS = {
    **_for(Role.MEMBER, start=welcome.start, help=welcome.show_help),
    **_for(Role.MEMBER, faq=browse.faq, faq_help=welcome.show_help, faq_groups=groups.show_own),
    **_for(
        Role.STAFF,
        faq_add=adding.add,
        faq_list=shelving.command,
        faq_edit=correcting.edit,
        faq_phrase=revising.phrase,
        faq_del=shelving.delete_command,
        faq_category=shelving.category_command,
        faq_follow=enriching.follow,
        faq_translate=enriching.translate,
        faq_undo=revising.undo,
        faq_redo=revising.redo,
        faq_test=reports.try_question,
        faq_stats=reports.statistics,
        faq_inbox=cards.show,
        faq_settings=preferences.command,
        faq_synonym=partial(rules.add_pair, kind="synonym"),
        faq_opposite=partial(rules.add_pair, kind="opposite"),
        faq_rules=rules.show,
        faq_import=bringing_in.command,
        faq_sources=mirroring.show,
        faq_export=transfer.export,
        faq_web=web_link.command,
    ),
    **_for(Role.ADMIN, faq_editors=editors.command),
}

BUTTONS = {
    **_for(Role.MEMBER, vote=_vote, pick=voting.pick, none=voting.none_of_these, help=voting.ask_the_admins),
    **_for(Role.MEMBER, page=browse.show_page, show=browse.show_entry, fol=browse.follow, use=welcome.switch),
    **_for(Role.STAFF, do=take_step, stop=_cancel, join=adding.merge, add=adding.step_by_step, stat=reports.statistics),
    **_for(Role.STAFF, list=shelving.show, card=revising.show, bare=revising.strip, rm=shelving.delete),
    **_for(Role.STAFF, newq=revising.change_question, newa=revising.change_answer, newp=revising.add_phrasing),
    **_for(Role.STAFF, phr=revising.choose_phrasing, drop=revising.drop_phrasing),
    **_for(Role.STAFF, inbx=cards.show, att=cards.attach, whch=cards.choose_entry, new=cards.write_answer),
    **_for(Role.STAFF, name=cards.write_title, ok=cards.approve, mend=cards.mend),
    **_for(Role.STAFF, skip=cards.dismiss, blk=cards.block, cut=cards.split),
    **_for(Role.STAFF, sets=preferences.show, opt=preferences.show_choices, set=preferences.choose),
    **_for(Role.STAFF, rule=rules.show, lift=rules.remove),
    **_for(Role.STAFF, keep=cards.save_reply, ttl=cards.retitle_reply, fix=correcting.choose_right),
    **_for(Role.STAFF, many=cards.select, skps=cards.dismiss_ticked, atts=cards.choose_entry_for_ticked),
    **_for(Role.STAFF, sel=shelving.select, rms=shelving.delete_ticked, cats=shelving.ask_for_category),
    **_for(Role.STAFF, tick=ticking.toggle, only=enriching.set_follow_up_only),
    **_for(Role.STAFF, take=attending.take, free=attending.give_back, mute=attending.mute),
    **_for(Role.STAFF, chs=_take_choice, smpl=import_view.tap_sample),
    **_for(Role.STAFF, srcs=mirroring.show, sync=mirroring.sync, usrc=mirroring.ask_to_drop, dsrc=mirroring.drop),
    **_for(Role.ADMIN, fire=editors.remove),
    **_for(Role.OWNER, allw=groups.decide, grps=groups.show_all, grp=groups.show_one, biz=groups.decide_business),
}

# These names and their arguments are stored in open dialogs, so a release must not change them.
STEPS: dict[str, Handler] = {
    "save": adding.save,
    "ask_for_question": adding.ask_for_question,
    "take_question": adding.take_question,
    "take_first_question": adding.take_first_question,
    "take_answer": adding.take_answer,
    "replace_answer": adding.replace_answer,
    "set_question": revising.set_question,
    "set_answer": revising.set_answer,
    "add_phrasings": revising.add_phrasings,
    "attach_typed": cards.attach_typed,
    "take_card_answer": cards.take_answer,
    "take_card_title": cards.take_title,
    "take_mended_answer": cards.take_mended_answer,
    "import": bringing_in.confirm_file,
    "search": shelving.search_again,
    "set_category": shelving.set_category,
    "attach_all_typed": cards.attach_all_typed,
    "rewrite_sent": correcting.take_rewritten,
    "answer_call": attending.answer,
}
# The same for steps that are given the number of the button that was tapped.
CHOICES: dict[str, Handler] = {
    "import_column": bringing_in.choose_column,
    "import_origin": bringing_in.confirm_origin,
}
