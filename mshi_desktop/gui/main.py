"""`mshi-desktop`: start the application."""

import argparse
import gc
import signal
import sys
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path

lazy from PySide6.QtCore import QSettings, QStandardPaths, Qt

from mshi_desktop.assets import samples
from mshi_desktop.lessons.words import lessons
from mshi_desktop.threads import use_one_blas_thread
lazy from mshi_desktop.gui.application import Application
lazy from mshi_desktop.gui.furnishing import furnish
lazy from mshi_desktop.gui.help.faults import Faults
lazy from mshi_desktop.gui.window import MainWindow

LOW_SCREEN = 850  # The panels need all of a screen that is lower than this.


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="mshi-desktop", description="Segment images by eye.")
    named = f"%(prog)s {version('mshi-desktop')}"
    parser.add_argument("--version", action="version", version=named)
    source = parser.add_mutually_exclusive_group()
    files = "an image, a project or a folder; several images open as the channels of one"
    source.add_argument("image", nargs="*", default=[], type=Path, metavar="FILE", help=files)
    source.add_argument("--sample", choices=samples(), help="a bundled image to open")
    numbers = range(1, len(lessons()) + 1)
    parser.add_argument("--lesson", type=int, choices=numbers, metavar="N", help="start a lesson")
    given = parser.parse_args(arguments)

    use_one_blas_thread()
    gc.disable()
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Qt's loop would otherwise swallow Ctrl+C.
    sys.setswitchinterval(0.001)  # Compiling holds the interpreter; let the window in often.
    application = Application()
    data = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.AppLocalDataLocation)
    window = MainWindow(QSettings("mshi-desktop", "mshi-desktop"))
    if not window.remembered("geometry") and window.screen().availableSize().height() < LOW_SCREEN:
        window.setWindowState(Qt.WindowState.WindowMaximized)
    application.show_at_once(window)

    furnish(window, Path(data) / "autosave")
    Faults(window, Path(data) / "log.txt", window.autosave.write_now)
    application.files_given.connect(window.opening.open_chosen)
    gc.freeze()  # What exists now lasts, and walking it would stall each full collection.
    gc.enable()
    if given.sample:
        window.opening.open_sample(given.sample)
    elif given.image:
        window.opening.open(*given.image)
    else:
        window.welcome.add_thumbnails()
        window.session.warm_up()
    if given.lesson:
        window.learning.start(given.lesson)
    else:
        window.autosave.offer_recovery()
    status = application.exec()
    window.workers.join()
    return status
