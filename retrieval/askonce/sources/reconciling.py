"""Works out what a sync would do, without changing anything."""

import json
from collections import Counter
from collections.abc import Sequence, Set
from dataclasses import dataclass, field, replace
from itertools import count
from sqlite3 import Connection

from askonce.entry import Entry
from askonce.files import ImportReport, Note
from askonce.files.linking import FIRST_PROVISIONAL, with_final_ids
from askonce.files.matching import Stored
from askonce.files.planning import plan
from askonce.files.rows import Row
from askonce.files.screening import Wordings
from askonce.files.spans import covered
from askonce.knowledge_base import KnowledgeBase
from askonce.sources import source_rows
from askonce.sources.adopting import assumed_base, imported_earlier
from askonce.sources.pairing import Pairing, Pairs, question_key
from askonce.sources.parts import CONTENT, FILES, QUESTION, TEXT, differing, merge_parts, taking
from askonce.sources.source_rows import Version
from askonce.store import entries
from askonce.validation import Checked, check


@dataclass(frozen=True, slots=True)
class SyncReport(ImportReport):
    removed_questions: tuple[str, ...] = ()
    disputed_questions: tuple[str, ...] = ()  # changed on both sides, so kept as they are and put to the inbox
    declined_questions: tuple[str, ...] = ()  # which the source has, and staff have removed or merged

    @property
    def changed(self) -> bool:
        return bool(self.added or self.updated or self.removed_questions)


@dataclass(slots=True)
class SyncPlan:
    put: dict[int, Entry] = field(default_factory=dict)  # A new entry has its id already.
    replaced: dict[int, Entry] = field(default_factory=dict)  # those of them that are stored, as they are
    removed: list[Entry] = field(default_factory=list)
    proposed: dict[int, Entry] = field(default_factory=dict)
    proposed_removals: list[Entry] = field(default_factory=list)
    withdrawn: list[int] = field(default_factory=list)  # entries whose cards are out of date
    versions: list[Version] = field(default_factory=list)  # those that differ from the last sync's
    declined: list[str] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)
    unchanged: int = 0
    had: int = 0  # entries, at the last sync
    lost: int = 0  # of those
    yielded: bool = False  # A wording was left to an entry that is not this source's.


class Reconciler:
    """For one source, in one snapshot of the database. A source that is not stored yet has the id 0."""

    def __init__(self, kb: KnowledgeBase, db: Connection, collection: str, source_id: int, wordings: Wordings) -> None:
        self._kb, self._db, self._collection, self._wordings = kb, db, collection, wordings
        self._is_first = not source_id
        self._stored = Stored(db, collection, wordings)
        self._others = source_rows.of_other_sources(db, collection, source_id)
        self._bases: dict[int, Entry] = {}
        self._former: dict[int, Entry] = {}  # what the source had once, and has dropped
        for entry_id, version in source_rows.versions(db, source_id).items():
            if entry_id not in self._others:
                (self._former if version.gone else self._bases)[entry_id] = replace(
                    version.entry, collection=collection
                )
        self._imported: dict[int, Entry] = {}
        self._checked: dict[int, Checked] = {}
        self._cards = source_rows.waiting_changes(db, collection)
        self._plan = SyncPlan(had=len(self._bases))

    def plan(self, rows: Sequence[Row], missed: Set[str]) -> SyncPlan:
        """`rows` have been screened. `missed` are the addresses of pictures that are out of reach for now."""
        drafts, row_of = self._grouped(rows)
        pairs = self._paired(drafts)
        given = self._identified(drafts, pairs, row_of)
        missing = (self._former.keys() & given.keys()) - self._stored.entries.keys()
        taught = source_rows.last_phrasings(self._db, missing)
        for entry in given.values():
            base = self._bases.get(entry.id)
            if missed and base and len(entry.markup.files) < len(base.markup.files):
                entry = _with_old_pictures(entry, base, missed)
            if entry != base:
                entry = self.checked(entry).entry
            if entry != base:
                self._plan.versions.append(Version(entry))
            if stored := self._stored.entries.get(entry.id):
                self._revise(entry, stored)
            elif base:
                self._decline(entry, base)
            else:
                self._add(entry, taught.get(entry.id, ()))
        self._drop_the_rest(given)
        self._move_phrasings(given)
        plan = self._plan
        plan.unchanged = len((given.keys() & self._stored.entries.keys()) - plan.put.keys() - plan.proposed.keys())
        return plan

    def checked(self, entry: Entry) -> Checked:
        if entry.id not in self._checked or self._checked[entry.id].entry != entry:
            self._checked[entry.id] = check(entry, self._kb.tokeniser)
        return self._checked[entry.id]

    def _grouped(self, rows: Sequence[Row]) -> tuple[list[Entry], dict[str, Row]]:
        """The entries that a first import would make of the rows, and each wording's row.

        Rows with the same answer make one entry there. Here, those that are entries of their own stay so.
        """
        known = {self._key(base) for base in self._bases.values()}
        old = [replace(row, distinct=True) for row in rows if self._key(row.entry) in known]
        new = [row for row in rows if self._key(row.entry) not in known]
        nothing = Stored(self._db, "", self._wordings)
        made = plan([*old, *new], nothing, self._wordings, self._collection)
        self._plan.notes += made.notes
        return made.changed, {text: row for row in reversed(rows) for text in row.entry.wordings}

    def _paired(self, drafts: Sequence[Entry]) -> Pairs:
        stored, pairing = self._stored.entries, Pairing(drafts, self._wordings)
        free = {id_: stored[id_] for id_ in sorted(stored.keys() - self._bases.keys() - self._others)}
        if self._is_first:
            asked = set(map(self._key, drafts))
            self._imported = imported_earlier(self._db, self._collection, free, lambda old: self._key(old) in asked)
        known = {**self._bases, **self._imported}
        pairing.by_question(known.values())
        pairing.by_wording(known.values())
        pairing.by_wording(stored[id_] for id_ in known if id_ in stored)
        pairing.by_question(free.values())
        pairing.by_question(self._former.values())
        pairing.by_likeness(known.values(), self._kb, self._collection)
        return pairing.pairs

    def _identified(self, drafts: Sequence[Entry], pairs: Pairs, row_of: dict[str, Row]) -> dict[int, Entry]:
        """By id, what the source gives, less the wordings that other entries have."""
        own, new_ids = {*pairs.values(), *self._bases}, count(entries.last_id(self._db) + 1)
        given, final_ids = {}, {}
        for at, draft in enumerate(drafts):
            entry_id, row = pairs.get(at, 0), row_of[draft.question]
            texts = self._unclaimed(draft, entry_id, own, row)
            if old := self._bases.get(entry_id) or self._stored.entries.get(entry_id):
                texts = texts or [old.question]
            if texts:
                entry_id = final_ids[FIRST_PROVISIONAL + at] = entry_id or next(new_ids)
                extra = json.loads(json.dumps(dict(draft.extra))) if draft.extra else {}  # as it will be read back
                given[entry_id] = replace(draft, id=entry_id, question=texts[0], phrasings=(*texts[1:],), extra=extra)
        return {entry_id: with_final_ids(entry, final_ids) for entry_id, entry in given.items()}

    def _unclaimed(self, draft: Entry, entry_id: int, own: set[int], row: Row) -> list[str]:
        """Two entries with the same wording would tie, and neither would be sent."""
        base, texts = self._bases.get(entry_id), []
        had = set(base.wordings) if base else set()
        is_declined = base is not None and entry_id not in self._stored.entries
        for text in draft.wordings:
            holders = [] if is_declined or text in had or draft.follow_up_only else self._holders(text)
            rivals = [old.id for old in holders if old.id not in own or self._was_retitled_to(old, text)]
            if rivals and entry_id not in (old.id for old in holders):
                is_all = not entry_id and len(draft.wordings) == 1
                self._plan.notes.append(Note("conflict", row.place, text, skipped=is_all, other=rivals[0]))
                self._plan.yielded = True
            else:
                texts.append(text)
        return texts

    def _revise(self, given: Entry, stored: Entry) -> None:
        base = self._bases.get(given.id) or self._former.get(given.id)
        base = base or assumed_base(given, stored, self._imported.get(given.id))
        card, is_news = self._cards.get(given.id), given != self._bases.get(given.id)
        offered = card.version if card else None
        undecided = set(differing(offered, stored)) - set(differing(offered, base)) if offered else set()
        merger = merge_parts(base, given, stored, undecided)
        if merger.entry != stored:
            self._plan.put[given.id], self._plan.replaced[given.id] = merger.entry, stored
        if merger.proposal and is_news:
            self._plan.proposed[given.id] = merger.proposal
        elif card and not merger.proposal and (is_news or (offered and not differing(offered, stored))):
            self._plan.withdrawn.append(given.id)

    def _decline(self, given: Entry, base: Entry) -> None:
        """Staff have removed the entry, or merged it into another. They are asked again if its answer changes."""
        self._plan.declined.append(given.question)
        parts = differing(base, given, [TEXT, FILES])
        if parts or (given != base and given.id in self._cards):
            heir = next(iter(self._holders(base.question)), None)
            proposal = taking(self._plan.put.get(heir.id, heir), parts, given) if heir else given
            self._plan.proposed.setdefault(proposal.id, proposal)

    def _add(self, given: Entry, taught: Sequence[str]) -> None:
        """An entry that comes back gets the phrasings again that it had been taught."""
        former = self._former.get(given.id, given)
        known = {*former.wordings, *given.wordings}
        extra = [text for text in taught if text not in known and not self._holders(text)]
        self._plan.put[given.id] = replace(given, phrasings=(*given.phrasings, *extra)) if extra else given

    def _drop_the_rest(self, given: dict[int, Entry]) -> None:
        declined = (self._bases[id_] for id_ in (given.keys() & self._bases.keys()) - self._stored.entries.keys())
        heirs = {heir.id for base in declined for heir in self._holders(base.question)}
        for entry_id, base in self._bases.items():
            if entry_id in given:
                continue
            self._plan.lost += 1
            self._plan.versions.append(Version(base, gone=True))
            stored = self._stored.entries.get(entry_id)
            if stored and (entry_id in heirs or differing(base, stored, CONTENT)):
                self._plan.proposed_removals.append(stored)
                self._plan.proposed.pop(entry_id, None)
                continue
            self._plan.removed += [stored] if stored else []
            self._plan.withdrawn += [entry_id] if entry_id in self._cards else []

    def _move_phrasings(self, given: dict[int, Entry]) -> None:
        """A phrasing that staff taught one of the source's entries goes to the entry that the source now has for it."""
        plan, wordings = self._plan, self._wordings
        for entry in list(plan.put.values()):
            old = plan.replaced.get(entry.id)
            for text in set(entry.wordings) - set(old.wordings if old else ()):
                for holder in self._holders(text):
                    if holder.id == entry.id or holder.id not in given or text in given[holder.id].wordings:
                        continue
                    now = plan.put.get(holder.id, holder)
                    kept = tuple(each for each in now.phrasings if wordings[each].key != wordings[text].key)
                    if kept != now.phrasings:
                        plan.put[holder.id], plan.replaced[holder.id] = replace(now, phrasings=kept), holder

    def _was_retitled_to(self, stored: Entry, text: str) -> bool:
        base = self._bases.get(stored.id)
        is_question = self._stored.keys[stored.question] == self._wordings[text].key
        return is_question and base is not None and bool(differing(base, stored, [QUESTION]))

    def _holders(self, text: str) -> list[Entry]:
        """The entries that this wording leads to when it is asked."""
        return [old for old in self._stored.owners.get(self._wordings[text].key, ()) if not old.follow_up_only]

    def _key(self, entry: Entry) -> str:
        return question_key(entry.question, self._wordings)


def _with_old_pictures(entry: Entry, base: Entry, missed: Set[str]) -> Entry:
    """A reader puts a link in place of a picture that is out of reach, and that is no change to the text."""
    labels = " ".join(covered(span, entry.answer) for span in entry.markup.spans if span.url in missed).split()
    words = Counter(entry.answer.split())
    words.subtract(base.answer.split())
    is_same = all(word in missed or word in labels for word, more in words.items() if more)
    return taking(entry, [FILES, TEXT] if is_same else [FILES], base)
