import pytest

from askonce.text.passages import passages_of


def test_a_short_answer_is_indexed_with_its_question():
    assert passages_of("Can I pay by card?", "Yes, through Stripe.") == ["Can I pay by card? Yes, through Stripe."]
    assert passages_of("怎么退款", "等5分钟再试") == ["怎么退款 等5分钟再试"]


@pytest.mark.parametrize("answer", ["", "9.50", "A0012", "🙏"])
def test_a_number_or_a_code_has_no_passages(answer):
    assert passages_of("How much?", answer) == []


@pytest.mark.parametrize(
    "answer",
    [
        " ".join(f"Step {number} is to press the button." for number in range(60)),
        "".join(f"第{number}步是按下按钮。" for number in range(60)),
        " ".join(f"word{number}" for number in range(600)),
        "".join(map(chr, range(0x4E00, 0x5200))),
    ],
)
def test_a_long_answer_is_cut_into_short_passages_and_nothing_is_lost(answer):
    whole, *parts = passages_of("Steps", answer)
    assert whole.startswith(f"Steps {answer[:100]}")
    assert "".join(parts).replace(" ", "") == answer.replace(" ", "")
    assert max(len(part.encode()) for part in parts) <= 220
