"""Runs a command, and says what it cost."""

import json
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

ASKONCE = Path(sys.executable).with_name("askonce")

# A child's peak memory starts from its parent's, so a small process stands between.
_METER = (
    "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True);"
    "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
)


@dataclass(frozen=True)
class Run:
    output: str
    seconds: float
    peak_mb: float


def run(*command: object, text: str = "", cwd: Path | None = None) -> Run:
    start = time.perf_counter()
    metered = [sys.executable, "-S", "-c", _METER, *map(str, command)]
    done = subprocess.run(metered, input=text, capture_output=True, encoding="utf-8", cwd=cwd)
    if done.returncode:
        sys.exit(done.stderr)
    output, _, peak = done.stdout.rstrip().rpartition("\n")
    return Run(output, time.perf_counter() - start, int(peak) / 1024)


def run_peer(python: Path, job: str, **arguments: object) -> tuple[dict, Run]:
    done = run(python, Path(__file__).with_name("peers.py"), job, text=json.dumps(arguments))
    return json.loads(done.output.splitlines()[-1]), done
