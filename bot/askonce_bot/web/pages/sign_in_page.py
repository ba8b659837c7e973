"""Signing in and out, and the choice of an FAQ."""

from fastapi import APIRouter
from starlette.background import BackgroundTask
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response

from askonce.entry import SHARED
from askonce_bot.desk.sign_ins import LINK_PATH
from askonce_bot.web.console import console_of
from askonce_bot.web.sessions import check_origin, read_form, session_of, set_session
from askonce_bot.web.templating import catalogue_for, render

router = APIRouter()


@router.get("/")
def home(request: Request) -> Response:
    return RedirectResponse(f"/c/{session_of(request).person.collection}/entries", 303)


@router.get(LINK_PATH + "{secret}")
def show_link(request: Request, secret: str) -> Response:
    """A preview or a scanner may open the link too, so it takes the button to use it up."""
    person = console_of(request).desk.sign_ins.invited(secret)
    return render(request, catalogue_for(request, person.language), "sign_in_page.html", person=person)


@router.post(LINK_PATH + "{secret}")
def sign_in(request: Request, secret: str) -> Response:
    check_origin(request)
    console = console_of(request)
    person = console.desk.sign_ins.invited(secret)  # A stranger's guess must not take the database's lock.
    # The questions since the last visit are put on their cards now, so that the inbox opens at once.
    response = RedirectResponse("/", 303, background=BackgroundTask(console.board.ids, person.collection))
    set_session(request, response, console.desk.sign_ins.begin(secret))
    return response


@router.post("/sign-out")
async def sign_out(request: Request) -> Response:
    check_origin(request)
    session = session_of(request)
    session.check(await read_form(request))
    await run_in_threadpool(console_of(request).desk.sign_ins.end, session.secret)
    response = RedirectResponse("/", 303)
    set_session(request, response, "")
    return response


@router.get("/faqs")
async def choose_faq(request: Request) -> Response:
    """The groups are those that the person has opened in their private chat with the bot."""
    console, session = console_of(request), session_of(request)
    person, desk = session.person, console.desk
    linked = [link.collection for link in desk.links.of(person.user_id)] if person.user_id else []
    known = [desk.settings.get(name) for name in dict.fromkeys([person.collection, *linked, SHARED])]
    allowed = await console.rights.open_to(person, known)
    faqs = [(collection, desk.kb.count(collection=collection.name)) for collection in allowed]
    return render(request, catalogue_for(request, person.language), "faqs_page.html", faqs=faqs, session=session)
