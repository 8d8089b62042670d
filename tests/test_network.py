"""Only a scheduler's address makes the application use the network.

The work runs in a process of its own. That and its workers end at the first use of a socket, so
nothing is ever sent.
"""

import os
import socket
import subprocess
import sys
from pathlib import Path

import imageio.v3 as iio
import pydicom.examples
import pytest

WATCH = """
import os, socket, sys

def note(text):
    with open(os.environ["NOTES"], "a") as notes:
        print(text, file=notes)

def watch(event, arguments):
    local = event == "socket.__new__" and arguments[1] == getattr(socket, "AF_UNIX", None)
    # Qt's own sockets would raise no event, so its module for them must never load.
    qt = event == "import" and arguments[0] == "PySide6.QtNetwork"
    if qt or (event.startswith("socket.") and event != "socket.gethostname" and not local):
        note(f"{event} {arguments[:2]}")
        os._exit(1)

note("watched")
sys.addaudithook(watch)
"""
COMMANDS = """
from mshi_desktop.cli.main import main

for words in (
    "segment in/a.png --out one --export labels,overlay.pdf,report,playback.mp4,csv,rois,qupath",
    "segment scan.dcm --out one --method otsu",
    "compare in/b.tif --out compared",
    "batch in --out all --workers 2",
):
    assert main(words.split()) == 0, words
"""
WINDOW = """
from pathlib import Path
from PySide6.QtCore import QEventLoop, QSettings, QTimer
from mshi_desktop.gui.help.about import About
from mshi_desktop.gui.application import Application
from mshi_desktop.gui.furnishing import main_window

def wait_for(condition):
    while not condition() or window.workers.busy:
        loop = QEventLoop()
        QTimer.singleShot(20, loop.quit)
        loop.exec()

application = Application()
window = main_window(QSettings("settings.ini", QSettings.Format.IniFormat), Path("autosave"))
window.show()
window.opening.open(Path("in/a.png"))
wait_for(lambda: window.session.result and not window.session.running)
window.comparing.toggle.trigger()
wait_for(lambda: not any(each.stale for each in window.comparing.field.entrants))
About(window).open()
window.learning.start(1)
wait_for(lambda: window.learning.tutor.findings)
window.close_unasked()
window.workers.join()
"""


@pytest.fixture
def watched(tmp_path, photograph):
    """Run code, and return its process and the notes of each process that it led to."""
    (tmp_path / "in").mkdir()
    for name in ("a.png", "b.tif"):
        iio.imwrite(tmp_path / "in" / name, photograph)
    pydicom.examples.ct.save_as(tmp_path / "scan.dcm")
    (tmp_path / "sitecustomize.py").write_text(WATCH)
    folders = os.pathsep.join(map(str, [tmp_path, Path(__file__).parents[1]]))
    environment = os.environ | {"PYTHONPATH": folders, "NOTES": str(tmp_path / "notes")}

    def run(code):
        how = {"cwd": tmp_path, "env": environment, "stderr": subprocess.PIPE, "text": True}
        done = subprocess.run([sys.executable, "-c", code], timeout=240, **how)
        return done, (tmp_path / "notes").read_text().splitlines()

    return run


def test_the_commands_and_their_workers_use_no_socket(watched):
    done, notes = watched(COMMANDS)
    assert set(notes) == {"watched"} and len(notes) > 2
    assert done.returncode == 0, done.stderr


def test_the_window_uses_no_socket(watched):
    done, notes = watched(WINDOW)
    assert set(notes) == {"watched"}
    assert done.returncode == 0 and "Traceback" not in done.stderr, done.stderr


def test_a_scheduler_does_and_is_noticed(watched):
    with socket.create_server(("127.0.0.1", 0)) as server:
        words = f"batch in --out all --scheduler tcp://127.0.0.1:{server.getsockname()[1]}"
        _, notes = watched(f"from mshi_desktop.cli.main import main; main({words.split()})")
    assert notes[-1].startswith("socket.")
