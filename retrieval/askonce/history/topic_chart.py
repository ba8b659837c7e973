"""Draws the topics: a bar for each, split into what the FAQ answers and what it does not."""

import warnings
from collections.abc import Sequence
from pathlib import Path

from askonce.history.topics import Topic


def draw_topics(topics: Sequence[Topic], path: Path) -> bool:
    """False if no installed font has all the characters, so that some show as boxes."""
    from matplotlib import rc_context
    from matplotlib.figure import Figure
    from matplotlib.ticker import PercentFormatter

    labels = [", ".join(topic.words) for topic in topics]
    families, complete = _fonts("".join(labels))
    # An SVG keeps its text as text, which the viewer draws with fonts of its own.
    style = {"font.family": [*families, "sans-serif"], "svg.fonttype": "none", "text.parse_math": False}
    with rc_context(style), warnings.catch_warnings():  # type: ignore[arg-type]
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure = Figure(figsize=(10, 1.5 + 0.4 * len(topics)), layout="constrained")
        axes = figure.subplots()
        rows, covered = range(len(topics)), [topic.share * topic.covered for topic in topics]
        axes.barh(rows, covered, color="#2a7f62", label="Answered by the FAQ")
        rest = [topic.share * (1 - topic.covered) for topic in topics]
        axes.barh(rows, rest, left=covered, color="#e8a33d", label="Not answered")
        axes.set_yticks(rows, labels)
        axes.invert_yaxis()
        axes.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
        axes.set_xlabel("Share of the questions")
        axes.spines[["top", "right"]].set_visible(False)
        figure.legend(loc="outside upper right", ncols=2, frameon=False)
        figure.savefig(path, dpi=150)
    return complete or path.suffix.lower() == ".svg"


def _fonts(text: str) -> tuple[list[str], bool]:
    """The families that between them have the text's characters, and whether they have all."""
    from matplotlib.font_manager import findfont, fontManager, get_font

    families = ["DejaVu Sans"]  # It comes with matplotlib.
    missing = set(map(ord, text)) - get_font(findfont(families[0])).get_charmap().keys()
    for font in sorted(fontManager.ttflist, key=lambda font: font.name):
        if (
            missing
            and "Last Resort" not in font.name
            and (found := missing & get_font(font.fname).get_charmap().keys())
        ):
            families.append(font.name)
            missing -= found
    return families, not missing
