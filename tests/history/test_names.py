import pytest

from askonce.history.messages import History, Message
from askonce.history.names import nickname_test, without_names

NAMES = ["Alice Wong", "bob_92", "张伟", "王小明🌟", "Will", "Printer Fan", "José Álvarez", "Samuel"]


def cleaned(texts, known=()):
    messages = [Message(text, 100 + number) for number, text in enumerate(texts)]
    history = History(messages, "Acme", {name: number for number, name in enumerate(NAMES)})
    return [message.text for message in without_names(history, known)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Alice Wong, open Settings", "open Settings"),
        ("alice: open Settings", "open Settings"),
        ("ask ALICE or bob_92 about it", "ask … or … about it"),
        ("wongalice has it", "has it"),
        ("@some_user open Settings, José!", "open Settings!"),
        ("write to @acme_bot or help@acme.com", "write to @acme_bot or help@acme.com"),
        ("張偉，在设置里", "在设置里"),
        ("找小明要@张伟的链接", "找…要…的链接"),
        ("as Jose and ALVAREZ said", "as … and … said"),
        ("老张和王哥都知道", "和…都知道"),
        ("it will work, with no malice", "it will work, with no malice"),
        ("Settings: then Security", "Settings: then Security"),
    ],
)
def test_names_go_and_other_words_stay(text, expected):
    assert cleaned([text]) == [expected]


def test_a_word_in_a_name_stays_if_the_chat_or_the_faq_uses_it():
    talk = [f"my printer is jammed {number}" for number in range(6)]
    assert cleaned([*talk, "thanks Printer Fan"]) == [*talk, "thanks"]
    assert cleaned(talk[:1], known=["printer setup"]) == talk[:1]


def test_a_name_that_many_people_write_is_still_a_name():
    assert set(cleaned(["I think Alice said so"] * 9)) == {"I think … said so"}


def test_nicknames_go_where_the_chat_has_the_habit():
    habit = [f"guest{number}: try again" for number in range(120)]
    talk = [
        "zorblax: reboot",
        "as zorblax said",
        "see it , quux ?",
        "quux. reboot",
        "error: no disk",
        *["I get an error here"] * 9,
    ]
    assert cleaned(habit + talk)[119:125] == ["try again", "reboot", "as … said", "see it?", "reboot", "error: no disk"]


def test_a_nickname_is_known_by_its_form_or_by_its_use():
    talk = ["thanks Pepe", "pepe, is it fixed?", "I think pepe knows", "my mobo is dead", "a new mobo helps"]
    history = History([Message(text, 100) for text in talk], "Acme", {name: at for at, name in enumerate(NAMES)})
    words = ["pepe", "sam", "sammy", "ali", "mobo", "motherboard"]
    assert list(filter(nickname_test(history), words)) == ["pepe", "sam", "sammy", "ali"]


def test_senders_go_from_a_pasted_log():
    assert set(cleaned(["Zora: any news?", "Ike: any news?"] * 20)) == {"any news?"}
