import pytest

from askonce.files import FileError, read_faq

CLEAN = [("How do I pay?", "By card, or cash"), ("多久发货", "两天")]


@pytest.mark.parametrize(
    "text",
    [
        'question,answer\nHow do I pay?,"By card, or cash"\n多久发货,两天\n',
        'question,answer\rHow do I pay?,"By card, or cash"\r多久发货,两天',
        'question, answer\r\nHow do I pay?, "By card, or cash"\r\n多久发货, 两天\r\n',
        'question,answer\nHow do I pay?,"By card, or cash",\n多久发货,两天,\n',
        "Our FAQ, 2026;;\n;;\n; ANSWER ;Query\n;By card, or cash;How do I pay?\n;;\n;两天;多久发货\n",
        "sep=;\nHow do I pay?;By card, or cash\n多久发货;两天\n",
        "序号\t标准问（必填）\t*答案\t分类\n1\tHow do I pay?\tBy card, or cash\tx\n2\t多久发货\t两天\n3\t\t\t\n",
        "问题ID;问题 / Question;答案 / Answer\n7;How do I pay?;By card, or cash\n8;多久发货;两天\n",
        "title;question;answer\nx;How do I pay?;By card, or cash\ntitle;question;answer\ny;多久发货;两天\n",
        "序;類別;客戶提問;建議回答\n1;x;How do I pay?;By card, or cash\n2;x;多久发货;两天\n",
        "Customer question (required);Suggested reply\nHow do I pay?;By card, or cash\n多久发货;两天\n",
        "分段标题（可不填）;分段内容（必填）;问题（一行一个）\nx;By card, or cash;How do I pay?\n多久发货;两天;\n",
        "question1;answer1;answer2\nHow do I pay?;By card, or cash;\n多久发货;;两天\n",
        "question;answer\n<b>Question:</b> How do I pay?;By card, or cash\n问：多久发货;两天\n",
        "Q|A\nHow do I pay?|By card, or cash\n多久发货|两天\n",
        "How do I pay?\tBy card, or cash\n多久发货\t两天\n",
        "How do I pay?;By card, or cash\n多久发货;两天\n",
    ],
)
def test_tables_as_people_save_them(pairs, text):
    assert pairs(text) == CLEAN


@pytest.mark.parametrize("name", ["FAQ.CSV", "faq.txt", "faq.csv.txt", "faq.xls"])
def test_a_text_table_under_other_names(pairs, name):
    assert pairs("问题\t答案\n多久发货\t两天\n".encode("utf-16"), name) == CLEAN[1:]


def test_answers_before_questions_without_a_header(pairs):
    assert pairs("By card,How do I pay?\nTwo days,When?\n") == [("How do I pay?", "By card"), ("When?", "Two days")]


@pytest.mark.parametrize(
    ("question", "further", "wordings"),
    [
        ("a b", "c|d｜e\nf", ("a b", "c", "d", "e", "f")),
        ("a b", "c；d; e", ("a b", "c", "d", "e")),
        ("a b", "c; d|e", ("a b", "c; d", "e")),
        ("How to pay?\nCards?|付款", "", ("How to pay?", "Cards?", "付款")),
        ("How do I reset\nmy password?", "", ("How do I reset\nmy password?",)),
        ("My order failed.\nWhat now?", "", ("My order failed.\nWhat now?",)),
        ("What does a | b mean?", "", ("What does a | b mean?",)),
    ],
)
def test_several_phrasings_in_one_cell(pairs, question, further, wordings):
    assert pairs(f'问题,相似问,答案\n"{question}","{further}","one\r\ntwo"') == [(*wordings, "one\ntwo")]


def test_phrasings_in_further_columns_and_rows(pairs):
    assert pairs("问题,相似问1,相似问2,答案\n甲,乙,丙,好\n,丁,,\n戊,,,行\n") == [
        ("甲", "乙", "丙", "丁", "好"),
        ("戊", "行"),
    ]


def test_unquoted_tsv_keeps_its_quotes(pairs):
    assert pairs('question\tanswer\n"Save" is grey\tPress "Edit"\n') == [('"Save" is grey', 'Press "Edit"')]


def test_only_qna_maker_escapes_line_ends(read, pairs):
    header = "Question\tAnswer\tSource\tMetadata\tIsContextOnly\n"
    faq = read(header + "Steps?\tOne\\n\\n\\nTwo\\nThree\tx\t\tfalse\nYes\tGood\tx\t\ttrue\n", "kb.tsv")
    assert [row.entry.answer for row in faq.rows] == ["One\n\nTwo\nThree", "Good"]
    assert pairs("question,answer\nWhere?,C:\\new") == [("Where?", "C:\\new")]


def test_incomplete_rows_are_reported(read):
    notes = read("question,answer,enabled\nWhy?,\n\n,Because\nOld?,Yes,否\n", "faq.csv").notes
    assert [(note.reason, note.place.number) for note in notes] == [
        ("no_answer", 2),
        ("no_question", 4),
        ("disabled", 5),
    ]


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("question,answer\nWhere?,Here\nPlans?,Free, Plus\n", ("extra_cells", 3)),
        ("question,answer,\nWhere?,Here,\nPlans?,Free, Plus\n", ("extra_cells", 3)),
        ("question,answer,topic\nWhere?,Here,\nPlans?,Free, Plus,\n", ("extra_cells", 3)),
        ("Where?,Here\nPlans?,Free, Plus\n", ("extra_cells", 2)),
        ('question,answer\nWhere?,"Here\nPlans?,Free\n', ("bad_quotes", 2)),
        ('question\tanswer\nRed?\t"Low\nPair?\tHold\nTablet?\tUp to 11"\nWarranty?\tNone\n', ("bad_quotes", 2)),
        ('question,answer\nRed?,"Low\nTablet?,Up to 11"\n', ("bad_quotes", 2)),
        ("Ask,Say\nWhere?,Here\nWhen?,Now\n", ("no_columns", 1)),
        ("分类,建議回答\n订单,两天\n", ("no_columns", 1)),
        ("one,two,three\n1,2,3\n", ("no_columns", 1)),
        ("a\tb, c\td\n", ("no_columns", 1)),
        ("question,category\nWhere?,Billing\n", ("no_columns", 1)),
        ("question,answer (old),answer (new)\nWhere?,Here,这里\n", ("repeated_column", 1)),
        ("question,answer\n", ("empty", 0)),
        ("", ("empty", 0)),
    ],
)
def test_an_ambiguous_table_is_refused_with_its_row(refusal, text, why):
    assert refusal(text) == why


@pytest.mark.parametrize(
    ("name", "text", "columns"),
    [
        ("a.csv", "Our list\nNo,Ask,Say\n1,Where?,Here\n", ("No", "Ask", "Say")),
        (
            "a.csv",
            "question,answer (old),answer (new)\nWhere?,这里,Here\n",
            ("question", "answer (old)", "answer (new)"),
        ),
        ("a.csv", "1,Where?,Here\n", ("1", "Where?", "Here")),
        ("a.json", '[{"ask": "Where?", "say": "Here"}]', ("ask", "say")),
    ],
)
def test_unclear_columns_are_named_and_can_be_chosen(name, text, columns):
    with pytest.raises(FileError) as caught:
        read_faq(text.encode(), name)
    assert caught.value.columns == columns
    faq = read_faq(
        text.encode(),
        name,
        question_column=columns[-3 if columns[0] == "question" else -2],
        answer_column=columns[-1].upper(),
    )
    assert [(row.entry.question, row.entry.answer) for row in faq.rows] == [("Where?", "Here")]
    with pytest.raises(FileError):
        read_faq(text.encode(), name, question_column="missing", answer_column=columns[-1])


def test_categories_and_further_answers(read):
    faq = read("分类,问题,答案1,答案2\n订单,,,\n,退款,可以,行\n账户,注销,不行,\n", "a.csv")
    assert [(row.entry.category, row.entry.answer) for row in faq.rows] == [("订单", "可以"), ("账户", "不行")]
    assert [(note.reason, note.question) for note in faq.notes] == [("turns_lost", "退款")]
    faq = read("Orders:\n- {q: Why, a: So}\nAccount:\n- {q: Who, a: Us}\n- {q: How, a: So, category: Other}", "a.yml")
    assert [row.entry.category for row in faq.rows] == ["Orders", "Account", "Other"]
