import json


def test_preview_import_and_export(askonce, tmp_path):
    (tmp_path / "faq.csv").write_bytes("question,answer\nCafé?,At 9\nWhy?,\n".encode("cp1252"))
    preview = askonce("import", "faq.csv", "--dry-run").stdout
    assert preview.startswith("Café?\n   At 9\n")
    assert "Skipped row 3: 'Why?' has no answer." in preview
    assert "1 added, 0 updated, 0 unchanged, 1 skipped" in preview
    assert not (tmp_path / "faq.db").exists()

    report = json.loads(askonce("import", "faq.csv", "--json").stdout)
    assert (report["added"], report["skipped"], report["notes"][0]["reason"]) == (1, 1, "no_answer")
    askonce("export", "out.jsonl")
    assert (tmp_path / "out.jsonl").read_text("utf-8") == askonce("list", "--json").stdout
    (tmp_path / "asked.txt").write_text("Café?\r\n", "utf-16")
    assert "At 9" in askonce("ask", "--batch", "asked.txt").stdout


def test_an_export_with_the_collection_forgotten_leaves_the_file_alone(kb, askonce, tmp_path):
    kb.add("Where?", "Here", collection="-5")
    for _ in range(2):
        askonce("export", "faq.csv", "--collection=-5")
    assert "no entries to export" in askonce("export", "faq.csv", succeeds=False).stderr
    assert "Where?" in (tmp_path / "faq.csv").read_text("utf-8")
    assert "0 entries" in askonce("export", "faq.csv", "--force").stdout
    assert "Where?" not in (tmp_path / "faq.csv").read_text("utf-8")


def test_a_refused_file_stores_nothing(askonce, tmp_path):
    (tmp_path / "faq.csv").write_text("question,answer\nWhere?,Here\nPlans?,Free, Plus\n")
    assert "faq.csv, row 3" in askonce("import", "faq.csv", succeeds=False).stderr
    assert not (tmp_path / "faq.db").exists()
