import pytest

from askonce.history.loading import read_history
from askonce.history.options import HistoryError, LearnOptions


def message(number, sender, text, *, reply="", more="", colour=1):
    picture = f'<div class="pull_left userpic_wrap"><div class="userpic userpic{colour}"></div></div>'
    link = f'<div class="reply_to details">\nIn reply to <a href="{reply}">this message</a>\n</div>'
    return f"""
     <div class="message default clearfix{"" if sender else " joined"}" id="message{number}">
      {picture if sender else ""}
      <div class="body">
       <div class="pull_right date details" title="01.02.2026 10:00:00 UTC+00:00">\n10:00\n</div>
       {f'<div class="from_name">{sender} </div>' if sender else ""}
       {link if reply else ""}
       {f'<div class="text">{text}  </div>' if text else ""}
       {more}
      </div>
     </div>"""


def service(number, text):
    return f'<div class="message service" id="message{number}"><div class="body details">\n{text}\n  </div></div>'


def save(path, *messages, title="Acme support"):
    path.parent.mkdir(parents=True, exist_ok=True)
    page = f"""<!DOCTYPE html>\n<html><head><meta charset="utf-8"/><title>Exported Data</title></head><body>
      <div class="page_wrap">
       <div class="page_header"><div class="content"><div class="text bold">\n{title}\n </div></div></div>
       <div class="page_body chat_page"><div class="history">{"".join(messages)}</div></div>
      </div></body></html>"""
    path.write_bytes(page.encode(errors="surrogateescape"))
    return path


def read(path, **options):
    return read_history(path, LearnOptions(**options))


def test_pages_are_read_in_order_from_the_folder_or_from_any_of_them(tmp_path):
    save(tmp_path / "messages.html", service(-1, "1 February 2026"), message(1, "Ada", "怎么续费？"))
    save(tmp_path / "messages2.html", message(2, "Bob", "Billing", reply="messages.html#go_to_message1"))
    liked = '<span class="reactions"><span class="reaction"><span class="emoji">\n👍\n</span></span></span>'
    save(tmp_path / "messages10.html", message(3, "", "then Renew", reply="#go_to_message2", more=liked))
    history = read(tmp_path)
    assert history == read(tmp_path / "messages2.html")
    assert history.title == "Acme support"
    ada, bob = history.names["Ada"], history.names["Bob"]
    assert [(m.text, m.sender, m.reply_to, m.liked) for m in history.messages] == [
        ("怎么续费？", ada, None, False),
        ("Billing", bob, 1, False),
        ("then Renew", bob, 2, True),
    ]


@pytest.mark.parametrize(
    ("written", "text"),
    [
        ("<strong>a</strong> &lt;b&gt;<br>it&apos;s<br>\udc80\udca8c", "a <b>\nit's\nc"),
        ('see <a href="https://a.b/?x=1&amp;y">this</a>', "see this (https://a.b/?x=1&y)"),
        ('<a href="https://a.b/c">a.b/c</a> <a href="https://t.me/zed">@zed</a>', "a.b/c @zed"),
        ('ask <a href="" onclick="return ShowMentionName()">Zed</a> first', "ask … first"),
        ('<a href="" onclick="return ShowBotCommand()">/faq</a> <a href = "stickers/a.webp">🙂</a>', "/faq 🙂"),
    ],
)
def test_text_reads_as_in_the_json_form(tmp_path, written, text):
    assert read(save(tmp_path / "renamed.html", message(1, "Ada", written))).messages[0].text == text


def test_senders_admins_and_topics_are_told_from_what_the_page_shows(tmp_path):
    forwarded = '<div class="forwarded body"><div class="from_name">News</div><div class="text">passed on</div></div>'
    page = save(
        tmp_path / "messages.html",
        service(1, "Cy created topic &laquo;Billing&raquo;"),
        service(2, 'Cy pinned <a href="#go_to_message1">this message</a>'),
        service(3, "Ada invited Eve, Fay and Gus"),
        message(4, "Cy", "pinner", reply="#go_to_message1"),
        message(5, "Acme support", "anonymous"),
        message(6, "Bob via @gif", "named"),
        message(7, "Ada", "", more=forwarded),
        message(8, "Deleted Account", "one"),
        message(9, "Deleted Account", "another", colour=2),
    )
    history = read(page, admins=["bob"])
    assert [m.text for m in history.messages if m.sender in history.admins] == ["pinner", "anonymous", "named"]
    assert set(history.names) == {"Ada", "Bob", "Cy", "Eve", "Fay", "Gus"}
    assert (history.messages[0].reply_to, history.messages[3].sender) == (None, history.names["Ada"])
    assert len({m.sender for m in history.messages}) == 6


def test_only_the_named_chat_of_an_account_is_read(tmp_path):
    save(tmp_path / "chats/chat_01/messages.html", message(1, "Ada", "private"), title="Family")
    save(tmp_path / "chats/chat_02/messages.html", message(1, "Ada", "wanted"), title="Help")
    (tmp_path / "export_results.html").write_text("<!DOCTYPE html>")
    for path, chat in ((tmp_path, "help"), (tmp_path / "export_results.html", "chat_02")):
        assert [m.text for m in read(path, chat=chat).messages] == ["wanted"]
    with pytest.raises(HistoryError, match=r"(?s)several chats.*chat_01  Family"):
        read(tmp_path)


def test_a_folder_without_an_export_is_refused(tmp_path):
    with pytest.raises(HistoryError, match="not a Telegram Desktop export"):
        read(tmp_path)
