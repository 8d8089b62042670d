import os
import subprocess
import sys

import pytest

PROGRAM = """
import os, sys, threadpoolctl
from PySide6.QtWidgets import QApplication
from mshi_desktop.{}.main import main

def tell(*_):
    pools = [each for each in threadpoolctl.threadpool_info() if each["user_api"] == "blas"]
    print({{each["num_threads"] for each in pools}}, flush=True)
    os._exit(0)

QApplication.exec = tell
tell(main({}))
"""


@pytest.mark.parametrize(("part", "words"), [("gui", []), ("cli", ["segment", "x", "--out", "."])])
def test_the_programs_keep_blas_to_one_thread(part, words, tmp_path):
    own = {name: value for name, value in os.environ.items() if not name.endswith("_THREADS")}
    own |= dict.fromkeys(("XDG_CONFIG_HOME", "XDG_DATA_HOME"), str(tmp_path))
    command = [sys.executable, "-c", PROGRAM.format(part, words)]
    assert subprocess.check_output(command, env=own, cwd=tmp_path, text=True) == "{1}\n"
