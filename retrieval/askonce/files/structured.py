"""Finds the entries in JSON, JSON Lines and YAML, Chatopera's and ChatterBot's included."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice
from typing import Any, TypeVar, get_args

from askonce.entry import Entry, Markup
from askonce.files import rose
from askonce.files.cells import split_phrasings
from askonce.files.columns import Columns, find_columns, is_clear_name, is_off, is_on
from askonce.files.fingerprints import Fingerprint, Part
from askonce.files.formatting import read_answer, read_question
from askonce.files.limits import MAX_DEPTH
from askonce.files.problems import FileError
from askonce.files.products.rasa import is_rasa, read_rasa
from askonce.files.products.recognising import json_reader_for
from askonce.files.products.shapes import fields_in
from askonce.files.qna_maker import context_of, read_prompts
from askonce.files.records import read_attachments, read_id, read_markup, read_translation_fields
from askonce.files.report import Place, Reason
from askonce.files.rows import Collector, Row, check_rows, tidy
from askonce.files.translated_answers import with_translations
from askonce.files.trees import Bare, Located, json_values, resolved, yaml_documents

_NEEDS = "it needs a `question` and an `answer`"
# What an export leaves out of these parts is empty. A list of phrasings is always written.
_EXPORTED: frozenset[Part] = frozenset(get_args(Part)) - {"phrasings"}
_EXPORTED_BY_0_2: frozenset[Part] = frozenset(("markup", "files", "extra"))

_Value = TypeVar("_Value")


def read_json(text: str, out: Collector, *, is_lines: bool = False) -> None:
    check_rows(max(text.count("\n{"), text.count('"question"')))
    reader = _Reader(out, is_exact=is_lines)
    values = json_values(text)
    first = list(islice(values, 1))
    if first and not out.choice and (read_product := json_reader_for(first[0][1])):
        read_product(chain(first, values), out)
        return
    for count, (line, value) in enumerate(chain(first, values)):
        # A file of many values is JSON Lines, whatever its name.
        if isinstance(value, dict) and (count or find_columns(value, Place(line, "line"), out.choice)):
            reader.record(value, Place(line, "line"))
        else:
            reader.document(value, Place(line, "line"))


def read_yaml(text: str, out: Collector) -> None:
    check_rows(text.count("\n- "))
    reader = _Reader(out, is_exact=False)
    documents = yaml_documents(text)
    if not out.choice and any(map(is_rasa, documents)):
        read_rasa([("", fields_in(document)) for document in documents], out)
        return
    for document in documents:
        if document != "":
            reader.document(document, Place())


class _Reader:
    def __init__(self, out: Collector, *, is_exact: bool) -> None:
        self._out = out
        self._is_exact = is_exact
        self._items = 0
        self._category = ""  # of the entries that are being walked
        self._columns: dict[tuple[str, ...], Columns | None] = {}

    def document(self, value: Any, place: Place) -> None:
        if rose.is_export(value):
            rose.read_export(value, self._out)
        elif isinstance(value, dict) and isinstance(value.get("conversations"), list):
            self._walk(value["conversations"], 2)
        elif isinstance(value, dict) and _is_map(value) and not self._is_exact:
            self._walk([[question, answer] for question, answer in value.items()], 1)
        elif _is_pair(value) and len(value) == 2:
            self._walk([value], 1)
        elif not self._walk(value, 1) and value not in ([], {}):
            raise FileError("bad_entry", place, detail=_NEEDS)

    def _walk(self, value: Any, depth: int) -> bool:
        """Reads the entries at any depth, under a wrapper or under categories. False if there are none."""
        if depth > MAX_DEPTH:
            raise FileError("too_deep", limit=MAX_DEPTH)
        if isinstance(value, dict):
            if self._columns_of(value, self._next_place(value)):
                self.record(value, self._next_place(value))
                return True
            return self._walk_categories(value, depth)
        if not isinstance(value, list):
            return False
        found, stray = False, None
        for item in value:
            place = self._next_place(item)
            # Deeper down, two texts in a list are as likely to be tags or a table of something else.
            if _is_pair(item) and depth <= 2:
                self.record({"question": item[0], "answer": item[1]}, place, ["turns_lost"] if item[2:] else [])
                found = True
            elif self._walk(item, depth + 1):
                found = True
            elif item and not (isinstance(item, dict) and [] in item.values() and not any(map(is_clear_name, item))):
                stray = stray or place  # An empty category is no mistake.
        if stray and (found or depth == 1):
            raise FileError("bad_entry", stray, detail=_NEEDS, columns=() if found else _keys_of(value))
        return found

    def _walk_categories(self, value: dict[str, Any], depth: int) -> bool:
        """A category is named beside its entries, or by its key where there are several."""
        outer, found = self._category, False
        names = [name for key in ("category", "title", "name") if isinstance(name := value.get(key), str)]
        are_categories = len(value) > 1 and all(isinstance(item, list) for item in value.values())
        for key, item in value.items():
            self._category = names[0] if names and depth > 1 else key if are_categories else outer
            found |= self._walk(item, depth + 1)
        self._category = outer
        return found

    def record(self, record: dict[str, Any], place: Place, losses: Iterable[Reason] = ()) -> None:
        self._items += 1
        columns = self._columns_of(record, place)
        if columns is None:
            raise FileError("bad_entry", place, detail=_NEEDS)
        try:
            self._add(record, columns, place, list(losses))
        except ValueError as error:
            raise FileError("bad_entry", place, detail=str(error)) from error

    def _add(self, record: dict[str, Any], columns: Columns, place: Place, losses: list[Reason]) -> None:
        values = list(record.values())
        asked = [text for at in columns.questions for text in _texts(values[at])]
        is_as_written = self._is_exact or "fingerprint" in record
        wordings = list(asked if is_as_written else map(read_question, asked))
        for listed in (values[at] for at in columns.phrasings):
            wordings += split_phrasings(listed) if isinstance(listed, str) and _text(listed) else _texts(listed)
        question, phrasings = tidy(wordings)
        if columns.enabled is not None and is_off(values[columns.enabled]):
            self._out.skip("disabled", place, question)
            return
        used = {*columns.questions, *columns.phrasings, columns.answer, columns.id}
        extra = resolved({key: values[at] for at, key in enumerate(record) if at not in used}, place)
        if mark := Fingerprint.parse(extra.get("fingerprint")):
            del extra["fingerprint"]
            question = tidy(asked)[0]  # An exported phrasing may be a member's words, and must not become the title.
        given = extra.pop("markup") if isinstance(extra.get("markup"), dict) else None
        versions = _take(extra, "translations", read_translation_fields, mark)
        is_only = _take(extra, "follow_up_only", _read_flag, mark)
        for attachment in _take(extra, "attachments", read_attachments, mark) or ():
            self._out.surroundings.pictures.attachments.setdefault(attachment.file_id, attachment)
        if mark and mark.origin:
            category = _exported_category(extra, mark)
        else:
            named = None if columns.category is None else values[columns.category]
            category = str(named if isinstance(named, str) else self._category)
        if mark and isinstance(extra.get("extra"), dict):
            extra |= extra.pop("extra")

        typed = "\n\n".join(_replies(values[columns.answer]))
        if any(values[at] for at in columns.other_answers):
            losses.append("turns_lost")
        answer, markup = typed, Markup()
        if given is not None:
            markup, lost = read_markup(given, typed)
            losses += lost
        elif not self._is_exact and not (mark and mark.had_answer(typed)):
            read = read_answer(typed, place, self._out.surroundings)
            answer, markup = read.text, read.markup
            losses += read.losses
        entry_id = 0 if columns.id is None else read_id(values[columns.id])
        if not mark and (context := context_of(extra)):
            markup = replace(markup, follow_ups=read_prompts(context.get("prompts") or []))
            is_only = is_on(context["isContextOnly"])
        entry = Entry(
            question, answer, phrasings, markup, extra, entry_id, category=category, follow_up_only=bool(is_only)
        )
        is_entry = self._is_exact or bool(mark)
        complete = set(_EXPORTED if mark.origin else _EXPORTED_BY_0_2) if mark else set()
        if is_entry and columns.phrasings:
            complete.add("phrasings")
        if is_only is not None:
            complete.add("follow_up_only")
        if versions is None and not mark:
            texts = ((language, values[at]) for language, at in columns.translations)
            versions = [{"language": code, "answer": str(text)} for code, text in texts if isinstance(text, str)]
        row = Row(entry, place, typed, mark, is_entry, frozenset(complete))
        row, lost = with_translations(row, versions or (), self._out.surroundings, is_exact=self._is_exact)
        self._out.add(row, [*losses, *lost])

    def _columns_of(self, record: dict[str, Any], place: Place) -> Columns | None:
        keys = tuple(record)
        if keys not in self._columns:
            found = find_columns(keys, place, self._out.choice)
            # Beside our own names, a key such as `query` or `variants` is the user's.
            if found and "question" in keys:
                found = replace(found, questions=(keys.index("question"),))
            if found and "phrasings" in keys:
                found = replace(found, phrasings=(keys.index("phrasings"),))
            self._columns[keys] = found
        columns = self._columns[keys]
        # {"title": "Billing", "content": [entries]} is a category.
        if columns and not is_clear_name(keys[columns.answer]) and isinstance(record[keys[columns.answer]], list):
            return None
        return columns

    def _next_place(self, value: Any) -> Place:
        return Place(value.line, "line") if isinstance(value, Located) else Place(self._items + 1, "item")


def _take(extra: dict[str, Any], key: str, read: Callable[[Any], _Value], mark: Fingerprint | None) -> _Value | None:
    """Outside an export, a key with a value of some other shape is the user's own. In 0.2.0 it always was."""
    if key not in extra or (mark and not mark.origin):
        return None
    try:
        value = read(extra[key])
    except ValueError:
        if mark:
            raise
        return None
    del extra[key]
    return value


def _read_flag(value: Any) -> bool:
    if not is_on(value) and not is_off(value):
        raise ValueError("follow_up_only is true or false")
    return is_on(value)


def _exported_category(extra: dict[str, Any], mark: Fingerprint) -> str:
    """The key stood for the entry's category, for one of the user's own keys, or for both. The fingerprint tells."""
    lower = extra.get("extra")
    own = {key: value for key, value in extra.items() if key != "extra"} | (lower if isinstance(lower, dict) else {})
    if "category" in extra and mark.had_extra(own):
        return _text(extra["category"]) if mark.category else ""
    return _text(extra.pop("category", None))


def _keys_of(items: list[Any]) -> list[str]:
    return list(items[0]) if isinstance(items[0], dict) else []


def _is_pair(value: Any) -> bool:
    """A question with its answer, or a ChatterBot conversation that goes on from there."""
    return isinstance(value, list) and len(value) >= 2 and all(not isinstance(item, list | dict) for item in value[:2])


def _is_map(value: dict[str, Any]) -> bool:
    """Questions as keys, each with its answer."""
    return not any(isinstance(item, list | dict) or key in ("question", "answer") for key, item in value.items()) and (
        find_columns(value, Place()) is None
    )


def _text(value: Any) -> str:
    if isinstance(value, list | dict):
        raise ValueError("questions and answers are text; in YAML, put text that holds `: ` in quotes")
    if value is None or (isinstance(value, Bare) and value in ("~", "null")):
        return ""
    return str(value).lower() if isinstance(value, bool) else str(value)


def _texts(value: Any) -> list[str]:
    return [_text(item) for item in (value if isinstance(value, list) else [value])]


def _replies(value: Any) -> Iterator[str]:
    """Chatopera gives an answer as a list of messages, each a text or a link."""
    for reply in value if isinstance(value, list) else [value]:
        if isinstance(reply, dict) and reply.keys() & {"content", "text", "url"}:
            yield "\n".join(filter(None, (_text(reply.get(key)) for key in ("title", "content", "text", "url"))))
        else:
            yield _text(reply)
