from contextlib import suppress

import pytest

from askonce.files import FileError, decode

CHINESE = "问题,答案\n多久发货,两天内\n"
ENGLISH = "How do I reset my password?,Open Settings and choose Security.\r\n"


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        *((CHINESE, encoding) for encoding in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "gbk")),
        ("question,answer\n退款,可以\n", "gbk"),
        ("你好", "gbk"),
        ("問題,答案\n運費多少,五元\n", "cp950"),
        ("question,answer\nPrice?,9 €\n", "cp1252"),
        ("It’s free", "cp1252"),
        ("Größe ändern,Café", "cp1252"),
        ("question,answer\nWhere?," + "彻高懂久" * 9, "utf-8"),
        ('<meta charset="gbk"> 你好', "utf-8"),
        ("a,b\n" * 100_000 + "é", "utf-8"),
        ("", "utf-8"),
    ],
    ids=lambda value: ascii(value[:20]),
)
def test_text_comes_back_as_saved(text, encoding):
    assert decode(text.encode(encoding)) == text


@pytest.mark.parametrize("rows", [1, 20, 5000])
@pytest.mark.parametrize(
    ("phrase", "encoding"),
    [
        *((phrase, "gbk") for phrase in ("退款", "发票", "微信支付", "联系客服", "忘记密码怎么办？")),
        *((phrase, "cp1252") for phrase in ("It’s free", "café", "9 €", "“Save”", "Größe", "20°C", "São Paulo")),
        *(("退款", encoding) for encoding in ("utf-8", "utf-16", "utf-16-le", "utf-16-be")),
    ],
    ids=ascii,
)
def test_one_phrase_in_an_english_file_comes_back_as_saved(phrase, encoding, rows):
    text = f"question,answer\r\n{ENGLISH * rows}{phrase},See the help page.\r\n{ENGLISH}"
    assert decode(text.encode(encoding)) == text


@pytest.mark.parametrize(
    ("phrase", "encoding"), [("a—b", "gbk"), ("（x）", "gbk"), ("why？", "gbk"), ("運費", "cp950")]
)
def test_a_doubtful_file_is_never_garbled(phrase, encoding):
    text = f"{ENGLISH * 20}{phrase},See the help page.\r\n"
    with suppress(FileError):
        assert decode(text.encode(encoding)) == text


def test_a_picture_is_not_text():
    with pytest.raises(FileError, match="not text"):
        decode(b"\x89PNG\r\n\x1a\n" + bytes(range(256)))
