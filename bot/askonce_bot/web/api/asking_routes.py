"""What any key may do: ask, and say how it went."""

from fastapi import APIRouter
from starlette.responses import JSONResponse, Response

from askonce_bot.desk.console_enquiries import Enquirer
from askonce_bot.desk.verdict_json import answer_record, verdict_record
from askonce_bot.web.api.callers import ERRORS, AnyKey, Caller
from askonce_bot.web.api.schemas import AskBody, AskReply, FeedbackBody, JsonObject, PickBody, WholeAnswerReply
from askonce_bot.web.downloads import answer_file
from askonce_bot.web.visits import Id

router = APIRouter(tags=["asking"], responses=ERRORS)


@router.post("/ask", response_model=AskReply, summary="Ask a question. It counts in the statistics and the inbox")
async def ask(caller: AnyKey, body: AskBody) -> Response:
    console, enquirer = caller.console, _enquirer(caller, body.user)
    verdict, tokens = await console.ranked(lambda: console.enquiries.ask(enquirer, body.text, overheard=body.overheard))
    reply = verdict_record(verdict)
    for record, token in zip((reply, *reply.get("further", ())), tokens, strict=True):
        record["ask_id"] = token
    return JSONResponse(reply)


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
    return answer_record(entry) | {"translations": entry.translations}


@router.get(
    "/files/{file_id}", response_class=Response, responses={200: {"content": {"*/*": {}}}}, summary="An answer's file"
)
async def get_file(caller: AnyKey, file_id: str) -> Response:
    return await answer_file(caller.console, caller.collection.searched, file_id)


def _enquirer(caller: Caller, user: str) -> Enquirer:
    return Enquirer(caller.key, caller.collection, user)
