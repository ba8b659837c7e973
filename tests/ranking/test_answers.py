import pytest

from askonce import AskonceError, Entry, KnowledgeBase, Settings
from askonce.text.tokeniser import Tokeniser
from toy import ToyEncoder


def sent(result):
    return result.candidates[0].entry.question if result.decision == "answer" else None


@pytest.mark.parametrize(
    ("message", "question"),
    [
        ("cant remember my pasword", "How do I reset my password?"),
        ("怎么分享文件给别人", "如何分享文件？"),
        ("how do I turn off auto-renew?", "How do I turn off auto-renew?"),
        ("how can i switch on auto renewal", "How do I turn on auto-renew?"),
        ("what is error 404", "What does error 404 mean?"),
        ("how to install on my iphone", "How do I install the app on iOS?"),
        ("我的秘码忘了", "忘记密码怎么办？"),
        ("請問會員要多少錢", "会员多少钱？"),
        (
            "Hi everyone! We moved to a new office last month and it has been a busy few weeks for all of us. "
            "Where can I download my invoice? Thanks!",
            "Where do I get an invoice?",
        ),
    ],
)
def test_a_rewording_is_answered(demo, message, question):
    assert sent(demo.ask(message)) == question


@pytest.mark.parametrize("ranker", ["hybrid", "tfidf"])
@pytest.mark.parametrize(
    "message", ["嘿嘿", "ok thx", "where?", "为什么", "who won the match?", "今天中午吃什么", "", "？？？", "🙏" * 5000]
)
def test_talk_gets_silence(demo, message, ranker):
    assert demo.ask(message, ranker=ranker).decision == "silent"


def test_an_faq_may_answer_greetings(either_kb):
    either_kb.add("good morning", "Welcome! Ask me about your order.", phrasings=["hello", "hi there"])
    either_kb.add("Where is my order?", "See the tracking page.")
    assert sent(either_kb.ask("hello there")) == "good morning"


def test_a_question_is_found_with_no_word_in_common_and_across_languages(hybrid_kb):
    refund, _ = hybrid_kb.add("Can I get a refund?", "Yes."), hybrid_kb.add("Where is the office?", "In town.")
    for message in ("money back please", "可以退款吗"):
        assert hybrid_kb.ask(message).candidates[0].entry == refund
        assert hybrid_kb.ask(message, ranker="tfidf").candidates == ()
    assert hybrid_kb.ask("可以退款吗").candidates[0].suggested


def test_the_answer_tells_apart_entries_whose_questions_do_not(hybrid_kb):
    hybrid_kb.add("First step", "Download the installer and run it on your computer.")
    second = hybrid_kb.add("Second step", "Plug in the printer and load some paper.")
    assert hybrid_kb.ask("which step is about printing").candidates[0].entry == second
    hybrid_kb.edit(second.id, answer="Download the installer, then run it on your computer.")
    first = hybrid_kb.edit(second.id - 1, answer="Plug in the printer and load the paper.")
    assert hybrid_kb.ask("which step is about printing").candidates[0].entry == first


def test_one_entry_answers_its_own_question_and_no_other_of_that_form(either_kb):
    either_kb.add("How do I reset my password?", "Open Settings.")
    either_kb.add("怎么申请退款？", "联系客服。", collection="zh")
    for message in ("how can I reset my password", "reset password", "如何申请退款"):
        assert sent(either_kb.ask(message, collections=["shared" if message.isascii() else "zh"])), message
    for message in (
        "How do I change my email?",
        "How do I get a refund?",
        "How do I do it?",
        "怎么开发票？",
        "怎么申请发票",
    ):
        assert not sent(either_kb.ask(message, collections=["shared" if message.isascii() else "zh"])), message


def test_unseen_words_lower_the_confidence(kb):
    kb.add("How do I reset my password?", "Open Settings.")
    assert kb.ask("reset password").confidence > kb.ask("reset password router firmware").confidence > 0


def test_a_stored_phrasing_is_answered_however_close_its_neighbours_are(either_kb):
    questions = ["price of plan A", "price of plan B", "price of plan", "is a < b", "is a > b"]
    either_kb.put([Entry(question, question) for question in questions])
    assert [sent(either_kb.ask(question.upper(), strictness="careful")) for question in questions] == questions


def test_a_comparison_sign_is_part_of_word_for_word(kb):
    kb.add("Is 1 > 2?", "No.")
    assert kb.ask("is 1>2").confidence == 1 > kb.ask("Is 1 < 2?").confidence


def test_only_the_first_few_slips_of_a_message_are_looked_up(kb):
    kb.add("忘记密码怎么办", "重置。")
    assert kb.ask("秘码").repairs and not kb.ask("魑，" * 20 + "秘码").repairs


def test_two_entries_too_close_to_call_are_suggested(either_kb):
    either_kb.add("How do I export my notes to PDF?", "One.")
    either_kb.add("How do I export my notes to CSV?", "Two.")
    result = either_kb.ask("How do I export my notes?")
    assert result.decision == "suggest"
    assert [candidate.suggested for candidate in result.candidates] == [True, True]
    assert sum(candidate.confidence for candidate in result.candidates) <= 1


def test_an_entrys_translation_is_no_rival(demo):
    for message, question in (
        ("what is error 404", "What does error 404 mean?"),
        ("错误404啥意思", "提示错误 404 是什么意思？"),
    ):
        result = demo.ask(message)
        assert sent(result) == question
        assert ["404" in candidate.entry.question for candidate in result.candidates].count(True) == 1


def test_entries_with_one_answer_are_not_rivals(either_kb):
    either_kb.add("How do I reset my password?", "Open Settings.")
    either_kb.add("How can I reset my password?", "Open Settings.")
    assert sent(either_kb.ask("how to reset my password"))


def test_strictness_moves_the_decision_and_not_the_confidence(demo):
    messages = ["refund for my second account", "share a folder", "sync", "storage price", "delete a file", "email"]
    counts = []
    for strictness in ("careful", "balanced", "eager"):
        results = [demo.ask(message, strictness=strictness) for message in messages]
        assert [result.confidence for result in results] == [demo.ask(message).confidence for message in messages]
        counts.append(sum(result.decision == "answer" for result in results))
    assert counts[0] <= counts[1] <= counts[2] and counts[0] < counts[2]
    with pytest.raises(AskonceError, match="careful, balanced, eager"):
        demo.ask("hello", strictness="strict")


def test_each_change_counts_from_the_next_question(either_kb):
    other = either_kb.add("营业时间是几点", "九点。")
    entry = either_kb.add("如何导出账单", "点导出。")
    assert sent(either_kb.ask("请问如何导出账单")) == entry.question
    either_kb.edit(other.id, add_phrasings=["when are you open"])
    assert sent(either_kb.ask("when are you open please")) == other.question
    either_kb.remove(entry.id)
    assert not sent(either_kb.ask("请问如何导出账单"))
    either_kb.undo()
    assert sent(either_kb.ask("请问如何导出账单")) == entry.question


def test_a_groups_entry_takes_the_place_of_the_shared_one_and_stays_in_its_group(either_kb):
    shared = either_kb.add("How do I reset my password?", "Shared.")
    own = either_kb.add("How do I reset my password?", "Ours.", collection="-1")
    for message in ("how do i reset my password", "how can I reset my password"):
        for group, expected in (("-1", own), ("-2", shared)):
            result = either_kb.ask(message, collections=[group, "shared"])
            assert (result.decision, [candidate.entry for candidate in result.candidates]) == ("answer", [expected])


def test_a_groups_synonym_is_read_as_the_faqs_word(either_kb):
    either_kb.add("vpn怎么续费", "在用户中心。")
    either_kb.lessons.add_pair("synonym", "梯子", "vpn", collection="-1")
    result = either_kb.ask("梯子怎么续费", collections=["-1", "shared"])
    assert (result.decision, result.repairs) == ("answer", {"梯子": "vpn"})
    assert either_kb.ask("梯子怎么续费").repairs == {}


def test_stored_phrasings_are_ranked_without_being_tokenised_again(tmp_path, monkeypatch):
    with KnowledgeBase(tmp_path / "faq.db", Settings(ranker="tfidf")) as kb:
        things = ("parcel", "order", "refund", "invoice", "card", "payment", "ticket", "gift")
        kb.put(Entry(f"Where is the {thing}?", thing, (f"Track my {thing} today",)) for thing in things)
    read, analyse = [], Tokeniser.analyse
    monkeypatch.setattr(Tokeniser, "analyse", lambda self, text: read.append(text) or analyse(self, text))
    with KnowledgeBase(tmp_path / "faq.db", Settings(ranker="tfidf")) as kb:
        assert kb.ask("where is my parcel").stages["ranked"] == 16
    assert set(read).difference(things) == {"where is my parcel", "Where is the parcel?"}


def test_warming_up_reads_each_language_that_the_faq_has_and_no_other(tmp_path):
    encoder = ToyEncoder()
    with KnowledgeBase(tmp_path / "faq.db", encoder=encoder) as kb:
        kb.warm_up()
        kb.add("Where is my invoice?", "By mail", collection="-1")
        kb.warm_up()
        assert "where is my invoice? where is my invoice?" in encoder.seen
        assert "".join(encoder.seen).isascii()
        kb.add("发票在哪里", "邮件里", collection="-2")
        kb.warm_up()
        assert "发票在哪里 发票在哪里" in encoder.seen
