"""How long work reports on itself."""

from collections.abc import Callable

# Called with what is being done, how much is done, and how much there is (0 when that is unknown).
Progress = Callable[[str, int, int], None]


def no_progress(task: str, done: int, total: int) -> None:
    pass
