"""A program that reads reStructuredText from standard input, and prints HTML.

It replaces docutils' tables of roles and directives, which are global, with ones that know what Sphinx adds.
"""

import re
import sys
from html import escape
from typing import Any, ClassVar

from docutils import nodes
from docutils.core import publish_parts
from docutils.parsers.rst import Directive, directives, roles

# These are safe as they are. Others, such as csv-table and image, can open files.
_STANDARD = {"replace", "unicode", "list-table", "table", "parsed-literal", "line-block", "role", "default-role"}
_CODE = {
    "code",
    "code-block",
    "sourcecode",
    "doctest",
    "testcode",
    "testoutput",
    "math",
    "prompt",
    "ipython",
    "csv-table",
}
_UNSHOWN = {"contents", "toctree", "index", "highlight", "meta", "sectnum", "module", "currentmodule", "testsetup"}
_UNSHOWN |= {"testcleanup", "sectionauthor", "moduleauthor", "title", "todo", "class", "rst-class", "tabularcolumns"}
_INCLUDES = {"include", "literalinclude", "mdinclude", "youtube", "video"}
_UNTITLED = {"only", "container", "tabs", "tab-set", "glossary", "hlist", "ifconfig", "compound", "epigraph"}
_NOTICES = {
    **{
        name: name.title() for name in ("note", "tip", "hint", "warning", "danger", "caution", "important", "attention")
    },
    "seealso": "See also",
    "versionadded": "Added in version",
    "versionchanged": "Changed in version",
    "deprecated": "Deprecated since version",
}
_PROSE_ROLES = {"ref", "doc", "term", "abbr", "guilabel", "menuselection", "dfn", "numref", "download", "issue", "pr"}
_OPTION = re.compile(r":[\w-]+:(?:\s|$)")
_TARGET = re.compile(r"(.+?)\s*<([^<>]+)>", re.DOTALL)
_LABELLED_TITLE = re.compile(
    r"^\.\. _([^:\n]+):\s*\n(?:\.\. _.*\s*\n)*(?:([^\w\s])\2{2,}\n)?(.+)\n([^\w\s])\4{2,}", re.M
)


def _html(source: str) -> nodes.raw:
    return nodes.raw("", source, format="html")


class _AnyDirective(Directive):
    """Takes no arguments or options, so that all of its text is content and nothing can be malformed."""

    has_content: ClassVar[bool] = True

    def run(self) -> list[nodes.Node]:
        name, body = self.name.lower(), self.content
        argument = self.block_text.partition("\n")[0].partition("::")[2].strip()
        if name in _UNSHOWN:
            return []
        if name in _INCLUDES or name.startswith("auto"):
            return [_html("<embed>")]
        if argument and (name not in _NOTICES or name.startswith(("version", "deprecated"))):
            body = body[1:]
        elif name in _NOTICES:
            argument = ""
        while body and (_OPTION.match(body[0]) or not body[0].strip()):
            body = body[1:]
        if name in _CODE:
            code = escape("\n".join(body))
            return [_html(f'<pre class="language-{escape(argument)}">{code}</pre>')]
        if name == "raw":
            return [_html("\n".join(body))] if argument == "html" else []
        if name == "image":
            return [_html(f'<img src="{escape(argument)}">')]
        box = nodes.container()
        if name == "figure":
            box += _html(f'<img src="{escape(argument)}">')
        elif name not in _UNTITLED and (title := f"{_NOTICES.get(name, '')} {argument}".strip()):
            box += [_html("<summary>"), *self.state.inline_text(title, self.lineno)[0], _html("</summary>")]
        self.state.nested_parse(body, self.content_offset, box)
        return [box]


def _convert(source: str) -> str:
    standard_directive, standard_role = directives.directive, roles.role
    titles = {found[1].lower(): found[3].strip() for found in _LABELLED_TITLE.finditer(source)}

    def any_role(name: str, _raw: str, text: str, *_: object, **__: object) -> tuple[list[nodes.Node], list[Any]]:
        text, name = nodes.unescape(text), name.rpartition(":")[2]
        label, target = named.groups() if (named := _TARGET.fullmatch(text)) else (text.lstrip("!"), text)
        if name == "ref" and target.lower() in titles:
            label = label if named else titles[target.lower()].replace("``", "")
            return [nodes.reference("", label, refuri=f"#{nodes.make_id(target)}")], []
        label = label.rpartition(".")[2].lstrip("~") if label.startswith("~") else label
        return [nodes.Text(label.replace("-->", "→")) if name in _PROSE_ROLES else nodes.literal("", label)], []

    def directive(name: str, *others: Any) -> Any:
        return standard_directive(name, *others) if name.lower() in _STANDARD else (_AnyDirective, [])

    def role(name: str, *others: Any) -> Any:
        return standard_role(name, *others)[0] or any_role, []

    directives.directive, roles.role = directive, role  # type: ignore[assignment]
    settings = {
        "_disable_config": True,
        "file_insertion_enabled": False,
        "report_level": 5,
        "halt_level": 5,
        "doctitle_xform": False,
        "initial_header_level": 1,
        "syntax_highlight": "none",
        "math_output": "MathJax none",
        "stylesheet_path": [],
        "strip_comments": True,
    }
    parts = publish_parts(source, writer="html5", settings_overrides=settings)
    if not parts["body"].strip() and max(map(len, source.split("\n"))) > 10_000:
        raise ValueError("a line is longer than 10,000 characters")
    return parts["body"]


if __name__ == "__main__":
    sys.stdout.buffer.write(_convert(sys.stdin.buffer.read().decode()).encode(errors="replace"))
