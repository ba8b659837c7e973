"""/faq_test and /faq_stats."""

from askonce.result import Candidate
from askonce.text.requests import is_request
from askonce_bot.admin.entries import described, full_label
from askonce_bot.chat import incoming
from askonce_bot.records.questions import Tally
from askonce_bot.sending.rich import Rich, bold, lines, short
from askonce_bot.turn import Refusal, Turn

_WORTH_SHOWING = 0.05  # confidence


async def try_question(turn: Turn) -> None:
    hub, t, place = turn.hub, turn.t, turn.place
    text = turn.arguments.text or (incoming.text_of(turn.replied) if turn.replied else "")
    if not text:
        raise Refusal("test.usage")
    result = await hub.threads.rank(hub.kb.ask, text, collections=place.searched, strictness=place.strictness)
    report: list[Rich | str] = [bold(t(f"test.{result.decision}"))]
    if result.decision == "answer" and not is_request(text):
        report.append(t("test.not_a_request"))
    runners_up = [c for c in result.candidates[1:4] if c.suggested or c.conflict or c.confidence >= _WORTH_SHOWING]
    for candidate in (*result.candidates[:1], *runners_up):
        report += ["", *_evidence(turn, candidate)]
    if result.repairs:
        report += ["", t("test.repairs", words=", ".join(f"{a} → {b}" for a, b in result.repairs.items()))]
    if result.ranker != hub.kb.settings.ranker:
        report += ["", t("test.no_model")]
    turn.say(lines(report))


async def statistics(turn: Turn) -> None:
    hub, t = turn.hub, turn.t
    hub.lanes.step_aside()
    await hub.batch.flush()
    figures = await hub.threads.slow(hub.questions.statistics, turn.collection)
    changes = await hub.threads.read(hub.kb.changes, collection=turn.collection, limit=3)
    share = f"{figures.answered / figures.asked:.0%}" if figures.asked else "–"
    report: list[Rich | str] = [
        bold(t("stats.heading", days=hub.config.retention_days)),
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
    if candidate.phrasing != entry.question:
        evidence.append(f"~ {short(candidate.phrasing, 100)}")
    if candidate.conflict:
        evidence.append(t("test.conflict", asked=candidate.conflict.asked, stored=candidate.conflict.stored))
    return evidence


def _section(heading: str, items: list[str]) -> list[Rich | str]:
    return ["", bold(heading), *items] if items else []


def _tally(tally: Tally) -> str:
    return f"#{tally.entry_id} {short(tally.question)}" + (f" × {tally.times}" if tally.times else "")
