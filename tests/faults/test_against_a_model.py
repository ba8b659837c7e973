"""Admins of two groups act in bursts, the real bot is killed in the middle, and the store must match a plain model."""

import json
import random
from dataclasses import dataclass, field

import pytest

from askonce.files import export_bytes
from askonce.inbox import Inbox
from fake_telegram import FakeTelegram, serving
from fake_telegram.process import BotProcess
from fake_telegram.scene import until
from soundness import assert_sound

ROUNDS, BURST = 6, 12
CARD = "a card of the inbox"


@dataclass
class Model:
    """`state` maps each question to its answer and phrasings, or to CARD. A change maps questions to new values."""

    state: dict = field(default_factory=dict)
    done: list = field(default_factory=list)
    undone: list = field(default_factory=list)

    def change(self, new):
        if new := {key: value for key, value in new.items() if self.state.get(key) != value}:
            self.done.append(({key: self.state.get(key) for key in new}, new))
            self._set(new)

    def undo(self):
        if self.done:
            self.undone.append(self.done.pop())
            self._set(self.undone[-1][0])

    def redo(self):
        if self.undone and all(self.state.get(key) == value for key, value in self.undone[-1][0].items()):
            self.change(self.undone.pop()[1])

    def entry(self, question):
        return None if self.state.get(question) == CARD else self.state.get(question)

    def _set(self, values):
        self.state = {key: value for key, value in (self.state | values).items() if value is not None}


class Staff:
    """One group. Each action posts its update, and makes the same change in the model."""

    def __init__(self, bot, kb, rng, name):
        self.bot, self.tg, self.kb, self.rng, self.model = bot, bot.tg, kb, rng, Model()
        self.admins, self.member = [self.tg.user(f"{name} {n}") for n in "AB"], self.tg.user("Member")
        self.chat = self.tg.group(name, admins=self.admins, members=[self.member])
        self.collection = str(self.chat.id)
        self.ids, self.exports = {}, []

    def word(self):
        return "".join(self.rng.choices("bcdfghjklmnpqrstvwxz", k=12))

    def post(self, text, **fields):
        self.tg.post(self.rng.choice(self.admins), self.chat, text, **fields)

    def stored(self):
        entries = self.kb.entries(collection=self.collection)
        self.ids |= {entry.question: entry.id for entry in entries}
        cards = Inbox(self.kb).cards(self.collection, limit=99)
        return {e.question: (e.answer, e.phrasings) for e in entries} | {card.question: CARD for card in cards}

    def act(self):
        """An entry is named by its id, so only those of earlier rounds are changed. They may be gone."""
        kind = self.rng.choice(["add", "add", "edit", "phrase", "del", "undo", "undo", "redo"])
        word, question = self.word(), self.rng.choice(sorted(self.ids)) if self.ids else None
        old = self.model.entry(question)
        if kind in ("undo", "redo"):
            self.post(f"/faq_{kind}")
            getattr(self.model, kind)()
        elif kind == "add" or question is None:
            self.post(f"/faq_add {word} | about {word}")
            self.model.change({word: (f"about {word}", ())})
        else:
            self.post(f"/faq_{kind} {self.ids[question]} {'' if kind == 'del' else word}")
            if old:
                self.model.change({question: {"edit": (word, old[1]), "phrase": (old[0], (*old[1], word))}.get(kind)})

    async def begin_import(self):
        """An export of some earlier round, with some answers edited and a new row. Returns the tap that confirms it."""
        self.exports.append((export_bytes(self.kb, "jsonl", collection=self.collection), dict(self.model.state)))
        data, exported = self.rng.choice(self.exports)
        records = [json.loads(line) for line in data.splitlines()]
        edits = {record["question"]: self.word() for record in records if self.rng.random() < 0.5}
        records = [record | {"answer": edits.get(record["question"], record["answer"])} for record in records]
        new = self.word()
        text = "\n".join(map(json.dumps, [*records, {"question": new, "answer": new}]))
        file = self.tg.file(text.encode(), f"{new}.jsonl")
        preview = await self.bot.say(self.admins[0], self.chat, "/faq_import", new, document=file)

        def confirm():
            self.tg.press(self.rng.choice(self.admins), preview.message, preview.button("Import")["callback_data"])
            untouched = [question for question in edits if self.model.state.get(question) == exported[question]]
            self.model.change(
                {question: (edits[question], exported[question][1]) for question in untouched} | {new: (new, ())}
            )

        return confirm

    async def begin_dialog(self):
        """A member asks, and an admin taps New entry. Returns the reply to the prompt."""
        question, answer = self.word(), self.word()
        await self.bot.say(self.member, self.chat, f"@faq_bot {question}", "no answer")
        self.model.state[question] = CARD
        card = await self.bot.say(self.admins[0], self.chat, "/faq_inbox", question)
        prompt = await self.bot.tap(self.admins[0], card, "New entry", "title")

        def reply():
            self.post(answer, reply_to=prompt.message)
            self.model.change({question: (answer, ())})

        return reply


@pytest.mark.parametrize("seed", range(2))
async def test_the_store_matches_the_model_whenever_the_bot_is_killed(kb, tmp_path, seed):
    rng, tg = random.Random(seed), FakeTelegram(group_limit=None, overall_limit=None)
    async with serving(tg) as url, BotProcess(tg, url, tmp_path, tg.user("Olga")) as bot:
        groups = [Staff(bot, kb, rng, name) for name in ("North", "South")]
        for _ in range(ROUNDS):
            actions = [staff.act for staff in groups for _ in range(BURST)]
            for staff in groups:
                actions += [await staff.begin_import(), await staff.begin_dialog()]
            rng.shuffle(actions)
            kill_at = len(tg.sent) + rng.randrange(len(actions) - BURST)
            for action in actions:
                action()
            await until(lambda: len(tg.sent) >= kill_at)  # noqa: B023
            await bot.restart()
            await bot.settle()
            for staff in groups:
                assert staff.stored() == staff.model.state
    assert_sound(kb.store.path, kb.tokeniser)
    assert all(len(staff.model.state) > ROUNDS and staff.model.undone for staff in groups)
