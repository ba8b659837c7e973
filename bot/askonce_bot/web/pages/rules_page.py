"""Synonyms, opposites and blocks."""

from fastapi import APIRouter
from starlette.responses import Response

from askonce.errors import EntryError
from askonce.store.lessons import PairKind
from askonce_bot.desk.authoring import Block, Pair
from askonce_bot.web.visits import Staff, Visit

router = APIRouter()

_LONGEST_WORD = 100  # characters


@router.get("/rules")
def list_rules(visit: Staff) -> Response:
    return _show(visit)


@router.post("/rules")
def add_rule(visit: Staff) -> Response:
    kind: PairKind = "opposite" if visit.field("kind") == "opposite" else "synonym"
    first, second, by = visit.field("first"), visit.field("second"), visit.author
    if max(len(first), len(second)) > _LONGEST_WORD:
        return _show(visit, refused=Pair(kind, first, second))
    try:
        with visit.changing():
            visit.desk.kb.lessons.add_pair(kind, first, second, collection=by.collection, author=by.name)
    except EntryError:
        return _show(visit, refused=Pair(kind, first, second))
    return visit.go("rules", "taught")


@router.post("/rules/remove")
def remove_rule(visit: Staff) -> Response:
    keys = {str(key): key for key in visit.desk.authoring.rules(visit.collection.name)}
    with visit.changing():
        visit.desk.authoring.lift(visit.author, keys.get(visit.field("rule"), 0))
    return visit.go("rules", "lifted")


def _show(visit: Visit, refused: Pair | None = None) -> Response:
    rules = visit.desk.authoring.rules(visit.collection.name)
    return visit.page(
        "rules_page.html",
        422 if refused else 200,
        pairs={key: rule for key, rule in rules.items() if isinstance(rule, Pair)},
        blocks={key: rule for key, rule in rules.items() if isinstance(rule, Block)},
        refused=refused,
        longest=_LONGEST_WORD,
    )
