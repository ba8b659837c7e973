"""Runs a library that opens files in a process of its own.

A few stray cells can make one allocate gigabytes, and abort when that fails. Others take minutes over odd input, or
change global tables. None of that may happen to the bot, which is also spared the memory that they take up.
"""

import subprocess
import sys
from pathlib import Path

from askonce.files import limits
from askonce.files.problems import FileError, Problem


def run_isolated(program: Path, data: bytes, *arguments: int, failure: Problem = "damaged") -> bytes:
    """What the program prints for this input."""
    launcher = Path(__file__).with_name("limited_process.py")
    command = [sys.executable, "-P", *map(str, (launcher, limits.MAX_MEMORY, program, *arguments))]
    try:
        done = subprocess.run(command, input=data, capture_output=True, check=False, timeout=limits.MAX_SECONDS)
    except subprocess.TimeoutExpired as error:
        raise FileError("too_slow", limit=limits.MAX_SECONDS) from error
    if not done.returncode:
        return done.stdout
    complaint = done.stderr.decode(errors="replace").strip()
    cause, _, detail = complaint.rpartition("\n")[2].partition(": ")
    if "memory allocation" in complaint or "Cell limit" in complaint:
        raise FileError("too_many_cells", limit=limits.MAX_CELLS)
    if cause == "MemoryError":
        raise FileError("unpacks_too_large", limit=limits.MAX_UNPACKED)
    if cause == "RecursionError":
        raise FileError("too_deep", limit=limits.MAX_DEPTH)
    raise FileError(failure, detail=detail or cause)
