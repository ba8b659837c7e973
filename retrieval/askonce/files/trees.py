"""Parses JSON and YAML into lists and dicts, within the limits, and without changing what was typed."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import yaml

from askonce.files.limits import MAX_CELLS, MAX_DEPTH, MAX_UNPACKED
from askonce.files.problems import FileError
from askonce.files.report import Place


class Bare(str):
    """An unquoted value. As an answer it is text, so that `No`, `9.50` and `12:30` stay as typed."""

    __slots__ = ()

    def resolve(self) -> object:
        """What the value means where its type matters."""
        tag = _RESOLVER.resolve(yaml.ScalarNode, self, (True, False))  # type: ignore[no-untyped-call]
        if tag.rpartition(":")[2] not in ("null", "bool", "int", "float"):
            return str(self)
        try:
            return _CONSTRUCTOR.yaml_constructors[tag](_CONSTRUCTOR, yaml.ScalarNode(tag, str(self)))
        except ValueError:
            return str(self)


class _Decimal(Bare):
    __slots__ = ()

    def resolve(self) -> object:
        return float(self)


class Located(dict[str, Any]):
    """A YAML mapping that knows its line."""

    line = 0


_RESOLVER, _CONSTRUCTOR = yaml.resolver.Resolver(), yaml.constructor.SafeConstructor()


def resolved(value: Any, place: Place, depth: int = 1) -> Any:
    """Plain JSON values."""
    if depth > MAX_DEPTH:
        raise FileError("too_deep", place, limit=MAX_DEPTH)
    if isinstance(value, dict):
        return {str(key): resolved(item, place, depth + 1) for key, item in value.items()}
    if isinstance(value, list):
        return [resolved(item, place, depth + 1) for item in value]
    return value.resolve() if isinstance(value, Bare) else value


def _unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Parsers keep the last of two equal keys, which would silently drop an answer."""
    mapping = dict(pairs)
    if len(mapping) < len(pairs):
        seen: set[str] = set()
        for key, _ in pairs:
            if key in seen:
                raise ValueError(f"the key {key!r} is given twice")
            seen.add(key)
    return mapping


_JSON = json.JSONDecoder(object_pairs_hook=_unique, parse_float=_Decimal, strict=False)


def json_values(text: str) -> Iterator[tuple[int, Any]]:
    """Each value at the top of the text, with its line: one for JSON, many for JSON Lines."""
    line, start, end = 1, 0, 0
    while (position := json.decoder.WHITESPACE.match(text, end).end()) < len(text):  # type: ignore[attr-defined]
        line, start = line + text.count("\n", start, position), position
        try:
            value, end = _JSON.raw_decode(text, position)
            if "\\ud" in (source := text[position:end]) or "\\uD" in source:
                json.dumps(value, ensure_ascii=False).encode()  # Half of a surrogate pair cannot be stored.
        except json.JSONDecodeError as error:
            # An object that is left open is only noticed on the following line.
            is_open = error.lineno == line + 1 and error.colno == 1
            raise FileError("syntax", Place(line if is_open else error.lineno, "line"), detail=error.msg) from error
        except UnicodeEncodeError as error:
            raise FileError("syntax", Place(line, "line"), detail="half of an escaped character") from error
        except ValueError as error:
            raise FileError("syntax", Place(line, "line"), detail=str(error)) from error
        except RecursionError as error:
            raise FileError("too_deep", Place(line, "line"), limit=MAX_DEPTH) from error
        yield line, value


@dataclass(slots=True)
class _Container:
    start: Any  # the event that opened it
    size_before: int
    items: list[Any] = field(default_factory=list)


def yaml_documents(text: str) -> list[Any]:
    """Built from the parser's events: its own loader overflows the C stack on deep nesting, and is slower."""
    stack, size = [_Container(None, 0)], 0
    anchors: dict[str, tuple[Any, int]] = {}
    node = MAX_UNPACKED // MAX_CELLS  # what a value costs besides its text, so that empty ones count too
    limit = min(MAX_UNPACKED, 1_000_000 + 100 * len(text))  # Aliases of aliases multiply.
    line = 0
    try:
        for event in yaml.parse(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader)):
            line, anchor, before = event.start_mark.line + 1, None, size  # type: ignore[union-attr]
            if isinstance(event, yaml.ScalarEvent):
                value: Any = Bare(event.value) if event.implicit[0] else event.value
                anchor, size = event.anchor, size + node + len(value)
            elif isinstance(event, yaml.CollectionStartEvent):
                stack.append(_Container(event, size))
                if len(stack) > MAX_DEPTH + 1:
                    raise FileError("too_deep", Place(line, "line"), limit=MAX_DEPTH)
                continue
            elif isinstance(event, yaml.CollectionEndEvent):
                done = stack.pop()
                line = done.start.start_mark.line + 1
                value = _mapping(done.items, line) if isinstance(event, yaml.MappingEndEvent) else done.items
                anchor, before, size = done.start.anchor, done.size_before, size + node
            elif isinstance(event, yaml.AliasEvent):
                if event.anchor not in anchors:
                    raise ValueError(f"*{event.anchor} is not defined; put text that begins with * in quotes")
                value, size = anchors[event.anchor][0], size + anchors[event.anchor][1]
            else:
                continue
            if size > limit:
                raise FileError("unpacks_too_large", limit=limit)
            if anchor:
                anchors[anchor] = (value, size - before)
            stack[-1].items.append(value)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else line
        raise FileError("syntax", Place(line, "line"), detail=error.problem or "") from error
    except (yaml.YAMLError, ValueError) as error:
        raise FileError("syntax", Place(line, "line"), detail=str(error).partition("\n")[0]) from error
    return stack[0].items


def _mapping(items: list[Any], line: int) -> Located:
    if not all(isinstance(key, str) for key in items[::2]):
        raise ValueError("a key is not text; put text that begins with { or [ in quotes")
    mapping = Located(_unique(list(zip(items[::2], items[1::2], strict=True))))
    mapping.line = line
    if isinstance(mapping.get("<<"), dict):
        mapping.update(mapping.pop("<<") | mapping)
    return mapping
