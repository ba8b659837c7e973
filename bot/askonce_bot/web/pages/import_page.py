"""Import with a preview, sources, and export."""

import re
from dataclasses import replace

from fastapi import APIRouter
from starlette.responses import Response

from askonce.files import EXPORT_FORMATS, MAX_BYTES, FileError, export_bytes
from askonce.sources import Origin
from askonce_bot.desk.presentation import file_problem, note_text
from askonce_bot.desk.refusal import Refusal
from askonce_bot.desk.sources import cause_of
from askonce_bot.web.downloads import download
from askonce_bot.web.error_replies import Trouble
from askonce_bot.web.import_tasks import Abridged, ImportTask, SyncTask
from askonce_bot.web.jobs import Failed, Job, Task
from askonce_bot.web.visits import Id, Staff, StaffUpload, Visit

router = APIRouter()

_TABLE = re.compile(r"\.(?:csv|tsv|xls[xm]?|ods)$|/spreadsheets/", re.IGNORECASE)
_NO_COLUMN = "\0"  # Asked for this one, the reader names the columns that there are.


@router.get("/import")
def show_import(visit: Staff) -> Response:
    return _show_import(visit)


@router.post("/import")
def upload_file(visit: StaffUpload) -> Response:
    for upload in visit.uploads("upload"):
        job = visit.console.jobs.open(visit.collection.name, (upload.filename or "")[-200:], upload.file)
        return _start(visit, job, ImportTask(Origin(job.name), visit.author, job.upload))
    return visit.go("import", "no_file")


@router.post("/sources")
def add_source(visit: Staff) -> Response:
    _check_owner(visit)
    origin = Origin(visit.field("location"))
    if not origin.location:
        return visit.go("import", "no_file")
    job = visit.console.jobs.open(visit.collection.name, origin.name[:200])
    return _start(visit, job, ImportTask(origin, visit.author, makes_source=bool(visit.field("keep"))))


@router.post("/sources/{source_id}")
def sync_source(visit: Staff, source_id: Id) -> Response:
    source = visit.desk.sources.get(visit.collection.name, source_id)
    job = visit.console.jobs.open(visit.collection.name, source.origin.name[:200])
    return _start(visit, job, SyncTask(source_id, visit.author, force=bool(visit.field("force"))))


@router.post("/sources/{source_id}/drop")
def drop_source(visit: Staff, source_id: Id) -> Response:
    visit.desk.sources.drop(visit.author, source_id)
    return visit.go("import", "dropped")


@router.get("/import/{token}")
def show_job(visit: Staff, token: str) -> Response:
    job = visit.console.jobs.get(visit.collection.name, token)
    if visit.query("piece"):
        return visit.piece("headway_piece.html", job=job)
    outcome = job.outcome
    return visit.page(
        "job_page.html",
        job=job,
        result=outcome if isinstance(outcome, Abridged) else None,
        refused=outcome if isinstance(outcome, FileError) else None,
        failed=outcome if isinstance(outcome, Failed) else None,
        file_problem=file_problem,
        note_text=note_text,
        is_table=_TABLE.search(job.name) is not None,
        makes_source=isinstance(job.task, ImportTask) and job.task.makes_source,
    )


@router.post("/import/{token}")
def continue_job(visit: Staff, token: str) -> Response:
    job = visit.console.jobs.get(visit.collection.name, token)
    if not isinstance(job.task, ImportTask):
        raise Refusal("web_errors.job_gone")
    if job.upload is None:
        _check_owner(visit)
    origin, action = job.task.origin, visit.field("action")
    if action == "list_columns":
        origin = replace(origin, question_column=_NO_COLUMN)
    elif action != "import":
        origin = Origin(origin.location, visit.field("question_column"), visit.field("answer_column"))
    return _start(visit, job, replace(job.task, origin=origin, by=visit.author, dry_run=action != "import"))


@router.get("/export/{kind}")
def export_entries(visit: Staff, kind: str) -> Response:
    if kind not in EXPORT_FORMATS:
        raise Refusal("web_errors.not_found")
    name = f"faq.{kind}"
    try:
        return download(name, export_bytes(visit.desk.kb, kind, collection=visit.collection.name))
    except FileError as error:
        return _show_import(visit, Trouble(422, file_problem(visit.t, error, name)))


def _show_import(visit: Visit, problem: Trouble | None = None) -> Response:
    name = visit.collection.name
    return visit.page(
        "import_page.html",
        problem.status if problem else 200,
        problem=problem,
        formats=EXPORT_FORMATS,
        largest=MAX_BYTES,
        count=visit.desk.kb.count(collection=name),
        sources=visit.desk.sources.of(name),
        cause_of=cause_of,
    )


def _start(visit: Visit, job: Job, task: Task) -> Response:
    visit.console.jobs.start(job, task, visit.t.language)
    return visit.go(f"import/{job.token}")


def _check_owner(visit: Visit) -> None:
    """A path or an address reaches the server's files and its network."""
    if not visit.is_owner:
        raise Refusal("sources.owners_only")
