"""Time the window: its start, and each action up to the frame that shows it. It needs a display.

python tests/benchmarks/window.py [start] [lessons] [edits] [MEGAPIXELS or IMAGE]...
"""

import compileall
import gc
import os
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from mshi_desktop.threads import use_one_blas_thread

use_one_blas_thread()  # As the program does.
# ruff: noqa: E402

import numpy as np
import PIL.Image
import psutil
import tifffile
from PySide6.QtCore import QEventLoop, QPointF, QSettings, QTimer
from PySide6.QtWidgets import QApplication

import mshi_desktop
from mshi_desktop.assets import samples
from mshi_desktop.core.timeline import Position
from mshi_desktop.gui.furnishing import main_window
from mshi_desktop.gui.tools.draw import BrushTool
from mshi_desktop.lessons.words import lessons

EMPTY = """
import os, pyqtgraph as pg
application, plot = pg.mkQApp(), pg.PlotWidget()
plot.show(); application.processEvents(); os._exit(0)
"""
OURS = """
import os, sys
from PySide6.QtCore import QEventLoop
from PySide6.QtWidgets import QApplication

def until_shown(application):
    application.processEvents()
    (window,) = (each for each in application.topLevelWidgets() if each.isVisible())
    painter = window.image.painter
    while sys.argv[1:] and not (painter.frame and painter.frame.scene.cut):
        application.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
    os._exit(0)

QApplication.exec = until_shown
from mshi_desktop.gui.main import main
main()
"""
FRAME = """
import os
from mshi_desktop.gui.application import Application

def show_and_end(application, window, show=Application.show_at_once):
    show(application, window)
    os._exit(0)

Application.show_at_once = show_and_end
from mshi_desktop.gui.main import main
main()
"""
HELP = "from mshi_desktop.cli.main import main; main(['--help'])"


def starts(folder):
    compileall.compile_dir(mshi_desktop.__path__[0], quiet=1)  # As pip does for the peer.
    private = {**os.environ, "XDG_CONFIG_HOME": str(folder), "XDG_DATA_HOME": str(folder)}
    jobs = {
        "An empty pyqtgraph window": [EMPTY],
        "Start to a visible window": [FRAME],
        "Start to a usable window": [OURS],
        "Start to a segmented sample": [OURS, "--sample", "astronaut"],
        "mshi --help": [HELP],
    }
    times = {name: [] for name in jobs}
    for _ in range(5):
        for name, words in jobs.items():
            start = time.perf_counter()
            subprocess.run(
                [sys.executable, "-c", *words], env=private, check=True, stdout=subprocess.DEVNULL
            )
            times[name].append(time.perf_counter() - start)
    for name, found in times.items():
        ratios = np.divide(found, times["An empty pyqtgraph window"])
        against = f"{np.median(ratios):.2f}× the empty one ({min(ratios):.2f} to {max(ratios):.2f})"
        print(f"{name:34}{np.median(found):.2f} s   {against}")
    start, cache = time.perf_counter(), {"NUMBA_CACHE_DIR": str(folder / "kernels")}
    words = [sys.executable, "-c", *jobs["Start to a segmented sample"]]
    subprocess.run(words, env=private | cache, check=True)
    print(f"{'The very first start to a sample':34}{time.perf_counter() - start:.1f} s")


def photograph(megapixels, folder):
    """Enlarge a sample to at most 6 megapixels, tile it, and add a camera's noise."""
    rows, columns = (round((megapixels * 1e6 * shape) ** 0.5) for shape in (2 / 3, 3 / 2))
    tile = PIL.Image.open(samples()["coffee"].path).resize((min(columns, 3000), min(rows, 2000)))
    noise = np.random.default_rng(0).integers(-4, 5, (tile.height, tile.width, 3), np.int16)
    tile = (np.array(tile) + noise).clip(0, 255).astype(np.uint8)
    path = folder / f"{megapixels}.tif"
    tifffile.imwrite(
        path, np.tile(tile, (-(-rows // 2000), -(-columns // 3000), 1))[:rows, :columns]
    )
    return path


class Stopwatch:
    """Runs the event loop, and notes the longest time for which it did not turn."""

    def __init__(self, window):
        self.window, self.beat, self.stall = window, time.perf_counter(), 0.0
        self.timer = QTimer(interval=1)
        self.timer.timeout.connect(self.note)
        self.timer.start()

    def note(self):
        now = time.perf_counter()
        self.stall, self.beat = max(self.stall, now - self.beat), now

    def until(self, condition):
        while not condition():
            QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)

    def idle(self):
        window = self.window
        waiting = window.image.painter.busy or window.table.pause.isActive()
        return not (window.workers.busy or window.session.running or waiting)

    def drawn(self):
        window, painter = self.window, self.window.image.painter
        waiting = window.editor.worker.busy or window.toolbox._bench.previewer.busy
        if waiting or painter.frame is None or painter.frame.scene is not window.view.scene:
            return False
        return painter.frame.keys[1][-1] == window.image.canvas.current_viewport()

    def time(self, name, act, values=(None,), done=None, settle=True):
        if settle:
            self.until(self.idle)
        times, self.stall, self.beat = [], 0.0, time.perf_counter()
        for value in values:
            start = time.perf_counter()
            act() if value is None else act(value)
            self.until(done or self.drawn)
            self.window.image.canvas.viewport().repaint()
            times.append(1000 * (time.perf_counter() - start))
            self.note()
        median, most = np.percentile(times, [50, 90])
        spread = f"9 in 10 within {most:6.0f}, longest {max(times):6.0f}"
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
        print(f"{name:28}{median:6.0f} ms  {spread}  stall {1000 * self.stall:4.0f}  {peak:.1f} GB")


def actions(watch, path):
    window, session, painter = watch.window, watch.window.session, watch.window.image.painter
    cursor, canvas, tool = window.timeline_cursor, window.image.canvas, window.toolbox.tool
    old = session.image
    watch.time(
        "Open, to the first picture",
        lambda: window.opening.open(path),
        done=lambda: session.image is not old and painter.frame,
    )
    watch.time(
        "Then to the regions", lambda: None, done=lambda: painter.frame.scene.cut, settle=False
    )
    points = np.random.default_rng(0).uniform(0.1, 0.9, (30, 2)) * session.image.shape[::-1]
    details, zooms = np.linspace(0.2, 0.9, 30).tolist(), [1.1] * 15 + [1 / 1.1] * 15
    watch.time("Drag Detail", lambda detail: session.change(detail=detail), details)
    watch.time(
        "Scrub the passes", cursor.go, [Position(n % (cursor.timeline.last + 1)) for n in range(30)]
    )
    watch.time("Play the merges", cursor.go_to_place, np.linspace(0.36, 1, 30))
    session.change(detail=0.5)
    watch.time("Zoom", canvas.zoom_by, zooms)
    canvas.zoom_by(3)
    watch.time("Pan", lambda point: canvas.centre_on(QPointF(*point)), points)
    canvas.fit()
    watch.time("Hover with Select", lambda point: tool.hover(tuple(point), "plain"), points)
    tool.hover(None, "plain")
    watch.time("Click", lambda point: tool.use([tuple(point)], False), points[:8])
    watch.time("Keep", window.commands.keep.trigger, done=watch.idle)
    watch.time("Undo", lambda _: window.editor.undo.trigger(), range(9), done=watch.idle)
    graph = window.image.overlays.toggles["graph"]
    graph.setChecked(True)
    watch.time("Drag Detail with the graph", lambda detail: session.change(detail=detail), details)
    graph.setChecked(False)
    session.rerun(afresh=True)
    watch.until(lambda: not session.result.ending or not session.running)
    watch.time("Stop", session.stop, done=lambda: session.result.ending, settle=False)
    watch.time("Choose Threshold", lambda: window.form.method.choose("threshold"), done=watch.idle)

    def drag(value):
        drag.before = painter.frame.scene.draft
        session.change(intervals=value)

    watch.time(
        "Drag the threshold",
        drag,
        range(60, 150, 3),
        lambda: painter.frame.scene.draft not in (None, drag.before),
    )
    window.form.method.choose("mshi")
    session.change(detail=0.5)
    watch.time("Compare", window.comparing.toggle.trigger, done=watch.idle)
    window.comparing.leave()


def edits(watch, path):
    """Paint one ever larger selection with 1,000 strokes, and take them all back."""
    window, process = watch.window, psutil.Process()
    window.opening.open(path)
    watch.until(lambda: window.session.result and watch.idle())
    window.toolbox.choose(BrushTool)
    starts = (
        np.random.default_rng(0).uniform(0.1, 0.9, (1000, 2)) * window.session.image.shape[::-1]
    )
    before, brush = process.memory_info().rss, window.toolbox.tool
    watch.time("A stroke", lambda at: brush.use([tuple(at), tuple(at + 50)], True), starts)
    print(f"{'Memory grew by':34}{(process.memory_info().rss - before) >> 20:6} MB")
    steps = 0
    while window.editor.undo.isEnabled():
        window.editor.undo.trigger()
        steps += 1
    print(f"{'Strokes that can be undone':34}{steps:6}")


def pages(watch):
    watch.window.learning.start(1)
    tutor = watch.window.learning.tutor
    every = [(n, page) for n, lesson in enumerate(lessons()) for page in range(len(lesson.words))]
    for lesson in range(len(lessons())):
        own = [page for page in every if page[0] == lesson]
        watch.time(
            f"A page of lesson {lesson + 1}",
            lambda page: tutor.open(*page),
            own,
            lambda: tutor.findings,
        )
    tutor.window.learning.go_home()


def main(jobs, folder):
    application = QApplication([])
    sys.setswitchinterval(0.001)
    for job in jobs:
        print(f"\n{job} megapixels" if job[0].isdigit() else f"\n{job}")
        if job == "start":
            starts(folder)
            continue
        window = main_window(QSettings(str(folder / "own.ini"), QSettings.Format.IniFormat), folder)
        gc.freeze()  # As `main` does.
        window.resize(1440, 900)
        window.show()
        window.session.warm_up()
        window.workers.failed.connect(sys.exit)
        watch = Stopwatch(window)
        if job == "lessons":
            pages(watch)
        elif job == "edits":
            edits(watch, photograph(6, folder))
        else:
            actions(watch, photograph(float(job), folder) if job[0].isdigit() else Path(job))
        window.close_unasked()
        window.workers.join()
    application.quit()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(sys.argv[1:] or ["start", "lessons", "edits", "0.25", "6", "24"], Path(scratch))
