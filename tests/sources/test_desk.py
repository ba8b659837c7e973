import time
from typing import get_args

import pytest

from askonce.sources import Mirror, Origin, SourceError
from askonce.sources.source_errors import Cause
from askonce_bot import Config
from askonce_bot.desk import Desk
from askonce_bot.desk.authoring import Author
from askonce_bot.desk.refusal import Refusal
from askonce_bot.desk.sources import cause_of, news_of_failure
from askonce_bot.desk.throttling import DAY, HOUR
from askonce_bot.locales import catalogue

OWNER, ADMIN = 1, 2
TABLE = "question,answer\nWhere are you?,In Madrid.\n"


@pytest.fixture
def desk(kb):
    return Desk(kb, Config(ranker="tfidf", owners=[OWNER]))


@pytest.fixture
def sources(desk):
    return desk.sources


def test_only_an_owner_names_an_address_or_a_path(kb, sources, site, new_sheet):
    for location in (site.serve("/faq.csv", TABLE), str(new_sheet().save())):
        with pytest.raises(Refusal):
            sources.add(ADMIN, Author("-5", "Bob"), Origin(location), sync=False, dry_run=True)
    assert site.requests == []
    assert sources.add(OWNER, Author("-5", "Ada"), Origin(location), sync=False).added == 4
    assert sources.of("-5") == []


def test_staff_reach_only_their_own_collections_sources(sources, sheet):
    by = Author("-5", "Bob")
    for action in (lambda: sources.sync(by, 1), lambda: sources.drop(by, 1), lambda: sources.entry_ids("-5", 1)):
        with pytest.raises(Refusal):
            action()
    assert sources.entry_ids("shared", 1) == [1, 2, 3, 4]


def test_a_source_is_read_daily_and_its_failure_is_told_once(kb, sources, site):
    sources.add(OWNER, Author("shared", "Ada"), Origin(site.serve("/faq.csv", TABLE)))
    site.serve("/faq.csv", status=503)
    assert sources.sync_due(time.time() + DAY - HOUR) == sources.untold() == []
    assert len(sources.sync_due(time.time() + DAY)) == 1
    (failing,) = sources.untold()
    assert all(part in news_of_failure(catalogue("zh"), failing) for part in ("/faq.csv", "服务器返回了 503"))
    sources.told(failing.id)
    site.serve("/faq.csv", "")
    assert (len(sources.sync_due(time.time() + HOUR)), sources.untold()) == (1, [])
    assert sources.sync_due(time.time() + HOUR) == []  # An empty file does not mend itself.
    site.serve("/faq.csv", TABLE.replace("Madrid", "Lima"))
    sources.sync_due(time.time() + DAY)
    assert kb.get(1).answer == "In Lima."
    site.serve("/faq.csv", "")
    sources.sync_due(time.time() + DAY)
    assert "holds no questions" in news_of_failure(catalogue("en"), sources.untold()[0])


def test_a_refused_groups_source_waits_until_the_group_is_approved(desk, sources, site):
    sources.add(OWNER, Author("-5", "Ada"), Origin(site.serve("/faq.csv", TABLE)))
    site.serve("/faq.csv", status=404)
    assert len(sources.sync_due(time.time() + DAY)) == 1
    desk.settings.set_status("-5", "refused")
    assert sources.sync_due(time.time() + DAY) == sources.untold() == []
    assert len(site.requests) == 2
    desk.settings.set_status("-5", "approved")
    assert len(sources.sync_due(time.time() + DAY)) == len(sources.untold()) == 1


def test_a_bug_in_one_sync_holds_up_no_other_source(sources, sheet, new_sheet, monkeypatch):
    new_sheet("other.csv", {"Who are you?": "Us."}).add()
    sync = Mirror.sync
    monkeypatch.setattr(Mirror, "sync", lambda self, id_, **options: sync(self, id_, **options) if id_ == 2 else 1 / 0)
    assert [bool(outcome.failure) for outcome in sources.sync_due(time.time() + DAY)] == [True, False]
    assert [source.id for source in sources.untold()] == [1]


def test_every_cause_has_its_words():
    for error in (SourceError(cause, "it") for cause in get_args(Cause)):
        assert len({str(error), cause_of(catalogue("en"), error), cause_of(catalogue("zh"), error)}) == 3
