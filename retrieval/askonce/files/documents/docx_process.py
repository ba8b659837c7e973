"""A program that reads a Word file from standard input, and prints HTML with the pictures as data URIs."""

import io
import sys
from collections import Counter
from typing import Any

import mammoth
from mammoth import documents, transforms

_STYLES = "\n".join(
    [
        "p[style-name='Title'] => h1:fresh",
        *(f"p[style-name='Heading {level}'] => h{min(level + 1, 6)}:fresh" for level in range(1, 10)),
        *(f"p.Heading{level} => h{min(level + 1, 6)}:fresh" for level in range(1, 10)),
        "p[style-name^='toc'] => !",
        "p[style-name^='Contents '] => !",
        "p[style-name^='Question'] => summary:fresh",
        "p[style-name^='FAQ Question'] => summary:fresh",
        "p[style-name='问题'] => summary:fresh",
        *(f"p[style-name='{name}'] => pre:separator('\\n')" for name in ("Code", "Source Code", "HTML Preformatted")),
        *(f"r[style-name='{name}'] => code" for name in ("Verbatim Char", "HTML Code")),
        "p[style-name='Quote'] => blockquote > p:fresh",
        # Word's own list styles hold their numbering in the style.
        "p[style-name^='List Bullet'] => ul > li:fresh",
        "p[style-name^='List Number'] => ol > li:fresh",
        "r[style-name='Emphasis'] => em",
        "u => u",
    ]
)
_USUAL_SIZE = 11  # points, where a run does not give one
_LONGEST_HEADING = 200  # characters


def _text(element: Any) -> str:
    return "".join(text.value for text in transforms.get_descendants_of_type(element, documents.Text))


def _sizes(element: Any) -> Counter[float]:
    """Characters by their size."""
    sizes = Counter[float]()
    for run in transforms.get_descendants_of_type(element, documents.Run):
        sizes[run.font_size or _USUAL_SIZE] += len(_text(run).strip())
    return +sizes


def _with_headings(document: Any) -> Any:
    """Many people make a heading by enlarging a line. The larger it is, the higher it ranks."""
    paragraphs = [child for child in document.children if isinstance(child, documents.Paragraph)]
    sizes = [_sizes(paragraph) for paragraph in paragraphs]
    totals = Counter[float]()
    for each in sizes:
        totals.update(each)
    # The text is in the smallest size that is common: short answers may take up less room than their questions.
    usual = min((size for size, count in totals.items() if 5 * count >= totals.total()), default=_USUAL_SIZE)
    enlarged = [
        (paragraph, min(each))
        for paragraph, each in zip(paragraphs, sizes, strict=True)
        if each and min(each) >= usual + 1.5 and each.total() <= _LONGEST_HEADING
        if not (paragraph.style_name or "").lower().startswith(("heading", "title", "toc"))
    ]
    ranks = sorted({size for _, size in enlarged}, reverse=True)
    has_styles = any((paragraph.style_name or "").lower().startswith("heading") for paragraph in paragraphs)
    for paragraph, size in enlarged if not has_styles else ():
        paragraph.style_id, paragraph.style_name = f"Heading{min(ranks.index(size) + 1, 5)}", None
    return document


def _picture(image: Any) -> Any:
    try:
        return mammoth.images.data_uri(image)
    except KeyError:  # The archive lacks it.
        return mammoth.images.img_element(lambda _: {"src": ""})(image)


if __name__ == "__main__":
    converted = mammoth.convert_to_html(
        io.BytesIO(sys.stdin.buffer.read()),
        style_map=_STYLES,
        transform_document=_with_headings,
        convert_image=_picture,
        include_embedded_style_map=False,
        external_file_access=False,
    )
    sys.stdout.buffer.write(converted.value.encode(errors="replace"))
