import pytest

CLEAN = [("How do I pay?", "By card."), ("多久发货？", "两天")]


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
    ],
)
def test_documents_as_people_write_them(pairs, name, text):
    assert pairs(text, name) == CLEAN


def test_code_and_subheadings_belong_to_the_answer(read):
    text = "## Install?\n```\n## Why not?\n```\n### Linux\nSee [this][1].\n## Login fails\nRetry\n## Soon?\n\n[1]: https://e.org"
    faq = read(text, "faq.md")
    assert [(row.entry.question, row.entry.answer, row.place.number) for row in faq.rows] == [
        ("Install?", "## Why not?\n\nLinux\n\nSee this.", 1),
        ("Login fails", "Retry", 7),
    ]
    assert faq.rows[0].entry.markup.spans[-1].url == "https://e.org"
    assert [(note.reason, note.question) for note in faq.notes] == [("no_answer", "Soon?")]


def test_headings_without_question_marks(pairs):
    assert pairs("# 帮助\n欢迎\n## 退款\n七天\n## 发票\n可以", "a.md") == [("退款", "七天"), ("发票", "可以")]


def test_refusals(refusal):
    assert refusal("# Notes\nJust some text.", "a.md") == ("empty", 0)
    assert refusal("\n## Why?\n" + "word\n\n" * 50_000, "a.md") == ("answer_too_long", 2)
