"""The encoder's life in a knowledge base: loading it, and keeping every indexed text's vector up to date."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from sqlite3 import Connection
from typing import Literal

import numpy as np

from askonce.errors import ModelError, StoreError
from askonce.progress import Progress
from askonce.semantic.cache import load_encoder
from askonce.semantic.embedding import Embedder, Embedding, Packed
from askonce.semantic.encoder import THREADS, Encoder
from askonce.settings import Settings
from askonce.store import postings, vectors
from askonce.store.database import Store
from askonce.store.units import UNITS, Unit
from askonce.text.normalise import normalise

logger = logging.getLogger(__name__)

_BATCH = 64  # vectors saved in one transaction
_INLINE = 32  # vectors that a question will wait for while the bot serves
_FIRST_RETRY, _LAST_RETRY = 30.0, 3600.0  # seconds


@dataclass(frozen=True, slots=True)
class ModelStatus:
    state: Literal["idle", "downloading", "ready", "failed"]
    detail: str = ""  # for `failed`, the cause and the cure


class Model:
    def __init__(self, settings: Settings, store: Store, encoder: Encoder | None, progress: Progress) -> None:
        self.status = ModelStatus("ready" if encoder else "idle")
        self._settings = settings
        self._store = store
        self._embedder = Embedder(encoder) if encoder else None
        self._progress = progress
        self._on_status: Callable[[ModelStatus], None] | None = None
        self._loading = threading.Lock()
        self._worker: threading.Thread | None = None
        self._work_waits = threading.Event()
        self._filling = False
        self._unsaved: list[tuple[Unit, dict[int, Embedding]]] = []
        self._closed = threading.Event()

    def embedder(self) -> Embedder | None:
        """None if the model cannot be had. It waits for the model, unless that is being prepared in the background."""
        if self._worker is None:
            with self._loading:
                if self.status.state == "idle":
                    self._load()
        return self._embedder

    def encoder(self) -> Encoder | None:
        embedder = self.embedder()
        return embedder.encoder if embedder else None

    def vectors_of(self, unit: Unit, ids: list[int], embedder: Embedder) -> Packed:
        """A row for each id, computed if need be. No rows while a long backlog is left to the background."""
        nothing = np.empty((0, embedder.width), np.int8)
        if self._filling and len(ids) > _INLINE:
            return nothing
        with self._store.read() as db:
            found, lacking = vectors.load(db, unit, embedder.identity, ids, embedder.width)
        if self._worker and len(lacking) > _INLINE:
            self.prepare()
            return nothing
        rows = {id_: row for row, id_ in enumerate(ids) if id_ in lacking} if lacking else {}
        for computed in self._compute(lacking, embedder):
            found[[rows[id_] for id_ in computed]] = [embedding.vector for embedding in computed.values()]
            self._unsaved.append((unit, computed))
        return found

    def pieces_of(self, unit: Unit, text_id: int, embedder: Embedder) -> bytes:
        """Computed again if they are not saved yet. Empty if the text is gone."""
        with self._store.read() as db:
            if saved := vectors.pieces(db, unit, embedder.identity, text_id):
                return saved
            text = postings.texts(db, unit, [text_id]).get(text_id)
        return b"" if text is None else embedder.embed(normalise(text)).pieces

    def save_computed(self) -> None:
        """Saves what `vectors_of` had to compute. Call it outside any read."""
        if self._unsaved and self._embedder:
            unsaved, self._unsaved = self._unsaved, []
            # The file may be busy, full or read-only. A question must not wait, and they can be computed again.
            with suppress(StoreError), self._store.write(patience=0) as db:
                for unit, computed in unsaved:
                    _save(db, unit, self._embedder, computed)

    def prepare(self) -> None:
        """Computes and saves the missing vectors. In the background, it only asks for that to be done."""
        if self._worker:
            self._filling = True
            self._work_waits.set()
        elif embedder := self.embedder():
            self._fill(embedder)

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
            self._embedder = Embedder(load_encoder(self._settings.model, progress))
        except ModelError as error:
            logger.warning("Answering on words alone. %s", error)
            if self.status.state == "failed":  # Another attempt's failure is no news, but its cause may be new.
                self.status = ModelStatus("failed", str(error))
            else:
                self._report(ModelStatus("failed", str(error)))
        else:
            for step in self._settings.upgrade_steps():
                logger.warning("%s", step)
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
        while self._embedder is None:
            self._load()
            if self._closed.wait(0 if self._embedder else pause):
                return
            pause = min(pause * 2, _LAST_RETRY)
        while not self._closed.is_set():
            self._work_waits.clear()
            try:
                self._fill(self._embedder)
            except StoreError as error:
                if not self._closed.is_set():
                    logger.warning("Vectors could not be saved. %s", error)
                    self._closed.wait(_FIRST_RETRY)
            self._filling = False
            if not self._closed.is_set():
                self._work_waits.wait()

    def _fill(self, embedder: Embedder) -> None:
        for unit in UNITS:
            with self._store.read() as db:
                lacking = vectors.missing(db, unit, embedder.identity)
            for computed in self._compute(lacking, embedder):
                with self._store.write() as db:
                    _save(db, unit, embedder, computed)

    def _compute(self, texts: dict[int, str], embedder: Embedder) -> Iterator[dict[int, Embedding]]:
        ids = list(texts)
        threads = THREADS - 1 if self._worker else THREADS  # A bot that is serving needs a core.
        for start in range(0, len(ids), _BATCH):
            if self._closed.is_set():
                return
            batch = ids[start : start + _BATCH]
            yield dict(zip(batch, embedder.embed_all([normalise(texts[id_]) for id_ in batch], threads), strict=True))
            if len(ids) > _INLINE:
                self._progress("Computing vectors", start + len(batch), len(ids))


def _save(db: Connection, unit: Unit, embedder: Embedder, computed: dict[int, Embedding]) -> None:
    rows = [(id_, embedding.vector.tobytes(), embedding.pieces) for id_, embedding in computed.items()]
    vectors.save(db, unit, embedder.identity, rows)
