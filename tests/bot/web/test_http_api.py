import json
import subprocess
import sys
from pathlib import Path

import pytest

from askonce.entry import Markup, Span, Translation
from askonce.inbox import Proposal
from web_site import ASKONCE, ENVIRONMENT, eventually, words_of


def printed(site, *command, **options):
    done = subprocess.run(command, cwd=site.folder, capture_output=True, encoding="utf-8", **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_replies_are_the_objects_of_the_command_line(site, group, add):
    add(markup=Markup((Span("bold", 0, 5),)), phrasings=["forgot my password"], extra={"own": 1}, category="Account")
    add("Can I get a refund?", "Yes.")
    caller, options = site.caller(group), ("--json", f"--collection={group}")
    messages = ["reset my pasword", "refund", "", "How do I reset my password? Can I get a refund?", "talk to a human"]
    expected = printed(site, ASKONCE, "ask", "--batch", "-", *options, input="\n".join(messages), env=ENVIRONMENT)
    for text, line in zip(messages, expected.splitlines(), strict=True):
        reply = caller.post("ask", json={"text": text}).json()
        assert all(each.pop("ask_id") for each in (reply, *reply.get("further", ()))) and reply == json.loads(line)
    listed = printed(site, ASKONCE, "list", *options, env=ENVIRONMENT)
    assert caller.get("entries").json()["entries"] == [json.loads(line) for line in listed.splitlines()]


def test_questions_and_feedback_count_in_the_statistics_and_the_inbox(site, group, ann, add):
    add()
    caller = site.caller(group)
    answered = [caller.post("ask", json={"text": "how do i reset my password"}).json() for _ in range(25)]
    assert {reply["decision"] for reply in answered} == {"answer"}
    for user in ("one", "two", "two"):
        caller.post("ask", json={"text": "is there a student discount?", "user": user})
    vote = {"ask_id": answered[0]["ask_id"], "helpful": False}
    assert site.caller(group).post("feedback", json=vote).status_code == 404
    assert [caller.post("feedback", json=vote).status_code for _ in range(2)] == [204, 409]
    assert "25 of 28" in (figures := words_of(ann.get("statistics"))) and "0 of 1 votes" in figures
    cards = caller.get("inbox").json()["cards"]
    assert [(card["kind"], card["people"]) for card in cards] == [("unanswered", 2), ("unhelpful", 1)]
    assert all(card["private"] for card in cards)


def test_an_answer_comes_in_the_language_of_the_question(site, group, add):
    add(phrasings=["怎么重置密码"], translations=[Translation("zh", "点忘记密码。")])
    replies = (site.caller(group).post("ask", json={"text": text}) for text in ("怎么重置密码", "reset my password"))
    assert [reply.json()["candidates"][0]["answer"] for reply in replies] == ["点忘记密码。", "Press Forgot password."]


def test_a_call_for_a_person_is_reported_and_waits_in_the_inbox(site, group):
    caller = site.caller(group)
    assert caller.post("ask", json={"text": "let me talk to a human"}).json()["calls_staff"]
    assert [card["examples"] for card in caller.get("inbox").json()["cards"]] == [["let me talk to a human"]]


def test_a_pick_from_an_offer_is_proposed_to_staff(site, group, add):
    entry, caller = add(), site.caller(group)
    offer = caller.post("ask", json={"text": "reset password on the old website"}).json()
    assert offer["decision"] == "suggest"
    assert caller.post("pick", json={"ask_id": offer["ask_id"], "entry_id": entry.id}).status_code == 204
    (card,) = caller.get("inbox").json()["cards"]
    likely = caller.get(f"inbox/{card['id']}").json()["likely"]
    assert likely == [{"id": entry.id, "question": entry.question, "confidence": None}]


def test_entries_are_added_paged_changed_and_removed(site, group):
    caller, bold = site.caller(group), {"spans": [{"type": "bold", "offset": 0, "length": 3}]}
    made = [caller.post("entries", json={"question": f"Plan {n}?", "answer": "Yes.", "markup": bold}) for n in range(3)]
    first, path = made[0].json(), site.url + made[0].headers["location"]
    assert (made[0].status_code, caller.get(path).json()) == (201, first)
    page = caller.get("entries?limit=2&q=plan").json()
    rest = caller.get(site.url + page["next"]).json()
    assert (page["total"], rest["next"]) == (3, None)
    assert page["entries"] + rest["entries"] == [reply.json() for reply in made]

    changed = caller.patch(path, json=first | {"answer": "Oh, Yes.", "phrasings": ["first plan"]}).json()
    assert (changed["markup"]["spans"][0]["offset"], changed["phrasings"]) == (4, ["first plan"])
    assert caller.patch(path, json=first | {"answer": "Stale."}).status_code == 409
    plain = caller.patch(path, json={"answer": "No."}).json()
    assert (plain["question"], plain["phrasings"], "markup" in plain) == ("Plan 0?", ["first plan"], False)
    assert [caller.delete(path).status_code for _ in range(2)] == [204, 404]
    assert site.kb.changes(collection=group)[0].author == "API: key 0"


def test_every_part_of_an_entry_comes_back_as_it_was_given(site, group, add):
    given = {
        "question": "Is there an app?",
        "answer": "Yes.",
        "category": "Apps",
        "follow_up_only": True,
        "translations": [{"language": "zh", "answer": "有。"}],
        "markup": {"follow_ups": [{"text": "More", "entry_id": add().id}], "page": "https://example.org/app"},
    }
    caller = site.caller(group)
    made = caller.post("entries", json=given | {"extra": {"own": [1]}}).json()
    assert made == given | {"own": [1], "phrasings": [], "id": made["id"], "fingerprint": made["fingerprint"]}
    path = f"entries/{made['id']}"
    assert caller.patch(path, json=made).json() == made
    assert caller.patch(path, json={"own": 2}).json()["own"] == 2
    assert "'anwser'" in caller.patch(path, json={"anwser": "No."}).json()["error"]["message"]
    headers = {"content-type": "application/json"}
    assert caller.patch(path, content=b'{"own": NaN}', headers=headers).status_code == 422
    # The page no longer has the whole answer.
    assert caller.patch(path, json={"answer": "No."}).json()["markup"].keys() == {"follow_ups"}


def test_cards_are_answered_attached_approved_and_dismissed(site, group):
    caller = site.caller(group)
    answered, attached, dismissed = (site.card(group, text) for text in ("student price", "teacher rate", "lunch"))
    site.desk.inbox.propose(group, "draft", [Proposal(("Is there an API?",), "Yes.")])
    entry = caller.post(f"inbox/{answered}/answer", json={"question": "Discounts?", "answer": "Half."}).json()["entry"]
    entry = caller.post(f"inbox/{attached}/attach", json={"entry_id": entry["id"]}).json()["entry"]
    assert entry["phrasings"] == ["student price", "teacher rate"]
    assert caller.delete(f"inbox/{dismissed}").status_code == 204
    (draft,) = caller.get("inbox").json()["cards"]
    assert caller.post(f"inbox/{draft['id']}/approve").json()["entry"]["answer"] == "Yes."


@pytest.mark.parametrize(
    ("request_line", "body", "status", "words"),
    [
        ("POST ask", b"{", 422, "JSON"),
        ("POST ask", b'{"text": "\xff"}', 400, "parsing"),
        ("POST ask", b'{"text": "\\ud800"}', 422, "body.text"),
        ("POST ask", b"[" * 100_000, 400, "parsing"),
        ("POST ask", b'{"text": "a", "txet": 1}', 422, "txet"),
        ("POST entries", b'{"question": "How do I reset my password", "answer": "a"}', 409, "already answers"),
        ("POST entries", b'{"question": "q", "answer": " "}', 422, "empty"),
        ("POST entries", b'{"question": "q", "answer": "a", "markup": {"spans": [1]}}', 422, "a span takes"),
        ("POST entries", b'{"question": "q", "answer": "a", "extra": {"n": NaN}}', 422, "JSON"),
        ("POST entries", b'{"question": "q", "answer": "a", "extra": {"n": "\\ud800"}}', 422, "JSON"),
        ("GET entries?limit=0", b"", 422, "query.limit"),
        ("PUT entries/1", b"", 405, "Method"),
        ("GET nothing", b"", 404, "nothing at this address"),
    ],
)
def test_every_error_has_one_format(site, group, add, request_line, body, status, words):
    add()
    reply = site.caller(group).request(
        *request_line.split(), content=body, headers={"content-type": "application/json"}
    )
    assert (reply.status_code, reply.json()["error"].keys()) == (status, {"code", "message"})
    assert words in reply.json()["error"]["message"] and site.kb.count(collection=group) == 1


def test_a_body_that_is_not_marked_as_json_gets_the_cure(site, group):
    assert "Content-Type" in site.caller(group).post("ask", data={"text": "hi"}).json()["error"]["message"]


def test_the_example_asks_and_gives_feedback(site, group, add):
    add()
    example = Path(__file__).parents[3] / "examples/ask_api.py"
    variables = ENVIRONMENT | {"ASKONCE_URL": site.url, "ASKONCE_KEY": site.key(group, may_edit=False)}
    output = printed(site, sys.executable, example, "how do I reset my password", input="y\n", env=variables)
    assert "Press Forgot password." in output
    eventually(lambda: site.desk.statistics.figures(group).helpful == 1)


def test_schemathesis_finds_no_fault(site, group, add):
    add()
    site.card(group, "is there a student discount")
    # A schema cannot say that a question needs a word, so some data that fits it is refused.
    checks = ("--checks=all", "--exclude-checks=positive_data_acceptance")
    effort = ("--phases=coverage,fuzzing", "--max-examples=5", "--seed=1", "--generation-database=none")
    command = (ASKONCE.with_name("schemathesis"), "run", f"{site.url}/openapi.json", *checks, *effort)
    output = printed(site, *command, "-H", f"Authorization: Bearer {site.key(group)}")
    assert "Tested: 17" in output
