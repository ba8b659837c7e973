import json
import random

import pytest

from askonce.files import FileError, limits, read_faq
from askonce.files.spans import covered, units

CLEAN = [("How do I pay?", "By card."), ("多久发货？", "两天")]
HEADINGS = "### How do I pay?\nBy card.\n### 多久发货？\n两天"
FAQ_PAGE = json.dumps(
    {"@type": "FAQPage", "mainEntity": [{"name": q, "acceptedAnswer": {"text": f"<p>{a}</p>"}} for q, a in CLEAN]}
)


def site(item):
    """The two questions, with what a site puts around them."""
    items = "".join(item.format(*pair) for pair in CLEAN)
    return (
        '<title>Shop</title><nav><h2>Lost?</h2><a href="/">Home</a></nav>'
        f'<div><h1>Help</h1><div>{items}</div><p class="feedback">Useful?</p></div><footer>Shop</footer>'
    )


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.md", "# How do I pay?\nBy card.\n# 多久发货？\n两天"),
        (
            "a.md",
            "---\ntitle: x\n---\n# FAQ\nWelcome\n\n## How do I pay? {#pay}\nBy card.\n\n---\n## 多久发货？\n两天\n",
        ),
        ("a.md", "# FAQ\n## Money\nIntro\n### 1. How do I *pay*?\nBy card.\n## Need more?\n### Q: 多久发货？\nA: 两天"),
        ("a.md", "How do I pay?\r\n---\r\nBy card.\r\n\r\n多久发货？\r\n---\r\n两天"),
        ("a.md", "# FAQ\n\n**How do I pay?**\nBy card.\n\n**多久发货？**\n\n两天"),
        ("a.md", "# FAQ\n\n**Q: How do I pay?**\n**A:** By card.\n\n## More\n问：多久发货？\n答：两天"),
        (
            "a.md",
            "<details>\n<summary>How do I pay?</summary>\n\nBy card.\n</details>\n\n"
            "<details><summary><b>多久发货？</b></summary>\n两天\n</details>",
        ),
        ("a.txt", "Our FAQ\r\rQ1: How do I\rpay?\rA1: By card.\r\r问：多久发货？答：两天"),
        ("a.txt", "1. How do I pay?\n\n    By card.\n\n2. 多久发货？\n\n    两天\n"),
        ("a.md", "##\xa0How do I pay?\nBy card.\n##\u3000多久发货？\n两天"),
        ("a.md", "##How do I pay?\nBy\ncard.\n##多久发货？\n两\n天"),
        ("a.md", "## How do I pay?\nBy card.\n### 多久发货？\n两天"),
        ("a.md", "## 1.1 How do I pay?\nBy card.\n\n**[⬆ Back to top](#faq)**\n## 1.2 多久发货？\n两天 [返回目录](#a)"),
        ("a.md", "## Contents\n### A\n* [How do I pay?](#a)\n* [多久发货？](#b)\n## Questions\n" + HEADINGS),
        ("a.md", "# FAQ\n\n1. How do I pay?\n2. 多久发货？\n\n**How do I pay?**\n\nBy card.\n\n**多久发货？**\n\n两天"),
        ("a.md", '## FAQ\n\n<h3 name="a">\nHow do I pay?\n</h3>\n\nBy card.\n\n<h3>\n多久发货？\n</h3>\n\n两天'),
        (
            "a.md",
            "".join(f"<p><details><summary><b>{q}</b></summary><p>\n\n{a}\n\n</p></details></p>\n\n" for q, a in CLEAN),
        ),
        ("a.md", "### How do I pay?\nA:<br>\nBy card.<br>\n\n### 多久发货？\n两天"),
        ("a.md", "* How do I pay?\n\nBy card.\n\n* 多久发货？\n\n两天"),
        ("a.md", "- How do I pay?\n  - By card.\n- 多久发货？\n  - 两天\n\nThanks for reading."),
        ("a.md", "- **How do I pay?** By card.\n- **多久发货？**两天"),
        ("a.md", "- How do I pay? By card.\n- 多久发货？两天"),
        ("a.md", "- Q: How do I pay?\n- A: By card.\n- Q: 多久发货？\n- A: 两天"),
        ("a.md", "> **Q1.** How do I pay?\n\nA1. By card.\n\n> **Q2.** 多久发货？\n\nA2. 两天"),
        ("a.md", "How do I pay?\n\nBy card.\n\n多久发货？\n\n两天"),
        ("a.md", "## A\n***Q***: How do I pay?\n\n***A***: By card.\n## B\n**问**：多久发货？\n\n**答**：两天"),
        ("a.md", "### How do I pay?\nBy card.\n---\n### 多久发货？\n两天"),
        ("a.md", "## Shop\n:::details\n### How do I pay?\nBy card.\n:::\n:::details\n### 多久发货？\n两天\n:::"),
        ("a.md", "How do I pay?\n: By card.\n\n多久发货？\n: 两天"),
        ("a.md", "|#|问题|答案|备注|\n|-|-|-|-|\n|1|How do I pay?|By card.|x|\n|2|多久发货？|两天|y|"),
        ("a.md", "|Ask|Say|\n|-|-|\n|How do I pay?|By card.|\n|多久发货？|两天|"),
        ("a.md", '??? question "How do I pay?"\n\n    By card.\n\n???+ faq "多久发货？"\n    两天'),
        ("a.md", "[[toc]]\n::: details How do I pay?\nBy card.\n:::\n::: details 多久发货？\n两天\n:::"),
        ("a.md", "".join(f'{{{{% expand title="{q}" %}}}}\n{a}\n{{{{% /expand %}}}}\n' for q, a in CLEAN)),
        ("a.md", "".join(f"```{{dropdown}} {q}\n:open:\n{a}\n```\n" for q, a in CLEAN)),
        ("a.mdx", "import A from 'a'\n\n" + "".join(f'<Fold title="{q}">\n    {a}\n</Fold>\n' for q, a in CLEAN)),
        ("a.md", "# Shop\nHi\n## Install\nRun\n## Usage\nGo\n## FAQ\n" + HEADINGS + "\n## Thanks\nAll"),
        ("a.md", HEADINGS + "\n\n---\nStill stuck? Write to us."),
        ("a.md", "## :card: How do I pay? :id=pay\n?> By card.\n## 多久发货？\n!> 两天"),
        ("a.md", "## ❓ How do I pay?\nBy card.\n## 🚚 多久发货？\n两天\n## ⭐ Star History\nMany"),
        ("a.md", "".join(f"## {q}\n<details><summary>Click to expand</summary>{a}</details>\n\n" for q, a in CLEAN)),
        ("a.md", "__Q.__ How do I pay?\n\n__A.__ By card.\n\n**问题二** 多久发货？\n\n两天"),
        ("a.md", "# Shop\n## Why us?\nSo\n## Usage\nGo\n## FAQ\n" + HEADINGS.replace("###", "##")),
        ("a.md", "# Shop\n## Docs | FAQ\nSo\n## What is it?\nIt\n## Usage\nGo\n## FAQ\n" + HEADINGS),
        ("a.html", "<dl><dt>How do I pay?<dd>By card.<dt>多久发货？<dd>两天</dl><p>© Shop"),
        ("a.html", "<p><b>1. How do I pay?</b><br>By card.<br><br><b>2. 多久发货？</b><br>两天"),
        (
            "a.html",
            "<table><tr><td>Q:<td>How do I pay?<tr><td>A:<td>By card.<tr><td>Q:<td>多久发货？<tr><td>A:<td>两天",
        ),
        ("a.html", site('<section><h2>{}<a class="headerlink" href="#a">¶</a></h2><p>{}</p></section>')),
        ("a.html", site('<div><h2><button aria-expanded="false">{}</button></h2><div hidden>{}</div></div>')),
        ("a.html", site('<button class="accordion">{}<span>+</span></button><div class="panel">{}</div>')),
        ("a.html", site('<div class="question"><div class="faq-q">{}</div><div>{}</div></div>')),
        ("a.html", site('<div class="question">{}</div><div class="answer"><p>{}</p></div>')),
        ("a.html", site('<div class="faq-item cookies"><h3>{}</h3><address>{}</address></div>')),
        ("a.html", site('<p><span style="font-weight:700">{}</span></p><p>{}</p>')),
        ("a.html", f'<script type="application/ld+json">{FAQ_PAGE}</script><h2>Why shop here?</h2><p>It is cheap.'),
        ("a.html", f'<script type="application/ld+json">{FAQ_PAGE}</script><p>How do I pay?<p>By card.'),
    ],
)
def test_documents_as_people_write_them(pairs, name, text):
    assert pairs(text, name) == CLEAN


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        # Categories, some of whose questions do not ask
        (
            "# FAQ|## Orders|Intro|### Can I cancel?|a|### Refunds|b|## Account|### Login fails|c",
            "Orders:Can I cancel?|Orders:Refunds|Account:Login fails",
        ),
        (
            "# 帮助|## 账户|### 注销|a|### 改名|b|## 订单|### 退款|c|### 发票|d",
            "账户:注销|账户:改名|订单:退款|订单:发票",
        ),
        ("## Orders|## Can I cancel?|a|## Account|## Who am I?|b", "Orders:Can I cancel?|Account:Who am I?"),
        # Headings within answers
        (
            "## How do I install?|### Linux|a|### Windows|b|## Is it free?|c|### Why?|d",
            ":How do I install?|:Is it free?",
        ),
        ("## 无法启动|### 原因|a|### 解决方法|b|## 白屏|### 原因|c|### 解决方法|d", ":无法启动|:白屏"),
        (
            "## App crashes|### Why does it happen?|a|## Sync is slow|### Why does it happen?|b",
            ":App crashes|:Sync is slow",
        ),
        # Questions beside categories
        (
            "## Is it free?|a|## Can I help?|b|## Problems|### It does not start|c|### Sync fails|d|## Who are you?|e",
            ":Is it free?|:Can I help?|Problems:It does not start|Problems:Sync fails|:Who are you?",
        ),
        # Bold lines, as questions and within answers
        (
            "**Shop FAQ**|**Orders**|**Can I cancel?**|**No.**|a|**Note:**|b"
            "|**My parcel is late**|c|**Account**|**Who am I?**|d|**Never share it.**|e",
            "Orders:Can I cancel?|Orders:My parcel is late|Account:Who am I?",
        ),
        ("## Orders|**Can I cancel?**|a|## Account|**Who am I?**|b", "Orders:Can I cancel?|Account:Who am I?"),
        ("## Login fails|**Windows**|a|**macOS**|b|## Is it free?|c", ":Login fails|:Is it free?"),
        ("**退款**|a|**发票**|b", ":退款|:发票"),
        # Numbered lines, and numbered steps within their answers
        (
            "一、订单|1、能退款吗？|a|2、发票丢失|b|二、账户|1、怎么注销？|1、点设置|2、点注销|2、能改名吗？|c",
            "订单:能退款吗？|订单:发票丢失|账户:怎么注销？|账户:能改名吗？",
        ),
        (
            "## Android|### Is it free?|a|## iOS|### Is it free?|b",
            "Android:Is it free? (Android)|iOS:Is it free? (iOS)",
        ),
        (
            "## 2.4 GHz is slow|a|## 404: not found|b|## Why?|c|## Who?|d",
            ":2.4 GHz is slow|:404: not found|:Why?|:Who?",
        ),
        ("> 能退款吗？|a|> 无法登录|b|> 注意保密。|c|> 怎么注销？|d", ":能退款吗？|:无法登录|:怎么注销？"),
        ("# FAQ|## 安装|- 无法启动|  a|- 更新失败|  b|## 其他|c", "安装:无法启动|安装:更新失败|:其他"),
        ("## 启动失败|**问题**：黑屏|**解决**：重装|## 无法登录|**问题**：报错|**解决**：重试", ":启动失败|:无法登录"),
        ("# App crashes on start|a|## Solution|b", ":App crashes on start"),
        ("# FAQ|## Moving|Q: How do I move?|### From A|a|### From B|b", "Moving:How do I move?"),
        ("# How do I pay?|a|## By card|b|## By transfer|c", ":How do I pay?"),
        # Parts of an answer, however they are named
        (
            "## Container exits|### 🔍 Root cause|a|### How to fix it|b|## High memory|### What's happening|c",
            ":Container exits|:High memory",
        ),
        ("## 页面 502|### 可能的原因|a|### 看日志|b|## 时差|### 背景|c|### 处理办法|d", ":页面 502|:时差"),
        ("## 缺少依赖|### Ubuntu / Debian|a|### Arch Linux|b|## 配置|c", ":缺少依赖|:配置"),
        ("# FAQ|## Is it free?|a|## Tips|### Can I cancel?|b", ":Is it free?|Tips:Can I cancel?"),
        ("## Can I save?|### When playing a game|a|## Who?|b", ":Can I save?|:Who?"),
        # Categories that sound like questions, or hold only one
        ("## 客户端|### 托盘图标|a|## 账号|### 改密码|b|### 注销|c", "客户端:托盘图标|账号:改密码|账号:注销"),
        (
            "## Is it free?|a|## Who are you?|b|## Common errors|" + "Read on. " * 20 + "|### EACCES|c|### EPIPE|d",
            ":Is it free?|:Who are you?|Common errors:EACCES|Common errors:EPIPE",
        ),
        ("## 1. 能退吗？|a|## 2. 设备上限|b|### 如何解绑|c|## 3. 发票|d", ":能退吗？|:设备上限|:如何解绑|:发票"),
        # Symptoms in lists, tables, italics and folds
        (
            "## Setup|- Build fails|  a|- No module x|  b|## Training|- Loss is NaN|  c|- Saving|  d",
            "Setup:Build fails|Setup:No module x|Training:Loss is NaN|Training:Saving",
        ),
        ("*Why Foo?*|a|*My config is ignored.*|b|*Is it free?*|c", ":Why Foo?|:My config is ignored.|:Is it free?"),
        ("**Is it free?**<br>a|**It crashes.**<br>b|**Who?**<br>c", ":Is it free?|:It crashes.|:Who?"),
        (
            "<details><summary>Q1: 收费吗？</summary>a</details>|<details><summary>安装报错</summary>b</details>",
            ":收费吗？|:安装报错",
        ),
        ('## A|??? faq "Is it free?"|    === "pip"|        a|## B|??? faq "Who?"|    b', "A:Is it free?|B:Who?"),
        # "Problem:" as a question, as the description of one, and within an answer
        ("# FAQ|## Setup|**Problem:** EACCES|**Solution:** a|**Problem:** EPIPE|b", "Setup:EACCES|Setup:EPIPE"),
        ("## Ports|**Problem:** busy|**Fix:** a|## 时区|**问题**：差八小时|b", ":Ports|:时区"),
        ("## Can I embed it?|Problem 1: a|b|Problem 2: c|d|## Who?|e", ":Can I embed it?|:Who?"),
    ],
)
def test_questions_and_their_categories(read, text, expected):
    faq = read(text.replace("|", "\n\n"), "a.md")
    assert "|".join(f"{row.entry.category}:{row.entry.question}" for row in faq.rows) == expected
    assert {note.reason for note in faq.notes} <= {"few_questions"}


@pytest.mark.parametrize(
    ("text", "note"),
    [
        ("## Is it free?|Yes|**Can I cancel?**|No|## Who are you?|Us", ("holds_questions", "Is it free?")),
        ("## Is it free?|```|Yes|## Can I cancel?|No|## Who are you?|Us", ("holds_questions", "Is it free?")),
        ("# FAQ|## 账户|### 改名|a|### 注销|b|## 退款|c|## 发票|d|## 运费|e", ("holds_questions", "账户")),
        ("## 1. Who?|a|2. Install fails|b|## 3. Why?|c", ("holds_questions", "Who?")),
        ("## How to pay|### By card|a|### By cash|b|## Orders|### Can I cancel?|c", ("may_be_part", "By card")),
        ("## CI fails|a|### Not enough memory|b|### No timers|c|## Who?|d", ("holds_questions", "CI fails")),
        ("## Who?|a|## Examples|b|## Why?|c", ("holds_questions", "Who?")),
        ("## Welcome|Hello|## Is it free?|Yes|## Who are you?|Us", ("text_left_out", "Welcome")),
        ("# FAQ|" + "Preamble " * 60 + "|## Is it free?|Yes", ("text_left_out", ("Preamble " * 60)[:60])),
        ("# Tool|## Install|Run it|## Usage|Go", ("few_questions", "Install")),
        ("## Is it free?|[See](prices.md)|## Who?|[Us](us.md)", ("links_lost", "Is it free?")),
        ("## Is it free?|Yes {% include prices.md %}", ("part_lost", "Is it free?")),
        ("## Is it free?|Yes ![](prices.png)", ("media_lost", "Is it free?")),
    ],
)
def test_what_is_doubtful_or_lost_is_reported(read, text, note):
    assert [(each.reason, each.question) for each in read(text.replace("|", "\n\n"), "a.md").notes] == [note]


@pytest.mark.parametrize(
    ("source", "shown"),
    [
        ('!!! tip\n    Be quick.\n\n=== "Linux"\n\n    ```sh\n    a\n    ```', "Tip\n\nBe quick.\n\nLinux\na"),
        (":::warning[Mind]\nIt is *hot*.\n:::\nThen eat.", "Mind\n\nIt is hot.\n\nThen eat."),
        ("See [[Save files|Saves]], `[[a b]]` and [[bin]]", "See Save files, [[a b]] and [[bin]]"),
        ("> [!NOTE]\n> Be quick.", "Note\nBe quick."),
        ('{% hint style="info" %}\nHi {ref}`you <a>`\n{% endhint %}\n{: .big }', "Hint\n\nHi you"),
        ("{{< highlight sh >}}\n## a\n{{< /highlight >}}\n`{{< b >}}`", "## a\n\n{{< b >}}"),
        ("Type <your name> before </body>, then <Enter>", "Type <your name> before </body>, then <Enter>"),
        (r"Open C:\Users\me\.app or C:\\Temp, 2\*3", r"Open C:\Users\me\.app or C:\Temp, 2*3"),
        ("1. One\n   - a\n2. Two\n\n|a|b|\n|-|-|\n|1|2|", "1. One\n  • a\n2. Two\n\na | b\n1 | 2"),
        (
            '<div><ul role="tablist"><li>A</li><li>B</li></ul>'
            '<div><p role="tabpanel">a</p><p role="tabpanel">b</p></div></div>',
            "A\n\na\n\nB\n\nb",
        ),
    ],
)
def test_an_answer_reads_as_on_the_page(pairs, source, shown):
    assert pairs(f"## Why?\n{source}\n\n## Who?\nUs", "a.md") == [("Why?", shown), ("Who?", "Us")]


def test_an_address_makes_links_absolute_and_gives_each_entry_its_place():
    def read(text, name):
        entries = [row.entry for row in read_faq(text.encode(), name, address="https://e.org/d/faq#x").rows]
        return [(entry.markup.page, *(span.url for span in entry.markup.spans)) for entry in entries]

    assert read("## Is it `free`?\n[See](../p)\n## Who? {#us}\n[Up](#is-it-free) there", "a.md") == [
        ("https://e.org/d/faq#is-it-free", "https://e.org/p"),
        ("https://e.org/d/faq#us", "https://e.org/d/faq#is-it-free"),
    ]
    page = '<section id="a"><h2>Why?</h2>So</section><a name="b"></a><h2>Who?</h2>Us<h2>How?</h2>So'
    assert read(page, "a.html") == [("https://e.org/d/faq#a",), ("https://e.org/d/faq#b",), ("https://e.org/d/faq",)]


def test_an_overlong_answer_keeps_its_opening_if_the_rest_can_be_linked():
    faq = read_faq(b"<h2>Why?</h2><p><b>" + b"word " * 7000, "a.html", address="https://e.org")
    assert (faq.rows[0].entry.answer[-6:], [note.reason for note in faq.notes]) == (" word…", ["shortened"])


def test_sphinx(read, tmp_path):
    (tmp_path / "secret").write_text("hunter2")
    text = f"""FAQ
===

.. contents::
   :local:

Orders
------

.. _pay:

How do I ``pay``?
~~~~~~~~~~~~~~~~~

Call :py:func:`~shop.pay`, or see `prices <https://e.org>`_.

.. code-block:: python
   :linenos:

   pay()

.. note:: Be
   quick.

Can I cancel?
~~~~~~~~~~~~~

See :ref:`pay`.

.. include:: {tmp_path / "secret"}

.. csv-table::
   :file: {tmp_path / "secret"}
"""
    faq = read(text, "faq.rst")
    assert [(row.entry.category, row.entry.question, row.entry.answer) for row in faq.rows] == [
        ("Orders", "How do I pay?", "Call pay, or see prices.\n\npay()\nNote\n\nBe quick."),
        ("Orders", "Can I cancel?", "See How do I pay?."),
    ]
    first = faq.rows[0].entry
    assert [(span.type, covered(span, first.answer)) for span in first.markup.spans] == [
        ("code", "pay"),
        ("text_link", "prices"),
        ("pre", "pay()"),
        ("bold", "Note"),
    ]
    assert [note.reason for note in faq.notes] == ["part_lost"]


def test_any_mixture_of_markup_gives_sound_entries_or_a_refusal():
    marks = "# ,## ,### ,**,- ,  ,1. ,2、,> ,```,|,|-|-|,: ,---,:::,!!! tip,[a](#b),![](c),{{< a >}},&#0;,\x0b"
    words = "Q: ,A: ,问：,FAQ,Why is it?,能吗？,It fails,word,Note,😀"
    tags = 'details,summary,h2,dt,li,table,tr,td,b,button,br,hr,iframe,p class="question",p class="answer"'
    pieces = [*f"{marks},{words}".split(","), *(f"<{slash}{tag}>" for tag in tags.split(",") for slash in ("", "/"))]
    pieces += ["\n"] * 16
    generator, entries = random.Random(1), 0
    for _ in range(400):
        text = "".join(generator.choices(pieces, k=40))
        try:
            rows = read_faq(text.encode("utf-8-sig"), generator.choice(("a.md", "a.html"))).rows
        except FileError:
            continue
        for entry in (row.entry for row in rows):
            entries += 1
            assert entry.question == entry.question.strip() != ""
            assert entry.answer.strip()
            assert all(
                span.length > 0 and span.offset + span.length <= units(entry.answer) for span in entry.markup.spans
            )
    assert entries > 100


def test_code_and_subheadings_belong_to_the_answer(read):
    text = "## Install?\n```\n## Why not?\n```\n### Linux\nSee [this][1].\n## Login fails\nRetry\n## Soon?\n\n[1]: https://e.org"
    faq = read(text, "faq.md")
    assert [(row.entry.question, row.entry.answer, row.place.number) for row in faq.rows] == [
        ("Install?", "## Why not?\n\nLinux\n\nSee this.", 1),
        ("Login fails", "Retry", 7),
    ]
    assert faq.rows[0].entry.markup.spans[-1].url == "https://e.org"
    assert [(note.reason, note.question) for note in faq.notes] == [("no_answer", "Soon?")]


def test_a_readmes_answers_keep_their_subheadings(pairs):
    text = (
        "# Tool\n## Usage\nGo\n## Troubleshooting\n### It hangs\n#### Fix\nWait\n## FAQ\n### Why?\nSo\n#### Linux\nToo"
    )
    assert pairs(text, "a.md") == [("It hangs", "Fix\n\nWait"), ("Why?", "So\n\nLinux\n\nToo")]


def test_a_table_of_symptoms(pairs):
    text = "|现象|原因|怎么做|\n|-|-|-|\n|连不上|频段|换|\n|画面卡顿|带宽|降|"
    assert pairs(text, "a.md") == [("连不上", "频段 | 换"), ("画面卡顿", "带宽 | 降")]


def test_a_text_with_one_underlined_question(pairs):
    assert pairs('Why?\n====\n\nIt is "so", you see.', "a.txt") == [("Why?", 'It is "so", you see.')]


def test_headings_without_question_marks(pairs):
    assert pairs("# 帮助\n欢迎\n## 退款\n七天\n## 发票\n可以", "a.md") == [("退款", "七天"), ("发票", "可以")]


def test_refusals(refusal, monkeypatch):
    assert refusal("# Notes\nJust some text.", "a.md") == ("empty", 0)
    assert refusal("<h1>Sign in</h1><form><input><button>Go</button></form>", "a.html") == ("empty", 0)
    assert refusal("\n## Why?\n" + "word " * 7000, "a.md") == ("answer_too_long", 2)
    assert refusal('<h1>Index</h1><div class="footer">Found a bug?<br>Tell us.</div>', "a.html") == ("empty", 0)
    assert refusal("<div>" * 3000 + "<h2>Why?</h2>So", "a.html") == ("too_deep", 0)
    assert refusal("<br>" * (2 * limits.MAX_ELEMENTS + 1), "a.html") == ("too_many_elements", 0)
    assert refusal("Not an archive", "a.docx") == ("damaged", 0)
    monkeypatch.setattr(limits, "MAX_DOCUMENT", 10)
    assert refusal(HEADINGS, "a.md") == ("too_much_text", 0)
    monkeypatch.setattr(limits, "MAX_SECONDS", 0)
    assert refusal(HEADINGS, "a.rst") == ("too_slow", 0)
