"""Why a source cannot be used."""

import json
from typing import Literal, Self

from askonce.errors import AskonceError
from askonce.files import FileError
from askonce.files.problems import Problem

Cause = Literal[
    "bad_address",
    "private_address",
    "unreachable",
    "too_slow",
    "too_large",
    "too_many_redirects",
    "status",
    "login",
    "no_file",
    "unreadable",
    "lost_most",
]

_MESSAGES: dict[Cause, str] = {
    "bad_address": "only a well-formed http or https address is followed, and {detail} is not one.",
    "private_address": "it leads on to a private address, {detail}. If that is meant, name that address itself.",
    "unreachable": "it could not be fetched ({detail}). Check the address and the network.",
    "too_slow": "it did not arrive within the limit of {detail} seconds. Try again later.",
    "too_large": "it is larger than the limit of {detail} bytes. Split it.",
    "too_many_redirects": "it redirects more than the limit of {detail} times. Name the address that it ends at.",
    "status": "the server answered {detail}. Check the address, and that it opens without a login.",
    "login": "it asks for a login, or turns programs away. Let anyone with the link view it, or download it.",
    "no_file": "{detail}. Name a file, a folder, or an address that starts with https://.",
    "unreadable": "{detail}",
    "lost_most": "it no longer has most of its entries ({detail}). If that is meant, sync it with --force.",
}


class SourceError(AskonceError):
    """Nothing was changed. `detail` is untranslated."""

    def __init__(self, cause: Cause, detail: str = "", problem: Problem | None = None, limit: int = 0) -> None:
        super().__init__(cause)
        self.cause = cause
        self.detail = detail
        self.problem = problem  # if a reader refused the file; `detail` and `limit` are then the reader's
        self.limit = limit
        self.name = ""  # the source's; filled in by the caller that knows it
        self.place = ""  # where the reader stopped

    @classmethod
    def of(cls, error: AskonceError) -> "SourceError":
        if isinstance(error, SourceError):
            return error
        if not isinstance(error, FileError):
            return cls("unreadable", str(error))
        refusal = cls("unreadable", error.detail, error.problem, error.limit)
        refusal.place = str(error.place)
        return refusal

    @property
    def may_pass(self) -> bool:
        """Whether it could be over by the next attempt, with nobody doing anything."""
        is_busy = self.cause == "status" and self.detail.startswith(("5", "429"))
        return is_busy or self.cause in ("unreachable", "too_slow")

    def __str__(self) -> str:
        where = ", ".join(filter(None, (self.name or "The source", self.place)))
        if self.problem is None:
            return f"{where}: {_MESSAGES[self.cause].format(detail=self.detail)}"
        refusal = FileError(self.problem, detail=self.detail, limit=self.limit)
        refusal.name = where
        return str(refusal)

    def to_json(self) -> str:
        return json.dumps(vars(self))

    @classmethod
    def from_json(cls, text: str) -> Self:
        fields = json.loads(text)
        error = cls(fields["cause"])
        vars(error).update(fields)
        return error


class NoSuchSourceError(AskonceError):
    def __init__(self, wanted: int | str) -> None:
        super().__init__(f"There is no source {wanted!r}. List the sources to see their numbers.")
