import io
import json

import pytest

from askonce.history import loading
from askonce.history.loading import read_history
from askonce.history.options import HistoryError, LearnOptions
from askonce.history.telegram_export import _ValidJson


def texts(path, **options):
    return [message.text for message in read_history(path, LearnOptions(**options)).messages]


def test_text_is_a_string_or_a_list_and_the_rest_is_passed_over(chat):
    chat.act("Ada", "join_group_by_link")
    chat.say("Ada", "", photo="photos/1.jpg")
    chat.say(
        "Ada", ["see ", {"type": "bold", "text": "this "}, {"type": "text_link", "text": "page", "href": "https://a.b"}]
    )
    chat.say(None, ["ask ", {"type": "mention_name", "text": "Zed", "user_id": 5}, " first"])
    chat.messages += [{"id": 9, "type": "unsupported"}, None, {"id": [], "text": {"text": 5}, "reactions": 3}]
    assert texts(chat.save()) == texts(chat.path.parent) == ["see this page (https://a.b)", "ask … first"]


def test_a_topic_root_or_another_chat_is_not_replied_to(chat):
    first = chat.say("Ada", "one", chat.act("Ada", "topic_created"))
    chat.say("Bob", "two", first, reply_to_peer_id="channel9")
    chat.say("Bob", "three", str(first))
    assert [message.reply_to for message in read_history(chat.save(), LearnOptions()).messages] == [None, None, first]


def test_admins_are_named_or_seen_at_work(chat):
    for name in ("Ada", "Bob", "Cy", "Member"):
        chat.say(name, name)
    chat.act("Cy", "pin_message")
    chat.say("Acme support", "Anonymous", from_id="channel555")
    history = read_history(chat.save(), LearnOptions(admins=["ada", "7002"]))
    assert [m.text for m in history.messages if m.sender in history.admins] == ["Ada", "Bob", "Cy", "Anonymous"]
    with pytest.raises(HistoryError, match="no sender is called 'Eve'"):
        texts(chat.path, admins=["Eve"])


@pytest.fixture
def account(tmp_path):
    def one(name, id_, text):
        return {"name": name, "type": "private_group", "id": id_, "messages": [{"id": 1, "text": text}]}

    document = {
        "personal_information": {"first_name": "Ada"},
        "chats": {"list": [one("Family", 1, "private"), one("Help", 2, "wanted"), one("Family", 3, "private")]},
        "left_chats": {"list": [one("舊群", 4, "left")]},
    }
    (tmp_path / "result.json").write_text(json.dumps(document, sort_keys=True))
    return tmp_path / "result.json"


@pytest.mark.parametrize(
    ("wanted", "text"), [("help", "wanted"), ("2", "wanted"), ("-1002", "wanted"), ("旧群", "left")]
)
def test_only_the_named_chat_of_an_account_is_read(account, wanted, text):
    assert texts(account, chat=wanted) == [text]


@pytest.mark.parametrize(
    ("wanted", "cause"), [(None, "several chats"), ("Family", "2 chats called"), ("x", "no chats")]
)
def test_an_unclear_choice_lists_the_chats(account, wanted, cause):
    with pytest.raises(HistoryError, match=rf"(?s){cause}.*--chat.*3  Family"):
        texts(account, chat=wanted)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gb18030"])
def test_files_are_read_as_people_save_them(chat, tmp_path, encoding):
    lines = ["请问会员怎么续费？", "在设置里点续费就可以了"]
    for line in lines:
        chat.say("小明", line)
    chat.path.write_bytes(chat.save().read_text("utf-8").encode(encoding))
    (tmp_path / "chat.txt").write_bytes("\r\n\r\n".join(lines).encode(encoding))
    assert texts(chat.path) == texts(tmp_path / "chat.txt") == lines


def test_a_large_file_is_streamed_and_the_newest_messages_are_kept(chat, tmp_path, monkeypatch):
    monkeypatch.setattr(loading, "_SMALL", 0)
    monkeypatch.setattr(loading, "MAX_MESSAGES", 2)
    for line in "一二三":
        chat.say("Ada", line)
    (tmp_path / "chat.txt").write_text("一\n二\n三\n", "utf-8-sig")
    for path in (chat.save(), tmp_path / "chat.txt"):
        assert (texts(path), read_history(path, LearnOptions()).left_out) == (["二", "三"], 1)
    (tmp_path / "chat.txt").write_text("一\n二\n三\n", "gb18030")
    with pytest.raises(HistoryError, match="UTF-8"):
        texts(tmp_path / "chat.txt")


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.json", b'{"name": "x", "messages": [{"id": 1, "te', "not whole, valid JSON"),
        ("a.json", b'[{"question": "q"}]', "not a Telegram Desktop export"),
        ("a.json", b'{"messages": []}', "no message"),
        ("a.txt", b"\n\n", "no message"),
        ("messages.html", b"<!DOCTYPE html>\n<html>", "not a Telegram Desktop export"),
        ("a.zip", b"PK\x03\x04" + bytes(range(256)) * 9, "Unpack it"),
    ],
)
def test_a_wrong_file_is_refused_with_the_cause(tmp_path, name, data, cause):
    (tmp_path / name).write_bytes(data)
    with pytest.raises(HistoryError, match=cause):
        texts(tmp_path / name)


@pytest.mark.parametrize("small", [0, loading._SMALL])
def test_what_telegram_writes_and_json_forbids_is_read(tmp_path, monkeypatch, small):
    monkeypatch.setattr(loading, "_SMALL", small)
    written = rb"\x1B[0m C:\\x64 \\\x07 a\u2028" + b"\x80\xa8b" + "好".encode()
    data = b'{"messages": [{"text": "' + written + b'"}]}'
    (tmp_path / "result.json").write_bytes(data)
    assert texts(tmp_path) == ["\x1b[0m C:\\x64 \\\x07 a\u2028b好"]
    for size in range(1, len(data)):  # wherever a read ends
        reader = _ValidJson(io.BytesIO(data))
        assert json.loads(reader.read(size) + reader.read(len(data)))["messages"][0]["text"] == texts(tmp_path)[0]
