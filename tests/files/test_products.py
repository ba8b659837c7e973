"""Other products' exports. The samples are made up, after each product's documentation."""

import io
import json
import random
import zipfile
from contextlib import suppress

import pytest

from askonce import Button
from askonce.files import FileError, import_faq, limits, read_faq

RASA = {
    "domain.yml": """
responses:
  utter_faq/price:
  - text: On Slack
    channel: slack
  - text: It is **free**.
    buttons: [{title: Install, payload: /install}, {title: Site, url: "https://e.org"}]
  - text: 免费。
    condition: [{type: slot, name: language, value: zh}]
  utter_install: [{text: Run it.}, {text: Start it.}]
  utter_helped: [{text: "Did that help?", buttons: [{title: "Yes", payload: /affirm}]}]
  utter_happy: [{text: Good.}]
  utter_sorry: [{text: Sorry.}]
  utter_cancelled: [{text: It is cancelled.}]
  utter_balance: [{text: "You have {amount}."}]
  utter_map: [{text: Here., image: "https://e.org/map.png"}]
""",
    "data/nlu.yml": """
nlu:
- intent: faq/price
  examples: |
    - What does it cost?
    - price of [the app](product) on [Linux]{"entity": "os"}
- intent: install
  examples: [{text: "How do I install it?"}]
- {intent: affirm, examples: "- yes"}
- {intent: deny, examples: "- no"}
- {intent: cancel, examples: "- Cancel my order"}
- {intent: balance, examples: "- What is my balance?"}
- {intent: where, examples: "- Where are you?"}
- {intent: more, examples: "- Tell me more about that"}
- {synonym: app, examples: "- program"}
""",
    "data/rules.yml": """
rules:
- {rule: a, steps: [intent: install, action: utter_install, action: utter_helped]}
- {rule: b, steps: [intent: cancel, action: action_cancel, action: utter_cancelled]}
stories:
- {story: c, steps: [intent: install, action: utter_helped, intent: affirm, action: utter_happy]}
- {story: d, steps: [intent: install, action: utter_helped, intent: deny, action: utter_sorry]}
- {story: e, steps: [intent: install, action: utter_helped, intent: where, action: utter_map]}
- {story: f, steps: [intent: more, action: utter_map]}
- {story: g, steps: [intent: more, action: utter_install]}
""",
    "tests/test_stories.yml": "stories:\n- {story: t, steps: [intent: where, action: utter_sorry]}",
    "README.md": "## Is this an entry?\nNo.\n## And this?\nNo.",
}


def es_intent(name, phrases, messages, response=(), **fields):
    said = {
        f"intents/{name}_usersays_{language}.json": [{"data": [{"text": part} for part in text.split("|")]}]
        for language, text in phrases.items()
    }
    return said | {f"intents/{name}.json": {"responses": [{"messages": messages, **dict(response)}], **fields}}


def speech(*texts, lang="zh-cn"):
    return {"type": "0", "title": "", "lang": lang, "speech": list(texts)}


ES = {
    "agent.json": {"language": "zh-cn"},
    "entities/os.json": {"name": "os"},
    **es_intent(
        "安装",
        {"en": "How do I |install| it?", "zh-cn": "怎么安装"},
        [speech("Which system?", lang="en"), speech("什么系统？"), {"type": 2, "lang": "zh-cn", "replies": ["安卓"]}],
        {"affectedContexts": [{"name": "Os", "lifespan": 2}]},
    ),
    **es_intent("安装 - android", {"zh-cn": "安卓"}, [speech("去商店")], contexts=["os"]),
    **es_intent("安装 - ios", {"zh-cn": "苹果"}, [speech("还没有")], contexts=["os"]),
    **es_intent("lost", {"zh-cn": "是的"}, [speech("好")], contexts=["unset"]),
    **es_intent("order", {"zh-cn": "查订单"}, [speech("订单$number已发出")], {"parameters": [{"name": "number"}]}),
    **es_intent("fallback", {"zh-cn": "天气"}, [speech("没听懂")], fallbackIntent=True),
    **es_intent(
        "site",
        {"zh-cn": "官网"},
        [
            speech("默认"),
            {"platform": "telegram", "title": "$5 起", "buttons": [{"text": "去", "postback": "https://e.org"}]},
        ],
    ),
}


def cx_intent(name, **phrases):
    files = {
        f"intents/{name}/trainingPhrases/{tag}.json": {"trainingPhrases": [{"parts": [{"text": text}]}]}
        for tag, text in phrases.items()
    }
    return files | {f"intents/{name}/{name}.json": {"displayName": name}}


def says(**texts):
    return {"messages": [{"text": {"text": [text]}, "languageCode": tag} for tag, text in texts.items()]}


CX = {
    "agent.json": {"defaultLanguageCode": "en", "startFlow": "Start"},
    **cx_intent("price", de="Was kostet es?", en="What does it cost?"),
    **cx_intent("install", en="How do I install it?"),
    **cx_intent("android", en="Android"),
    **cx_intent("order", en="Where is my order?"),
    "flows/Start/Start.json": {
        "displayName": "Start",
        "transitionRoutes": [
            {"intent": "install", "targetFlow": "Set up"},
            {"intent": "order", "triggerFulfillment": says(en="Wait") | {"webhook": "shop"}},
        ],
        "transitionRouteGroups": ["FAQ"],
    },
    "flows/Start/transitionRouteGroups/FAQ.json": {
        "displayName": "FAQ",
        "transitionRoutes": [{"intent": "price", "triggerFulfillment": says(de="Nichts.", en="Nothing.")}],
    },
    "flows/Set up/Set up.json": {
        "displayName": "Set up",
        "transitionRoutes": [{"condition": "true", "targetPage": "Ask"}],
    },
    "flows/Set up/pages/Ask.json": {
        "displayName": "Ask",
        "entryFulfillment": says(en="Which system?"),
        "transitionRoutes": [{"intent": "android", "triggerFulfillment": says(en="From the store.")}],
    },
}

QNA = """> A comment
[More](./other.qna)

# ? Opening hours?
- When are you open
**Filters:**
- town = york
    ```markdown
    From nine.
    \\#1 is the main door.
    ```
**Prompts:**
- [In Leeds](#?leeds-shop) `context-only`
- [Parking](#7)

## ?Leeds shop
```
From ten.
```

<a id = "7"></a>
# ? Can I park?
```Yes.```
"""

QNABOT = {
    "qna": [
        {
            "qid": "Pay.1",
            "q": ["How do I pay?", "Cards?"],
            "a": "Plain",
            "alt": {"markdown": "{{#ifLang 'es'}}Con tarjeta{{/ifLang}}{{#defaultLang}}By **card**{{/defaultLang}}"},
            "t": "Money",
            "r": {"title": "x", "buttons": [{"text": "Refunds", "value": "QID::Pay.2"}]},
            "elicitResponse": {"responsebot_hook": ""},
            "l": "",
        },
        {"qid": "Pay.2", "q": ["Refund?"], "a": "Ask us{{!-- soon --}}", "conditionalChaining": "'Cards?'"},
        {"qid": "Me", "q": ["Who am I?"], "a": "{{UserInfo.GivenName}}"},
        {"qid": "Staff", "q": ["Door code?"], "a": "1234", "clientFilterValues": "staff"},
    ]
}


def qna(questions, answers, **data):
    return {"id": "x", "data": {"action": "text", "enabled": True, "questions": questions, "answers": answers, **data}}


BOTPRESS = {
    "qnas": [
        qna(
            {"en": ["Pay?"], "fr": ["Payer ?"]}, {"en": ["Card", "Cash"], "fr": ["Carte"]}, contexts=["global", "Money"]
        ),
        qna({"en": ["Help?"]}, {"en": ["#!builtin_single-choice-1"]}),
        qna({"en": ["Old?"]}, {"en": ["Yes"]}, enabled=False),
        qna({"en": ["Book?"]}, {"en": ["Unused"]}, action="redirect"),
    ],
    "contentElements": [
        {
            "id": "builtin_single-choice-1",
            "contentType": "builtin_single-choice",
            "formData": {"text$en": "With what?", "choices$en": [{"title": "Paying", "value": "pay"}]},
        }
    ],
}


def as_text(content):
    return content if isinstance(content, str | bytes) else json.dumps(content, ensure_ascii=False)


def zipped(files, prefix="", method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(data := io.BytesIO(), "w", method) as archive:
        for name, content in files.items():
            archive.writestr(prefix + name, as_text(content))
    return data.getvalue()


@pytest.fixture
def imported(kb):
    """Each entry as a line, and the notes. A second import must change nothing."""

    def line(entry):
        asked = ("only " if entry.follow_up_only else "") + " | ".join(entry.wordings)
        versions = [f"{each.language}: {each.answer}" for each in entry.translations]
        links = [f"{each.text} > {kb.get(each.entry_id).question}" for each in entry.markup.follow_ups]
        return "; ".join(filter(None, [entry.category, f"{asked} = {entry.answer}", *versions, *links]))

    def run(content, name):
        faq = read_faq(content if isinstance(content, bytes) else as_text(content).encode(), name)
        notes = {(note.reason, note.question or note.place.file) for note in import_faq(kb, faq).notes}
        assert import_faq(kb, faq).unchanged == kb.count()
        return [line(entry) for entry in kb.entries()], notes

    return run


def test_rasa(kb, imported):
    assert imported(zipped(RASA, "bot/"), "bot.zip") == (
        [
            "What does it cost? | price of the app on Linux = It is free.; zh: 免费。; Install > How do I install it?",
            "How do I install it? = Run it.\n\nDid that help?; Yes > yes",
            "only yes = Good.",
            "Where are you? = Here.\n\nhttps://e.org/map.png",
        ],
        {
            ("turns_lost", "How do I install it?"),
            ("in_context", "no"),
            ("in_context", "Tell me more about that"),
            ("computed", "Cancel my order"),
            ("computed", "What is my balance?"),
            ("entities_lost", "bot/data/nlu.yml"),
            ("outside_project", "bot/README.md"),
        },
    )
    assert kb.get(1).markup.buttons == (Button("Site", "https://e.org"),)


def test_rasa_as_a_folder_as_one_file_and_in_part(tmp_path, read, refusal):
    for name, text in RASA.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text, "utf-8")
    whole = read(RASA["domain.yml"] + RASA["data/nlu.yml"] + RASA["data/rules.yml"], "bot.yml")
    assert [row.entry for row in read_faq(tmp_path).rows] == [row.entry for row in whole.rows] != []
    assert len(read(zipped(RASA | {"domain.yml": RASA["domain.yml"].replace("\n", "\r")}), "a.zip").rows) == 4
    assert refusal(zipped(RASA | {"domain.yml": ""}), "a.zip") == ("part_of_project", 0)
    assert {refusal(RASA[name], "a.yml") for name in ("domain.yml", "data/nlu.yml")} == {("part_of_project", 0)}


def test_dialogflow_es(kb, imported):
    assert imported(zipped(ES), "agent.zip") == (
        [
            "官网 = $5 起",
            "only 安卓 = 去商店",
            "only 苹果 = 还没有",
            "怎么安装 | How do I install it? = 什么系统？; en: Which system?; 安卓 > 安卓; 苹果 > 苹果",
        ],
        {("entities_lost", "entities"), ("no_question", "fallback"), ("in_context", "是的"), ("computed", "查订单")},
    )
    assert kb.get(1).markup.buttons == (Button("去", "https://e.org"),)


def test_dialogflow_cx(imported):
    assert imported(zipped(CX), "agent.zip") == (
        [
            "How do I install it? = Which system?; Android > Android",
            "What does it cost? | Was kostet es? = Nothing.; de: Nichts.",
            "only Android = From the store.",
        ],
        {("computed", "Where is my order?")},
    )


def test_qna(imported, refusal):
    assert imported(QNA, "kb.qna") == (
        [
            "Opening hours? | When are you open = From nine.\n#1 is the main door.; In Leeds > Leeds shop; "
            "Parking > Can I park?",
            "only Leeds shop = From ten.",
            "Can I park? = Yes.",
        ],
        {("reference_unread", "./other.qna"), ("logic_lost", "Opening hours?")},
    )
    assert refusal("# ? One\n```\nOpen\n# ? Two\n```\nText\n```", "a.qna") == ("syntax", 6)
    assert refusal("# ? One\n```\nOpen", "a.qna") == ("syntax", 2)


def test_qnabot(imported):
    assert imported(QNABOT, "qna.json") == (
        ["Money; How do I pay? | Cards? = By card; es: Con tarjeta; Refunds > Refund?", "Refund? = Ask us"],
        {("logic_lost", "Refund?"), ("computed", "Who am I?"), ("disabled", "Door code?")},
    )


def test_botpress(imported):
    assert imported(BOTPRESS, "qna.json") == (
        ["Money; Pay? | Payer ? = Card; fr: Carte", "Help? = With what?; Paying > Pay?"],
        {("turns_lost", "Pay?"), ("disabled", "Old?"), ("computed", "Book?")},
    )


CHAT = [
    {"role": "system", "content": ""},
    {"role": "user", "content": "Pay?"},
    {"role": "assistant", "content": "Card"},
]


@pytest.mark.parametrize(
    ("name", "content", "entries", "notes"),
    [
        (
            "qnabot.csv",
            "qid,question1,question2,answer,markdown,displaytext1,buttonvalue1\nA,Pay?,Cards?,x,Card,Back,QID::A",
            ["Pay? | Cards? = Card; Back > Pay?"],
            set(),
        ),
        (
            "maxkb.csv",
            '分段标题（选填）,分段内容（必填，问题答案）,问题（选填，单元格内一行一个）\n付款,刷卡,"怎么付款。\n能刷卡吗？"\n退款,不行,',
            ["怎么付款。 | 能刷卡吗？ = 刷卡", "退款 = 不行"],
            set(),
        ),
        (
            "maxkb.csv",
            "Section title (optional), Section content (required), Question (optional，one per line)\nPay,Card,",
            ["Pay = Card"],
            set(),
        ),
        (
            "fastgpt.csv",
            f'q,a,indexes\nPay?,Card,"Pay?\nCard","1. Cash?\n2. Cheque?",It is about paying.\n{"x" * 1001},,',
            ["Pay? | Cash? | Cheque? = Card"],
            {("index_lost", "Pay?"), ("no_answer", "x" * 1000)},
        ),
        ("fastgpt.csv", 'content,index\n"Card","Pay?"', ["Pay? = Card"], set()),
        ("dify.jsonl", {"messages": CHAT}, ["Pay? = Card"], set()),
    ],
    ids=["qnabot", "maxkb-zh", "maxkb-en", "fastgpt", "fastgpt-old", "dify"],
)
def test_tables_and_chats(imported, name, content, entries, notes):
    assert imported(content, name) == (entries, notes)


def test_a_zip_is_a_folder_with_its_pictures(png):
    files = {"帮助\\faq.csv": "question,answer\nMap?,![](/api/image/1)", "api/image/1": png(), "__MACOSX/a.csv": '"'}
    data = zipped(files | {"../up.csv": "question,answer\nUp?,No", "inner.zip": zipped(files)})
    faq = read_faq(data, "faq.zip")
    assert [(row.place.file, row.entry.question) for row in faq.rows] == [("up.csv", "Up?"), ("帮助/faq.csv", "Map?")]
    assert [attachment.data for attachment in faq.attachments] == [png()]


def test_zips_that_are_refused(refusal, monkeypatch):
    monkeypatch.setattr(limits, "MAX_BYTES", 5_000)
    monkeypatch.setattr(limits, "MAX_FILES", 60)
    table = {"a.csv": "question,answer\nWhy?,So"}
    locked = bytearray(zipped(table))
    locked[locked.index(b"PK\x01\x02") + 8] |= 1
    cases = [
        (zipped(table)[:-30], "bad_archive"),
        (bytes(locked), "bad_archive"),
        (zipped(table, method=zipfile.ZIP_BZIP2), "bad_archive"),
        (zipped(table | {"a.csv/b.csv": ""}), "bad_archive"),
        (zipped({"a.csv": "x" * 5_001}), "unpacks_too_large"),
        (zipped({f"{n}/a/b": "" for n in range(21)}), "too_many_files"),
        (zipped(table, "a/" * 51), "too_deep"),
        (zipped({"a.txt": ""}), "empty"),
    ]
    assert [refusal(data, "a.zip")[0] for data, _ in cases] == [problem for _, problem in cases]


def test_a_value_of_the_wrong_type_never_crashes_a_reader():
    generator = random.Random(1)

    def spoilt(value):
        if generator.random() < 0.04:
            return generator.choice([None, 7, 1.5, True, "", "x", [], [[]], [{}], {}, {"a": []}])
        if isinstance(value, dict):
            return {key: spoilt(item) for key, item in value.items()}
        return [spoilt(item) for item in value] if isinstance(value, list) else value

    read = 0
    for _ in range(12):
        for files in (ES, CX, {"a.json": QNABOT}, {"a.json": BOTPRESS}):
            data = zipped({name: json.dumps(spoilt(each)) for name, each in files.items()})
            with suppress(FileError):
                read += len(read_faq(data, "a.zip").rows)
    assert read > 50
