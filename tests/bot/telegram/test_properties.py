"""Arbitrary text and forged buttons, sent to every handler: no crash, no stall and no rights gained."""

import random

import pytest

from askonce_bot.telegram.actions import BUTTONS, COMMANDS
from fake_telegram import units

PIECES = [*"|｜\n\r\t {}<>&*_`\\'\"%#@/?？0१²\x00\u200b\u202e\u0301\ufeff\ud83d", "😀", "👩‍👩‍👧", "{first}", "{0}"]
PIECES += ["1", "2", "-1", "9" * 30, "怎么", "续费", "price?", "how", "@faq_bot", "/faq_del", "faq_entry_1", "ﷺ", "İß"]


def noise(rng):
    text = "".join(
        rng.choice(PIECES) if rng.random() < 0.7 else chr(rng.randrange(0x110000)) for _ in range(rng.randint(1, 12))
    )
    if rng.random() < 0.15:
        text *= 4070 // units(text)
    return rng.choice(["", "", "1 ", "3 "]) + text


@pytest.fixture
async def s(stage, monkeypatch):
    monkeypatch.setattr("askonce_bot.telegram.sending.outbox._GROUP_LIMIT", 1000)
    stage.add("What is the door code?", "Secret 4711.", phrasings=["secret phrasing"])
    stage.add("price?", "5", collection="shared")
    stage.own = stage.tg.group("Eve's", admins=[stage.eve])
    stage.add("hours?", "9", collection=str(stage.own.id))
    await stage.start(member_limit=1000, cooldown=0)
    await stage.ask(stage.bob, "Where is the secret parcel?")
    return stage


async def guarded(s):
    """All that Eve may not change."""
    s.desk.batch.flush()
    names = (s.collection, "shared")
    rules = [s.kb.lessons.pairs(kind, collection=name) for name in names for kind in ("synonym", "opposite")]
    entries = [s.kb.entries(collection=name) for name in names]
    return entries, rules, [s.desk.settings.get(name) for name in names], await s.waiting(), s.desk.access.owners


def assert_all_was_well(s):
    assert not [sent.text for sent in s.tg.sent if "secret" in f"{sent.text} {sent.labels}".lower()]
    assert not [rejection for rejection in s.tg.rejections if "not modified" not in rejection[1]]


@pytest.mark.parametrize("seed", range(3))
async def test_arbitrary_text(s, seed):
    rng, before = random.Random(seed), await guarded(s)
    s.eve["first_name"], s.own.info["title"] = noise(rng)[:64], noise(rng)[:128]
    await s.link(s.eve, s.own)
    for opening in [*(f"/{name} " for name in COMMANDS), "", "@faq_bot ", "/faq_add q? | ", "/start faq_"] * 3:
        chat, text = rng.choice([s.own, s.tg.private(s.eve)]), opening + noise(rng)
        extras = rng.choice([{}, {}, {"document": s.tg.file(rng.randbytes(99), noise(rng)[:60] + ".csv")}])
        earlier = rng.choice([None, None, *list(chat.messages.values())[-2:]])
        replies = await s.say(s.eve, text, chat, reply_to=earlier, **extras)
        for _ in range(3):  # Follow a few buttons, so that prompts get noise too.
            if taps := [(r, b["callback_data"]) for r in replies for b in r.buttons if "callback_data" in b]:
                replies = await s.press(s.eve, *rng.choice(taps))
        s.tg.search(s.eve, text[:256], offset=rng.choice(["", "20", noise(rng)[:20]]))
    assert (await s.say(s.bob, "price?"))[-1].text.endswith("5")
    assert await guarded(s) == before
    assert_all_was_well(s)


@pytest.mark.parametrize("seed", range(2))
async def test_forged_buttons(s, seed):
    rng, before = random.Random(seed), await guarded(s)
    s.group.members[s.eve["id"]] = "left"
    messages = [(await s.say(s.eve, "/faq", chat)).one.message for chat in (s.own, s.tg.private(s.eve))]
    collections = [s.collection, "shared", str(s.own.id)]
    queries = []
    for verb, action in BUTTONS.items():
        arity = next(n for n in range(4) if action.takes([0] * n))
        for collection in collections:
            for message in messages:
                numbers = [rng.choice([0, 1, 1, 1, 2, 3, 2**63 - 1]) for _ in range(arity)]
                data = ":".join(map(str, ["faq", verb, collection, *numbers]))
                queries.append(s.tg.press(s.eve, message, data))
        garbled = rng.choice([f"{data}:1", f"{data}:{2**64}", f"faq:{verb}", f"faq:{noise(rng)[:15]}"])
        queries.append(s.tg.press(s.eve, rng.choice(messages), garbled))
        queries.append(s.tg.press(s.eve, messages[0] | {"date": 0}, data))  # Too old for Telegram to show.
        await s.settle()
    assert all(query in s.tg.answers for query in queries)
    assert not any("Too many" in s.tg.answers[query] for query in queries)  # So the limit hid no handler.
    assert await guarded(s) == before
    assert not [sent.text for sent in s.tg.sent if "secret" in f"{sent.text} {sent.labels}".lower()]
