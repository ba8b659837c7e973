"""What any key may do: ask, and say how it went."""

from dataclasses import asdict

from fastapi import APIRouter
from starlette.responses import JSONResponse, Response

from askonce.entry import Entry
from askonce_bot.desk.answering import Verdict
from askonce_bot.desk.console_enquiries import Enquirer
from askonce_bot.web.api.callers import ERRORS, AnyKey, Caller
from askonce_bot.web.api.schemas import AskBody, AskReply, FeedbackBody, JsonObject, PickBody, WholeAnswerReply
from askonce_bot.web.downloads import answer_file
from askonce_bot.web.visits import Id

router = APIRouter(tags=["asking"], responses=ERRORS)


@router.post("/ask", response_model=AskReply, summary="Ask a question. It counts in the statistics and the inbox")
async def ask(caller: AnyKey, body: AskBody) -> Response:
    console, enquirer = caller.console, _enquirer(caller, body.user)
    verdicts = await console.ranked(lambda: console.enquiries.ask(enquirer, body.text, overheard=body.overheard))
    first, *further = (_verdict(verdict) | {"ask_id": token} for verdict, token in verdicts)
    return JSONResponse(first | ({"further": further} if further else {}))


@router.post("/feedback", status_code=204, summary="Say whether an answer helped")
def feedback(caller: AnyKey, body: FeedbackBody) -> None:
    ballot = caller.console.enquiries.ballot(_enquirer(caller, body.user), body.ask_id)
    caller.console.desk.feedback.vote(ballot, body.helpful)


@router.post("/pick", status_code=204, summary="Say which entry of an offer was chosen")
def pick(caller: AnyKey, body: PickBody) -> None:
    ballot = caller.console.enquiries.ballot(_enquirer(caller, body.user), body.ask_id)
    if body.entry_id is None:
        caller.console.desk.feedback.pick_none(ballot)
    else:
        caller.console.desk.feedback.pick(ballot, body.entry_id)


@router.get("/answers/{entry_id}", response_model=WholeAnswerReply, summary="An answer, as for a follow-up")
def get_answer(caller: AnyKey, entry_id: Id) -> JsonObject:
    entry = caller.console.desk.browsing.visible(caller.collection, entry_id)
    return _answer(entry) | {"translations": entry.translations}


@router.get(
    "/files/{file_id}", response_class=Response, responses={200: {"content": {"*/*": {}}}}, summary="An answer's file"
)
async def get_file(caller: AnyKey, file_id: str) -> Response:
    return await answer_file(caller.console, caller.collection.searched, file_id)


def _enquirer(caller: Caller, user: str) -> Enquirer:
    return Enquirer(caller.key, caller.collection, user)


def _verdict(verdict: Verdict) -> JsonObject:
    candidates = [
        _answer(each.entry) | {"confidence": each.confidence, "suggested": each.suggested}
        for each in verdict.result.candidates
    ]
    calls = {"calls_staff": True} if verdict.calls_staff else {}
    return {"decision": verdict.decision, "candidates": candidates, **calls}


def _answer(entry: Entry) -> JsonObject:
    return {"id": entry.id, "question": entry.question, "answer": entry.answer, "markup": asdict(entry.markup)}
