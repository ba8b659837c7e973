"""Model-written messages, none of which the models were fitted or chosen on."""

import pytest

from askonce_bot.desk.pleas import is_call, is_plea

PLEAS = """Could I please speak with a member of staff?|I'd prefer to chat to a real human|get an admin for me
is there a live operator|put me in touch with a support person|I need to talk to somebody real|human support now!
can you hand this to a person|call a moderator please|let me talk to your manager|请帮我转接人工客服|我想跟真人沟通
人工客服在哪|能找个管理员来吗|来个人工|叫你们负责人来|别机器人了，我要找人|麻烦转下客服|需要真人帮忙|快给我接人工
your service is a disgrace|I'm making a complaint, this is awful|what a useless piece of junk you are
I've waited a month and still nobody has replied|you people ripped me off|I am really angry with your company
我要投诉你们的服务|你这机器人太蠢了|等了好几天都没人管|你们这是诈骗|服务态度真差|太失望了，再也不买了"""
OTHERS = """how can I add a second admin to my workspace?|does the agent need root?|is there a limit per person
how do I talk to my teammates|human verification keeps looping|what are your support hours on Sunday
the video quality is awful on 4G, can I fix it|I want to delete my account|how do I call the API|I need my invoice
can someone explain how backups work?|my transfer is pending|thanks, you're a great bot|where do I report a typo
人工智能摘要怎么关|管理员权限怎么开|客服周末上班吗|真人头像审核要多久|怎么转移数据|我要换绑手机号|网络太差连不上怎么办
怎么找附近的人|有人知道怎么备份吗|垃圾箱在哪里|这机器人真好用|转账多久到账"""
ADVICE = """you should contact an admin|you can talk to a human if that fails|try asking a moderator about it
I think you need to speak with support|maybe get in touch with one of the staff|they can ask for a live agent
you'd have to talk to a real person there|an admin fixed mine when I asked|just ask the mods, they're quick
you may need to contact customer service|有问题可以找人工客服|你这个要找管理员处理|建议找真人客服问一下|实在不行你转人工
大家有问题联系管理就好|你可以叫客服帮你查|我昨天找人工解决的|这个问题建议咨询人工客服|他应该去找群主|你试试联系工作人员"""
CALLS = """I need to contact an admin|can I talk to a human about a problem|you have to connect me with a person
could you ask a moderator to help me|I want to speak with support|please get me a real agent|I'd like a human now
let me speak to one of the staff|I must talk to a real person|can an admin contact me|我有问题想找人工|可以找人工客服吗
你快帮我转人工|我要联系管理员|能帮我叫下客服吗|我想找真人客服问一下|给我找个工作人员|麻烦帮我联系人工客服|我需要找群主|请管理员联系我"""


def _each(texts):
    return texts.replace("\n", "|").split("|")


@pytest.mark.parametrize(("ranker", "least", "most"), [("hybrid_kb", 0.9, 1), ("kb", 0.8, 1)])
def test_rewordings_are_heard_and_near_misses_are_not(request, ranker, least, most):
    kb = request.getfixturevalue(ranker)
    pleas, others = _each(PLEAS), _each(OTHERS)
    missed = [text for text in pleas if not is_plea(kb, text, "any")]
    mistaken = [text for text in others if is_plea(kb, text, "any")]
    assert len(missed) <= (1 - least) * len(pleas), missed
    assert len(mistaken) <= most, mistaken


@pytest.mark.parametrize("ranker", ["hybrid_kb", "kb"])
def test_overheard_advice_is_told_from_a_call_in_the_same_words(request, ranker):
    kb = request.getfixturevalue(ranker)
    kb.add("How do I reset my password?", "Press Forgot.")

    def calls(text):
        return is_call(kb, text, kb.ask(text, overheard=True).asking, overheard=True)

    missed = [text for text in _each(CALLS) if not calls(text)]
    mistaken = [text for text in _each(ADVICE) if calls(text)]
    assert len(missed) <= 2, missed
    assert len(mistaken) <= 3, mistaken


@pytest.mark.parametrize("ranker", ["hybrid_kb", "kb"])
def test_a_bare_opening_calls_nobody(request, ranker):
    kb = request.getfixturevalue(ranker)
    openings = ("I have a question", "I've got a question", "i have a problem", "我有问题", "me too")
    assert [text for text in openings if is_call(kb, text, 1.0, overheard=False)] == []
