import random

import pytest

from askonce.files.formatting import read_answer
from askonce.files.report import Place
from askonce.files.spans import covered, units


@pytest.mark.parametrize(
    "text",
    [
        "a < b and c > d",
        "if a<b and c>d",
        "Type <your name> & press <Enter>",
        "Use the <b> tag",
        "Use <br> in the template",
        "paste it before </body>",
        "Put an <img> between <body> and </body>",
        'Paste <script src="https://example.org/a.js"></script> into the page',
        "2*3*4 = 24, 长*宽*高",
        "Call 138****1234 or 139****5678",
        "Dial *123*1# or *#*#4636#*#*",
        "Delete *.tmp and *.log",
        "Edit __init__.py, my_file_name and @my_faq_bot",
        r"Open \\server\share\_old\*",
        "https://example.org/?a=1&copy=2&b=_x_",
        "# of seats: 5",
        "1) One\n   indented\n\n\n- two\n---",
        "From $5* (*tax extra)",
        "好的~~谢谢",
    ],
)
def test_what_only_looks_like_markup_stays_as_typed(text):
    read = read_answer(text, Place())
    assert (read.text, read.spans) == (text, ())


@pytest.mark.parametrize(
    ("typed", "text", "spans"),
    [
        ("😀 **bold** and *it*, a < b", "😀 bold and it, a < b", [("bold", "bold"), ("italic", "it")]),
        ("**注意：**请先登录", "注意：请先登录", [("bold", "注意：")]),
        ("Run `a <b> *c*`\n  ~~now~~", "Run a <b> *c*\n  now", [("code", "a <b> *c*"), ("strikethrough", "now")]),
        ("**Open** C:\\Users\\.ssh", "Open C:\\Users\\.ssh", [("bold", "Open")]),
        (r"**Open** C:\me\.app\_cache or \\nas\share", r"Open C:\me\.app\_cache or \\nas\share", [("bold", "Open")]),
        (r"**Set** my\_key", "Set my_key", [("bold", "Set")]),
        ("One<br>two", "One\ntwo", []),
        ("[Terms](https://e.org/a_b) [x](/local)", "Terms x", [("text_link", "Terms")]),
        ("Do:\n```sh\n# a\n  b\n```", "Do:\n\n# a\n  b", [("pre", "# a\n  b")]),
        ("## Steps\n* one\n* two", "Steps\n\n• one\n• two", [("bold", "Steps")]),
        ("<b>a <i>b</i></b><br>\nc &amp; d <x>", "a b\nc & d <x>", [("bold", "a b"), ("italic", "b")]),
        ("<p>One\n two</p><p><u> three </u>m<sup>2</sup>", "One two\n\nthree m²", [("underline", "three")]),
        ('<ol start="3"><li>a<ul><li><p>b</p></ul><li>c</ol>', "3. a\n  • b\n4. c", []),
        ("<table><tr><td>a</td><td>b</td></tr><tr><td>c</td><td>d</td></tr></table>", "a | b\nc | d", []),
        ('<div><style>p{}</style><a href="javascript:x()">go</a><!-- no --></div>', "go", []),
        ('<a href="mailto:a@e.org">Write</a>', "Write (a@e.org)", []),
        ("<tg-spoiler>x</tg-spoiler>", "x", [("spoiler", "x")]),
    ],
)
def test_markup_becomes_spans(typed, text, spans):
    read = read_answer(typed, Place())
    assert read.text == text
    assert [(span.type, covered(span, text)) for span in read.spans] == spans


def test_a_picture_becomes_a_link_or_is_reported():
    read = read_answer("![Map](https://e.org/m.png) ![](local.png)", Place())
    assert (read.text, read.spans[0].url, read.losses) == ("Map", "https://e.org/m.png", ("media_lost",))


def test_spans_always_lie_inside_the_text():
    tags = ["<p>", "</p>", "<b>", "</b>", "<li>", "<pre>", "</pre>", "<br>", "<td>", "</td>"]
    pieces = [*tags, "**", "](https://e.org)", "&amp;", *"*`_[<😀字a \n"]
    generator = random.Random(1)
    for _ in range(500):
        read = read_answer("".join(generator.choices(pieces, k=12)), Place())
        assert read.text == read.text.strip()
        assert all(span.length > 0 and span.offset + span.length <= units(read.text) for span in read.spans)
