"""Cuts the training text into batches. Each is a handful of entries, and messages to match against them."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from askonce.text.normalise import normalise
from training import corpus
from training.corpus import Faq, Topic

NO_ENTRY = -1
_TOPICS = 6  # in a batch
_INTENTS = 9  # in a batch; a third of them get no entry
_PEOPLE = 0.4  # batches of people's text for each batch of written text
_ALONE = 0.2  # the share of answers that are shown without their question, as a passage is
_TAUGHT = 0.2  # the share of entries that are shown by a member's wording, as after staff have taught them


@dataclass(frozen=True)
class Message:
    text: str
    entry: int = NO_ENTRY  # the one that answers it
    about: int = NO_ENTRY  # the one that it was written to resemble
    asks: bool | None = None  # None where the source does not say
    matched: bool = True  # False for a line that only teaches whether a message asks


@dataclass(frozen=True)
class Batch:
    phrasings: list[str]
    answers: list[str]  # empty, or one for each phrasing
    messages: list[Message]

    @property
    def texts(self) -> list[str]:
        return [message.text for message in self.messages] + self.phrasings + self.answers


class Batches:
    def __init__(self, data: Path, seed: int) -> None:
        self._chooser = random.Random(seed)
        self._faqs = corpus.trained_on()
        self._intents = [(intents, _neighbours(intents)) for intents in corpus.intents(data).values()]
        self._requests, self._talk = corpus.history_lines(data)

    def epoch(self, *, second: bool) -> list[Batch]:
        faqs = [faq for faq in self._faqs if second or not faq.second_pass]
        written = [batch for faq in faqs for batch in self._of_faq(faq, echoes=second)]
        batches = written + [self._of_intents() for _ in range(int(_PEOPLE * len(written)))]
        self._chooser.shuffle(batches)
        return batches

    def _of_faq(self, faq: Faq, *, echoes: bool) -> Iterator[Batch]:
        topics = self._chooser.sample(faq.topics, len(faq.topics))
        parts = max(round(len(topics) / _TOPICS), 1)
        others = [Message(text, asks=True) for text in faq.uncovered]
        others += [Message(text, asks=False) for text in faq.chatter]
        for part in range(parts):
            yield self._of_topics(topics[part::parts], others[part::parts], echoes)

    def _of_topics(self, topics: Sequence[Topic], others: list[Message], echoes: bool) -> Batch:
        phrasings, answers, messages = [], [], list(others)
        for entry, topic in enumerate(topics):
            answered = self._chooser.sample(topic.answered, len(topic.answered))
            phrasings.append(answered.pop() if self._chooser.random() < _TAUGHT else topic.question)
            if echoes:
                messages.append(Message(corpus.echo(phrasings[-1], self._chooser), entry, entry))
            if topic.answer:
                alone = self._chooser.random() < _ALONE and len(topic.answer.encode()) > 80
                answers.append(topic.answer if alone else f"{topic.question} {topic.answer}")
            if fragments := corpus.fragments(topic, topics):
                messages.append(Message(self._chooser.choice(fragments), entry, entry))
            messages += [Message(text, entry, entry, asks=True) for text in answered]
            messages += [Message(text, about=entry, asks=True) for text in topic.near_misses]
            messages += [Message(text, about=entry, asks=False) for text in topic.remarks]
        return Batch(phrasings, answers, messages)

    def _of_intents(self) -> Batch:
        intents, neighbours = self._chooser.choice(self._intents)
        chosen = self._chooser.sample(self._chooser.choice(neighbours), _INTENTS)
        phrasings, messages = [], []
        for entry, intent in enumerate(chosen):
            first, *texts = self._chooser.sample(intents[intent], min(4, len(intents[intent])))
            covered = entry < 2 * _INTENTS // 3
            if covered:
                phrasings.append(first)
            messages += [Message(text, entry if covered else NO_ENTRY) for text in texts]
        messages += [Message(text, asks=True, matched=False) for text in self._chooser.sample(self._requests, 4)]
        messages += [Message(text, asks=False, matched=False) for text in self._chooser.sample(self._talk, 10)]
        return Batch(phrasings, [], messages)


def _neighbours(intents: list[list[str]]) -> list[list[int]]:
    """For each intent, those that share the most of its telling character pairs. They make the hard batches."""
    texts = [normalise(" ".join(phrasings[:60])) for phrasings in intents]
    grams = [{text[at : at + (4 if text.isascii() else 2)] for at in range(len(text))} for text in texts]
    spread = Counter(gram for own in grams for gram in own)

    def likeness(first: set[str], second: set[str]) -> float:
        return sum(1 / spread[gram] for gram in sorted(first & second)) / len(second) ** 0.5

    return [sorted(range(len(grams)), key=lambda at: -likeness(own, grams[at]))[: 2 * _INTENTS] for own in grams]
