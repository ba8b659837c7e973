"""Statistics: what was asked and answered, and where the FAQ falls short."""

from fastapi import APIRouter
from starlette.responses import Response

from askonce_bot.desk.listing import EntryFilter
from askonce_bot.web.bars import bar_chart
from askonce_bot.web.visits import Staff

router = APIRouter()

_LISTED = 5


@router.get("/statistics")
def show_statistics(visit: Staff) -> Response:
    console, listing, name = visit.console, visit.desk.listing, visit.collection.name
    gaps = console.board.most_asked(name, _LISTED)  # It also has the latest questions written.
    periods = console.trends.periods(name, visit.desk.config.retention_days)
    most_sent = listing.find(name, EntryFilter(use="used", sort="most_used"), limit=_LISTED)
    return visit.page(
        "statistics_page.html",
        days=visit.desk.config.retention_days,
        periods=periods,
        chart=bar_chart(periods),
        gaps=gaps,
        top=[(entry, most_sent.sent[entry.id]) for entry in most_sent.entries],
        voted_down=console.trends.voted_down(name, _LISTED),
        unused=[(entry, 0) for entry in listing.find(name, EntryFilter(use="unused"), limit=_LISTED).entries],
        themes=console.trends.themes(name),
    )
