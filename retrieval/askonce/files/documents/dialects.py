"""Rewrites what site generators add to Markdown, line for line, so that one parser can read it all.

A box, a tab or a fold of any generator becomes a line with OPEN and its title, and later a line with CLOSE.
"""

import re
from collections.abc import Iterator

OPEN, CLOSE = "\ue000", "\ue001"  # private characters
INCLUDED = "<embed>"  # stands for text that the generator takes from another file

_FENCE = re.compile(r"(?P<lead>[\s>]*(?:(?:[-*+]|\d+[.)]) +)?)(?P<mark>`{3,}+(?!.*`)|~{3,})\s*(?P<info>.*)")
_CONTAINER = re.compile(r"(?:::{2,}|///(?= |$))\s*\{?(?P<name>[\w-]*)\}?(?P<rest>.*)")
_TAB = re.compile(r'===[+!]? +(".*")')
_UNSHOWN = re.compile(
    r"import .+ from ['\"].*|import ['\"].*|export const .*;|\[{1,2}_?toc_?\]{1,2}|[*-] TOC"
    r"|\([\w./-]+\)=|:[\w-]+:(?: .*)?",  # a target and an option of MyST
    re.IGNORECASE,
)
_TIGHT_HEADING = re.compile(r"^( {0,3})(#{1,6})(?:[\xa0\u3000\u2002-\u200b]+|(?<=##)(?=[^\s#])|(?=[^\s#!].*[?？]\s*$))")
_HEADING_ID = re.compile(r"\\?\{(?::|/\*)? ?#([^\s{}]++)[^{}]*\}\s*#*$|(?<= ):id=(\S+)$")
# An emoji or icon by its name. Elsewhere than at the edge of a heading, this may be text, as in an IPv6 address.
_SHORTCODE = re.compile(r"(?<=# ):[a-z][\w+-]*: *| :[a-z][\w+-]*:$")
_DOCSIFY_NOTE = re.compile(r"^[?!]> ")
_ALERT = re.compile(r"(?<=>) ?\[!(\w+)\][+-]?(.*)")
_TITLE = re.compile(r"""\b(?:title|label|summary|header|question|name)=\{?(["'])(.*?)\1|^\s*(["'])(.*?)\3""")
_SOURCE = re.compile(r"""\bsrc=["'](.*?)["']""")
_CLOSER = re.compile(r"\{\{[<%] */([\w-]+)|\{%-? *end([\w-]+)|</([A-Z][\w.]*)>")
_INLINE = re.compile(
    r"(?:\{(?P<role>[\w:-]{1,30})\})?(?P<code>(?P<ticks>`{1,3})(?P<content>[^`]+)(?P=ticks))"
    r"|\{\{[<%] *(?P<hugo>/?[\w/-]++)(?P<hugo_rest>[^{}]*?)[>%]\}\}"
    r"|\{%-? *(?P<liquid>[\w-]++)(?P<liquid_rest>[^{}]*?)-?%\}"
    r"|<(?P<jsx>/?[A-Z][a-z][\w.]*)(?P<jsx_rest>(?:\s(?:[^<>\"]|\"[^\"]*\")*)?/?)>"
    r"|(?<![\w\]])\[\[(?=[^\[\]]*[ |])(?P<wiki>[^\W\d][^\[\]|,]*)(?:\|[^\[\]]*)?\]\](?![(\[])"
    r"|(?<=\()\{\{ *(?:['\"](?P<path>[^'\"]*)['\"])?[^{}]*\}\}"
    r"|\{:[^{}]*\}|\{/\*[^{}]*\*/\}|(?<=\))\{ ?(?:\.|width|target|loading|align)[^{}]*\}"
)
_CODE = ("highlight", "code-block", "code", "code-cell", "sourcecode", "math", "mermaid", "eval-rst")
_INCLUDES = ("include", "include_relative", "literalinclude", "readfile", "youtube", "embed", "video")
_LINKS = ("ref", "relref", "link", "post_url")
_NAMED_BOXES = ("note", "tip", "hint", "info", "warning", "danger", "caution", "important", "attention")


def plain_markdown(text: str) -> str:
    return "\n".join(_Rewriter(text).lines())


class _Rewriter:
    def __init__(self, text: str) -> None:
        self._text = text.replace(OPEN, "").replace(CLOSE, "")
        self._paired = {name for names in _CLOSER.findall(text) for name in names if name}
        self._fence = ""  # the mark of the block of code that is open
        self._directives: list[str] = []  # the marks of the open fences that hold Markdown

    def lines(self) -> Iterator[str]:
        may_be_option = False
        for line in self._text.split("\n"):
            fence = _FENCE.match(line) if "```" in line or "~~~" in line else None
            if self._fence:
                yield self._in_code(line, fence)
            elif fence:
                yield self._at_fence(line, fence)
                may_be_option = True
            elif _UNSHOWN.fullmatch(line.rstrip()) and (may_be_option or not line.startswith(":")):
                yield ""
            else:
                yield (line := self._in_prose(line))
                may_be_option = OPEN in line

    def _in_code(self, line: str, fence: re.Match[str] | None) -> str:
        if self._fence == "highlight" and (closer := _CLOSER.search(line)) and "highlight" in closer.groups():
            self._fence = ""
            return line[: closer.start()] + "```"
        if fence and fence["mark"].startswith(self._fence) and not fence["info"].strip():
            self._fence = ""
        return re.sub(r"\{%-? *(?:end)?raw *-?%\}", "", line)

    def _at_fence(self, line: str, fence: re.Match[str]) -> str:
        lead, mark, info = fence["lead"], fence["mark"], fence["info"].strip()
        if not info and self._directives and mark == self._directives[-1]:
            self._directives.pop()
            return lead + CLOSE
        directive = re.fullmatch(r"\{([\w-]+)\}(.*)", info)
        if directive and directive[1] not in _CODE:
            self._directives.append(mark)
            return lead + _opening(directive[1], directive[2])
        self._fence = mark
        return lead + mark + directive[2].strip() if directive else line

    def _in_prose(self, line: str) -> str:
        words = line.strip()
        indent = line[: len(line) - len(line.lstrip())]
        if container := _CONTAINER.fullmatch(words):
            return indent + (_opening(container["name"], container["rest"]) if container["name"] else CLOSE)
        if tab := _TAB.fullmatch(words):
            return f"{indent}!!! tab {tab[1]}"
        if words.startswith("--8<--"):
            return indent + INCLUDED
        if words.startswith("#"):
            line = _SHORTCODE.sub("", _TIGHT_HEADING.sub(r"\1\2 ", line).rstrip())
            line = _HEADING_ID.sub(r'<a id="\1\2"></a>', line)
        elif words.startswith(">"):
            line = _ALERT.sub(lambda alert: f" **{alert[2].strip() or alert[1].title()}**<br>", line)
        line = _DOCSIFY_NOTE.sub("> ", line)
        return _INLINE.sub(self._inline, line) if "{" in line or "<" in line or "[[" in line else line

    def _inline(self, found: re.Match[str]) -> str:
        if found["role"]:
            label = found["content"].partition(" <")[0].lstrip("~")
            return label if found["role"] in ("ref", "doc", "term") else f"`{label}`"
        if found["code"]:
            return found[0]
        syntax = next((name for name in ("hugo", "liquid", "jsx") if found[name]), None)
        if not syntax:
            return found["wiki"] or found["path"] or ""
        name, rest = found[syntax], found[f"{syntax}_rest"].strip()
        if name.startswith("/") or (syntax == "liquid" and name.startswith("end")):
            return "" if name == "endraw" else CLOSE
        if name == "highlight":
            self._fence = name
            return "```" + rest.partition(" ")[0].strip("\"'")
        if name in _LINKS:
            return rest.strip("\"'")
        if name in self._paired and not rest.endswith("/"):
            title = _TITLE.search(rest)
            return "" if name == "raw" else _opening(name, title[2] or title[4] or "" if title else "")
        if name.lower() in ("figure", "img", "image") and (source := _SOURCE.search(rest)):
            return f"![](<{source[1]}>)"
        if syntax == "jsx":
            return "" if rest.endswith("/") else found[0]  # <Enter> is text.
        return INCLUDED if name in _INCLUDES else ""


def _opening(name: str, rest: str) -> str:
    title = rest.strip().removeprefix("|").strip()
    if named := re.fullmatch(r"\[(.*)\](?:\{.*\})?|\{.*?title=\"(.*?)\".*\}|\{.*\}", title):
        title = named[1] or named[2] or ""
    if name in ("image", "figure"):
        return f"{OPEN}{OPEN}![](<{title}>)"
    if name in _INCLUDES:
        return f"{OPEN}{OPEN}{INCLUDED}"
    return OPEN + (title or (name.title() if name.lower() in _NAMED_BOXES else "")) + OPEN
