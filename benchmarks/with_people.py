"""Plays a group through the real bot and the fake Bot API server. A set is a folder with faq.jsonl and queries.jsonl.

usage: PYTHONPATH=tests python benchmarks/with_people.py weeks|inbox|conversation SET... [--ranker tfidf]

weeks         Members ask for four weeks, staff answer some of them, and approve what the bot proposes.
inbox         What the inbox holds after every message has been overheard.
conversation  Questions that are split in two, that come in pairs, and that all come from one member.
"""

import argparse
import asyncio
import json
import random
from collections import Counter, defaultdict
from contextlib import asynccontextmanager
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

from askonce import Entry, KnowledgeBase, Settings
from askonce.inbox import card_rows
from askonce_bot.telegram import buttons
from askonce_bot.telegram.sending import outbox
from fake_telegram import BOT, FakeTelegram, serving
from fake_telegram.scene import Scene

MOST_A_WEEK = 200  # messages
MISSING = 0.25  # of the entries, at the start of the four weeks
STAFF_ANSWER = 0.6  # of the questions that the bot leaves, and of its wrong answers
TALK = ("advice", "chatter")


def rows(path):
    return [json.loads(line) for line in path.read_bytes().splitlines()]


@asynccontextmanager
async def group(faq, ranker):
    """With no limits, since the weeks pass in seconds."""
    outbox._GROUP_LIMIT, tg = 10**6, FakeTelegram(group_limit=None, overall_limit=None)
    with TemporaryDirectory() as folder, KnowledgeBase(Path(folder, "faq.db"), Settings(ranker=ranker)) as kb:
        async with serving(tg) as url:
            s = Scene(tg, url, kb)
            s.group.members[BOT["id"]] = "administrator"
            entries = (Entry(row["question"], row["answer"], tuple(row.get("phrasings", ()))) for row in faq)
            kb.put(entries, collection=s.collection)
            kb.prepare()
            await s.start(cooldown=0, member_limit=1000)
            await s.link(s.ann)
            yield s
            await s.stop()


def newcomer(s):
    member = s.tg.user("Member")
    s.group.members[member["id"]] = "member"
    return member


def tap_of(button):
    return buttons.parse(button.get("callback_data", ""))


def answer_of(s, entry_id):
    return s.kb.get(entry_id, collection=s.collection).answer


def answers_in(s, replies):
    headings = (sent.text.partition("\n")[0] for sent in replies if sent.text.startswith("❓"))
    return [answer_of(s, int(heading.rpartition("#")[2])) for heading in headings]


async def member_asks(s, query, chooser, counts):
    member, right = newcomer(s), query["answer"]
    replies, question = await s.say(member, query["text"]), s.last
    counts["answerable"] += right is not None
    sent, staff_are_there = answers_in(s, replies), chooser.random() < STAFF_ANSWER
    if right in sent:
        counts["answered"] += 1
        return
    if sent:
        counts["wrong"] += 1
        if not staff_are_there:
            return
        counts["votes down"] += 1
        await s.tap(s.ann, next(each for each in replies if "👎" in str(each.labels)), "👎")
    for offer in (each for each in replies if each.seen_only_by):
        for button in offer.buttons[:-1]:
            if answer_of(s, tap_of(button).numbers[1]) == right:
                counts["by an offer"] += 1
                await s.press(member, offer, button["callback_data"])
                return
    if right is not None and staff_are_there:
        counts["staff replied"] += 1
        known = [entry.id for entry in s.kb.entries(collection=s.collection) if entry.answer == right]
        reply = f"/faq #{known[0]}" if known and chooser.random() < 0.5 else right[:4000]
        await s.say(s.ann, reply, reply_to=question)


async def staff_approve(s, truth, counts):
    """Those cards that staff have replied to, which come first. One that mixes questions is split."""
    shown = (await s.whisper(s.ann, "/faq_inbox"))[-1]
    while shown.buttons and (card := s.desk.inbox.get(s.collection, tap_of(shown.buttons[0]).numbers[0])).reply:
        first, meant = tap_of(shown.buttons[0]), {(truth.get(text) or "")[:4000].strip() for text in card.examples}
        proposed = card.reply.answer if first.verb == "keep" else answer_of(s, first.numbers[1])
        if len(meant) > 1:
            label = "different questions"
        elif meant == {proposed[:4000].strip()}:
            label = shown.labels[0]
        else:
            label = "Save this answer" if meant == {card.reply.answer} else "Dismiss"
        counts["taps"] += 1
        counts["proposals"] += len(meant) == 1
        counts["by the first button"] += label == shown.labels[0]
        shown = (await s.tap(s.ann, shown, label))[-1]
        if not shown.buttons:  # The FAQ refused it, as when another entry has those words.
            s.desk.inbox.dismiss(s.collection, card.id)
            counts["taps"] += 1
            shown = (await s.whisper(s.ann, "/faq_inbox"))[-1]


async def weeks(folder, ranker, totals):
    chooser, faq, queries = random.Random(0), rows(folder / "faq.jsonl"), rows(folder / "queries.jsonl")
    chooser.shuffle(queries)
    size = min(len(queries) // 4, MOST_A_WEEK)
    truth = {query["text"].strip(): query["answer"] for query in queries}
    async with group([row for row in faq if chooser.random() >= MISSING], ranker) as s:
        for week in range(4):
            counts = totals[f"week {week + 1}"]
            for number, query in enumerate(queries[week * size : (week + 1) * size], 1):
                await member_asks(s, query, chooser, counts)
                if number % (size // 3) == 0:
                    await staff_approve(s, truth, counts)


async def inbox(folder, ranker, totals):
    queries, counts, unanswered = rows(folder / "queries.jsonl"), totals[folder.name], set()
    async with group(rows(folder / "faq.jsonl"), ranker) as s:
        for query in queries:
            if not answers_in(s, await s.say(newcomer(s), query["text"])) and query.get("kind") not in TALK:
                unanswered.add(query["text"].strip())
        s.desk.batch.flush()
        card_ids = s.desk.inbox.card_ids(s.collection)
        with s.kb.store.read() as db:
            held = {text for card_id in card_ids for text in card_rows.wordings(db, card_id)}
    talk = {query["text"].strip() for query in queries if query.get("kind") in TALK}
    counts.update({"held": len(held), "questions": len(held - talk)})
    counts.update({"unanswered": len(unanswered), "of those held": len(unanswered & held)})


async def conversation(folder, ranker, totals):
    queries, chooser = rows(folder / "queries.jsonl"), random.Random(0)
    chooser.shuffle(queries)

    async def play(way, texts, right, member=None):
        member, sent = member or newcomer(s), []
        for text in texts:
            sent += answers_in(s, await s.say(member, text))
        totals[way].update({"messages": 1, "right": len(set(sent) & set(right)), "wrong": len(set(sent) - set(right))})
        return set(sent) >= set(right)

    async with group(rows(folder / "faq.jsonl"), ranker) as s:
        sure = [query for query in queries if await play("each alone", [query["text"]], [query["answer"]])]
        for before, query in pairwise([{"answer": None}, *queries]):
            await play("all from one member", [query["text"]], [query["answer"], before["answer"]], s.bob)
        for query in sure:
            words = query["text"].split(" ") if query["text"].isascii() else query["text"]
            halves = (words[: len(words) // 2], words[len(words) // 2 :])
            texts = [(" " if query["text"].isascii() else "").join(half) for half in halves if half]
            await play("sure, and cut in half", texts, [query["answer"]])
        plain = [query for query in sure if query["kind"] == "plain"]
        for one, other in pairwise(plain):
            text = " ".join(query["text"].rstrip("?？.。") + "?" for query in (one, other))
            await play("two sure, in one message", [text], [one["answer"], other["answer"]])


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("what", choices=("weeks", "inbox", "conversation"))
    parser.add_argument("sets", type=Path, nargs="+")
    parser.add_argument("--ranker", default="hybrid")
    options, totals = parser.parse_args(), defaultdict(Counter)
    for folder in options.sets:
        play = {"weeks": weeks, "inbox": inbox, "conversation": conversation}[options.what]
        asyncio.run(play(folder, options.ranker, totals))
    shares = {"answered": "answerable", "by an offer": "answerable", "questions": "held", "of those held": "unanswered"}
    for name, counts in totals.items():
        share = {key: f" ({counts[key] / counts[whole]:.0%})" for key, whole in shares.items() if counts[whole]}
        print(f"{name}:", ", ".join(f"{key} {counts[key]}{share.get(key, '')}" for key in sorted(counts)))


if __name__ == "__main__":
    main()
