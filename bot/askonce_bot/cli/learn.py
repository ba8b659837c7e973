"""`askonce learn`: drafts, word vectors, synonyms and topics from a group's history."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from askonce.entry import SHARED, Entry
from askonce.errors import AskonceError
from askonce.extras import check_chart_path, check_folder
from askonce.history.options import Architecture, LearnOptions, Objective
from askonce_bot.cli.common import AsJson, Collection, ProgressLine, current_name, note, open_kb, print_json

if TYPE_CHECKING:
    from askonce.history.learning import Learnt

_SHOWN = 10  # drafts


def learn(
    context: typer.Context,
    file: Annotated[Path, typer.Argument(help="A Telegram Desktop export or its folder, or a message a line.")],
    chat: Annotated[str | None, typer.Option(help="The chat to read from a whole-account export: name or id.")] = None,
    admins: Annotated[list[str] | None, typer.Option("--admin", help="An admin's name or id. Repeatable.")] = None,
    drafts: Annotated[Path | None, typer.Option(help="Also write the drafts to a file to edit and import.")] = None,
    plot: Annotated[Path | None, typer.Option(help="Draw the topics to a .png, .svg or .pdf file.")] = None,
    max_drafts: Annotated[int, typer.Option(min=1, max=1_000, help="How many drafts at most.")] = LearnOptions.drafts,
    topics: Annotated[int, typer.Option(min=1, max=100, help="How many topics at most.")] = LearnOptions.topics,
    architecture: Annotated[Architecture, typer.Option(help="Of Word2Vec.")] = LearnOptions.architecture,
    objective: Annotated[Objective, typer.Option(help="Of Word2Vec.")] = LearnOptions.objective,
    seed: Annotated[int, typer.Option(min=0, max=2**31, help="The same seed gives the same.")] = LearnOptions.seed,
    as_json: AsJson = False,
    collection: Collection = SHARED,
) -> None:
    """Learn draft entries, vocabulary and topics from a group's history."""
    from askonce import files
    from askonce.history import learning, topic_chart
    from askonce_bot.desk.console_trends import Trends

    # Checked before the minutes of work.
    file.stat()
    if plot:
        check_chart_path(plot)
    if drafts:
        files.check_export_path(drafts)
        check_folder(drafts)
    if drafts and drafts.exists():
        raise AskonceError(f"{drafts} exists already, and may hold your edits. Remove it, or choose a new name.")
    options = LearnOptions(
        chat=chat,
        admins=admins or (),
        architecture=architecture,
        objective=objective,
        drafts=max_drafts,
        topics=topics,
        seed=seed,
    )
    with open_kb(context, create=True) as kb:
        collection = current_name(kb, collection)
        learnt = learning.learn(kb, file, options, collection=collection, progress=ProgressLine())
        Trends(kb.store).keep_topics(collection, learnt.topics)
    if as_json:
        print_json(asdict(learnt))
    else:
        _print_report(learnt, collection)
    if drafts:
        files.write_entries(
            [Entry(draft.wordings[0], draft.answer, draft.wordings[1:]) for draft in learnt.drafts], drafts
        )
        note(f"Wrote the drafts to {drafts}. Edit it, then bring it in with `askonce import`.")
    if plot and not learnt.topics:
        note(f"There are no topics to draw, so {plot} was not written.")
    elif plot:
        complete = topic_chart.draw_topics(learnt.topics, plot)
        note(f"Drew the topics in {plot}.")
        if not complete:
            note("No installed font has all of its characters. Install one, such as Noto Sans CJK, or draw an .svg.")


def _print_report(learnt: "Learnt", collection: str) -> None:
    from rich.console import Console
    from rich.table import Column, Table

    console = Console(markup=False, emoji=False, highlight=False)
    older = f", the newest of {learnt.messages + learnt.left_out:,}" if learnt.left_out else ""
    print(f"Read {learnt.messages:,} messages{older}. Questions: {learnt.questions:,}.")
    if learnt.terms:
        print(f"Stored vectors for {learnt.terms:,} words.")
    else:
        print("No word vectors were stored: it takes some thousands of messages before they help.")
    if learnt.topics:
        table = Table(
            Column("Topic", ratio=1), "Share", "Covered", Column("Examples", ratio=2), expand=True, show_lines=True
        )
        for topic in learnt.topics:
            examples = "\n".join(map(_line, topic.examples))
            table.add_row(", ".join(topic.words), f"{topic.share:.0%}", f"{topic.covered:.0%}", examples)
        console.print(table)
    if learnt.drafts:
        print(f"\nDrafts: {len(learnt.drafts):,}. The most asked:")
        for draft in learnt.drafts[:_SHOWN]:
            print(f"  {_line(draft.wordings[0])} ({draft.people:,} people)\n    {_line(draft.answer)}")
    elif learnt.has_senders:
        print("\nNo drafts: no new question was asked by two people and answered.")
    else:
        print("\nNo drafts: they need a Telegram export, which says who replied to what.")
    if learnt.synonyms:
        print("\nProposed synonyms:", ", ".join(f"{pair.wordings[0]} → {pair.answer}" for pair in learnt.synonyms))
    if learnt.drafts or learnt.synonyms:
        where = "an owner's private chat with the bot" if collection == SHARED else f"group {collection}"
        print(f"\nNothing is used before it is approved. To review, send /faq_inbox in {where}.")


def _line(text: str) -> str:
    """Members wrote it, so it may hold a terminal's control codes."""
    line = " ".join("".join(c if c.isprintable() else " " for c in text).split())
    return line if len(line) <= 110 else f"{line[:109]}…"
