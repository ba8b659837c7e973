"""Any document to one tree, within the limits."""

import io
import re
from collections import Counter
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from lxml.html import HtmlElement

from askonce.files import limits
from askonce.files.decoding import decode
from askonce.files.documents.blocks import HEADINGS
from askonce.files.documents.tidying import parse
from askonce.files.isolation import run_isolated
from askonce.files.problems import FileError

_DATA_URI = re.compile(r";base64,[\w+/=]+")


def tree_of(data: bytes, kind: str) -> HtmlElement:
    """`kind` is html, markdown, rst, docx or text."""
    if kind == "docx":
        _check_archive(data)
        return parse(run_isolated(Path(__file__).with_name("docx_process.py"), data).decode())
    text = decode(data)
    limit = limits.MAX_RST if kind == "rst" else limits.MAX_DOCUMENT
    if len(text) > limit and len(_DATA_URI.sub("", text)) > limit:
        raise FileError("too_much_text", limit=limit)
    if kind == "html":
        return parse(text)
    if text.count("\n") > limits.MAX_ELEMENTS:
        raise FileError("too_many_elements", limit=limits.MAX_ELEMENTS)
    if kind == "rst":
        return parse(run_isolated(Path(__file__).with_name("rst_process.py"), text.encode(), failure="syntax").decode())

    from askonce.files.documents.from_markdown import markdown_to_html, text_to_html

    root = parse(markdown_to_html(text) if kind == "markdown" else text_to_html(text))
    _add_anchors(root)
    return root


def _check_archive(data: bytes) -> None:
    try:
        members = ZipFile(io.BytesIO(data)).infolist()
    except (BadZipFile, ValueError, NotImplementedError) as error:
        raise FileError("damaged", detail="not DOCX inside") from error
    if sum(member.file_size for member in members) > limits.MAX_UNPACKED:
        raise FileError("unpacks_too_large", limit=limits.MAX_UNPACKED)
    if sum(member.file_size for member in members if member.filename.endswith(".xml")) > limits.MAX_WORD_XML:
        raise FileError("unpacks_too_large", limit=limits.MAX_WORD_XML)


def _add_anchors(root: HtmlElement) -> None:
    """As GitHub names them. Most generators agree with it."""
    seen = Counter[str]()
    for heading in root.iter(*HEADINGS):
        if "data-line" in heading.attrib and heading.find("a[@id]") is None:
            slug = re.sub(r"[^\w\- ]", "", heading.text_content().strip().lower()).replace(" ", "-")
            heading.set("id", f"{slug}-{seen[slug]}" if seen[slug] else slug)
            seen[slug] += 1
