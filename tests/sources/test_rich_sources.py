"""A source's follow-ups, translations and files."""

from askonce import Translation
from askonce.sources import Mirror, Origin, read_origin

HEADER = "id,question,answer,answer (zh),follow-ups,follow-up only,files\n"
INSTALL = "7,Install?,On what?,什么系统,Phone -> 8,,\n"
STORE = "8,Android,From the store,,Back -> Install?,yes,\n"
REMOVE = "9,Remove?,From what?,,Phone -> 5,,photo: attachment:gone\n5,Android,Hold the icon,,,yes,\n"


def test_follow_ups_and_translations_arrive_and_stay_current(kb, tmp_path):
    def leads():
        return {e.answer: [kb.get(each.entry_id).answer for each in e.markup.follow_ups] for e in kb.entries()}

    kb.add("Android", "Staff's own")
    mirror, path = Mirror(kb), tmp_path / "faq.csv"
    path.write_text(HEADER + INSTALL, "utf-8")
    assert [note.reason for note in mirror.add(read_origin(Origin(str(path)))).notes] == ["follow_up_lost"]
    path.write_text(HEADER + REMOVE + INSTALL + STORE, "utf-8")
    assert [note.reason for note in mirror.sync(1).report.notes] == ["file_left_behind"]
    assert leads() == {
        "Staff's own": [],
        "On what?": ["From the store"],
        "From the store": ["On what?"],
        "From what?": ["Hold the icon"],
        "Hold the icon": [],
    }
    assert kb.get(2).translations == (Translation("zh", "什么系统"),)
    path.write_text(HEADER + REMOVE + INSTALL + STORE.replace("Install?", "Remove?"), "utf-8")
    assert (mirror.sync(1).report.updated, leads()["From the store"]) == (1, ["From what?"])
