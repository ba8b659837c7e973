import logging

import pytest

from fake_telegram import FakeTelegram, serving
from fake_telegram.scene import Scene


def pytest_configure(config):
    # python-telegram-bot gives this warning to itself whenever it builds a RetryAfter.
    config.addinivalue_line("filterwarnings", "ignore:.*attribute `retry_after`")


@pytest.fixture
def tg(monkeypatch):
    monkeypatch.setattr("askonce_bot.telegram.albums._QUIET", 0.2)
    return FakeTelegram(group_limit=None, overall_limit=None)


@pytest.fixture
async def api_url(tg):
    async with serving(tg) as url:
        yield url


@pytest.fixture
async def stage(tg, api_url, kb, caplog):
    """A scene whose bot has not been started. Any unexpected exception in the bot fails the test."""
    scene = Scene(tg, api_url, kb)
    yield scene
    await scene.stop()
    records = caplog.get_records("call") + caplog.records
    assert not [r.getMessage() for r in records if r.levelno >= logging.ERROR and "Unexpected" in r.getMessage()]


@pytest.fixture
async def s(stage):
    await stage.start()
    return stage
