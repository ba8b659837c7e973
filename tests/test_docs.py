import re
from pathlib import Path

import askonce
import askonce_bot

ROOT = Path(__file__).parents[1]


def is_named(name, page):
    return re.search(rf"`[^`\n]*\b{name}\b[^`\n]*`", (ROOT / "docs" / page).read_text("utf-8")) is not None


def test_every_export_and_method_is_documented():
    methods = [name for name in vars(askonce.KnowledgeBase) if not name.startswith("_") and name != "changing"]
    assert [name for name in (*askonce.__all__, *methods) if not is_named(name, "python.md")] == []
    assert [name for name in askonce_bot.__all__ if not is_named(name, "plugin.md")] == []


def test_every_link_between_pages_leads_somewhere():
    def anchors(page):
        headings = re.findall(r"(?m)^#+ (.*)", page.read_text("utf-8"))
        return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}

    broken = []
    for page in (*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")):
        for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
            target = page.parent / name if name else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append((page.name, name, anchor))
    assert broken == []
