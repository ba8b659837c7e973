import lxml.html
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from askonce.entry import Span
from askonce.files.spans import units
from askonce_bot.web.answer_html import answer_html
from askonce_bot.web.tags import tagged, untagged

PIECES = ["a", " ", "😀", "<", ">", "&", "<b>", "</b>", "&lt;", "amp;", '<a href="https://x.example">', "</a>", "<i"]
KINDS = [Span("bold", 0, 0), Span("spoiler", 0, 0), Span("text_link", 0, 0, 'https://x.example/?a="1"&amp;b=<2>')]


@st.composite
def answers(draw):
    text = "".join(draw(st.lists(st.sampled_from(PIECES), min_size=1, max_size=8)))
    spans = []
    for kind in draw(st.sets(st.sampled_from(KINDS))):
        start = draw(st.integers(0, len(text) - 1))
        end = draw(st.integers(start + 1, len(text)))
        spans.append(Span(kind.type, units(text[:start]), units(text[start:end]), kind.url))
    return text, spans


@settings(max_examples=200, derandomize=True, deadline=None, database=None)
@given(answers())
def test_any_answer_survives_the_editor_and_is_shown_as_its_text(answer):
    text, spans = answer
    read, found = untagged(tagged(text, spans))
    assert (read, set(found)) == (text, set(spans))
    assert lxml.html.fromstring(f"<p>[{answer_html(text, spans)}]</p>").text_content() == f"[{text}]"


@pytest.mark.parametrize(
    "typed", ["a < b && c", "Use <br> before </body>", "<b>not closed", '<a href="javascript:x">run</a>', "**2*3**"]
)
def test_what_only_looks_like_formatting_is_text(typed):
    assert untagged(typed) == (typed, ())


def test_overlapping_spans_become_nested_elements_and_addresses_links():
    shown = answer_html("abc https://x.example/a。", [Span("bold", 0, 2), Span("italic", 1, 2)])
    assert shown.startswith('<strong>a<em>b</em></strong><em>c</em> <a href="https://x.example/a" ')
