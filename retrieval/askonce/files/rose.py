"""The notes and filters in an export of the Rose bot, with its own Markdown."""

import html
import re
from typing import Any

from askonce.entry import MAX_ANSWER, Button, Entry, Markup, Span
from askonce.files.formatting import unix_lines
from askonce.files.html_text import from_html
from askonce.files.problems import FileError
from askonce.files.report import Place, Reason
from askonce.files.rows import Collector, Row, tidy
from askonce.files.spans import is_link, units

_PLACEHOLDER = re.compile(r"\{(?:first|last|fullname|username|mention|id|chatname)\}")
_SWITCH = re.compile(
    r"\{(?:preview(?::top)?|nonotif|protect|mediaspoiler|private|noprivate|replytag|user|rules(?::same)?)\}"
)
_BUTTON = re.compile(r"\[([^\[\]]+)\]\(button(\w+)(?:#\w+)?:(?://)?([^()\n]*?)(:same)?\)")
_TAGS = {"*": "b", "_": "i", "__": "u", "~": "s", "||": "tg-spoiler"}
_TOKEN = re.compile(
    r"\\(?P<escaped>[^\w\s]|_)"
    r"|```(?:(?P<language>\w+)\n)?(?P<pre>.+?)```"
    r"|`(?P<code>[^`]+)`"
    r"|(?P<emoji>!)?\[(?P<label>[^\[\]]+)\]\((?P<url>[^\s()]+)\)"
    r"|(?P<address>https?://[^\s*]+)"
    r"|(?<![A-Za-z\d])(?P<mark>\*|__|_|~|\|\|)(?P<inner>\S.{0,4096}?)(?<![\s\\])(?P=mark)(?![A-Za-z\d_])"
    r"|[<>&]",
    re.DOTALL,
)
_QUOTE = re.compile(r"(?:^&gt;.*(?:\n(?=&gt;)|$))+", re.MULTILINE)


def is_export(value: Any) -> bool:
    return isinstance(value, dict) and "bot_id" in value and isinstance(value.get("data"), dict)


def read_export(export: dict[str, Any], out: Collector) -> None:
    sections = ((kind, export["data"].get(kind)) for kind in ("notes", "filters"))
    lists = [section.get(kind) for kind, section in sections if isinstance(section, dict)]
    for number, item in enumerate((item for items in lists if isinstance(items, list) for item in items), 1):
        place = Place(number, "item")
        name, text = (item.get("name"), item.get("text") or "") if isinstance(item, dict) else (None, None)
        if not isinstance(name, str) or not isinstance(text, str):
            raise FileError("bad_entry", place, detail="it needs a `name` and a `text`")
        if len(text) > MAX_ANSWER:
            raise FileError("answer_too_long", place, limit=MAX_ANSWER)
        # A note's name has no spaces, so people write how_to_pay.
        question, _ = tidy([re.sub("^(?:exact|prefix):", "", name).replace("_", " ")])
        if "{admin}" in text:
            out.skip("disabled", place, question)  # Importing it would show it to everyone.
            continue
        answer, markup, losses = _read_text(unix_lines(text))
        if item.get("data_id"):
            losses.append("media_lost")
        out.add(Row(Entry(question, answer, markup=markup), place), losses)


def _read_text(text: str) -> tuple[str, Markup, list[Reason]]:
    losses: list[Reason] = ["button_lost"] if "{rules" in text else []
    buttons: list[Button] = []
    for label, kind, target, is_beside in _BUTTON.findall(text):
        if kind == "url" and is_link(url := _address(target)):
            row = buttons[-1].row + (not is_beside) if buttons else 0
            buttons.append(Button(from_html(_as_html(label), is_page=False).text or label, url, row))
        else:
            losses.append("button_lost")
    first, *alternatives = _SWITCH.sub("", _BUTTON.sub("", text)).split("%%%")
    if alternatives:
        losses.append("turns_lost")
    marked = _QUOTE.sub(
        lambda quote: f"<blockquote>{re.sub('(?m)^&gt; ?', '', quote[0])}</blockquote>", _as_html(first)
    )
    read = from_html(marked, is_page=False)
    # Telegram sends no buttons without a message.
    answer = read.text or " · ".join(button.text for button in buttons)
    names = [Span("placeholder", units(answer[: at.start()]), len(at[0])) for at in _PLACEHOLDER.finditer(answer)]
    spans = sorted((*read.spans, *names), key=lambda span: span.offset)
    return answer, Markup(tuple(spans), buttons=tuple(buttons)), losses


def _as_html(text: str, depth: int = 0) -> str:
    def convert(token: re.Match[str]) -> str:
        if token["pre"]:
            language = f' class="language-{token["language"]}"' if token["language"] else ""
            return f"<pre{language}>{html.escape(token['pre'])}</pre>"
        if token["code"]:
            return f"<code>{html.escape(token['code'])}</code>"
        if token["label"]:
            is_emoji = token["url"].startswith("tg://emoji")
            link = f'<a href="{html.escape(_address(token["url"]))}">{_as_html(token["label"], depth + 1)}</a>'
            return html.escape(token["label"]) if is_emoji else (token["emoji"] or "") + link
        if token["mark"] and depth < len(_TAGS):
            return f"<{_TAGS[token['mark']]}>{_as_html(token['inner'], depth + 1)}</{_TAGS[token['mark']]}>"
        return html.escape(token["escaped"] or (_unescaped(token[0]) if token["address"] else token[0]))

    return _TOKEN.sub(convert, text)


def _address(target: str) -> str:
    """Rose lets the scheme be left out. A target such as #name is another note."""
    target = _unescaped(target.strip())
    return target if "://" in target or "." not in target else f"https://{target}"


def _unescaped(address: str) -> str:
    return address.replace("\\", "")
