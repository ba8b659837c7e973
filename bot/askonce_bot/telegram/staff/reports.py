"""/faq_test and /faq_stats."""

from dataclasses import replace

from askonce.result import Candidate
from askonce_bot.desk.answering import Question
from askonce_bot.desk.refusal import Refusal
from askonce_bot.desk.statistics import Tally
from askonce_bot.telegram import incoming
from askonce_bot.telegram.sending.rich import Rich, bold, lines, short
from askonce_bot.telegram.staff.revising import described, full_label
from askonce_bot.telegram.turn import Turn

_WORTH_SHOWING = 0.05  # confidence


def try_question(turn: Turn) -> None:
    """As if a member had addressed the bot here, and then as if it had been overheard."""
    t, judge = turn.t, turn.desk.answering.judge
    text = turn.arguments.text or (incoming.text_of(turn.replied) if turn.replied else "")
    if not text:
        raise Refusal("test.usage")
    question = Question(text, "direct", turn.private, incoming.topic_of(turn.message))
    verdict = judge(turn.collection, question)
    result = verdict.result
    outcome = "test.calls_staff" if verdict.calls_staff else f"test.{verdict.decision}"
    report: list[Rich | str] = [bold(t(outcome if verdict.heard else "test.not_listening"))]
    further = (each.entries[0] for each in verdict.further if each.decision == "answer")
    report += [t("test.further", entry=full_label(turn, entry)) for entry in further]
    if verdict.decision == "answer":
        overheard = replace(question, manner="overheard", private=not turn.collection.is_group)
        if judge(turn.collection, overheard).decision != "answer":
            report.append(t("test.not_a_request"))
    runners_up = [c for c in result.candidates[1:4] if c.suggested or c.conflict or c.confidence >= _WORTH_SHOWING]
    for candidate in (*result.candidates[:1], *runners_up):
        report += ["", *_evidence(turn, candidate)]
    if result.repairs:
        report += ["", t("test.repairs", words=", ".join(f"{a} → {b}" for a, b in result.repairs.items()))]
    if result.ranker != turn.desk.kb.settings.ranker:
        report += ["", t("test.no_model")]
    turn.say(lines(report))


def statistics(turn: Turn) -> None:
    turn.step_aside()
    t, figures = turn.t, turn.desk.statistics.figures(turn.collection.name)
    changes = turn.desk.kb.changes(collection=turn.collection.name, limit=3)
    share = f"{figures.answered / figures.asked:.0%}" if figures.asked else "–"
    report: list[Rich | str] = [
        bold(t("stats.heading", days=turn.desk.config.retention_days)),
        t("stats.asked", asked=figures.asked, answered=figures.answered, share=share),
        t("stats.votes", helpful=figures.helpful, unhelpful=figures.unhelpful),
        *_section(t("stats.top"), [_tally(tally) for tally in figures.top]),
        *_section(t("stats.voted_down"), [_tally(tally) for tally in figures.voted_down]),
        *_section(t("stats.unused", count=figures.unused_count), [_tally(tally) for tally in figures.unused]),
    ]
    made = [" · ".join(described(turn, change)) for change in changes]
    turn.say(lines([*report, *_section(t("stats.changes"), made)]), [turn.to_private()])


def _evidence(turn: Turn, candidate: Candidate) -> list[str]:
    t, entry = turn.t, candidate.entry
    evidence = [f"{candidate.confidence:.0%} · {full_label(turn, entry)}"]
    # A phrasing may be what a member said in private, which is for its own FAQ's staff alone.
    if candidate.phrasing != entry.question and turn.private and entry.collection == turn.collection.name:
        evidence.append(f"~ {short(candidate.phrasing, 100)}")
    if candidate.conflict:
        evidence.append(t("test.conflict", asked=candidate.conflict.asked, stored=candidate.conflict.stored))
    return evidence


def _section(heading: str, items: list[str]) -> list[Rich | str]:
    return ["", bold(heading), *items] if items else []


def _tally(tally: Tally) -> str:
    return f"#{tally.entry_id} {short(tally.question)}" + (f" × {tally.times}" if tally.times else "")
