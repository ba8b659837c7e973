"""/faq_add."""

from dataclasses import replace

from askonce.entry import Markup
from askonce.errors import DuplicateError, EntryError, NothingToIndexError, TooLongError
from askonce.particulars import without_particulars
from askonce_bot.desk.refusal import Refusal, explained
from askonce_bot.telegram.sending.rich import short
from askonce_bot.telegram.staff import drafting
from askonce_bot.telegram.staff.revising import answer_saved, saved
from askonce_bot.telegram.turn import Turn


def add(turn: Turn, *, original: str = "") -> None:
    """`original` is the question that the replied-to message answered, if the bot saw it."""
    t, (question, typed) = turn.t, drafting.split(turn.arguments)
    if (found := drafting.answer_in(turn, typed)) is None:
        if question:
            raise Refusal("add.no_answer")
        turn.say(t("add.usage"), [[turn.button(t("add.step_by_step"), "add")]])
        return
    answer, markup = found
    if question:
        save(turn, question, answer, markup)
    elif original:
        title = without_particulars(original)
        use = turn.postpone("save", question=title, answer=answer, markup=markup)
        other = turn.postpone("ask_for_question", answer=answer, markup=markup)
        keys = [turn.button(t("add.use_it"), "do", use.token), turn.button(t("add.another"), "do", other.token)]
        turn.say(t("add.use_original", question=title), [keys])
    else:
        ask_for_question(turn, answer, markup)


def ask_for_question(turn: Turn, answer: str, markup: Markup, cause: str = "") -> None:
    text = cause + turn.t("add.which_question", answer=short(answer, 100) or "📎")
    turn.prompt(text, "take_question", answer=answer, markup=markup)


def take_question(turn: Turn, answer: str, markup: Markup) -> None:
    save(turn, turn.arguments.text, answer, markup)


def step_by_step(turn: Turn) -> None:
    """On a phone, a command picked from the menu is sent at once, with nothing after it."""
    turn.prompt(turn.t("add.the_question"), "take_first_question")


def take_first_question(turn: Turn) -> None:
    question = turn.arguments.text
    turn.prompt(turn.t("inbox.which_answer", question=short(question, 300)), "take_answer", question=question)


def take_answer(turn: Turn, question: str) -> None:
    save(turn, question, *drafting.prompted_answer(turn))


def save(turn: Turn, question: str, answer: str, markup: Markup) -> None:
    t, by = turn.t, turn.author
    near = turn.desk.authoring.answering_now(by, question)
    try:
        with turn.once():
            entry = turn.desk.kb.add(question, answer, markup=markup, collection=by.collection, author=by.name)
    except DuplicateError as error:
        dialog = turn.postpone("replace_answer", entry_id=error.entry_id, answer=answer, markup=markup)
        button = turn.button(t("add.replace_answer", id=error.entry_id), "do", dialog.token)
        turn.say(t("errors.duplicate", id=error.entry_id), [[button]])
        return
    except EntryError as error:
        if not (turn.dialog and is_about_the_question(error)):
            raise
        ask_for_question(turn, answer, markup, explained(t, error) + "\n")  # so that the answer is not lost
        return
    if near is None:
        turn.say(saved(turn, entry))
    else:  # It is saved all the same: questions that look alike often have different answers.
        text = f"{saved(turn, entry)}\n\n{t('add.near', id=near.id, question=short(near.question, 200))}"
        turn.say(text, [[turn.button(t("add.merge", id=near.id), "join", entry.id, near.id)]])


def is_about_the_question(error: EntryError) -> bool:
    is_too_long = isinstance(error, TooLongError) and error.field == "question"
    return is_too_long or isinstance(error, DuplicateError | NothingToIndexError)


def replace_answer(turn: Turn, entry_id: int, answer: str, markup: Markup) -> None:
    by = turn.author
    with turn.once():
        markup = replace(markup, follow_ups=turn.desk.kb.get(entry_id, collection=by.collection).markup.follow_ups)
        entry = turn.desk.kb.edit(entry_id, answer=answer, markup=markup, collection=by.collection, author=by.name)
    turn.say(answer_saved(turn, entry))


def merge(turn: Turn, new_id: int, old_id: int) -> None:
    with turn.once():
        entry = turn.desk.authoring.merge(turn.author, new_id, into=old_id)
    turn.say(turn.t("add.merged", id=entry.id, question=short(entry.question, 200)))
