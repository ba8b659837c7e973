import json
import os
import subprocess
import sys
from pathlib import Path


def test_a_kill_loses_nothing_acknowledged_and_leaves_no_half_change():
    script = Path(__file__).with_name("killing.py")
    environment = os.environ | {"PYTHONPATH": str(script.parents[1]), "OPENBLAS_NUM_THREADS": "1"}
    done = subprocess.run([sys.executable, script, "15"], env=environment, capture_output=True, text=True, timeout=600)
    assert done.returncode == 0, done.stderr
    hits = json.loads(done.stdout)
    assert sum(hits.values()) == 15 > hits.get("between", 0)
