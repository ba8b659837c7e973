"""Cuts an answer into the parts that are indexed."""

import re

_OPENING = 700  # bytes of UTF-8, which hold about as much in any language; the encoder reads little more
_PASSAGE = 220  # bytes; a sentence or two
_SENTENCE_END = re.compile(r"(?<=[。！？；\n])|(?<=[.!?;] )")
_CODE = re.compile(r"[A-Za-z]*\d[\w.,:]*", re.ASCII)


def passages_of(question: str, answer: str) -> list[str]:
    """First the question with the answer's opening. Then, unless the answer is short, each sentence or two of it.

    An answer that is just a number or a code names no subject, and has none.
    """
    if not any(map(str.isalpha, answer)) or _CODE.fullmatch(answer.strip()):
        return []
    whole = f"{question} {answer.encode()[:_OPENING].decode(errors='ignore')}"
    parts = _gathered([piece for sentence in _SENTENCE_END.split(answer) for piece in _shortened(sentence)])
    return list(dict.fromkeys([whole, *parts])) if len(parts) > 1 else [whole]


def _shortened(sentence: str) -> list[str]:
    """A sentence that runs on is cut between words, or anywhere if it has no spaces."""
    if len(sentence.encode()) <= 2 * _PASSAGE:
        return [sentence]
    return re.findall(r"[!-~]{1,80}\s*|.", sentence)


def _gathered(pieces: list[str]) -> list[str]:
    parts = [""]
    for piece in pieces:
        if len(parts[-1].encode()) + len(piece.encode()) > _PASSAGE:
            parts.append("")
        parts[-1] += piece
    return [part.strip() for part in parts if any(map(str.isalnum, part))]
