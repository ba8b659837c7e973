import pytest

from askonce.errors import StoreError
from askonce_bot.desk.batch import Batch


@pytest.mark.parametrize("error", [StoreError("The disk is full."), ValueError("a member's words")])
def test_a_write_that_fails_fails_alone(kb, caplog, error):
    def fail():
        kb.store.set_meta("half", "done")
        raise error

    batch = Batch(kb.store)
    writes = [batch.add(kb.store.set_meta, "before", "1"), batch.add(fail), batch.add(kb.store.set_meta, "after", "2")]
    batch.flush()
    assert [written.result() for written in writes] == [True, False, True]
    assert [kb.store.meta(key) for key in ("before", "half", "after")] == ["1", None, "2"]
    assert len(caplog.records) == 1
    assert "a member's words" not in caplog.text.rpartition("raise error")[2]
