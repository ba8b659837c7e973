"""Loads the model and the dictionaries in the background, so that no update has to."""

import asyncio
import threading
import time
from contextlib import suppress

from askonce.errors import AskonceError
from askonce.knowledge_base import KnowledgeBase

_MODEL_WAIT = 10  # seconds; a model that is in the cache loads in less
_PAUSE = 0.05  # seconds


class WarmUp:
    def __init__(self, kb: KnowledgeBase) -> None:
        self._kb, self._deadline = kb, 0.0
        self.thread = threading.Thread(target=self._run, name="askonce-warm-up")

    def start(self) -> None:
        self._deadline = time.monotonic() + _MODEL_WAIT
        self._kb.prepare_in_background()
        self.thread.start()

    @property
    def is_loading(self) -> bool:
        """A download is not waited for."""
        is_on_its_way = self._kb.settings.ranker == "hybrid" and self._kb.model.status.state == "idle"
        return is_on_its_way and time.monotonic() < self._deadline

    async def wait_for_model(self) -> None:
        while self.is_loading:  # noqa: ASYNC110 (another thread loads it)
            await asyncio.sleep(_PAUSE)

    def _run(self) -> None:
        with suppress(AskonceError):  # The first question will meet the same trouble, and report it.
            while self.is_loading:
                time.sleep(_PAUSE)
            self._kb.warm_up()
