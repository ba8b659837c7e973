"""A program that runs another with a limit on its memory. Usage: limited_process.py BYTES PROGRAM [ARGUMENT ...]

Such a program imports nothing of askonce, which would take longer than its work.
"""

import runpy
import sys
from contextlib import suppress


def main() -> None:
    memory, sys.argv = int(sys.argv[1]), sys.argv[2:]
    with suppress(ImportError, ValueError):  # Not every system has this limit.
        import resource

        resource.setrlimit(resource.RLIMIT_AS, (memory, memory))
    sys.modules["numpy"] = None  # type: ignore[assignment]  # openpyxl would load it, with a stack for each core.
    runpy.run_path(sys.argv[0], run_name="__main__")


if __name__ == "__main__":
    main()
