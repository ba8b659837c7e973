"""What the API takes and gives, for validation and for /openapi.json."""

import json
from typing import Annotated, Any, Self

from fastapi import Query
from pydantic import BaseModel, ConfigDict, Field, model_validator
from starlette.requests import Request

from askonce.entry import MAX_ANSWER, MAX_QUESTION, Markup, Translation
from askonce.inbox import Kind
from askonce.result import Decision
from askonce.validation import MAX_CATEGORY

_LONGEST_MESSAGE = 4_096  # characters, as in Telegram

Offset = Annotated[int, Query(ge=0, lt=2**31, description="How many to skip.")]
PageSize = Annotated[int, Query(ge=1, le=500)]

Number = Annotated[int, Field(ge=0, lt=2**53)]
Wording = Annotated[str, Field(min_length=1, max_length=MAX_QUESTION)]
AnswerText = Annotated[str, Field(max_length=MAX_ANSWER, description="Plain text. Formatting goes in `markup`.")]
User = Annotated[
    str, Field(max_length=200, description="Your own name for the person. Without it, a key counts as one person.")
]
JsonObject = dict[str, Any]


class Body(BaseModel):
    """A mistyped name is an error, and is not passed over."""

    model_config = ConfigDict(extra="forbid", strict=True)


class ErrorDetail(BaseModel):
    code: str = Field(examples=["not_found"])
    message: str


class ErrorReply(BaseModel):
    error: ErrorDetail


class AskBody(Body):
    text: str = Field(max_length=_LONGEST_MESSAGE, examples=["cant remember my password"])
    overheard: bool = Field(False, description="It was said in a group, and not to the bot.")
    user: User = ""


class AnswerReply(BaseModel):
    id: int
    question: str
    answer: str
    markup: Markup


class WholeAnswerReply(AnswerReply):
    translations: list[Translation]


class CandidateReply(AnswerReply):
    confidence: float
    suggested: bool = Field(description="An offer would hold it.")


class AskReply(BaseModel):
    decision: Decision
    candidates: list[CandidateReply] = Field(description="Best first, whatever the decision.")
    ask_id: int = Field(description="For /feedback and /pick, within two days.")
    calls_staff: bool = Field(False, description="It asks for a person, or complains.")
    further: list["AskReply"] = Field([], description="On the message's other questions.")


class FeedbackBody(Body):
    ask_id: Number
    helpful: bool
    user: User = ""


class PickBody(Body):
    ask_id: Number
    entry_id: Number | None = Field(description="The entry that the person chose, or null for none of them.")
    user: User = ""


class TranslationBody(Body):
    language: str = Field(max_length=10, examples=["zh"])
    answer: AnswerText
    spans: list[JsonObject] = []


class EntryParts(Body):
    phrasings: list[Wording] = []
    category: str = Field("", max_length=MAX_CATEGORY)
    markup: JsonObject = Field({}, description="Formatting, files, buttons and follow-ups, as in an export.")
    translations: list[TranslationBody] = []
    follow_up_only: bool = False
    extra: JsonObject = Field({}, description="Keys of your own, which come back with the entry.")
    id: Number = Field(0, description="It is ignored.")

    @model_validator(mode="after")
    def _can_be_given_back(self) -> Self:
        """Python reads NaN, half a surrogate pair and any depth, and none of those could be written in a reply."""
        try:
            everything = [self.model_dump(mode="json"), self.extra, self.model_extra]  # The dump turns NaN into null.
            json.dumps(everything, allow_nan=False, ensure_ascii=False).encode()
        except ValueError:
            raise ValueError("it must be valid JSON in valid Unicode, and not nested deeply") from None
        return self


class NewEntryBody(EntryParts):
    question: Wording
    answer: AnswerText
    fingerprint: str = Field("", max_length=200, description="It is ignored.")


class EntryPatchBody(EntryParts):
    """What is left out stays as it is. Keys of your own that the entry already has may stand as in a reply."""

    model_config = ConfigDict(extra="allow")

    question: Wording = Field(default_factory=str)
    answer: AnswerText = ""
    fingerprint: str = Field(
        "", max_length=200, description="If given, and the entry has changed since, that is a 409."
    )


class EntryReply(BaseModel):
    """As `askonce list --json` prints it. A part that is empty is left out."""

    model_config = ConfigDict(extra="allow")

    id: int
    question: str
    phrasings: list[str]
    answer: str
    fingerprint: str


class PageReply(BaseModel):
    total: int = Field(description="On all pages.")
    next: str | None = Field(description="The path of the next page.")


class EntriesReply(PageReply):
    entries: list[EntryReply]


class CardReply(BaseModel):
    id: int
    kind: Kind
    examples: list[str] = Field(description="Members' own words. Do not publish them.")
    people: int
    private: bool
    proposal: str = Field(description="The answer or the word that is proposed, if any.")
    entry_id: int | None = Field(description="The entry that the card is about, if any.")
    reply: str = Field(description="What staff last replied to it in the group, if anything.")
    links: list[str] = Field(description="To the messages in which it was asked.")


class LikelyReply(BaseModel):
    id: int
    question: str
    confidence: float | None = Field(description="Null for an entry that staff sent, or a member picked.")


class WholeCardReply(CardReply):
    likely: list[LikelyReply]


class CardsReply(PageReply):
    cards: list[CardReply]


class CardAnswerBody(Body):
    question: Wording = Field(description="The new entry's title, which everyone will see.")
    answer: AnswerText


class AttachBody(Body):
    entry_id: Number


class SettledReply(BaseModel):
    entry: EntryReply | None = Field(description="The entry that now answers the card.")


def next_page(request: Request, offset: int, limit: int, total: int) -> str | None:
    url = request.url.include_query_params(offset=offset + limit)
    return f"{url.path}?{url.query}" if offset + limit < total else None
