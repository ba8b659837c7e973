"""Draws precision against the share answered, as the cut-off on confidence falls."""

from pathlib import Path

from askonce.evaluation.measures import PRECISION_KEPT, cut_offs
from askonce.evaluation.trials import Report


def draw(report: Report, path: Path) -> None:
    from matplotlib.figure import Figure
    from matplotlib.ticker import PercentFormatter

    figure = Figure(figsize=(8, 5), layout="constrained")
    axes = figure.subplots()
    for name, outcomes in report.rows.items():
        answerable = sum(outcome.answerable for outcome in outcomes) or 1
        counts = cut_offs(outcomes)
        (line,) = axes.plot([right / answerable for right, _ in counts], [r / given for r, given in counts], label=name)
        if sent := [outcome.right for outcome in outcomes if outcome.sent]:
            axes.plot(sum(sent) / answerable, sum(sent) / len(sent), "o", color=line.get_color())
    axes.axhline(PRECISION_KEPT, color="grey", linestyle=":")
    axes.set(xlabel="Answerable questions answered rightly", ylabel="Precision", xlim=(0, 1), ylim=(None, 1.01))
    axes.set_title("A dot marks the current strictness", fontsize="medium")
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_formatter(PercentFormatter(1, decimals=0))
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(frameon=False)
    figure.savefig(path, dpi=150)
