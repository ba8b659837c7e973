"""Generated FAQs and messages, half English and half Chinese, whose words have their natural frequencies."""

import json
import random
import re
from collections import Counter
from importlib.metadata import distribution
from itertools import accumulate
from pathlib import Path

from askonce import Entry, KnowledgeBase, Settings

PHRASINGS_AN_ENTRY = 4


class Texts:
    """English words come from a help channel's history, and Chinese words from jieba's dictionary."""

    def __init__(self, data: Path) -> None:
        messages = json.loads((data / "history.json").read_bytes())["messages"]
        lines = [message["text"] for message in messages if isinstance(message.get("text"), str)]
        english = Counter(word for line in lines for word in re.findall(r"\b[a-z]{1,14}\b", line.lower()))
        rows = distribution("jieba").locate_file("jieba/dict.txt").read_text("utf-8").splitlines()
        chinese = {word: int(count) for word, count, _ in map(str.split, rows) if int(count) >= 20}
        self._languages = [(list(counts), list(accumulate(counts.values()))) for counts in (english, chinese)]
        chats = (data / "sets" / f"chatter-{language}" / "queries.jsonl" for language in ("en", "zh"))
        self.chatter = [json.loads(line)["text"] for path in chats for line in path.read_bytes().splitlines()]

    def entries(self, phrasings: int, seed: int = 0) -> list[Entry]:
        chooser, entries = random.Random(seed), []
        for number in range(phrasings // PHRASINGS_AN_ENTRY):
            language = number % 2
            words = self._words(chooser, language, chooser.randint(6, 14))
            others = [
                self._text(self._varied(chooser, language, words), language) for _ in range(PHRASINGS_AN_ENTRY - 1)
            ]
            answer = self._text(self._words(chooser, language, 14), language)
            entries.append(Entry(self._text(words, language), answer, tuple(others)))
        return entries

    def messages(self, entries: list[Entry], count: int, seed: int = 1) -> list[str]:
        """Half reword an entry, and half are new. None is a stored phrasing, which would skip the ranking."""
        chooser, messages = random.Random(seed), []
        for number in range(count):
            question = chooser.choice(entries).question
            language = int(not question.isascii())
            words = self._words(chooser, language, chooser.randint(6, 14))
            if number % 2:
                kept = question[: len(question) * 3 // 4]
                words = [kept if language else kept.rpartition(" ")[0], *words[:3]]
            messages.append(self._text(words, language))
        return messages

    def _words(self, chooser: random.Random, language: int, count: int) -> list[str]:
        words, cumulative = self._languages[language]
        return chooser.choices(words, cum_weights=cumulative, k=count)

    def _varied(self, chooser: random.Random, language: int, words: list[str]) -> list[str]:
        fresh = self._words(chooser, language, len(words))
        return [new if chooser.random() < 0.5 else old for old, new in zip(words, fresh, strict=True)]

    @staticmethod
    def _text(words: list[str], language: int) -> str:
        return ("" if language else " ").join(words)


def database(work: Path, entries: list[Entry], *, vectors: bool) -> Path:
    """Kept between runs, because computing 100,000 vectors takes minutes."""
    path = work / f"faq-{len(entries) * PHRASINGS_AN_ENTRY}.db"
    with KnowledgeBase(path, Settings(ranker="hybrid" if vectors else "tfidf")) as kb:
        if not kb.count():
            kb.put(entries)
        kb.prepare()
    return path
