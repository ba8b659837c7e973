import json


def test_a_source_is_added_synced_listed_and_dropped(kb, askonce, site, tmp_path):
    table = "Topic,Ask,Say\nShop,Where are you?,In Madrid.\nShop,When do you open?,At nine.\n"
    url = site.serve("/faq.csv", table)
    askonce("import", url, "--sync", "--question-column", "Ask", "--answer-column", "Say")
    (tmp_path / "more.csv").write_text("question,answer\nWho are you?,Us.\n")
    askonce("import", "more.csv", "--sync", "--collection=-5")

    site.serve("/faq.csv", status=500)
    (tmp_path / "more.csv").write_text("question,answer\nWho are you?,A shop.\n")
    done = askonce("sync", succeeds=False)
    assert "500 Internal Server Error" in done.stderr
    assert "more.csv: 0 added, 1 updated, 0 unchanged, 0 skipped, 0 removed." in done.stdout
    listed = [json.loads(line) for line in askonce("source", "list", "--json").stdout.splitlines()]
    assert [(each["location"], each["entries"], bool(each["error"])) for each in listed] == [
        (url, 2, True),
        (str(tmp_path / "more.csv"), 1, False),
    ]

    assert "1 kept, 0 removed" in askonce("source", "drop", "more.csv").stdout
    site.serve("/faq.csv", table.rpartition("Shop")[0])
    assert json.loads(askonce("sync", "--json").stdout)["removed"] == 1
    assert (kb.count(), kb.get(3, collection="-5").answer) == (1, "A shop.")
