import pytest

from askonce.files import FileError, folders, read_faq


def fill(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def test_every_faq_in_a_folder_is_read_and_the_other_files_are_named(tmp_path):
    files = {
        "_config.yml": "title: Shop\ntheme: dark",
        "a.csv": "question,answer\nWhere?,Here",
        "help/orders.md": "# Orders\n## Can I pay?\nYes\n## Can I cancel?\nNo",
        "help/refund.md": "---\ntitle: How do I get a refund?\n---\nAsk us.",
        "index.md": "# Welcome\nHello",
        ".git/old.csv": "question,answer\nOld?,Yes",
        "logo.svg": "<svg/>",
    }
    fill(tmp_path, files)
    faq = read_faq(tmp_path)
    assert [(str(row.place), row.entry.category, row.entry.question) for row in faq.rows] == [
        ("a.csv, row 2", "", "Where?"),
        ("help/orders.md, line 2", "Orders", "Can I pay?"),
        ("help/orders.md, line 4", "Orders", "Can I cancel?"),
        ("help/refund.md, item 1", "", "How do I get a refund?"),
    ]
    assert [(note.reason, note.place.file) for note in faq.notes] == [
        ("file_ignored", "_config.yml"),
        ("file_ignored", "index.md"),
    ]


def test_one_broken_file_or_too_many_refuse_the_folder(tmp_path, monkeypatch):
    fill(tmp_path, {"a.csv": "question,answer\nWhere?,Here", "b.csv": 'question,answer\nWhy?,"So'})
    with pytest.raises(FileError, match=r"b\.csv, row 2: a double quote"):
        read_faq(tmp_path)
    monkeypatch.setattr(folders, "MAX_FILES", 1)
    with pytest.raises(FileError, match="limit of 1 files"):
        read_faq(tmp_path)
