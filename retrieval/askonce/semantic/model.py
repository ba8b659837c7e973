"""The encoder's life in a knowledge base: loading it, and keeping every phrasing's vector up to date."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

import numpy as np

from askonce.errors import ModelError, StoreError
from askonce.progress import Progress, no_progress
from askonce.semantic.cache import load_encoder
from askonce.semantic.encoder import Encoder
from askonce.semantic.views import Packed, Views
from askonce.settings import Settings
from askonce.store.database import Store
from askonce.store.vectors import ANSWERS, PHRASINGS, VectorTable
from askonce.text.normalise import normalise

logger = logging.getLogger(__name__)

_BATCH = 128  # vectors saved in one transaction
_INLINE = 32  # vectors that a question will wait for while the bot serves
_FIRST_RETRY, _LAST_RETRY = 30.0, 3600.0  # seconds


@dataclass(frozen=True, slots=True)
class ModelStatus:
    state: Literal["idle", "downloading", "ready", "failed"]
    detail: str = ""  # for `failed`, the cause and the cure


class Model:
    def __init__(self, settings: Settings, store: Store, encoder: Encoder | Views | None, progress: Progress) -> None:
        self.status = ModelStatus("ready" if encoder else "idle")
        self._settings = settings
        self._store = store
        self._views = encoder if encoder is None or isinstance(encoder, Views) else Views(encoder)
        self._progress = progress
        self._on_status: Callable[[ModelStatus], None] | None = None
        self._loading = threading.Lock()
        self._worker: threading.Thread | None = None
        self._work_waits = threading.Event()
        self._filling = False
        self._unsaved: list[tuple[VectorTable, dict[int, str], Packed]] = []
        self._closed = threading.Event()

    def views(self) -> Views | None:
        """None if the model cannot be had. It waits for the model, unless that is being prepared in the background."""
        if self._worker is None:
            with self._loading:
                if self.status.state == "idle":
                    self._load()
        return self._views

    def encoder(self) -> Encoder | None:
        """The multilingual encoder by itself."""
        views = self.views()
        return views.main if views else None

    def vectors_of(self, table: VectorTable, ids: list[int], views: Views) -> Packed:
        """A row for each id, computed if need be. No rows while a long backlog is left to the background."""
        nothing = np.empty((0, views.width), np.int8)
        if self._filling and len(ids) > _INLINE:
            return nothing
        with self._store.read() as db:
            found, lacking = table.load(db, views.identity, ids, views.width)
        if self._worker and len(lacking) > _INLINE:
            self.prepare()
            return nothing
        rows = {id_: row for row, id_ in enumerate(ids) if id_ in lacking} if lacking else {}
        for texts, packed in self._compute(lacking, views):
            found[[rows[id_] for id_ in texts]] = packed
            self._unsaved.append((table, texts, packed))
        return found

    def save_computed(self) -> None:
        """Saves what `vectors_of` had to compute. Call it outside any read."""
        if self._unsaved and self._views:
            unsaved, self._unsaved = self._unsaved, []
            # The file may be busy, full or read-only. A question must not wait, and they can be computed again.
            with suppress(StoreError), self._store.write(patience=0) as db:
                for table, texts, packed in unsaved:
                    table.save(db, self._views.identity, texts, packed)

    def prepare(self) -> None:
        """Computes and saves the missing vectors. In the background, it only asks for that to be done."""
        if self._worker:
            self._filling = True
            self._work_waits.set()
        elif views := self.views():
            self._fill(views)

    def prepare_in_background(self, on_status: Callable[[ModelStatus], None] | None) -> None:
        self._on_status = on_status
        if self._worker is None:
            self._worker = threading.Thread(target=self._work, name="askonce-model", daemon=True)
            self._worker.start()

    def close(self) -> None:
        self._closed.set()
        self._work_waits.set()
        if self._worker and self.status.state in ("idle", "ready"):  # A download cannot be interrupted.
            self._worker.join(10)

    def _load(self) -> None:
        def progress(task: str, done: int, total: int) -> None:
            if self.status.state == "idle":
                self._report(ModelStatus("downloading"))
            self._progress(task, done, total)

        try:
            self._views = load_views(self._settings, progress)
        except ModelError as error:
            logger.warning("Answering on words alone. %s", error)
            if self.status.state == "failed":  # Another attempt's failure is no news, but its cause may be new.
                self.status = ModelStatus("failed", str(error))
            else:
                self._report(ModelStatus("failed", str(error)))
        else:
            self._report(ModelStatus("ready"))

    def _report(self, status: ModelStatus) -> None:
        self.status = status
        if self._on_status and not self._closed.is_set():
            try:
                self._on_status(status)
            except Exception:  # It would end the thread that keeps the vectors up to date.
                logger.exception("on_status failed.")

    def _work(self) -> None:
        pause = _FIRST_RETRY
        while self._views is None:
            self._load()
            if self._closed.wait(0 if self._views else pause):
                return
            pause = min(pause * 2, _LAST_RETRY)
        while not self._closed.is_set():
            self._work_waits.clear()
            try:
                self._fill(self._views)
            except StoreError as error:
                if not self._closed.is_set():
                    logger.warning("Vectors could not be saved. %s", error)
                    self._closed.wait(_FIRST_RETRY)
            self._filling = False
            if not self._closed.is_set():
                self._work_waits.wait()

    def _fill(self, views: Views) -> None:
        for table in (PHRASINGS, ANSWERS):
            with self._store.read() as db:
                lacking = table.missing(db, views.identity)
            for texts, packed in self._compute(lacking, views):
                with self._store.write() as db:
                    table.save(db, views.identity, texts, packed)
            self._filling = False  # Ranking needs every phrasing's vector, and can fetch the few answers that it reads.

    def _compute(self, texts: dict[int, str], views: Views) -> Iterator[tuple[dict[int, str], Packed]]:
        ids = list(texts)
        for start in range(0, len(ids), _BATCH):
            if self._closed.is_set():
                return
            batch = {id_: texts[id_] for id_ in ids[start : start + _BATCH]}
            yield batch, views.encode([normalise(text) for text in batch.values()])
            if len(ids) > _INLINE:
                self._progress("Computing vectors", start + len(batch), len(ids))


def load_views(settings: Settings, progress: Progress = no_progress) -> Views:
    names = [settings.model, *filter(None, [settings.english_model])]
    return Views(*(load_encoder(name, progress) for name in names))
