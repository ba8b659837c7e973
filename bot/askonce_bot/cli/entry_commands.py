"""The commands that change, list and back up entries."""

from pathlib import Path
from typing import Annotated

import typer

from askonce.entry import SHARED, Change
from askonce.errors import AskonceError
from askonce_bot.cli.common import AUTHOR, AsJson, Collection, note, open_kb, print_json

EntryId = Annotated[int, typer.Argument(metavar="ID", help="As `list` shows it.")]
Phrasings = Annotated[list[str] | None, typer.Option("--phrasing", "-p", help="Another way to ask. Repeatable.")]

_NOUNS = {"remove": "removal", "dismiss": "dismissal", "teach": "teaching", "lift": "lifting"}


def add(
    context: typer.Context, question: str, answer: str, phrasings: Phrasings = None, collection: Collection = SHARED
) -> None:
    """Add an entry."""
    with open_kb(context, create=True) as kb:
        entry = kb.add(question, answer, phrasings=phrasings or (), collection=collection, author=AUTHOR)
    print(f"Saved entry {entry.id}.")


def edit(
    context: typer.Context,
    entry_id: EntryId,
    question: Annotated[str | None, typer.Option("--question", "-q", help="The new question.")] = None,
    answer: Annotated[str | None, typer.Option("--answer", "-a", help="The new answer.")] = None,
    phrasings: Phrasings = None,
    drop: Annotated[list[str] | None, typer.Option("--drop-phrasing", help="A phrasing to remove. Repeatable.")] = None,
    collection: Collection = SHARED,
) -> None:
    """Change an entry's question, answer or phrasings."""
    if question is None and answer is None and not phrasings and not drop:
        raise AskonceError("Nothing to change. Give --question, --answer, --phrasing or --drop-phrasing.")
    with open_kb(context) as kb, kb.store.write():
        stored = kb.get(entry_id, collection=collection).phrasings
        if unknown := set(drop or ()) - set(stored):
            raise AskonceError(f"Entry {entry_id} has no phrasing {min(unknown)!r}. `list` shows its phrasings.")
        kept = [text for text in stored if text not in (drop or ())] + (phrasings or [])
        kb.edit(entry_id, question=question, answer=answer, phrasings=kept, collection=collection, author=AUTHOR)
    print(f"Saved entry {entry_id}.")


def remove(context: typer.Context, entry_id: EntryId, collection: Collection = SHARED) -> None:
    """Remove an entry."""
    with open_kb(context) as kb:
        entry = kb.remove(entry_id, collection=collection, author=AUTHOR)
    print(f"Removed entry {entry.id}: {entry.question}")


def undo(context: typer.Context, collection: Collection = SHARED) -> None:
    """Reverse the last change, a removal or an import included."""
    with open_kb(context) as kb:
        change = kb.undo(collection=collection, author=AUTHOR)
    if change is None:
        raise AskonceError("There is no change to undo.")
    print(f"Undid {_named(change)}. `redo` makes it again.")


def redo(context: typer.Context, collection: Collection = SHARED) -> None:
    """Make again the change that was last undone."""
    with open_kb(context) as kb:
        change = kb.redo(collection=collection, author=AUTHOR)
    if change is None:
        raise AskonceError("There is no undone change to make again.")
    print(f"Redid {_named(change)}.")


def _named(change: Change) -> str:
    subject = repr(change.question) if change.question else "a card of the inbox"
    more = f" and {len(change.entry_ids) - 1:,} more" if len(change.entry_ids) > 1 else ""
    return f"the {_NOUNS.get(change.action, change.action)} of {subject}{more}"


def list_entries(context: typer.Context, as_json: AsJson = False, collection: Collection = SHARED) -> None:
    """List the entries."""
    from askonce.files import records_of

    if not context.obj.db.exists():
        note(f"There is no database at {context.obj.db}, so there are no entries.")
        return
    with open_kb(context) as kb:
        found = list(records_of(kb, collection))
    for entry in found:
        if as_json:
            print_json(entry)
        else:
            print(f"{entry['id']}. {entry['question']}", *(f"   ~ {text}" for text in entry["phrasings"]), sep="\n")
            print(*(f"   {line}" for line in entry["answer"].splitlines()), sep="\n")
    if not found:
        note("There are no entries yet. Start with `add` or `import`.")


def backup(context: typer.Context, file: Path) -> None:
    """Copy the whole database to a new file, safely while the bot serves."""
    with open_kb(context) as kb:
        kb.store.backup(file)
    print(f"Backed up to {file}.")
