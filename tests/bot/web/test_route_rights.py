"""Every route against every role, and every id against another collection."""

import re

import pytest
from fastapi.routing import iter_route_contexts

from askonce.entry import Markup, Media
from askonce_bot.desk.console_files import AnswerFiles
from askonce_bot.desk.console_history import ChangeLog
from askonce_bot.desk.console_public import PublicFaqs
from askonce_bot.desk.keys import ApiKeys
from askonce_bot.web.address import Address
from askonce_bot.web.application import build_application
from askonce_bot.web.console import Console
from web_site import png

ADMINS = {"admin", "command line"}
STAFF = ADMINS | {"editor"}
SIGNED_IN = STAFF | {"member", "owner", "another group's admin", "command line, for shared"}
EDIT_KEYS = {"edit key", "another group's key"}  # Each reaches its own collection alone.
KEYS = EDIT_KEYS | {"ask key"}
ANYONE = SIGNED_IN | KEYS | {"stranger"}

ROUTES = {
    "GET /healthz": ANYONE,
    "GET /openapi.json": ANYONE,
    "GET /faq/{collection}": ANYONE,
    "GET /faq/{collection}/{entry_id}": ANYONE,
    "GET /faq/{collection}/files/{file_id}": ANYONE,
    "GET /sign-in/{secret}": set(),  # A secret that was never given out.
    "POST /sign-in/{secret}": set(),
    "GET /": SIGNED_IN,
    "GET /faqs": SIGNED_IN,
    "GET /c/{collection}/entries": STAFF,
    "POST /c/{collection}/entries": STAFF,
    "GET /c/{collection}/entry-choices": STAFF,
    "GET /c/{collection}/files/{file_id}": STAFF,
    "GET /c/{collection}/entries/new": STAFF,
    "POST /c/{collection}/entries/new": STAFF,
    "POST /c/{collection}/entries/preview": STAFF,
    "GET /c/{collection}/entries/{entry_id}": STAFF,
    "POST /c/{collection}/entries/{entry_id}": STAFF,
    "POST /c/{collection}/entries/{entry_id}/remove": STAFF,
    "GET /c/{collection}/inbox": STAFF,
    "POST /c/{collection}/inbox": STAFF,
    "GET /c/{collection}/inbox/{card_id}": STAFF,
    "POST /c/{collection}/inbox/{card_id}": STAFF,
    "GET /c/{collection}/try": STAFF,
    "POST /c/{collection}/try/{entry_id}": STAFF,
    "GET /c/{collection}/statistics": STAFF,
    "GET /c/{collection}/import": STAFF,
    "POST /c/{collection}/import": STAFF,
    "GET /c/{collection}/import/{token}": STAFF,
    "POST /c/{collection}/import/{token}": STAFF,
    "POST /c/{collection}/sources": {"command line"},  # An owner has no rights in a group that is not theirs.
    "POST /c/{collection}/sources/{source_id}": STAFF,
    "POST /c/{collection}/sources/{source_id}/drop": STAFF,
    "GET /c/{collection}/export/{kind}": STAFF,
    "GET /c/{collection}/history": STAFF,
    "GET /c/{collection}/history/{change_id}": STAFF,
    "POST /c/{collection}/history/{change_id}": STAFF,
    "POST /c/{collection}/history/{change_id}/{entry_id}": STAFF,
    "GET /c/{collection}/rules": STAFF,
    "POST /c/{collection}/rules": STAFF,
    "POST /c/{collection}/rules/remove": STAFF,
    "GET /c/{collection}/settings": ADMINS,
    "POST /c/{collection}/settings": ADMINS,
    "POST /c/{collection}/settings/public": ADMINS,
    "GET /c/{collection}/editors": ADMINS,
    "POST /c/{collection}/editors": ADMINS,
    "POST /c/{collection}/editors/{user_id}/remove": ADMINS,
    "GET /c/{collection}/keys": ADMINS,
    "POST /c/{collection}/keys": ADMINS,
    "POST /c/{collection}/keys/{key_id}/remove": ADMINS,
    "POST /api/v1/ask": KEYS,
    "POST /api/v1/feedback": KEYS,
    "POST /api/v1/pick": KEYS,
    "GET /api/v1/answers/{entry_id}": KEYS,
    "GET /api/v1/files/{file_id}": KEYS,
    "GET /api/v1/entries": EDIT_KEYS,
    "POST /api/v1/entries": EDIT_KEYS,
    "GET /api/v1/entries/{entry_id}": EDIT_KEYS,
    "PATCH /api/v1/entries/{entry_id}": EDIT_KEYS,
    "DELETE /api/v1/entries/{entry_id}": EDIT_KEYS,
    "GET /api/v1/inbox": EDIT_KEYS,
    "GET /api/v1/inbox/{card_id}": EDIT_KEYS,
    "POST /api/v1/inbox/{card_id}/answer": EDIT_KEYS,
    "POST /api/v1/inbox/{card_id}/attach": EDIT_KEYS,
    "POST /api/v1/inbox/{card_id}/approve": EDIT_KEYS,
    "DELETE /api/v1/inbox/{card_id}": EDIT_KEYS,
    "POST /sign-out": SIGNED_IN,  # last, since it ends the session
}


def send(site, visitor, route, ids, form=None, body=None):
    method, path = route.split()
    url = site.url + re.sub(r"{(\w+)}", lambda found: str(ids.get(found[1], 999_999)), path)
    given = {"json": body or {}} if path.startswith("/api/") else {"data": {"csrf": visitor.csrf} | (form or {})}
    return visitor.request(method, url, follow_redirects=False, **({} if method == "GET" else given))


def test_the_table_has_every_route(site):
    application = build_application(Console(site.desk, Address("127.0.0.1", 1), 1))
    routes = [route for route in iter_route_contexts(application.routes) if route.path != "/static"]
    assert {f"{method} {route.path}" for route in routes for method in route.methods - {"HEAD"}} == ROUTES.keys()


@pytest.mark.parametrize("role", sorted(ANYONE))
def test_a_role_reaches_its_routes_and_no_others(site, group, role):
    visitor = {
        "stranger": site.stranger,
        "member": lambda: site.signed_in(site.bob, group),
        "editor": lambda: site.signed_in(site.eddy, group),
        "admin": lambda: site.signed_in(site.ann, group),
        "owner": lambda: site.signed_in(site.olga, group),
        "another group's admin": lambda: site.signed_in(eve, str(site.tg.group("Other", admins=[eve]).id)),
        "command line": lambda: site.signed_in(None, group),
        "command line, for shared": lambda: site.signed_in(None, "shared"),
        "ask key": lambda: site.caller(group, may_edit=False),
        "edit key": lambda: site.caller(group),
        "another group's key": lambda: site.caller(site.group()),
    }
    eve = site.tg.user("Eve")
    visitor = visitor[role]()
    statuses = {route: send(site, visitor, route, {"collection": group}).status_code for route in ROUTES}
    assert max(statuses.values()) < 500
    reached = {route for route, status in statuses.items() if status not in (401, 403)}
    assert reached == {route for route, roles in ROUTES.items() if role in roles}


def test_no_id_reaches_another_collection(site, group, ann, add):
    """Ann administers both groups, so only the collection in the address stands in her way."""
    theirs = site.group()
    picture = AnswerFiles(site.kb.store).upload(theirs, "secret.png", png(7))
    entry = add(
        "secret question", "secret answer", collection=theirs, markup=Markup(media=Media("photo", picture.file_id))
    )
    site.kb.edit(entry.id, category="secret", collection=theirs)
    card_id, own, own_card = site.card(theirs, "secret wish"), add(), site.card(group, "is there a mobile app")
    site.key(theirs)
    source_id = site.source(theirs, "secret.csv", "question,answer\nsecret mirrored?,Yes.\n")
    PublicFaqs(site.desk).publish(group, "")
    job = site.signed_in(site.ann, theirs).send_form("import", files={"upload": ("secret.exe", b"x")})
    ids = {
        "collection": group,
        "entry_id": entry.id,
        "card_id": card_id,
        "source_id": source_id,
        "file_id": picture.file_id,
        "change_id": ChangeLog(site.kb).reversible(theirs).undo,
        "key_id": ApiKeys(site.kb.store).of(theirs)[0].id,
        "token": job.url.path.rpartition("/")[2],
    }
    before = site.kb.entries(collection=theirs), site.kb.changes(collection=theirs), site.kb.entries(collection=group)

    caller, form = site.caller(group), {"question": "q", "answer": "a", "text": "t", "action": "dismiss"}
    bodies = {"answer": {"question": "q", "answer": "a"}, "attach": {"entry_id": own.id}}
    for route in ROUTES:
        if set(re.findall(r"{(\w+)}", route)) & (ids.keys() - {"collection"}):
            reply = send(site, caller if "/api/" in route else ann, route, ids, form, bodies.get(route.split("/")[-1]))
            assert (reply.status_code, "secret" in reply.text) == (404, False), route

    for reply in (
        ann.send_form("entries", chosen=[own.id, entry.id], action="remove"),
        ann.send_form("entries", chosen=entry.id, action="file", category="x"),
        ann.send_form("inbox", chosen=card_id, action="dismiss"),
        ann.send_form(f"inbox/{own_card}", action="attach", entry=entry.id),
        ann.send_form("entries/new", question="q", answer="a", follow_up_text="", follow_up_entry=f"#{entry.id}"),
        ann.send_form("entries/new", question="q", answer="a", file=picture.file_id),
        caller.post(f"inbox/{own_card}/attach", json={"entry_id": entry.id}),
        caller.patch(f"entries/{own.id}", json={"markup": {"media": {"type": "photo", "file_id": picture.file_id}}}),
        caller.patch(f"entries/{own.id}", json={"markup": {"follow_ups": [{"text": "x", "entry_id": entry.id}]}}),
    ):
        assert (reply.is_client_error, "secret" in reply.text) == (True, False), reply.request.content
    for path in (
        f"entries/new?card={card_id}",
        f"history?entry={entry.id}",
        f"entry-choices?q={entry.id}",
        f"entries?source={source_id}",
    ):
        assert "secret" not in ann.get(path).text

    after = site.kb.entries(collection=theirs), site.kb.changes(collection=theirs), site.kb.entries(collection=group)
    assert after == before
    assert site.desk.inbox.card_ids(theirs) == [card_id] and ApiKeys(site.kb.store).of(theirs)


def test_only_owners_and_its_editors_open_the_shared_faq(site, ann):
    assert ann.get(f"{site.url}/c/shared/entries").status_code == 403
    assert site.signed_in(site.olga, "shared").get("keys").status_code == 200


def test_someone_who_is_no_longer_staff_loses_the_console_and_their_keys_at_once(site, group, ann):
    eddy, caller = site.signed_in(site.eddy, group), site.caller(group, maker=site.ann)
    assert [visitor.get("entries").status_code for visitor in (ann, eddy, caller)] == [200, 200, 200]
    ann.send_form(f"editors/{site.eddy['id']}/remove")
    site.tg.chats[int(group)].members[site.ann["id"]] = "member"
    assert [visitor.get("entries").status_code for visitor in (ann, eddy, caller)] == [403, 403, 403]
    assert caller.post("ask", json={"text": "hello"}).status_code == 403


def test_a_refused_group_has_no_console_keys_or_public_page(site, group, ann):
    caller = site.caller(group)
    ann.send_form("settings/public", action="publish")
    site.desk.settings.set_status(group, "refused")
    replies = ann.get("entries"), caller.get("entries"), site.stranger().get(f"faq/{group}")
    assert [reply.status_code for reply in replies] == [403, 403, 404]


def test_when_telegram_does_not_answer_nothing_is_granted_and_what_was_typed_is_shown(site, group, ann):
    site.tg.fail("getChatAdministrators", 429, "Too Many Requests", chat_id=int(group), retry_after=3600)
    reply = ann.send_form("entries/new", question="Is it safe?", answer="A long answer.")
    assert (reply.status_code, site.kb.count(collection=group)) == (503, 0)
    assert "could not check" in reply.text and "A long answer." in reply.text
