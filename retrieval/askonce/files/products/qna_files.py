"""The .qna files of the Bot Framework and its Composer."""

import re
import textwrap
from collections.abc import Iterator

from askonce.files.formatting import unix_lines
from askonce.files.problems import FileError
from askonce.files.products.intents import Intent, Option, add_intents
from askonce.files.report import Note, Place
from askonce.files.rows import Collector, check_rows

_QUESTION = re.compile(r"#+\s*[?？](.*)")
_ANCHOR = re.compile(r"<a\s+id\s*=\s*[\"']?([^\"'<>\s]*)[\"']?\s*>\s*</a>", re.IGNORECASE)
_LIST = re.compile(r"\*{2,3}\s*(filters|prompts)\s*(?:[:：]\s*\*{2,3}|\*{2,3}\s*[:：]?)", re.IGNORECASE)
_REFERENCE = re.compile(r"\[[^\[\]]*\]\((.*)\)")
_PROMPT = re.compile(r"\[([^\[\]]*)\]\(\s*#\s*(\?)?(.*)\)\s*(`context-only`)?", re.IGNORECASE)
_FENCE = "```"
_LANGUAGE = re.compile(r"[\w+#-]*")

_Lines = Iterator[tuple[int, str]]


def read_qna(text: str, out: Collector) -> None:
    check_rows(text.count("# ?"))
    reader = _QnaReader(out)
    lines = enumerate(unix_lines(text).split("\n"), 1)
    for number, line in lines:
        if line.strip() and not line.lstrip().startswith(">"):
            reader.read(line.strip(), Place(number, "line"), lines)
    add_intents(reader.linked(), out)


class _QnaReader:
    def __init__(self, out: Collector) -> None:
        self._out = out
        self._intents: list[Intent] = []
        self._prompts: list[tuple[Intent, re.Match[str]]] = []
        self._by_id: dict[str, int] = {}  # positions among the intents
        self._list = ""  # what the next list items are

    def read(self, line: str, place: Place, rest: _Lines) -> None:
        if question := _QUESTION.fullmatch(line):
            wordings = [question[1].strip()] if question[1].strip() else []
            self._intents.append(Intent(f"line {place.number}", place, wordings))
            self._list = "questions"
        elif anchor := _ANCHOR.fullmatch(line):
            self._by_id.setdefault(anchor[1], len(self._intents))
        elif reference := _REFERENCE.fullmatch(line):
            is_in_folder = self._out.is_one_of_many and re.fullmatch(r"[^:]*(?:\.qna|\*)", reference[1])
            self._out.notes += [] if is_in_folder else [Note("reference_unread", place, reference[1][:200])]
        elif line.startswith("$") and "qna-alterations" in line.casefold():
            self._out.notes.append(Note("entities_lost", place))
            self._list = "alterations"
        elif self._intents and (heading := _LIST.fullmatch(line)):
            self._list = heading[1].casefold()
        elif self._intents and line.startswith(_FENCE) and self._list in ("questions", "filters"):
            self._intents[-1].say("", _fenced(line, place, rest))
            self._list = ""
        elif self._list and line[0] in "-*+":
            self._read_item(line[1:].strip(), place)
        else:
            raise FileError("syntax", place, detail="a pair is `# ? question`, then its answer between lines of ```")

    def _read_item(self, item: str, place: Place) -> None:
        if self._list == "questions" and _REFERENCE.fullmatch(item):
            self._out.notes.append(Note("reference_unread", place, item[:200]))
        elif self._list == "questions" and item:
            self._intents[-1].wordings.append(item)
        elif self._list == "filters" and not item.startswith("dialogName"):  # Composer gives each pair that one.
            self._intents[-1].losses.append("logic_lost")
        elif self._list == "prompts":
            if not (prompt := _PROMPT.fullmatch(item)):
                raise FileError("syntax", place, detail="a prompt is `- [text](#?question)` or `- [text](#id)`")
            self._prompts.append((self._intents[-1], prompt))

    def linked(self) -> list[Intent]:
        """A question that is not in this file is looked for in the rest of the import."""
        by_id = {id_: self._intents[at] for id_, at in self._by_id.items() if at < len(self._intents)}
        by_question = {_slug(text): intent for intent in reversed(self._intents) for text in intent.wordings}
        for intent, prompt in self._prompts:
            label, is_question, named, is_only = prompt.groups()
            target = (None if is_question else by_id.get(named.strip())) or by_question.get(_slug(named))
            intent.options.append(Option(label, intent=target.name) if target else Option(label, _slug(named)))
            if target and is_only:
                target.follow_up_only = True
        return self._intents


def _slug(question: str) -> str:
    """A link spells a question with hyphens, and often without its question mark."""
    return " ".join(question.replace("-", " ").casefold().strip(" ?？").split())


def _fenced(opening: str, place: Place, rest: _Lines) -> str:
    """The answer, up to its closing fence. A fence with a language's name opens a block of code within it."""
    first = opening.removeprefix(_FENCE).removeprefix("markdown").strip()
    if first.endswith(_FENCE):
        return first.removesuffix(_FENCE).strip()
    lines, is_in_code = [] if _LANGUAGE.fullmatch(first) and first.isascii() else [first], False
    for _, line in rest:
        bare = line.strip()
        if bare.endswith(_FENCE) and not bare.endswith(f"\\{_FENCE}") and not is_in_code:
            lines.append(line.rstrip().removesuffix(_FENCE))
            return textwrap.dedent("\n".join(lines)).strip().replace("\\#", "#").replace("\\`", "`")
        if bare == f"{_FENCE}markdown":
            break
        is_in_code ^= bare.startswith(_FENCE)
        lines.append(line.rstrip())
    raise FileError("syntax", place, detail="this answer has no closing ```")
