"""A verdict as JSON, for `askonce ask --json` and the HTTP API."""

from dataclasses import asdict
from functools import lru_cache
from typing import Any

from askonce.entry import Entry, Markup
from askonce.result import Candidate
from askonce_bot.desk.answering import Verdict
from askonce_bot.desk.translations import OWN, language_of, translated


def verdict_record(verdict: Verdict, *, explain: bool = False) -> dict[str, Any]:
    """With `explain` it holds phrasings, which may be members' words."""
    result = verdict.result
    candidates = [_candidate(each, verdict.text, explain) for each in result.candidates]
    record: dict[str, Any] = {"decision": verdict.decision, "candidates": candidates}
    if verdict.calls_staff:
        record["calls_staff"] = True
    if verdict.further:
        record["further"] = [verdict_record(each, explain=explain) for each in verdict.further]
    if explain:
        record |= {"ranker": result.ranker, "terms": result.terms, "repairs": result.repairs, "stages": result.stages}
    return record


def answer_record(entry: Entry) -> dict[str, Any]:
    return {"id": entry.id, "question": entry.question, "answer": entry.answer, "markup": _markup_record(entry.markup)}


def version_for(entry: Entry, question: str) -> Entry:
    """With its answer in the question's language, if it has one."""
    return translated(entry, language_of(entry, question, OWN)) if entry.translations else entry


def _candidate(candidate: Candidate, question: str, explain: bool) -> dict[str, Any]:
    record = answer_record(version_for(candidate.entry, question))
    record |= {"confidence": candidate.confidence, "suggested": candidate.suggested}
    if explain:
        record |= {"phrasing": candidate.phrasing, "evidence": candidate.evidence, "terms": candidate.terms}
        record["conflict"] = asdict(candidate.conflict) if candidate.conflict else None
    return record


@lru_cache(256)
def _markup_record(markup: Markup) -> dict[str, Any]:
    """`asdict` is slow, and most answers have the same plain markup."""
    return asdict(markup)
