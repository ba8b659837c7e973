from pathlib import Path

import pytest

from web_site import Site


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if item.path.is_relative_to(Path(__file__).parent):
            item.add_marker(pytest.mark.xdist_group("web"))


@pytest.fixture(scope="session")
def running_site(tmp_path_factory):
    with Site(tmp_path_factory.mktemp("site")).running() as site:
        yield site


@pytest.fixture
def site(running_site):
    """All tests share it, and each works in a group of its own. Any unexpected exception in it fails the test."""
    logged = len(running_site.log.read_text("utf-8"))
    yield running_site
    while running_site.visitors:
        running_site.visitors.pop().close()
    news = running_site.log.read_text("utf-8")[logged:]
    assert "Unexpected" not in news and "Traceback" not in news, news


@pytest.fixture
def group(site):
    return site.group()


@pytest.fixture
def ann(site, group):
    return site.signed_in(site.ann, group)


@pytest.fixture
def add(site, group):
    def add(question="How do I reset my password?", answer="Press Forgot password.", **options):
        return site.kb.add(question, answer, **{"collection": group} | options)

    return add
