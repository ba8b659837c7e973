from askonce import Entry, KnowledgeBase, Settings


def test_no_question_leads_to_an_entry_that_is_only_a_follow_up(tmp_path):
    with KnowledgeBase(tmp_path / "faq.db", Settings(ranker="tfidf")) as kb:
        _, shown = kb.put(
            [
                Entry("Install on Android", "Get the APK.", follow_up_only=True),
                Entry("How do I install it?", "Pick one."),
            ]
        )
        for text in ("Install on Android", "how do I install it on android"):
            assert [candidate.entry for candidate in kb.ask(text).candidates] == [shown]
