"""Model-written messages, none of which the models were fitted or chosen on."""

import pytest

from askonce_bot.desk.pleas import is_plea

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


@pytest.mark.parametrize(("ranker", "least", "most"), [("hybrid_kb", 0.9, 1), ("kb", 0.8, 1)])
def test_rewordings_are_heard_and_near_misses_are_not(request, ranker, least, most):
    kb = request.getfixturevalue(ranker)
    pleas, others = (texts.replace("\n", "|").split("|") for texts in (PLEAS, OTHERS))
    missed = [text for text in pleas if not is_plea(kb, text, "any")]
    mistaken = [text for text in others if is_plea(kb, text, "any")]
    assert len(missed) <= (1 - least) * len(pleas), missed
    assert len(mistaken) <= most, mistaken
