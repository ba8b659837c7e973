"""The editor: a new entry or a stored one, perhaps as the answer to cards of the inbox."""

from contextlib import suppress
from dataclasses import dataclass, field, replace
from urllib.parse import parse_qsl

from fastapi import APIRouter
from starlette.responses import Response

from askonce.entry import Entry
from askonce.errors import AskonceError, NoSuchEntryError
from askonce.files import MAX_BYTES
from askonce.inbox import StaffReply
from askonce_bot.desk.console_files import LARGEST_FILE
from askonce_bot.desk.refusal import Refusal
from askonce_bot.web.differences import Run, differences
from askonce_bot.web.entry_form import EntryForm
from askonce_bot.web.error_replies import Trouble, trouble
from askonce_bot.web.templating import whole_number
from askonce_bot.web.visits import Id, Staff, StaffUpload, Visit

router = APIRouter()

_MOST_CARDS = 50


@dataclass
class _Sitting:
    """What is in the editor."""

    entry_id: int  # 0 for a new entry
    form: EntryForm
    base: dict[str, str]  # the digests of the fields as they were when the editor was opened
    problem: Trouble | None = None
    clashes: dict[str, list[Run]] = field(default_factory=dict)

    @property
    def changed(self) -> list[str]:
        return [name for name, digest in self.form.digests().items() if digest != self.base.get(name)]


@router.get("/entries/new")
def new_entry(visit: Staff) -> Response:
    return _open(visit, _proposed(visit))


@router.post("/entries/new")
def add_entry(visit: StaffUpload) -> Response:
    return _save(visit, _Sitting(0, EntryForm.posted(visit), {}))


@router.post("/entries/preview")
def preview_entry(visit: Staff) -> Response:
    draft = _draft(visit, EntryForm.posted(visit), whole_number(visit.query("id")))
    return visit.piece("preview_piece.html", draft=draft)


@router.get("/entries/{entry_id}")
def edit_entry(visit: Staff, entry_id: Id) -> Response:
    return _open(visit, visit.desk.kb.get(entry_id, collection=visit.collection.name))


@router.post("/entries/{entry_id}")
def save_entry(visit: StaffUpload, entry_id: Id) -> Response:
    base = dict(parse_qsl(visit.field("base")))
    return _save(visit, _Sitting(entry_id, EntryForm.posted(visit), base))


@router.post("/entries/{entry_id}/remove")
def remove_entry(visit: Staff, entry_id: Id) -> Response:
    with visit.changing():
        visit.desk.authoring.remove_all(visit.author, [entry_id])
    return visit.go("entries", "removed", 1)


def _open(visit: Visit, entry: Entry) -> Response:
    for media in entry.markup.files:  # Whatever becomes of the entry meanwhile, the form can be saved with them.
        visit.console.files.hold(visit.collection.name, media)
    form = EntryForm.of(entry)
    return _show(visit, _Sitting(entry.id, form, form.digests() if entry.id else {}))


def _proposed(visit: Visit) -> Entry:
    """What a new entry starts as. A question that was asked in private is never proposed as the title."""
    name = visit.collection.name
    for card in visit.console.board.cards(name, visit.numbers("card")[:1]):
        reply = card.reply or StaffReply(card.proposal)
        return Entry(reply.title or card.title or "", reply.answer, markup=reply.markup, collection=name)
    return Entry(visit.query("question"), "", collection=name)


def _save(visit: Visit, sitting: _Sitting) -> Response:
    name, card_ids = visit.collection.name, visit.numbers("card")
    try:
        _take_uploads(visit, sitting)
        with visit.changing():
            entry = _merged(visit, sitting)
            answered = visit.desk.inbox.attach_all(name, card_ids, entry.id, mended=entry, author=visit.author.name)
            saved = (answered and answered.entry) or visit.desk.authoring.save(visit.author, entry)
    except (Refusal, AskonceError) as error:
        sitting.problem = sitting.problem or trouble(visit.t, error)
        return _show(visit, sitting)
    return visit.go("inbox" if card_ids else "entries", "saved", saved.id)


def _take_uploads(visit: Visit, sitting: _Sitting) -> None:
    """One file that is refused does not cost the others."""
    refusals = []
    for upload in visit.uploads("upload"):
        data = upload.file.read(LARGEST_FILE + 1)
        try:
            media = visit.console.files.upload(visit.collection.name, upload.filename or "", data)
        except Refusal as refusal:
            refusals.append(refusal)
            continue
        if media.file_id not in sitting.form.files:
            sitting.form = replace(sitting.form, files=(*sitting.form.files, media.file_id))
    if refusals:
        raise refusals[0]


def _merged(visit: Visit, sitting: _Sitting) -> Entry:
    """The stored entry with this person's changes. A field that someone else has changed too needs a second save."""
    name = visit.collection.name
    try:
        stored = visit.desk.kb.get(sitting.entry_id, collection=name) if sitting.entry_id else _proposed(visit)
    except NoSuchEntryError:
        sitting.entry_id, sitting.base, sitting.problem = 0, {}, Trouble(404, visit.t("web_editor.removed_meanwhile"))
        raise
    entry = sitting.form.applied(visit, stored, sitting.changed)
    if sitting.entry_id:
        theirs, mine = EntryForm.of(stored).digests(), sitting.form.digests()
        if clashing := [name for name in sitting.changed if theirs[name] not in (sitting.base.get(name), mine[name])]:
            sitting.clashes = {name: runs for name, runs in differences(stored, entry).items() if name in clashing}
            sitting.base |= {name: theirs[name] for name in clashing}
            raise Refusal("web_editor.changed_meanwhile")
    return entry


def _draft(visit: Visit, form: EntryForm, entry_id: int) -> Entry:
    """For the preview, which leaves out whatever is not yet well formed."""
    entry = Entry("", "", id=entry_id, collection=visit.collection.name)
    for name in form.digests():
        with suppress(Refusal, AskonceError):
            entry = form.applied(visit, entry, [name])
    return entry


def _show(visit: Visit, sitting: _Sitting) -> Response:
    name, form, targets = visit.collection.name, sitting.form, {}
    for _, typed in form.follow_ups:
        with suppress(NoSuchEntryError):
            targets[typed] = visit.desk.kb.get(whole_number(typed.removeprefix("#")), collection=name)
    files = (visit.console.files.find([name], file_id, unsaved=True) for file_id in form.files)
    return visit.page(
        "editor_page.html",
        sitting.problem.status if sitting.problem else 200,
        sitting=sitting,
        form=form,
        draft=_draft(visit, form, sitting.entry_id),
        files=[media for media in files if media],
        largest_file=LARGEST_FILE,
        largest_upload=MAX_BYTES,
        targets=targets,
        cards=visit.console.board.cards(name, visit.numbers("card")[:_MOST_CARDS]),
        categories=visit.desk.listing.categories(name),
        back=visit.field("back") or visit.query("back"),
    )
