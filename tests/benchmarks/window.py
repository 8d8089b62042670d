"""Time the window on an image: from each action to the frame that shows it.

python tests/benchmarks/window.py IMAGE
"""

import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from PySide6.QtCore import QEventLoop, QSettings, QTimer
from PySide6.QtWidgets import QApplication

from mshi_desktop.core.timeline import Position
from mshi_desktop.gui.window import MainWindow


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

    def settle(self):
        window = self.window
        self.until(
            lambda: not (window.workers.busy or window.session.running or window.image.painter.busy)
        )

    def drawn(self):
        window = self.window
        frame, waiting = (
            window.image.painter.frame,
            window.editor.worker.busy or window.toolbox._bench.previewer.busy,
        )
        return not waiting and frame is not None and frame.scene is window.view.scene

    def time(self, name, act, values):
        self.settle()
        times, self.stall = [], 0.0
        for value in values:
            start = time.perf_counter()
            act(value)
            self.until(self.drawn)
            self.window.image.canvas.viewport().repaint()
            times.append(1000 * (time.perf_counter() - start))
        figures = np.median(times), np.percentile(times, 90), 1000 * self.stall
        print(
            f"{name:34}"
            + "median {:5.0f} ms   9 in 10 within {:5.0f} ms   longest stall {:4.0f} ms".format(
                *figures
            )
        )


def main(path, folder):
    application = QApplication([])
    sys.setswitchinterval(0.001)
    window = MainWindow(QSettings(str(folder / "settings.ini"), QSettings.Format.IniFormat), folder)
    window.show()
    watch, session, start = Stopwatch(window), window.session, time.perf_counter()
    window.opening.open(path)
    watch.until(lambda: session.result and session.result.regions and watch.drawn())
    print(f"{window.image.caption.text()} after {time.perf_counter() - start:.1f} s")

    graph, tool = window.image.overlays.toggles["graph"], window.toolbox.tool
    points = np.random.default_rng(0).uniform(0.1, 0.9, (40, 2)) * session.image.shape[::-1]
    details = np.linspace(0.2, 0.9, 40).tolist()
    watch.time("Drag Detail", lambda detail: session.change(detail=detail), details)
    watch.time("Scrub the steps", window.timeline_cursor.go, [Position(n % 3) for n in range(30)])
    session.change(detail=0.5)
    watch.time("Hover with Select", lambda point: tool.hover(tuple(point), "plain"), points)
    tool.hover(None, "plain")
    watch.time("Click", lambda point: tool.use([tuple(point)], False), points[:8])
    window.toolbox.cancel.trigger()
    graph.setChecked(True)
    watch.time("Drag Detail with the graph", lambda detail: session.change(detail=detail), details)
    session.change(min_size=1, detail=1)
    watch.settle()
    name = f"Hover, graph of {window.timeline_cursor.cut.count:,}"
    watch.time(
        name, lambda point: window.image.canvas.pointed.emit((int(point[1]), int(point[0]))), points
    )
    window.close_unasked()
    window.workers.join()
    application.quit()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1]), Path(scratch))
