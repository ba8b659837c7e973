import json

import pytest

from askonce import AskonceError
from askonce.evaluation import trials
from askonce.evaluation.measures import Figures, Outcome, measure
from askonce.evaluation.questions import Question, read_questions


@pytest.fixture
def faq(kb):
    kb.add("reset my password", "Settings.", phrasings=["password reset", "how to reset a password"])
    kb.add("get a refund", "Billing, then Refund.", phrasings=["refund please", "password refund"])
    kb.add("如何开发票", "在账单页。")
    return kb


def test_the_figures():
    rows = [(True, True, 0.9, True)] * 9 + [(False, False, 0.85, True), (True, False, 0.5, False)]
    rows += [(True, True, 0.4, False), (True, False, 0, False), (False, False, 0.1, False)]
    assert measure([Outcome(*row) for row in rows]) == Figures(pytest.approx(250 / 3), 75, 75, 90, 50)
    assert measure([Outcome(False, False, 0.2, False)]).cells() == ["-", "-", "-", "-", "0.0"]


@pytest.mark.parametrize(
    "data",
    [
        '{"text": "退钱, 谢谢", "answer": "Billing, then Refund."}\n\n{"text": "hi", "answer": null}\n'.encode(),
        '{"text": "退钱, 谢谢", "id": 2}\r\n{"text": "hi", "id": null}'.encode("utf-8-sig"),
        'Text,ID\r\n"退钱, 谢谢",2\r\nhi,\r\n'.encode("utf-16"),
        "问题;答案\n退钱, 谢谢;Billing,  then Refund.\n;\nhi\n".encode("gbk"),
        "sep=;\nQuestions, week 12\n\ntext;id\n退钱, 谢谢;2.0\nhi;\n".encode(),
        '{"text": "退钱, 谢谢", "id": 2.0}\n{"text": "hi", "id": null}'.encode(),
    ],
)
def test_labels_are_answers_or_ids(faq, tmp_path, data):
    (path := tmp_path / "labels").write_bytes(data)
    assert read_questions(path, faq.entries()) == [Question("退钱, 谢谢", faq.get(2)), Question("hi", None)]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "has no questions"),
        ('{"text": "a", "id": 1}\n{"text": "b", "id": 99}', "line 2: no entry has the id '99'"),
        ('{"text": "a"}', "line 1: a question or its label is missing"),
        ('{"text": "a", "id": 1}\n{oops', "line 2: this is not a JSON object"),
        ("text,id\nwell, hello,1", "row 2: it has more cells"),
        ("text,id,\nwell,1,2", "row 2: it has more cells"),
        ("hello,1\nbye,2", "row 1: no header"),
        ('[\n{"text": "a", "id": 1}\n]', "line 1: this is not a JSON object"),
    ],
)
def test_a_bad_file_is_refused_with_its_line(faq, tmp_path, text, cause):
    (path := tmp_path / "labels.txt").write_text(text)
    with pytest.raises(AskonceError, match=f"labels.txt.* {cause}"):
        read_questions(path, faq.entries())


def test_cross_validation_asks_each_phrasing_without_itself_and_leaves_the_faq_alone(faq):
    before = faq.entries(), faq.changes()
    report = trials.cross_validate(faq)
    outcomes = report.rows["tfidf ranker"]
    assert sorted(outcome.answerable for outcome in outcomes) == [False] * 3 + [True] * 6
    assert max(outcome.confidence for outcome in outcomes) < 1
    assert (faq.entries(), faq.changes()) == before


def test_compare_has_a_row_for_each_representation(hybrid_kb):
    refund = hybrid_kb.add("get a refund", "Billing.")
    hybrid_kb.add("opening hours", "Nine.")
    report = trials.score(hybrid_kb, [Question("money back", refund), Question("refund", refund)], compare=True)
    top1 = {name: measure(outcomes).top1 for name, outcomes in report.rows.items()}
    assert top1 == {"boolean": 50, "count": 50, "tf-idf": 50, "vectors": 100, "tfidf ranker": 50, "hybrid ranker": 100}


def test_the_command_prints_the_figures_and_confusions_and_draws(faq, askonce, tmp_path):
    (tmp_path / "labels.csv").write_text("text,id\nget a refund,2\nreset my password,2\nhello there,\n")
    printed = askonce("eval", "labels.csv", "--plot", "chart.svg").stdout
    assert printed.splitlines()[3].split() == ["tfidf", "ranker", "50.0", "0.0", "50.0", "50.0", "0.0"]
    assert "1 × 2. get a refund\n        taken for 1. reset my password" in printed
    assert "<svg" in (tmp_path / "chart.svg").read_text()
    rows = [json.loads(line) for line in askonce("eval", "--compare", "--json").stdout.splitlines()]
    assert [(row["name"], row["questions"]) for row in rows][-2:] == [("tf-idf", 9), ("tfidf ranker", 9)]


def test_a_chart_with_no_folder_is_refused_before_the_work(faq, askonce):
    refused = askonce("eval", "--plot", "missing/chart.png", succeeds=False)
    assert (refused.stdout, "no folder" in refused.stderr) == ("", True)
