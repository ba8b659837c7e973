import pytest

from askonce.particulars import without_particulars


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("mail jane.doe+x@example.com, or call +44 7700 900123", "mail …, or call …"),
        ("call (555) 123-4567 or @jane_doe", "call … or …"),
        ("call 555.123.4567 or 06.12.34.56.78.", "call … or …."),
        ("call 07700\u00a0900123 or 415\u2011555\u20112671", "call … or …"),
        ("电话138－1234－5678，邮箱是li@example.cn吗", "电话…，邮箱是…吗"),
        ("mail josé@example.com, jane.o'neil@münchen.de or иван@почта.рф", "mail …, … or …"),
        ("我的手机号13812345678收不到验证码", "我的手机号…收不到验证码"),
        ("ship to 221B Baker Street, Flat 2, London NW1 6XE?", "ship to …, London …?"),
        ("I live at 12 elm road can you deliver", "I live at … can you deliver"),
        ("deliver to 5 Sunset Drive or Hauptstraße 12?", "deliver to … or …?"),
        ("能寄到北京市朝阳区建国路88号3号楼502室吗", "能寄到…吗"),
        ("key sk-abcDEF1234567890abcdefXYZ fails", "key … fails"),
        ("ABCD-1234-EFGH-5678 is invalid", "… is invalid"),
        ("my password is hunter2, why not?", "my password is …, why not?"),
        ("order #A12345 and card 4111 1111 1111 1111", "order #… and card …"),
        ("订单号20231234没到", "订单号…没到"),
        ("cannot reach 203.0.113.7:8080 or https://example.org/a?token=1", "cannot reach … or …"),
    ],
)
def test_addresses_numbers_and_keys_go(text, expected):
    assert without_particulars(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "error 0x80070005 on v2.1.3",
        "error 80070005",
        "is Windows 11 or an RTX 4090 enough for 1080p at 60 fps?",
        "build 10.0.19045.3803 or 120.0.6099.109, in 2023–2024",
        "Office 2016 2019 support",
        "can I use 2 hard drive bays",
        "is the key 2048 bits",
        "x86_64-unknown-linux-gnu build",
        "who made @faq_bot?",
        "XR-200怎么升级固件",
    ],
)
def test_what_a_question_is_about_stays(text):
    assert without_particulars(text) == text
