import random
from concurrent.futures import ThreadPoolExecutor

import pytest

from askonce.conflicts import Guard
from askonce.text.tokeniser import Tokeniser

OPPOSITES = {
    "listed": ("how do I withdraw money", "how do I deposit money"),
    "inflected": ("uninstalling the app", "installation of the app"),
    "cut by the segmenter": ("银行卡怎么解绑", "如何绑定银行卡"),
    "traditional": ("如何關閉通知", "如何开启通知"),
    "across languages": ("怎么关闭防火墙", "how do I enable the firewall"),
    "refusal across languages": ("我不想要字幕", "how do I turn on subtitles"),
    "parted verb": ("turn the porch light off", "turn the porch light on"),
    "particle of an unlisted verb": ("how do I badge out", "how do I badge in"),
    "general switch": ("how do I stop the newsletter", "how do I subscribe to the newsletter"),
    "general degree": ("lower the screen", "make the screen brighter"),
    "verbs of two scales": ("how do I unfreeze it", "how do I lock it"),
    "prefix": ("how do I unfrobnicate a file", "how do I frobnicate a file"),
    "hyphenated prefix": ("how do I de-ice the wing", "how do I ice the wing"),
    "exchanged prefix": ("what is the downstream rate", "what is the upstream rate"),
    "prefixes that both reverse": ("deflating the mattress", "how do I inflate the mattress"),
    "exchanged character": ("怎么下楼", "怎么上楼"),
    "undoing verb of one character": ("怎么停药", "怎么服药"),
    "two values of a status": ("怎么标为未读", "怎么标为已读"),
    "cancelled action": ("cancel my booking", "how do I book a room"),
    "cancelled in Chinese": ("怎么取消置顶", "怎么置顶"),
    "double negative": ("how do I lift the ban", "how do I ban someone"),
    "switch after its object": ("被禁言了怎么解除", "怎么禁言"),
    "refusal": ("I do not want auto-renew enabled", "how do I enable auto-renew"),
    "refusal of a noun": ("no more paper statements please", "how do I get paper statements"),
    "refusal in Chinese": ("不想再收到促销短信", "怎么接收促销短信"),
    "refusal by purpose": ("make it so guests can't comment", "how do I let guests comment"),
    "inability keeps its side": ("I can't disable 2FA", "how do I enable 2FA"),
    "thwarted verb keeps its side": ("蓝牙打不开", "怎么关闭蓝牙"),
    "denied outcome": ("why was my claim not approved", "why was my claim accepted"),
    "denied complaint": ("why am I not charged", "why am I charged"),
    "refusal by an idiom": ("I'm fed up with calls being forwarded", "how do I forward calls"),
    "refusal of a quality": ("how do I make a column not required", "how do I make a column required"),
    "taken out": ("how do I get my phone out of airplane mode", "how do I put my phone in airplane mode"),
    "taken out, by the entry": ("how do I put my phone in airplane mode", "how do I get my phone out of airplane mode"),
    "given back": ("how do I hand back my permit", "how do I get a permit"),
    "regretted": ("I changed my mind about my bid", "how do I place a bid"),
    "done without": ("how do I export without a watermark", "how do I put a watermark on exports"),
    "an ending against an unlisted verb": ("门禁指纹如何清掉", "怎么给门禁录指纹"),
    "given up in Chinese": ("行李不托运了", "怎么办理行李托运"),
    "direction of a verb": ("怎么把户口迁出去", "怎么把户口迁过来"),
    "excess": ("the font is too big", "how do I make the font bigger"),
    "excess against lack": ("the text isn't big enough", "the text is too big"),
    "excess in Chinese": ("太亮了", "把灯调亮"),
    "background": ("I enabled 2FA, how do I disable it", "how do I enable 2FA"),
    "background in a relative clause": ("how do I unmute a chat I muted", "how do I mute a chat"),
    "suffered": ("my account was locked", "how do I lock my account"),
    "exchanged roles": ("convert euros to dollars", "convert dollars to euros"),
    "exchanged roles in Chinese": ("美元怎么换成日元", "日元怎么换成美元"),
    "source and target": ("copy photos from my laptop", "copy photos to my laptop"),
    "with and without": ("can I board without a ticket", "can I board with a ticket"),
}

PARAPHRASES = {
    "same side": ("how do I turn off 2FA", "how do I disable 2FA"),
    "across languages": ("怎么开启防火墙", "how do I enable the firewall"),
    "inability": ("I can't enable 2FA", "how do I enable 2FA"),
    "failure": ("2FA won't turn on", "how do I enable 2FA"),
    "inability in Chinese": ("无法开启两步验证", "怎么开启两步验证"),
    "能不能 only asks": ("能不能开启两步验证", "怎么开启两步验证"),
    "是不是 only asks": ("是不是可以绑定银行卡", "如何绑定银行卡"),
    "不需要…吗 only asks": ("不需要预约吗", "需要预约吗"),
    "请 in 申请": ("为什么申请没通过", "为什么申请被拒绝了"),
    "not approved is rejected": ("why was my claim not approved", "why was my claim rejected"),
    "denial that has its like": ("why didn't my transfer go through", "my transfer failed, why?"),
    "refusal of the other side": ("I don't want 2FA enabled", "how do I disable 2FA"),
    "refusal that has its like": ("不想让别人看到我的生日", "如何隐藏生日"),
    "refusal before the question": ("I don't want the item, can I get a refund?", "how do I get a refund for an item"),
    "refusal that ends": ("不要机器人我要人工", "怎么联系人工客服"),
    "double negative": ("how do I remove the block", "how do I unblock someone"),
    "switching on a restriction": ("turn on mute", "how do I mute it"),
    "a state and its cure": ("my account is locked", "how do I unlock my account"),
    "a state and its cure in Chinese": ("账号被冻结了怎么办", "账号怎么解冻"),
    "excess and its cure": ("it is too loud", "how do I make it quieter"),
    "both directions": ("how do I disable alerts", "how do I enable or disable alerts"),
    "either direction": ("turn off notifications", "how do I manage notifications"),
    "a heading": ("turn off email notifications", "email notifications"),
    "a nuisance": ("reduce the lag in the app", "how do I make the app faster"),
    "object before its verb": ("please, cancelled my order", "cancel my order"),
    "two verbs": ("cancel and refund please", "how do I get a refund"),
    "a preposition": ("turn off alerts on my phone", "how do I disable alerts"),
    "a character inside a word": ("关于开心农场的问题", "开心农场有问题"),
}


@pytest.mark.parametrize(("message", "phrasing"), OPPOSITES.values(), ids=OPPOSITES)
def test_opposites_conflict(conflict, message, phrasing):
    assert conflict(message, phrasing)


@pytest.mark.parametrize(("message", "phrasing"), PARAPHRASES.values(), ids=PARAPHRASES)
def test_paraphrases_do_not(conflict, message, phrasing):
    assert conflict(message, phrasing) is None


@pytest.mark.parametrize(
    ("message", "phrasing", "words"),
    [
        ("Disabling 2FA", "how do I enable 2FA", ("disabling", "enable")),
        ("turn the fan off", "switch on the fan", ("turn off", "switch on")),
        ("I don't want it enabled", "how do I enable it", ("don't want it enabled", "enable")),
        ("怎么取消置顶", "怎么置顶", ("取消置顶", "置顶")),
        ("euros to dollars", "dollars to euros", ("to dollars", "to euros")),
    ],
)
def test_a_conflict_names_whole_words(conflict, message, phrasing, words):
    assert conflict(message, phrasing) == words


def test_an_entry_that_covers_both_directions_is_in_conflict_with_neither(conflict):
    assert conflict("talk more slowly", "talk faster")
    assert conflict("talk more slowly", "talk faster", "speak slower") is None


def test_a_phrasing_on_another_subject_does_not_lift_a_conflict(conflict):
    assert conflict("add milk to the list", "delete the list", "start the oven")


def test_only_two_directions_of_one_thing_mirror_each_other(guard):
    analyse = Tokeniser().analyse
    assert guard.mirrors(analyse("how do I enable 2FA"), analyse("turn off 2FA"))
    assert not guard.mirrors(analyse("how do I enable 2FA"), analyse("turn off emails"))
    assert not guard.mirrors(analyse("how do I enable 2FA"), analyse("turn on 2FA"))


@pytest.mark.parametrize(
    ("pair", "message", "phrasing"),
    [
        (("glorp", "fleem"), "fleeming my hat", "how do I glorp my hat"),
        (("red team", "blue team"), "join the blue team", "join the red team"),
        (("青龙", "白虎"), "怎么加入白虎阵营", "怎么加入青龙阵营"),
        (("cancel", "pause"), "pause my plan", "cancel my plan"),  # the built-in lists have them on one side
    ],
)
def test_admins_add_pairs(conflict, pair, message, phrasing):
    assert conflict(message, phrasing, pairs=[pair])
    assert conflict(phrasing, message, pairs=[pair])
    assert conflict(phrasing, phrasing + " please", pairs=[pair]) is None
    assert conflict(message, phrasing) is None


def test_a_pair_changes_nothing_for_other_words(conflict):
    for message, phrasing in PARAPHRASES.values():
        assert conflict(message, phrasing, pairs=[("2fa", "sms"), ("?", "!")]) is None


def test_words_are_opposed_in_any_tense(guard):
    assert guard.opposed("locked", "unlock")
    assert guard.opposed("充值", "提现")
    assert not guard.opposed("remove", "deleted")
    assert not guard.opposed("invoice", "voice")


def _jumbles(count):
    chance = random.Random(4)
    words = " ".join(text for pair in [*OPPOSITES.values(), *PARAPHRASES.values()] for text in pair).split()
    words += ["un", "-", ",", "不", "了", "掉", "🙏", "ß", "'", "to", "off", "打不开"]
    return [chance.choice([" ", ""]).join(chance.choices(words, k=chance.randrange(9))) for _ in range(count)]


def test_no_text_is_its_own_opposite(conflict):
    assert [text for text in _jumbles(1000) if conflict(text, text)] == []


def test_threads_get_the_same_verdicts():
    tokeniser = Tokeniser()
    texts = [tokeniser.analyse(text) for text in _jumbles(400)]
    alone = list(map(Guard(tokeniser).conflict, texts, texts[::-1]))
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(Guard(tokeniser).conflict, texts, texts[::-1])) == alone
    assert any(alone)


def test_the_start_of_a_very_long_message_is_read(conflict):
    assert conflict("how do I disable 2FA? " + "word " * 800, "how do I enable 2FA")


@pytest.mark.parametrize(
    ("message", "phrasing"),
    [
        ("how do I get photos off my phone onto my computer", "how do I copy photos to my computer"),
        ("get a label out of the printer", "how do I print a label"),
        ("how do I get my account back to normal", "how do I restore my account"),
        ("how do I log in without waiting", "how do I log in"),
        ("买了后悔了想退款", "怎么申请退款"),
        ("账号登不上了", "怎么登录账号"),
        ("照片不同步了", "怎么同步照片"),
    ],
)
def test_a_turn_of_phrase_that_undoes_nothing_is_no_conflict(conflict, message, phrasing):
    assert conflict(message, phrasing) is None
