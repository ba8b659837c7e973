"""Entries, for a key that may edit. They are the objects of `askonce list --json`."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Annotated

from fastapi import APIRouter, Query
from starlette.requests import Request
from starlette.responses import Response

from askonce.entry import MAX_QUESTION, PLAIN, Entry, Markup, Translation
from askonce.errors import EditedMeanwhileError, EntryError
from askonce.files.fingerprints import origin_of
from askonce.files.records import read_markup, to_record
from askonce_bot.desk.authoring import with_answer
from askonce_bot.desk.listing import EntryFilter
from askonce_bot.web.api.callers import ERRORS, Caller, EditKey
from askonce_bot.web.api.schemas import (
    EntriesReply,
    EntryPatchBody,
    EntryReply,
    JsonObject,
    NewEntryBody,
    Offset,
    PageSize,
    TranslationBody,
    next_page,
)
from askonce_bot.web.visits import Id

router = APIRouter(prefix="/entries", tags=["entries"], responses=ERRORS)

_AS_GIVEN = {"question", "answer", "category", "follow_up_only"}


@router.get("", response_model=EntriesReply, summary="List or search the entries, oldest first")
def get_entries(
    caller: EditKey,
    request: Request,
    q: Annotated[str, Query(max_length=MAX_QUESTION, description="Words that an entry must have.")] = "",
    category: Annotated[str, Query(max_length=MAX_QUESTION)] = "",
    offset: Offset = 0,
    limit: PageSize = 100,
) -> JsonObject:
    found = caller.console.desk.listing.find(caller.collection.name, EntryFilter(q, category or None), offset, limit)
    following = next_page(request, offset, limit, found.total)
    return {"entries": records(caller, found.entries), "total": found.total, "next": following}


@router.post("", response_model=EntryReply, status_code=201, summary="Add an entry")
def post_entry(caller: EditKey, body: NewEntryBody, response: Response) -> JsonObject:
    entry = caller.console.desk.authoring.save(caller.author, _changed(caller, Entry("", ""), body))
    response.headers["location"] = f"/api/v1/entries/{entry.id}"
    return records(caller, [entry])[0]


@router.get("/{entry_id}", response_model=EntryReply, summary="An entry")
def get_entry(caller: EditKey, entry_id: Id) -> JsonObject:
    return records(caller, [caller.console.desk.kb.get(entry_id, collection=caller.collection.name)])[0]


@router.patch("/{entry_id}", response_model=EntryReply, summary="Change the parts that are given")
def patch_entry(caller: EditKey, entry_id: Id, body: EntryPatchBody) -> JsonObject:
    desk = caller.console.desk
    with desk.kb.store.write():
        stored = desk.kb.get(entry_id, collection=caller.collection.name)
        if body.fingerprint not in ("", records(caller, [stored])[0]["fingerprint"]):
            raise EditedMeanwhileError(entry_id)
        entry = desk.authoring.save(caller.author, _changed(caller, stored, body))
    return records(caller, [entry])[0]


@router.delete("/{entry_id}", status_code=204, summary="Remove an entry")
def delete_entry(caller: EditKey, entry_id: Id) -> None:
    caller.console.desk.authoring.remove_all(caller.author, [entry_id])


def records(caller: Caller, entries: Iterable[Entry]) -> list[JsonObject]:
    with caller.console.desk.kb.store.read() as db:
        origin = origin_of(db, caller.collection.name)
    return [to_record(entry, origin) for entry in entries]


def _changed(caller: Caller, old: Entry, body: NewEntryBody | EntryPatchBody) -> Entry:
    given = body.model_fields_set
    entry = replace(old, **{name: getattr(body, name) for name in given & _AS_GIVEN})
    entry = replace(entry, extra=_extra(old, body))
    if "phrasings" in given:
        entry = replace(entry, phrasings=tuple(body.phrasings))
    try:
        if "translations" in given:
            entry = replace(entry, translations=tuple(map(_translation, body.translations)))
        if "markup" in given:
            return replace(entry, markup=_markup(caller, body.markup, entry))
    except ValueError as error:
        raise EntryError(f"In the entry, {error}.") from None
    return entry if entry.answer == old.answer else with_answer(entry, entry.answer, PLAIN)


def _extra(old: Entry, body: NewEntryBody | EntryPatchBody) -> JsonObject:
    """A reply has the user's own keys beside the entry's parts, so those may come back there. Any other is a slip."""
    beside = body.model_extra or {}
    for name in beside:
        if name not in old.extra:
            raise EntryError(f"The entry has no part {name[:100]!r}. Put new keys of your own under `extra`.")
    return {**(body.extra if "extra" in body.model_fields_set else old.extra), **beside}


def _markup(caller: Caller, fields: JsonObject, entry: Entry) -> Markup:
    markup, losses = read_markup(fields, entry.answer)
    if "button_lost" in losses:
        raise ValueError("a button needs a text, and an http, https or tg address")
    for media in markup.files:
        if media.is_attachment and not caller.console.files.find(caller.collection.searched, media.file_id):
            raise ValueError("an attachment must be one that an entry of this FAQ has. Upload a new one in the console")
    return markup


def _translation(body: TranslationBody) -> Translation:
    markup, _ = read_markup({"spans": body.spans}, body.answer)
    return Translation(body.language, body.answer, markup.spans)
