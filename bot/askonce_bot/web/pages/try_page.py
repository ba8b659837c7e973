"""Try it: what the bot would do with a message, and why, in an admin's words. Nothing is recorded."""

from collections.abc import Iterator

from fastapi import APIRouter
from starlette.responses import Response

from askonce.ranking.confidence import ANSWER_FROM, SUGGEST_FROM
from askonce_bot.desk.answering import ASKS, Question, Verdict
from askonce_bot.desk.translations import language_of, translated
from askonce_bot.web.visits import Id, Staff, Visit

router = APIRouter()

_WORTH_SHOWING = 0.02  # confidence


@router.get("/try")
def try_message(visit: Staff) -> Response:
    collection, overheard = visit.collection, visit.query("manner") == "overheard"
    if not (text := visit.query("q")):
        examples = [entry.question for entry in visit.desk.kb.entries(collection=collection.name, limit=3)]
        return visit.page("try_page.html", verdict=None, overheard=overheard, examples=examples)
    question = Question(text, "overheard" if overheard else "direct", not (overheard or collection.is_group))
    verdict = visit.desk.answering.judge(collection, question)
    return visit.page(
        "try_page.html",
        verdict=verdict,
        overheard=overheard,
        answers=[
            translated(each.entries[0], language_of(each.entries[0], each.text, visit.t.language))
            for each in (verdict, *verdict.further)
            if each.decision == "answer"
        ],
        reasons=list(_reasons(visit, verdict, overheard)),
        candidates=[
            c for c in verdict.result.candidates if c.suggested or c.conflict or c.confidence >= _WORTH_SHOWING
        ],
    )


@router.post("/try/{entry_id}")
def teach_phrasing(visit: Staff, entry_id: Id) -> Response:
    by = visit.author
    with visit.changing():
        visit.desk.kb.edit(entry_id, add_phrasings=[visit.field("text")], collection=by.collection, author=by.name)
    return visit.go("try", "attach", entry_id)


def _reasons(visit: Visit, verdict: Verdict, overheard: bool) -> Iterator[str]:
    t, result, strictness = visit.t, verdict.result, visit.collection.strictness
    leader = result.candidates[0] if result.candidates else None
    figures = {
        "sure": f"{result.confidence:.0%}",
        "to_answer": f"{ANSWER_FROM[strictness]:.0%}",
        "to_offer": f"{SUGGEST_FROM[strictness]:.0%}",
        "strictness": t(f"values.{strictness}"),
    }
    if not verdict.heard or verdict.calls_staff:
        yield t("web_try.plea" if verdict.calls_staff else "web_try.not_listening")
        return
    if verdict.further:
        yield t("web_try.several", count=len(verdict.further) + 1, first=verdict.text)
    if verdict.decision == "answer":
        yield t("web_try.word_for_word") if result.confidence == 1 else t("web_try.sure", **figures)
    elif leader and leader.conflict:
        yield t("web_try.conflict", id=leader.entry.id, asked=leader.conflict.asked, stored=leader.conflict.stored)
    elif overheard and result.asking < ASKS:
        yield t("web_try.not_asking", chance=f"{result.asking:.0%}")
    elif verdict.decision == "suggest":
        yield t("web_try.unsure", **figures)
        if overheard:
            yield t(f"web_try.offers_{visit.collection.offers}")
    elif not overheard and not verdict.wants_help:
        yield t("web_try.small_talk")
    else:
        yield t("web_try.far", **figures) if result.confidence >= _WORTH_SHOWING else t("web_try.nothing_near")
    if verdict.decision != "answer":
        is_filed = verdict.wants_help and not (verdict.entries and verdict.is_keyword)
        yield t("web_try.to_inbox" if is_filed else "web_try.not_kept")
    if result.repairs:
        yield t("test.repairs", words=", ".join(f"{typed} → {read}" for typed, read in result.repairs.items()))
    if result.ranker != visit.desk.kb.settings.ranker:
        yield t("test.no_model")
