"""Parses HTML, removes what surrounds a page's text, and gives the same tags to things that look the same."""

import re
from collections import Counter
from itertools import islice

from lxml import etree, html
from lxml.html import HtmlElement

from askonce.files.documents.blocks import BOXES, HEADINGS
from askonce.files.labels import QUESTION_LABEL
from askonce.files.limits import MAX_ELEMENTS, MAX_HTML_DEPTH
from askonce.files.problems import FileError

# The parser drops whatever follows </html>, and lxml cannot move text that holds control characters.
_UNPARSED = re.compile(
    r"</(?:html|body)\s*>|[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]"
    r"|&#(?:0*(?:[0-8]|1[124-9]|2\d|3[01]|6553[45])(?!\d)|x0*(?:[0-8bcef]|1[\da-f]|fff[ef])(?![\da-f]));?",
    re.IGNORECASE,
)
_UNSEEN = ("head", "script", "style", "svg", "noscript", "select", "textarea", "input", "dialog", "canvas")
_ENTRY = re.compile(r"^details|(?:faq|accordion|qa)[_-]*(?:item|entry)", re.IGNORECASE)
_FURNITURE = re.compile(
    r"(?:^|[\s_-])(?:nav|navbar|navigation|navheader|navfooter|menu|mainmenu|toc|(?:sphinx)?sidebar|breadcrumbs?|footer"
    r"|pagination|pager|banner|contentinfo|search|feedback|votes?|rating|share|related|cookies?|comments"
    r"|last-?updated|edit-?(?:link|page)|source-file)(?:$|[\s_-])",
    re.IGNORECASE,
)
_ORNAMENT = re.compile(
    r"(?:^|\s)(?:sr-only|visually-hidden|screen-reader-text|linenos?|linenodiv|line-numbers-wrapper|lnt?|lang"
    r"|material-(?:icons|symbols)\S*|mw-editsection|VPBadge)(?:$|\s)"
)
_FOLD_CLASS = re.compile(
    r"(?:^|[\s_-])(?:question|(?:faq|qa)[_-]+(?:q|title|header|heading)|collapsible$|accordion$"
    r"|(?:accordion|collapse|collapsible|toggle|panel|admonition|custom-block|spoiler)[\w-]{0,8}?"
    r"(?:title|header|heading|head|button|trigger|toggle|label))(?:$|[\s_])",
    re.IGNORECASE,
)
_TOGGLES = ("aria-expanded", "aria-controls", "data-toggle", "data-bs-toggle")
_BOLD_STYLE = re.compile(r"font-weight: ?(?:bold|[6-9]00)")
_TO_TOP = re.compile(
    r"\W*(?:(?:(?:go |jump |scroll )?back|return|go|jump|scroll|up)(?: up)?(?: to)?(?: the)? )?"
    r"(?:top(?: of (?:the )?page)?|(?:table of )?contents|toc|index)\W*"
    r"|\W*(?:返回|回到?)(?:顶部|頂部|目录|目錄|页首)\W*"
    r"|[\W_]*",
    re.IGNORECASE,
)
_DATELINE = re.compile(
    r"(?:this page (?:was )?)?last (?:modified|updated|edited).{0,50}|最后(?:更新|修改).{0,30}", re.I
)
_UNFOLD = re.compile(r"\W*(?:click (?:here )?to (?:expand|open|show)|点[击我此]?(?:展开|查看)(?:答案|详情)?)\W*", re.I)
_UNRENAMED = (*HEADINGS, "dt", "li", "summary")
_SMALL = 400  # characters; furniture with more text than this outside its links is taken for content
_LONGEST_FOLD = 300  # characters


def parse(source: str) -> HtmlElement:
    if source.count("<") > 2 * MAX_ELEMENTS:
        raise FileError("too_many_elements", limit=MAX_ELEMENTS)
    parser = html.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    source = _UNPARSED.sub("", source)
    root = etree.fromstring(source.encode(errors="replace"), parser) if source.strip() else None
    if root is None:
        raise FileError("empty")
    depth = 0
    for action, _ in etree.iterwalk(root, events=("start", "end")):
        depth += 1 if action == "start" else -1
        if depth > MAX_HTML_DEPTH:
            raise FileError("too_deep", limit=MAX_HTML_DEPTH)
    return root


def tidy_page(root: HtmlElement, *, is_site: bool) -> HtmlElement:
    """The element that holds the text. Only a page of a site has menus and footers around it."""
    etree.strip_elements(root, *_UNSEEN, with_tail=False)
    _name_tabs(root)
    if is_site:
        root = _without_furniture(root)
    _drop(root, [element for element in root.iterdescendants() if _is_unwanted(element)])
    for element in list(root.iterdescendants()):
        _standardise(element)
    return root


def _without_furniture(root: HtmlElement) -> HtmlElement:
    prose, marks = _prose(root)
    for main in (*root.iter("main"), *root.iterfind(".//*[@role='main']"), *root.iter("article")):
        is_inside = main is not root and any(ancestor is root for ancestor in main.iterancestors())
        holds_the_text = is_inside and 2 * prose[main] > prose[root] and marks[root] - marks[main] < 3
        if holds_the_text and (main.tag != "article" or len(root.findall(".//article")) == 1):
            root = main
    _drop(root, [element for element in root.iterdescendants(*BOXES) if _is_furniture(element, prose, prose[root])])
    return root


def _is_furniture(element: HtmlElement, prose: Counter[HtmlElement], whole: int) -> bool:
    names = f"{element.tag!s} {element.get('class', '')} {element.get('role', '')}"
    if element.tag == "div" and not (len(element) and element[0].tag in (*HEADINGS, "span")):
        names += f" {element.get('id', '')}"  # Otherwise the id is made of a heading's words.
    is_small, is_minor = prose[element] < _SMALL, 2 * prose[element] < whole
    if element.tag in ("nav", "footer") or "footer" in names.split():
        return is_small or is_minor
    if element.tag == "address":  # Within an answer, it is where to find someone.
        return is_minor and element.getnext() is None and next(element.iterancestors()).tag == "body"
    if element.tag in ("aside", "header") and len(element.findall(".//a")) > 2:
        return is_minor and prose[element] < len(element.text_content().strip()) / 2
    is_entry = element.tag in HEADINGS or _ENTRY.search(names)  # Its classes may name its subject, such as cookies.
    return is_small and is_minor and not is_entry and _FURNITURE.search(names) is not None


def _prose(root: HtmlElement) -> tuple[Counter[HtmlElement], Counter[HtmlElement]]:
    """For each element, how many characters and how many question marks it holds outside links."""
    sizes, marks = Counter[HtmlElement](), Counter[HtmlElement]()
    for _, element in etree.iterwalk(root, events=("end",)):
        if element.tag != "a" or "href" not in element.attrib:
            text = "".join([(element.text or "").strip(), *((child.tail or "").strip() for child in element)])
            sizes[element] = len(text) + sum(sizes[child] for child in element)
            marks[element] = text.count("?") + text.count("？") + sum(marks[child] for child in element)
    return sizes, marks


def _name_tabs(root: HtmlElement) -> None:
    """Tabs have their names in a row of their own. Each goes above its panel."""
    rows = "//*[@role='tablist' or contains(@class, 'tabbed-labels') or @class='tabs']"
    for row in root.xpath(rows):
        names = [name for tab in row if (name := tab.text_content().strip())]
        following = list(islice(row.itersiblings(), len(names)))
        # The panels follow the row, or are held by the element that does.
        panels = following if not following or following[0].get("role") == "tabpanel" else list(following[0])
        if len(panels) == len(names) > 1:
            for name, panel in zip(names, panels, strict=True):
                panel.addprevious(html.fromstring("<p><b></b></p>"))
                panel.getprevious()[0].text = name
            row.drop_tree()


def _is_unwanted(element: HtmlElement) -> bool:
    tag = element.tag
    if tag == "a" and "#" in element.get("href", ""):  # a heading's permalink, or a way back to the top
        text = element.text_content().strip()
        is_wordless = not any(map(str.isalnum, text))
        has_picture = element.find(".//img") is not None
        return (
            len(text) < 40 and not has_picture and bool(_TO_TOP.fullmatch(text)) and (is_wordless or _is_alone(element))
        )
    if tag in ("p", "small") and len(element) < 3 and _DATELINE.fullmatch(element.text_content().strip()):
        return True
    if tag == "summary" and _UNFOLD.fullmatch(element.text_content()):
        return True
    if tag == "button":
        return not _is_fold(element) and not any(True for _ in element.iterancestors(*HEADINGS))
    if tag in ("span", "i") and element.get("aria-hidden") == "true":
        return True
    return "class" in element.attrib and _ORNAMENT.search(element.get("class", "")) is not None


def _is_alone(link: HtmlElement) -> bool:
    """Whether no sentence runs through the link."""
    previous, parent = link.getprevious(), link.getparent()
    before = previous.tail if previous is not None else parent.text if parent is not None else ""
    leads_back = re.search(r"(?i)back|返回|回到", link.text_content()) is not None
    follows_word, precedes_word = (before or "").rstrip()[-1:].isalnum(), (link.tail or "").lstrip(" ")[:1].isalnum()
    return (leads_back or not follows_word) and not precedes_word


def _drop(root: HtmlElement, unwanted: list[HtmlElement]) -> None:
    """All at once: one by one, the text after each would be copied again and again."""
    parents = set()
    for element in unwanted:
        parent = element.getparent()
        assert parent is not None
        anchor = element.get("id") or element.get("name") or element.get("href", "").partition("#")[2]
        if parent.tag in HEADINGS and anchor and not any(map(str.isalnum, element.text_content())):
            parent.set("data-anchor", anchor)
        parents.add(parent)
        element.tag = "unwanted"
    etree.strip_elements(root, "unwanted", with_tail=False)
    for parent in parents:
        if not len(parent) and not (parent.text or "").strip("[]()| \n") and parent.tag not in ("span", "code", "pre"):
            parent.text = ""  # the brackets around a link


def _standardise(element: HtmlElement) -> None:
    tag = element.tag
    if tag in ("iframe", "video", "audio"):
        source = next(filter(None, (each.get("src") for each in element.iter())), "")
        label = element.get("title", "")
        element.clear(keep_tail=True)
        element.tag = "embed"
        element.attrib.update({"src": source, "alt": label})
    elif not element.attrib and tag != "button":
        return
    elif element.get("role") == "heading" and element.get("aria-level", "") in tuple("123456"):
        element.tag = f"h{element.get('aria-level')}"
    elif "question" in element.classes and (after := element.getnext()) is not None and "answer" in after.classes:
        _label(element)
    elif _is_fold(element):
        heading = next(element.iterancestors(*HEADINGS), None)
        if heading is not None:
            heading.tag = "summary"
        elif tag not in HEADINGS or "accordion" in element.get("class", "") or any(map(element.get, _TOGGLES)):
            element.tag = "summary"
    elif tag in ("span", "font") and _BOLD_STYLE.search(element.get("style", "")):
        element.tag = "b"
    elif tag == "span" and "literal" in element.classes:
        element.tag = "code"
    elif tag == "b" and "font-weight:normal" in element.get("style", ""):  # Google Docs wraps a whole text in this.
        element.tag = "span"
    elif tag == "img" and element.get("data-src"):  # It is loaded when it comes into view.
        element.set("src", element.get("data-src", ""))


def _label(question: HtmlElement) -> None:
    """Gives a question that only its class marks the label that others type. A cell with its number goes."""
    for cell in question.findall("td"):
        if not any(map(str.isalpha, cell.text_content())):
            cell.drop_tree()
        cell.tag = "span"
    if question.tag not in _UNRENAMED:
        question.tag = "p"  # An answer does not end where a paragraph does.
    first = next((each for each in question.iter() if (each.text or "").strip()), None)
    if first is not None and not QUESTION_LABEL.match(question.text_content().strip()):
        first.text = f"Q: {first.text}"


def _is_fold(element: HtmlElement) -> bool:
    """Whether it is the line that opens an accordion's panel, or the title of a box."""
    is_named = _FOLD_CLASS.search(element.get("class", "")) or any(name in element.attrib for name in _TOGGLES)
    if not is_named and element.tag != "button":
        return False
    text = element.text_content().strip()
    if not text or len(text) > _LONGEST_FOLD or not (is_named or text.rstrip("+ \n").endswith(("?", "？"))):
        return False
    # A wrapper around a question and its answer may have such a class too.
    leaves = [box for box in element.iterdescendants(*BOXES) if next(box.iterdescendants(*BOXES), None) is None]
    worded = [words for box in leaves if any(map(str.isalpha, words := box.text_content().strip()))]
    return not worded or sum(map(str.isalpha, worded[0])) == sum(map(str.isalpha, text))
