"""The one door to the engine: add, edit, remove, ask."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from sqlite3 import Connection
from typing import TYPE_CHECKING, Any, Self

from askonce import editing
from askonce.entry import PLAIN, SHARED, Change, Entry, Markup, Translation
from askonce.progress import Progress, no_progress
from askonce.ranking.search import Search
from askonce.result import Result
from askonce.semantic.encoder import Encoder
from askonce.semantic.model import Model, ModelStatus
from askonce.settings import Ranker, Settings, Strictness, check_choice
from askonce.store import collections as collection_rows
from askonce.store import entries, journal
from askonce.store.database import Store
from askonce.store.lessons import Lessons
from askonce.store.reindexing import reindex
from askonce.text.tokeniser import Tokeniser
from askonce.validation import check

if TYPE_CHECKING:
    from askonce.files import ImportReport


class KnowledgeBase:
    """An FAQ in one SQLite file. Any number of threads and processes may use it at once.

    A change names its collection, and never reaches another collection's entries, whatever id it is given.
    `encoder` takes the place of the model that the settings name.
    """

    def __init__(
        self,
        path: str | os.PathLike[str],
        settings: Settings | None = None,
        *,
        encoder: Encoder | None = None,
        progress: Progress = no_progress,
    ) -> None:
        self.settings = settings or Settings()
        self.tokeniser = Tokeniser(self.settings.custom_words, self.settings.synonyms)
        self.store = Store(path)
        self.lessons = Lessons(self.store)
        self.model = Model(self.settings, self.store, encoder, progress)
        self._progress = progress
        self._search = Search(self.store, self.tokeniser, self.settings, self.model)

    def ask(
        self,
        text: str,
        *,
        collections: Sequence[str] = (SHARED,),
        strictness: Strictness | None = None,
        ranker: Ranker | None = None,
        overheard: bool = False,
    ) -> Result:
        """Where two of the collections have the very same question, the earlier one answers it.

        `overheard` says that the message was not put to the bot. Confidence then includes the chance that it asks.
        """
        strictness, ranker = strictness or self.settings.strictness, ranker or self.settings.ranker
        check_choice("strictness", strictness, Strictness)
        check_choice("ranker", ranker, Ranker)
        with self._reading() as db:
            result = self._search.ask(db, text, _current_names(db, collections), strictness, ranker, overheard)
        self.model.save_computed()
        return result

    def has_words_of(self, text: str, *, collections: Sequence[str] = (SHARED,)) -> bool:
        """Whether some phrasing is near the text by words alone, as is so of most that get an answer. It is quick."""
        with self._reading() as db:
            return self._search.has_words_of(db, text, _current_names(db, collections))

    def has_phrasing(self, text: str, *, collections: Sequence[str] = (SHARED,)) -> bool:
        """Whether the text is stored word for word."""
        key = self.tokeniser.key(text)
        with self._reading() as db:
            return any(entries.with_key(db, collection, key) for collection in _texts(collections))

    def add(
        self,
        question: str,
        answer: str,
        *,
        phrasings: Iterable[str] = (),
        markup: Markup = PLAIN,
        extra: Mapping[str, Any] | None = None,
        category: str = "",
        translations: Iterable[Translation] = (),
        collection: str = SHARED,
        author: str = "",
    ) -> Entry:
        entry = Entry(question, answer, _texts(phrasings), markup, extra or {})
        with self.changing(collection, author) as writer:
            return writer.save(replace(entry, category=category, translations=tuple(translations)))

    def edit(
        self,
        entry_id: int,
        *,
        question: str | None = None,
        answer: str | None = None,
        phrasings: Iterable[str] | None = None,
        add_phrasings: Iterable[str] = (),
        markup: Markup | None = None,
        category: str | None = None,
        translations: Iterable[Translation] | None = None,
        collection: str = SHARED,
        author: str = "",
    ) -> Entry:
        """Changes what is given. A new answer without `markup` keeps the files and buttons, and no more."""
        with self.changing(collection, author) as writer:
            old = writer.get(entry_id)
            kept = old.markup if answer in (None, old.answer) else replace(old.markup, spans=(), page="")
            new = replace(
                old,
                question=old.question if question is None else question,
                answer=old.answer if answer is None else answer,
                phrasings=(old.phrasings if phrasings is None else _texts(phrasings)) + _texts(add_phrasings),
                markup=markup or kept,
                category=old.category if category is None else category,
                translations=old.translations if translations is None else tuple(translations),
            )
            return writer.save(new)

    def remove(self, entry_id: int, *, collection: str = SHARED, author: str = "") -> Entry:
        with self.changing(collection, author) as writer:
            entry = writer.get(entry_id)
            writer.commit("remove", remove=[entry_id])
        return entry

    def put(self, batch: Iterable[Entry], *, collection: str = SHARED, author: str = "") -> list[Entry]:
        """Stores many entries as one change. One with an id takes that id, and replaces the entry that has it.

        Unlike `add`, it allows a phrasing that another entry has.
        """
        checked = [check(entry, self.tokeniser) for entry in batch]
        with self.changing(collection, author) as writer:
            return writer.commit("import", put=checked, progress=self._progress)

    def import_file(
        self, path: str | os.PathLike[str], *, collection: str = SHARED, author: str = "", dry_run: bool = False
    ) -> "ImportReport":
        """Adds and updates entries from a table, JSON, YAML or Markdown file, as one change."""
        from askonce.files import import_faq, read_faq

        faq = read_faq(path, progress=self._progress)
        return import_faq(self, faq, collection=collection, author=author, dry_run=dry_run, progress=self._progress)

    def export_file(self, path: str | os.PathLike[str], *, collection: str = SHARED, force: bool = False) -> int:
        """Writes a .jsonl, .yaml, .csv or .xlsx file, and says how many entries it holds.

        Without `force`, it replaces no file with an empty export, and none that holds another FAQ.
        """
        from askonce.files import export_faq

        return export_faq(self, path, collection=collection, force=force)

    def undo(self, *, collection: str = SHARED, author: str = "") -> Change | None:
        """Reverses the collection's last change and returns it. Called again, it goes further back."""
        with self.changing(collection, author) as writer:
            return writer.undo()

    def redo(self, *, collection: str = SHARED, author: str = "") -> Change | None:
        """Makes again the change that was last undone, and returns it."""
        with self.changing(collection, author) as writer:
            return writer.redo()

    def changes(self, *, collection: str = SHARED, limit: int = 10) -> list[Change]:
        """What `undo` would reverse, newest first."""
        with self.store.read() as db:
            return [journal.summary(db, change_id) for change_id in journal.undoable(db, collection, limit)]

    def get(self, entry_id: int, *, collection: str = SHARED) -> Entry:
        with self.store.read() as db:
            return editing.owned(db, collection, entry_id)

    def entries(self, *, collection: str = SHARED, offset: int = 0, limit: int | None = None) -> list[Entry]:
        with self.store.read() as db:
            return entries.page(db, collection, offset, limit)

    def count(self, *, collection: str = SHARED) -> int:
        with self.store.read() as db:
            return entries.count(db, collection)

    def move_collection(self, old: str, new: str) -> None:
        """Renames a collection, with all that belongs to it. The old name goes on reaching it."""
        with self.store.write() as db:
            collection_rows.move(db, old, new)

    def prepare(self) -> None:
        """Indexes, loads the model and computes missing vectors, which the first question would otherwise wait for."""
        with self._reading():
            pass
        if self.settings.ranker == "hybrid":
            self.model.prepare()

    def prepare_in_background(self, on_status: Callable[[ModelStatus], None] | None = None) -> None:
        """From now on `ask` never waits for the model: it answers on lexical evidence until the model is ready.

        `on_status` is called from another thread whenever `model.status` changes.
        """
        if self.settings.ranker == "hybrid":
            self.model.prepare_in_background(on_status)

    def warm_up(self) -> None:
        """Loads the dictionaries that the FAQ's languages need, by rewording a phrasing of each as a question."""
        with self._reading() as db:
            samples = entries.one_of_each_language(db)
        for collection, text in samples:
            self.ask(f"{text} {text}", collections=(collection, SHARED))

    def close(self) -> None:
        self.model.close()
        self.store.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    @contextmanager
    def changing(self, collection: str, author: str) -> Iterator[editing.Writer]:
        """A transaction for the package's own changes that the methods above do not cover."""
        with self._changing() as db:
            yield editing.Writer(db, self.tokeniser, collection_rows.current_name(db, collection), author)

    @contextmanager
    def _reading(self) -> Iterator[Connection]:
        while True:
            with self.store.read() as db:
                if self._is_indexed():
                    yield db
                    return
            with self._changing():
                pass

    @contextmanager
    def _changing(self) -> Iterator[Connection]:
        with self.store.write() as db:
            if not self._is_indexed():
                reindex(self.store, self.tokeniser, self._progress)
            yield db

    def _is_indexed(self) -> bool:
        """Checked at each use, since a process with other custom words may have re-indexed the file meanwhile."""
        return self.store.meta("tokeniser") == self.tokeniser.signature


def _current_names(db: Connection, collections: Sequence[str]) -> list[str]:
    return [collection_rows.current_name(db, name) for name in _texts(collections)]


def _texts(given: Iterable[str]) -> tuple[str, ...]:
    return (given,) if isinstance(given, str) else tuple(given)
