"""`askonce key`: the keys of the HTTP API."""

from dataclasses import asdict
from datetime import datetime
from typing import Annotated

import typer

from askonce.entry import SHARED
from askonce.errors import AskonceError
from askonce_bot.cli.common import AUTHOR, AsJson, Collection, note, open_kb, print_json

Name = Annotated[str, typer.Argument(help="What the key is for.")]


def key_app() -> typer.Typer:
    app = typer.Typer(no_args_is_help=True, help="Add, list and remove keys for the HTTP API.", rich_markup_mode=None)
    app.command("add")(add_key)
    app.command("list")(list_keys)
    app.command("remove")(remove_key)
    return app


def add_key(
    context: typer.Context,
    name: Name,
    collection: Collection = SHARED,
    edit: Annotated[bool, typer.Option("--edit", help="It may also read and change entries and the inbox.")] = False,
) -> None:
    """Make a key, and print it. It cannot be shown again."""
    from askonce_bot.desk.keys import ApiKeys
    from askonce_bot.desk.refusal import Refusal, explained
    from askonce_bot.desk.sign_ins import Person
    from askonce_bot.locales import ENGLISH, catalogue

    with open_kb(context, create=True) as kb:
        try:
            print(ApiKeys(kb.store).add(name, collection, Person(None, AUTHOR, collection), may_edit=edit))
        except Refusal as refusal:
            raise AskonceError(explained(catalogue(ENGLISH), refusal)) from None


def list_keys(context: typer.Context, as_json: AsJson = False) -> None:
    """List the keys of every collection."""
    from askonce_bot.desk.keys import ApiKeys

    with open_kb(context) as kb:
        keys = ApiKeys(kb.store).everywhere()
    for key in keys:
        if as_json:
            print_json(asdict(key))
        else:
            used = f"last used {datetime.fromtimestamp(key.used):%Y-%m-%d %H:%M}" if key.used else "never used"
            print(f"{key.name}: {key.collection}, {'may ask and edit' if key.may_edit else 'may ask'}, {used}")
    if not keys:
        note("There are no keys yet. Make one with `key add NAME`.")


def remove_key(
    context: typer.Context,
    name: Name,
    collection: Annotated[str | None, typer.Option(help="Needed only if several collections use the name.")] = None,
) -> None:
    """Remove a key. It stops working at once."""
    from askonce_bot.desk.keys import ApiKeys

    with open_kb(context) as kb:
        keys = ApiKeys(kb.store)
        known = keys.of(collection) if collection else keys.everywhere()
        named = [key for key in known if key.name == " ".join(name.split())]
        if not named:
            raise AskonceError(f"There is no key {name!r}. `key list` shows the names.")
        if len(named) > 1:
            holders = ", ".join(key.collection for key in named)
            raise AskonceError(f"Several collections have a key {name!r}: {holders}. Choose one with --collection.")
        keys.remove(named[0].collection, named[0].id)
    print(f"Removed the key {name!r}.")
