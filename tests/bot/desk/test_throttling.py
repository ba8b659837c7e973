import pytest

from askonce_bot.desk.throttling import Expiring, Limit


@pytest.fixture
def clock(monkeypatch):
    now = [0.0]
    monkeypatch.setattr("askonce_bot.desk.throttling.monotonic", lambda: now[0])
    return now


def test_a_map_is_bounded_in_size_and_in_time(clock):
    held = Expiring(3, 10)
    for key in range(100):
        held.put(key, "value")
    assert (held.get(96), held.get(97)) == (None, "value")
    clock[0] = 10
    assert held.get(99) is None


def test_a_limit_slides(clock):
    limit, allowed = Limit(2, seconds=60), []
    for clock[0] in (0, 50, 59, 60, 61, 110):
        allowed.append(limit.allow("a"))
    assert allowed == [True, True, False, True, False, True]
    assert (limit.wait("a"), limit.wait("b")) == (10, 0)
