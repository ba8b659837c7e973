"""Changes to a collection. Each is one transaction, with its postings, and one line in the journal for `undo`."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from sqlite3 import Connection

from askonce.entry import SHARED, Change, Entry
from askonce.errors import ChangedSinceError, DuplicateError, NoSuchEntryError
from askonce.progress import Progress, no_progress
from askonce.store import collections, copies, entries, journal
from askonce.store.effects import NO_EFFECTS, Effects
from askonce.text.tokeniser import Tokeniser
from askonce.validation import Checked, check


def owned(db: Connection, collection: str, entry_id: int) -> Entry:
    """Another collection's entry is reported just like one that does not exist."""
    entry = entries.fetch(db, [entry_id]).get(entry_id)
    if entry is None or entry.collection != collections.current_name(db, collection):
        raise NoSuchEntryError(entry_id)
    return entry


@dataclass(frozen=True, slots=True)
class Writer:
    """One author's changes to one collection, inside the caller's transaction."""

    db: Connection
    tokeniser: Tokeniser
    collection: str
    author: str

    def get(self, entry_id: int) -> Entry:
        return owned(self.db, self.collection, entry_id)

    def holders(self, text: str) -> set[int]:
        """The entries that have this wording, word for word."""
        return set(entries.with_key(self.db, self.collection, self.tokeniser.key(text)))

    def copy_of(self, entry: Entry) -> Entry:
        """Another collection's entry as a new one of this, not yet stored.

        Its phrasings stay behind: they may be what people asked in private, which this one's staff must not read.
        """
        return replace(entry, id=0, collection=self.collection, phrasings=(), extra={})

    def save(self, entry: Entry, *, absorbs: int = 0, effects: Effects = NO_EFFECTS) -> Entry:
        """Adds an entry, or edits the one with its id. It takes the place of the entry that it `absorbs`."""
        checked = check(entry, self.tokeniser)
        known = self.get(entry.id).wordings if entry.id else ()
        # Two entries with the same phrasing would tie, and neither would be sent.
        for text in checked.entry.wordings:
            if text not in known and (others := self.holders(text) - {entry.id, absorbs}):
                raise DuplicateError(text, min(others))
        if absorbs:
            return self.commit("merge", put=[checked], remove=[absorbs], effects=effects)[0]
        return self.commit("edit" if entry.id else "add", put=[checked], effects=effects)[0]

    def commit(
        self,
        action: str,
        *,
        put: Sequence[Checked] = (),
        remove: Iterable[int] = (),
        effects: Effects = NO_EFFECTS,
        name: str = "",
        reverses: int | None = None,
        progress: Progress = no_progress,
    ) -> list[Entry]:
        """Without a `name`, the change goes by the question of the first entry that it touches."""
        db, collection_id = self.db, collections.ensure(self.db, self.collection)
        existing = entries.fetch(db, (checked.entry.id for checked in put))
        removed = [self.get(entry_id) for entry_id in remove]
        before: dict[int, Entry | None] = {entry.id: entry for entry in removed}
        for entry in removed:
            entries.delete(db, entry.id)
        stored = []
        for done, checked in enumerate(put, 1):
            entry, old = checked.entry, existing.get(checked.entry.id)
            if entry.collection != self.collection:
                entry = replace(entry, collection=self.collection)
            if old and old.collection != self.collection:
                raise NoSuchEntryError(entry.id)
            if old and action == "edit":
                entry = _without_former_category(entry, old)
            if entry != old:
                entry = entries.put(db, collection_id, entry, checked.analyses, checked.passages)
                before.setdefault(entry.id, old)
            stored.append(entry)
            progress("Saving", done, len(put))
        effects = effects.apply(db, collection_id)
        if before or effects:
            name = name or next((entry.question for entry in (*removed, *stored) if entry.id in before), "")
            name = name or next((entry.question for entry in stored), "")
            journal.record(db, collection_id, journal.Step(action, self.author, name, before, effects, reverses))
        if self.collection == SHARED:
            self._update_copies(before)
        return stored

    def undo(self) -> Change | None:
        for change_id in journal.undoable(self.db, self.collection, 1):
            change = journal.summary(self.db, change_id)
            self._reverse(change_id, "undo", reverses=change_id)
            return change
        return None

    def redo(self) -> Change | None:
        """Changes made since the undo are no obstacle, unless it would overwrite or repeat one."""
        db, undo_id = self.db, journal.last_undo(self.db, self.collection)
        if undo_id is None:
            return None
        undo = journal.fetch(db, undo_id)
        assert undo.reverses
        change, now = journal.summary(db, undo.reverses), entries.fetch(db, undo.before)
        left = journal.fetch(db, undo.reverses).before  # as the undo left them
        for entry_id, wanted in undo.before.items():
            if _content(now.get(entry_id)) != _content(left[entry_id]):
                raise ChangedSinceError(entry_id)
            for text in wanted.wordings if wanted else ():
                for other in self.holders(text) - undo.before.keys():
                    if (journal.latest_to(db, other) or 0) > undo_id:
                        raise DuplicateError(text, other)
        self._reverse(undo_id, change.action)
        return change

    def _reverse(self, change_id: int, action: str, reverses: int | None = None) -> None:
        step = journal.fetch(self.db, change_id)
        journal.mark_undone(self.db, change_id)
        self.commit(
            action,
            put=[check(entry, self.tokeniser) for entry in step.before.values() if entry],
            remove=entries.fetch(self.db, (entry_id for entry_id, entry in step.before.items() if entry is None)),
            effects=step.effects.reversed().sparing_asked(self.db, journal.summary(self.db, change_id).time),
            name=step.question,
            reverses=reverses,
        )

    def _update_copies(self, changed: Collection[int]) -> None:
        """Each group's copy follows its shared original, in a change that the group can undo."""
        for copy in copies.of(self.db, changed):
            found = entries.fetch(self.db, [copy.entry_id, copy.original_id])
            original = found.get(copy.original_id)
            entry = found.get(copy.entry_id) or self._removed_with_original(copy.entry_id)
            if entry is None or not copy.follows(entry):
                continue
            group = replace(self, collection=collections.current_name(self.db, entry.collection), author=SHARED)
            if original is None:
                group.commit("remove", remove=found)
            elif entry.id in found or not group.holders(entry.question):
                kept = tuple(text for text in entry.phrasings if entry.id in found or not group.holders(text))
                entry = replace(entry, phrasings=kept, answer=original.answer, markup=original.markup)
                entry = replace(entry, translations=original.translations)
                group.commit("edit" if entry.id in found else "add", put=[check(entry, self.tokeniser)])
                copies.note(self.db, entry, original.id)

    def _removed_with_original(self, entry_id: int) -> Entry | None:
        if change_id := journal.latest_to(self.db, entry_id):
            step = journal.fetch(self.db, change_id)
            if (step.action, step.author) == ("remove", SHARED):
                return step.before[entry_id]
        return None


def _without_former_category(entry: Entry, old: Entry) -> Entry:
    """A file's `category` is also kept as an extra key, where it must not outlive a change of the category."""
    if entry.category == old.category or entry.extra.get("category") != old.category:
        return entry
    return replace(entry, extra={key: value for key, value in entry.extra.items() if key != "category"})


def _content(entry: Entry | None) -> str | None:
    """As text, in which a NaN among the extra keys equals itself. The collection may have been renamed."""
    return entries.to_json(replace(entry, collection="")) if entry else None
