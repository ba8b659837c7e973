"""The two kinds of text that are indexed, and the tables of each."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Unit:
    texts: str
    postings: str
    vectors: str
    key: str  # the column by which a posting or a vector names its text


PHRASINGS = Unit("phrasings", "postings", "vectors", "phrasing_id")
PASSAGES = Unit("passages", "passage_postings", "passage_vectors", "passage_id")
UNITS = (PHRASINGS, PASSAGES)
