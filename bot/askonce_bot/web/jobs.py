"""Long work, done one job at a time in a process of its own.

In a thread it would hold the interpreter's lock against every answer, and its memory would never be given back.
"""

import multiprocessing
import secrets
import shutil
import signal
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from pathlib import Path
from tempfile import mkdtemp
from typing import IO

from askonce.errors import AskonceError
from askonce.files import FileError
from askonce.knowledge_base import KnowledgeBase
from askonce.progress import Progress
from askonce.settings import Settings
from askonce.sources import SourceError
from askonce_bot.desk.refusal import Refusal, explained, log_bug
from askonce_bot.desk.sources import cause_of
from askonce_bot.desk.throttling import HOUR
from askonce_bot.locales import catalogue

Task = Callable[[KnowledgeBase, Progress], object]  # It and its result are pickled.

_KEPT = 3  # jobs for each collection; each may hold a file of 100 MB
_REPORT_EVERY = 0.2  # seconds


@dataclass(frozen=True, slots=True)
class Headway:
    step: str = ""  # empty until the work begins
    done: int = 0
    total: int = 0  # 0 while it is unknown


@dataclass(frozen=True, slots=True)
class Failed:
    message: str


@dataclass
class Job:
    collection: str
    name: str  # of the file or the source
    token: str = field(default_factory=lambda: secrets.token_hex(12))
    made: float = field(default_factory=time.monotonic)
    upload: Path | None = None
    task: Task | None = None
    headway: Headway = field(default_factory=Headway)
    outcome: object = None  # the task's result, a FileError or a Failed; None while it waits or runs


class Jobs:
    def __init__(self, kb: KnowledgeBase) -> None:
        self._kb = kb
        self._jobs: dict[str, Job] = {}
        self._lock = threading.Lock()
        self._queue = ThreadPoolExecutor(1, "askonce-jobs")
        self._process: BaseProcess | None = None

    def open(self, collection: str, name: str, upload: IO[bytes] | None = None) -> Job:
        """A new job, which `start` then gives its work. It displaces the collection's oldest finished one."""
        job = Job(collection, name)
        with self._lock:
            own = [other for other in self._jobs.values() if other.collection == collection]
            if len(own) >= _KEPT:
                if (finished := next((other for other in own if other.outcome is not None), None)) is None:
                    raise Refusal("web_import.busy")
                self._forget(finished)
            self._jobs[job.token] = job
        if upload:
            job.upload = Path(mkdtemp(prefix="askonce-"), "upload")
            try:
                with job.upload.open("wb") as copy:
                    shutil.copyfileobj(upload, copy)
            except OSError:
                self._forget(job)
                raise
        return job

    def get(self, collection: str, token: str) -> Job:
        job = self._jobs.get(token)
        if job is None or job.collection != collection:
            raise Refusal("web_errors.job_gone")
        return job

    def start(self, job: Job, task: Task, language: str) -> None:
        """It does nothing while the job is still at work, as after a double click."""
        with self._lock:
            if job.task is None or job.outcome is not None:
                job.task, job.headway, job.outcome = task, Headway(), None
                self._queue.submit(self._run, job, language)

    def expire(self) -> None:
        with self._lock:
            for job in list(self._jobs.values()):
                if job.outcome is not None and job.made < time.monotonic() - HOUR:
                    self._forget(job)

    def close(self) -> None:
        """An import that is cut short has stored nothing."""
        self._queue.shutdown(wait=False, cancel_futures=True)
        if self._process:
            self._process.kill()
        self._queue.shutdown()
        for job in list(self._jobs.values()):
            self._forget(job)

    def _forget(self, job: Job) -> None:
        del self._jobs[job.token]
        if job.upload:
            shutil.rmtree(job.upload.parent, ignore_errors=True)

    def _run(self, job: Job, language: str) -> None:
        context, kb = multiprocessing.get_context("spawn"), self._kb
        outcome: object = Failed(catalogue(language)("web_import.crashed"))
        with suppress(EOFError, OSError):  # It could not start, or was killed, as for want of memory.
            ours, theirs = context.Pipe(duplex=False)
            process = context.Process(target=_work, args=(theirs, kb.store.path, kb.settings, job.task, language))
            with ours:
                with theirs:
                    process.start()
                self._process = process
                while isinstance(news := ours.recv(), Headway):
                    job.headway = news
                outcome = news
            process.join()
        job.outcome, self._process = outcome, None
        kb.prepare()  # New entries' vectors are computed in the background.


def _work(pipe: Connection, path: Path, settings: Settings, task: Task, language: str) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the server, which then ends this process.
    due = 0.0

    def progress(step: str, done: int, total: int) -> None:
        nonlocal due
        if time.monotonic() >= due:
            due = time.monotonic() + _REPORT_EVERY
            pipe.send(Headway(step, done, total))

    try:
        with KnowledgeBase(path, settings) as kb:
            pipe.send(task(kb, progress))
    except FileError as error:
        pipe.send(error)
    except SourceError as error:
        pipe.send(Failed(cause_of(catalogue(language), error)))
    except (Refusal, AskonceError) as error:
        pipe.send(Failed(explained(catalogue(language), error)))
    except Exception as error:
        log_bug(error)
