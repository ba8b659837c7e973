"""/faq_add."""

from functools import partial

from askonce.entry import Entry, Markup
from askonce.errors import DuplicateError
from askonce.knowledge_base import KnowledgeBase
from askonce_bot.admin import drafting
from askonce_bot.sending.rich import short
from askonce_bot.turn import Refusal, Turn


async def add(turn: Turn) -> None:
    question, typed = drafting.split(turn.arguments)
    if (found := drafting.answer_in(turn, typed)) is None:
        if question:
            raise Refusal("add.no_answer")
        turn.say(turn.t("add.usage"), [[turn.button(turn.t("add.step_by_step"), "add")]])
        return
    answer, markup = found
    if question:
        await _save(turn, question, answer, markup)
        return

    def ask_for_question(turn: Turn) -> None:
        turn.prompt(
            turn.t("add.which_question", answer=short(answer, 100) or "📎"),
            lambda reply: _save(reply, reply.arguments.text, answer, markup),
        )

    async def type_another(turn: Turn) -> None:
        ask_for_question(turn)

    # Telegram does not say what the replied-to message replied to, so this was noted when it went by.
    original = turn.replied and turn.hub.memory.originals.get((turn.message.chat_id, turn.replied.message_id))
    if original:
        use = turn.offer(turn.t("add.use_it"), partial(_save, question=original, answer=answer, markup=markup))
        turn.say(
            turn.t("add.use_original", question=original), [[use, turn.offer(turn.t("add.another"), type_another)]]
        )
    else:
        ask_for_question(turn)


async def step_by_step(turn: Turn) -> None:
    """On a phone, a command picked from the menu is sent at once, with nothing after it."""

    async def take_question(first: Turn) -> None:
        question = first.arguments.text
        first.prompt(
            first.t("inbox.which_answer", question=short(question, 300)),
            lambda second: _save(second, question, *drafting.prompted_answer(second)),
        )

    turn.prompt(turn.t("add.the_question"), take_question)


async def merge(turn: Turn, new_id: int, old_id: int) -> None:
    entry = await turn.hub.threads.write(_merge, turn.hub.kb, turn.collection, new_id, old_id, turn.author)
    turn.say(turn.t("add.merged", id=entry.id, question=short(entry.question, 200)))


async def _save(turn: Turn, question: str, answer: str, markup: Markup) -> None:
    hub, t = turn.hub, turn.t
    near = await hub.threads.read(_nearly_repeated, hub.kb, turn.collection, question)
    try:
        entry = await hub.threads.write(
            hub.kb.add, question, answer, markup=markup, collection=turn.collection, author=turn.author
        )
    except DuplicateError as error:
        step = partial(_replace_answer, entry_id=error.entry_id, answer=answer, markup=markup)
        button = turn.offer(t("add.replace_answer", id=error.entry_id), step)
        turn.say(t("errors.duplicate", id=error.entry_id, question=short(question, 200)), [[button]])
        return
    saved = t("add.saved", id=entry.id, question=short(entry.question, 200))
    if near is None:
        turn.say(saved)
    else:  # It is saved all the same: questions that look alike often have different answers.
        warning = t("add.near", id=near.id, question=short(near.question, 200))
        turn.say(f"{saved}\n\n{warning}", [[turn.button(t("add.merge", id=near.id), "join", entry.id, near.id)]])


async def _replace_answer(turn: Turn, entry_id: int, answer: str, markup: Markup) -> None:
    hub = turn.hub
    entry = await hub.threads.write(
        hub.kb.edit, entry_id, answer=answer, markup=markup, collection=turn.collection, author=turn.author
    )
    turn.say(turn.t("add.saved", id=entry.id, question=short(entry.question, 200)))


def _nearly_repeated(kb: KnowledgeBase, collection: str, question: str) -> Entry | None:
    """The entry that has been answering this question until now."""
    result = kb.ask(question, collections=(collection,), strictness="balanced")
    return result.candidates[0].entry if result.decision == "answer" else None


def _merge(kb: KnowledgeBase, collection: str, new_id: int, old_id: int, author: str) -> Entry:
    with kb.store.write():
        new = kb.remove(new_id, collection=collection, author=author)
        return kb.edit(old_id, add_phrasings=new.wordings, collection=collection, author=author)
