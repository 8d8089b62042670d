import json
import subprocess
import sys
from pathlib import Path

import pytest


@pytest.mark.skipif(sys.platform != "linux", reason="the caps are Linux's")
@pytest.mark.parametrize("kind", ["projects", "recipes"])
def test_each_damaged_file_opens_or_gets_a_sentence(kind):
    command = [sys.executable, "-m", "tests.files.fuzzing", kind, "0", "500"]
    done = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    outcomes = json.loads(done.stdout)
    assert min(outcomes["opened"], outcomes["refused"]) > 50
