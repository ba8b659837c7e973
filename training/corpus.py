"""The training text: small FAQs with labelled messages, from every source that may go into shipped weights."""

import json
import random
import re
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from askonce.lexical.spelling import english_stems
from askonce.text.normalise import HAN, normalise
from askonce.text.tokeniser import Tokeniser, function_terms, stem

HERE = Path(__file__).parent
_HELD_OUT = 12  # One FAQ in this many is kept out of training, to calibrate on.
_QUOTED = re.compile(r'(?:(?<![!-~])"|[“「])([^"”」]+)["”」]')
_NAME = re.compile(r"(?<![!-~])[A-Z][A-Za-z]{3,}(?![A-Za-z0-9_])")
_FRAMES = ("{}", "{}?", "hi, {}", "{} please", "{}, any idea?", "guys {}", "quick question: {}", "so {} then?")
_CHINESE_FRAMES = ("{}", "{}?", "请问{}", "{}啊", "{}呢", "问一下 {}", "{},有人知道吗", "求助,{}")
_NICKNAME = re.compile(r"^\S+(?:[:,] +|  +)")


@dataclass
class Topic:
    """One entry, and the messages that were written about it."""

    question: str
    answer: str = ""
    answered: list[str] = field(default_factory=list)
    near_misses: list[str] = field(default_factory=list)  # They ask, and no entry answers them.
    remarks: list[str] = field(default_factory=list)  # They use its words, and ask nothing.


@dataclass
class Faq:
    name: str
    topics: list[Topic] = field(default_factory=list)
    uncovered: list[str] = field(default_factory=list)
    chatter: list[str] = field(default_factory=list)
    second_pass: bool = False  # The hardest FAQs wait until the networks can make something of them.

    @property
    def held_out(self) -> bool:
        return zlib.crc32(self.name.encode()) % _HELD_OUT == 0


def written_faqs() -> list[Faq]:
    """training/README.md gives the format."""
    return [faq for path in sorted((HERE / "faqs").rglob("*.txt")) for faq in read_faqs(path)]


def read_faqs(path: Path) -> list[Faq]:
    faqs: list[Faq] = []
    for line in path.read_text("utf-8").splitlines():
        mark, _, text = line.strip().partition(" ")
        if mark == "#":
            faqs.append(Faq(text, second_pass=path.parent.name == "second-pass"))
        elif mark == "Q":
            faqs[-1].topics.append(Topic(text))
        elif mark == "A":
            faqs[-1].topics[-1].answer = text
        elif mark:
            faq, topic = faqs[-1], faqs[-1].topics[-1]
            lists = {"+": topic.answered, "-": topic.near_misses, "!": topic.remarks}
            (lists | {"?": faq.uncovered, ".": faq.chatter})[mark].extend(_messages(text))
    return faqs


def fragments(topic: Topic, topics: Sequence[Topic]) -> list[str]:
    """What a member might paste or search for: one of a heading's symptoms, or a quotation or a name in the answer.

    Only those count that no other entry has.
    """
    symptoms = [part.strip() for part in topic.question.split("/")]
    found = symptoms if len(symptoms) > 1 and min(len(part.encode()) for part in symptoms) >= 9 else []
    found += [text for text in _QUOTED.findall(topic.answer) if len(text.encode()) >= 15]
    found += [name for name in _NAME.findall(topic.answer) if stem(name.lower()) not in english_stems()]
    others = " ".join(f"{other.question} {other.answer}" for other in topics if other is not topic).lower()
    return [text for text in found if text.lower() not in others]


def echo(text: str, chooser: random.Random) -> str:
    """The text with a trifling change. Members type those, and the written messages avoid them."""
    analysis = Tokeniser().analyse(text)
    text, light = analysis.text, [token for token in analysis.tokens if token.term in function_terms()]
    if light and chooser.random() < 0.6:
        dropped = chooser.choice(light)
        text = text[: dropped.start] + text[dropped.end :]
    return chooser.choice(_CHINESE_FRAMES if HAN.search(text) else _FRAMES).format(text.rstrip("?。. "))


def pair_faqs() -> list[Faq]:
    """Headings without answers. Neighbouring lines are related, and make a small FAQ."""
    lines = [line for path in sorted((HERE / "pairs").glob("*.tsv")) for line in path.read_text("utf-8").splitlines()]
    rows = [line.split("\t") for line in lines]
    topics = [Topic(heading, "", *map(_messages, messages)) for _, heading, *messages in rows]
    return [Faq(topics[start].question, topics[start : start + 6]) for start in range(0, len(topics), 6)]


def trained_on() -> list[Faq]:
    return [faq for faq in written_faqs() + pair_faqs() if not faq.held_out]


def intents(data: Path) -> dict[str, list[list[str]]]:
    """For each source of phrasings.tsv, the phrasings of each of its intents. People wrote them."""
    found: defaultdict[str, defaultdict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for line in (data / "phrasings.tsv").read_text("utf-8").splitlines():
        source, intent, text = line.split("\t")
        found[source][intent].append(text)
    return {source: list(by_intent.values()) for source, by_intent in found.items()}


def history_lines(data: Path) -> tuple[list[str], list[str]]:
    """People's requests and their other talk, told apart by the reply links of a help channel.

    A request opens a thread that somebody else answers. The talk is what those others say in it.
    Lines of the chatter-en set are left out.
    """
    messages = {message["id"]: message for message in json.loads((data / "history.json").read_bytes())["messages"]}
    measured = {normalise(json.loads(line)["text"]) for line in (data / "sets/chatter-en/queries.jsonl").open()}
    opener: dict[int, dict] = {}
    helped, talk = Counter(), []
    for id_, message in messages.items():
        parent = message.get("reply_to_message_id")
        opener[id_] = opener.get(parent, message)
        if opener[id_].get("from_id") != message.get("from_id"):
            helped[opener[id_]["id"]] += 1
            talk.append(message)

    def texts(chosen: list[dict], fewest_words: int) -> Iterator[str]:
        for message in chosen:
            text = _plain(message["text"])
            unnamed = _NICKNAME.sub("", text)
            if fewest_words <= len(unnamed.split()) <= 40 and measured.isdisjoint(map(normalise, (text, unnamed))):
                yield unnamed

    requests = [messages[id_] for id_, replies in helped.items() if replies >= 2]
    requests = [message for message in requests if "reply_to_message_id" not in message]
    return list(texts(requests, 6)), list(texts(talk, 1))


def second_person() -> list[tuple[str, bool]]:
    """Requests that read like a helper's words. They are few, so each counts several times."""
    _, *lines = (HERE / "second_person.txt").read_text("utf-8").splitlines()
    return [(text, True) for line in lines for text in _messages(line)] * 3


def labelled_by_asking(data: Path, chooser: random.Random) -> list[tuple[str, bool]]:
    """Every message that is known to ask for help, or known not to."""
    faqs = trained_on()
    topics = [topic for faq in faqs for topic in faq.topics]
    asking, talk = history_lines(data)
    talk = chooser.sample(talk, min(len(talk), 4 * len(asking)))
    asking += [text for topic in topics for text in (topic.question, *topic.answered, *topic.near_misses)]
    asking += [text for faq in faqs for text in faq.uncovered]
    talk += [text for topic in topics for text in topic.remarks] + [text for faq in faqs for text in faq.chatter]
    return [(text, True) for text in asking] + [(text, False) for text in talk]


def _messages(text: str) -> list[str]:
    return [message.strip() for message in text.split(" | ") if message.strip()]


def _plain(text: str | list) -> str:
    return text if isinstance(text, str) else "".join(part if isinstance(part, str) else part["text"] for part in text)
