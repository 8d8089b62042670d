"""The installed program on a real X server, which offscreen tests say nothing about."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(
    not (shutil.which("Xvfb") and shutil.which("xdotool")), reason="needs Xvfb and xdotool"
)


@pytest.fixture
def environment(tmp_path):
    server = subprocess.Popen(
        ["Xvfb", "-displayfd", "1", "-screen", "0", "1280x720x24"], stdout=subprocess.PIPE
    )
    display = f":{int(server.stdout.readline())}"
    folders = {
        name: str(tmp_path) for name in ("XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_RUNTIME_DIR")
    }
    yield os.environ | folders | {"DISPLAY": display, "QT_QPA_PLATFORM": "xcb"}
    server.terminate()
    server.communicate()


def test_opens_its_argument_and_quits_cleanly_at_once(environment):
    command = [Path(sys.executable).with_name("mshi-desktop"), "--sample", "coffee"]
    with subprocess.Popen(command, env=environment, stderr=subprocess.PIPE, text=True) as program:
        try:
            search = ["search", "--sync", "--onlyvisible", "--name", "coffee.png"]
            keys = ["windowfocus", "--sync", "sleep", "0.3", "key", "--window", "0", "ctrl+q"]
            subprocess.run(["xdotool", *search, *keys], env=environment, check=True, timeout=60)
            _, errors = program.communicate(timeout=120)
        finally:
            program.kill()
    assert program.returncode == 0
    assert "Traceback" not in errors
