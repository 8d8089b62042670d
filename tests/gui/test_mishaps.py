"""What takes a process of its own: memory that really runs out, and a copy that is killed."""

import subprocess
import sys
from pathlib import Path

import pytest
from PySide6.QtWidgets import QApplication

from mshi_desktop.files.projects.loading import load_project

AT_WORK = """
import sys
from pathlib import Path
from PySide6.QtCore import QEventLoop, QSettings, QTimer
from mshi_desktop.gui.application import Application
from mshi_desktop.gui.help.faults import Faults
from mshi_desktop.gui.furnishing import main_window

def settle():
    while True:
        loop = QEventLoop()
        QTimer.singleShot(50, loop.quit)
        loop.exec()
        if not (window.workers.busy or window.session.running):
            return

application, image = Application(), Path(sys.argv[1])
settings = QSettings(str(image.with_suffix(".ini")), QSettings.Format.IniFormat)
window = main_window(settings, image.with_name("autosave"))
faults = Faults(window, image.with_name("log.txt"), window.autosave.write_now)
window.show()
window.opening.open(image)
settle()
window.commands.find_objects.trigger()
settle()
work = window.editor.work
"""
WAIT = """
window.autosave.write_now()
settle()
print(window.autosave.path, flush=True)
input()
"""
RUN_OUT = """
import numpy, psutil
process = psutil.Process()
process.rlimit(psutil.RLIMIT_AS, (process.memory_info().vms + (256 << 20), psutil.RLIM_INFINITY))
window.editor.apply("Too Much", lambda work: numpy.ones(1 << 30, bool))
settle()
assert "not enough memory" in faults.box.text() and window.editor.work is work

process.rlimit(psutil.RLIMIT_AS, (psutil.RLIM_INFINITY,) * 2)
faults.box.close()
window.autosave.write_now()
settle()
print(len(work.plane.objects), window.autosave.path)
"""


def other_copy(code, image):
    command = [sys.executable, "-c", AT_WORK + code, image]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    return subprocess.Popen(command, cwd=Path(__file__).parents[2], **pipes)


def test_the_autosave_of_another_copy_is_left_alone_until_that_is_killed(user, target):
    with other_copy(WAIT, user.file(target, "theirs.png")) as other:
        theirs = Path(other.stdout.readline().strip())
        before = theirs.read_bytes()
        user.window.autosave.offer_recovery()
        assert QApplication.activeModalWidget() is None
        user.open(target.T.copy())
        user.press("Ctrl+F")
        user.window.autosave.write_now()
        user.settle()
        assert len(list(theirs.parent.glob("*.mshi"))) == 2
        user.quit()
        assert theirs.read_bytes() == before
        other.kill()
    user.start()
    user.window.autosave.offer_recovery()
    user.answer("Recover")
    assert user.work.plane.image.name == "theirs.png" and user.objects


@pytest.mark.skipif(sys.platform != "linux", reason="the cap is Linux's")
def test_running_out_of_memory_is_told_and_loses_nothing(user, target):
    with other_copy(RUN_OUT, user.file(target)) as other:
        count, path = other.stdout.read().strip().split(" ", 1)
    assert len(load_project(Path(path))[0].plane.objects) == int(count) > 0
    assert "MemoryError" in (user.folder / "log.txt").read_text()
