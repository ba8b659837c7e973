"""The encoder's life in a knowledge base: loading it, and keeping every phrasing's vector up to date."""

import logging
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

from askonce.errors import ModelError, StoreError
from askonce.progress import Progress
from askonce.semantic.cache import load_encoder
from askonce.semantic.encoder import Encoder, Vectors
from askonce.store import vectors
from askonce.store.database import Store
from askonce.text.normalise import normalise

logger = logging.getLogger(__name__)

_BATCH = 128  # vectors saved in one transaction
_FIRST_RETRY, _LAST_RETRY = 30.0, 3600.0  # seconds


@dataclass(frozen=True, slots=True)
class ModelStatus:
    state: Literal["idle", "downloading", "ready", "failed"]
    detail: str = ""  # for `failed`, the cause and the cure


class Model:
    def __init__(self, name: str, store: Store, encoder: Encoder | None, progress: Progress) -> None:
        self.status = ModelStatus("ready" if encoder else "idle")
        self._name = name
        self._store = store
        self._encoder = encoder
        self._progress = progress
        self._on_status: Callable[[ModelStatus], None] | None = None
        self._loading = threading.Lock()
        self._worker: threading.Thread | None = None
        self._work_waits = threading.Event()
        self._closed = threading.Event()

    @property
    def in_background(self) -> bool:
        return self._worker is not None

    def encoder(self) -> Encoder | None:
        """None if the model cannot be had. It waits for the model, unless that is being prepared in the background."""
        if not self.in_background:
            with self._loading:
                if self.status.state == "idle":
                    self._load()
        return self._encoder

    def embed(self, texts: Sequence[str]) -> Vectors | None:
        encoder = self.encoder()
        return encoder.encode([normalise(text) for text in texts]) if encoder else None

    def prepare(self) -> None:
        """Computes and saves the missing vectors. In the background, it only asks for that to be done."""
        if self.in_background:
            self._work_waits.set()
        elif encoder := self.encoder():
            self._fill(encoder)

    def prepare_in_background(self, on_status: Callable[[ModelStatus], None] | None) -> None:
        self._on_status = on_status
        if self._worker is None:
            self._worker = threading.Thread(target=self._work, name="askonce-model", daemon=True)
            self._worker.start()

    def close(self) -> None:
        self._closed.set()
        self._work_waits.set()
        if self._worker and self.status.state != "downloading":  # A download cannot be interrupted.
            self._worker.join(10)

    def _load(self) -> None:
        def progress(task: str, done: int, total: int) -> None:
            if self.status.state == "idle":
                self._report(ModelStatus("downloading"))
            self._progress(task, done, total)

        try:
            self._encoder = load_encoder(self._name, progress)
        except ModelError as error:
            logger.warning("Answering on words alone. %s", error)
            if self.status.state != "failed":
                self._report(ModelStatus("failed", str(error)))
        else:
            self._report(ModelStatus("ready"))

    def _report(self, status: ModelStatus) -> None:
        self.status = status
        if self._on_status and not self._closed.is_set():
            self._on_status(status)

    def _work(self) -> None:
        pause = _FIRST_RETRY
        while self._encoder is None:
            self._load()
            if self._closed.wait(0 if self._encoder else pause):
                return
            pause = min(pause * 2, _LAST_RETRY)
        while not self._closed.is_set():
            self._work_waits.clear()
            try:
                self._fill(self._encoder)
            except StoreError as error:
                if not self._closed.is_set():
                    logger.warning("Vectors could not be saved. %s", error)
                    self._closed.wait(_FIRST_RETRY)
            if not self._closed.is_set():
                self._work_waits.wait()

    def _fill(self, encoder: Encoder) -> None:
        with self._store.read() as db:
            missing = vectors.missing(db, encoder.identity)
        for start in range(0, len(missing), _BATCH):
            if self._closed.is_set():
                return
            ids, texts = zip(*missing[start : start + _BATCH], strict=True)
            packed = vectors.pack(encoder.encode([normalise(text) for text in texts]))
            with self._store.write() as db:
                vectors.save(db, encoder.identity, ids, packed)
            self._progress("Computing vectors", start + len(ids), len(missing))
