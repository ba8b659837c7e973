"""The geometry of the chart of questions over time, in percent, so that it fits any width."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count
from math import ceil

from askonce_bot.desk.console_trends import Period

_GRID_LINES, _DATES = 4, 5
_FILL = 0.72  # the share of its slot that a bar takes


@dataclass(frozen=True, slots=True)
class Bar:
    period: Period
    left: float
    is_dated: bool


@dataclass(frozen=True, slots=True)
class BarChart:
    bars: list[Bar]
    width: float  # of each bar
    grid: range  # the counts at which there is a line

    def height(self, number: int) -> float:
        return round(100 * number / self.grid[-1], 2)


def bar_chart(periods: Sequence[Period]) -> BarChart:
    highest = max(1, *(max(period.asked, period.helpful) for period in periods))
    steps = (factor * 10**power for power in count() for factor in (1, 2, 5))
    step = next(step for step in steps if step * _GRID_LINES >= highest)
    slot, dated_every = 100 / len(periods), ceil(len(periods) / _DATES)
    bars = [
        Bar(period, round(slot * (at + (1 - _FILL) / 2), 2), (len(periods) - 1 - at) % dated_every == 0)
        for at, period in enumerate(periods)
    ]
    return BarChart(bars, round(slot * _FILL, 2), range(0, ceil(highest / step) * step + 1, step))
