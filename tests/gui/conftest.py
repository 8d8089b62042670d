import threading

import imageio.v3 as iio
import numpy as np
import pytest
from PySide6.QtCore import QPoint, QSettings, Qt
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication, QFileDialog, QLineEdit, QListView

from mshi_desktop.gui.furnishing import main_window
from mshi_desktop.methods.mshi import Mshi

PATIENCE_MS = 120_000  # The first test compiles every kernel.
NO_KEYS = Qt.KeyboardModifier.NoModifier


class User:
    """Works a real window with mouse and keys, and looks at what is drawn."""

    def __init__(self, qtbot, folder):
        self.qtbot, self.folder = qtbot, folder
        self.window = None
        self.start()

    def start(self):
        self.window = main_window(
            QSettings(str(self.folder / "settings.ini"), QSettings.Format.IniFormat),
            self.folder / "autosave",
        )
        self.window.resize(1280, 720)
        self.window.show()
        self.focus()

    def focus(self):
        self.window.activateWindow()
        self.until(self.window.isActiveWindow)

    def quit(self):
        self.window.close_unasked()
        self.window.workers.join()
        QApplication.processEvents()
        self.window.deleteLater()
        self.qtbot.wait(1)

    def until(self, condition):
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=PATIENCE_MS)

    def settle(self):
        window = self.window
        waiting = lambda: window.image.painter.busy or window.table.pause.isActive()  # noqa: E731
        QApplication.processEvents()
        self.until(lambda: not (window.workers.busy or window.session.running or waiting()))

    def file(self, pixels, name="image.png"):
        iio.imwrite(self.folder / name, pixels)
        return self.folder / name

    def open(self, pixels, name="image.png"):
        self.window.opening.open(self.file(pixels, name))
        self.settle()

    def press(self, keys):
        self.focus()
        self.window.image.canvas.setFocus()
        self.qtbot.keySequence(self.window, keys)
        self.settle()

    def type_into(self, name, text):
        box = self.window.form.fields[name].text
        self.focus()
        box.setFocus()
        box.selectAll()
        self.qtbot.keyClicks(box, text)
        self.qtbot.keyClick(box, Qt.Key.Key_Return)

    def click(self, widget, place=None, button=Qt.MouseButton.LeftButton, keys=NO_KEYS):
        place = widget.rect().center() if place is None else place
        self.qtbot.mouseMove(widget, place)
        self.qtbot.mouseClick(widget, button, keys, place)

    def drag(self, widget, *places, button=Qt.MouseButton.LeftButton, keys=NO_KEYS):
        self.qtbot.mouseMove(widget, places[0] + QPoint(1, 0))
        self.qtbot.wait(20)  # pyqtgraph drops moves that come faster than this.
        self.qtbot.mouseMove(widget, places[0])
        self.qtbot.mousePress(widget, button, keys, places[0])
        for place in places[1:]:
            self.qtbot.wait(20)
            self.qtbot.mouseMove(widget, place)
        self.qtbot.mouseRelease(widget, button, keys, places[-1])

    def answer_file_dialog(self, path):
        self.accept_file_dialog(path)
        self.settle()

    def accept_file_dialog(self, path):
        dialog = QApplication.activeModalWidget()
        assert isinstance(dialog, QFileDialog)
        dialog.findChild(QListView, "listView").clearSelection()  # As typing would.
        dialog.findChild(QLineEdit).setText(str(path))
        dialog.accept()

    def answer(self, text):
        (button,) = (
            b for b in QApplication.activeModalWidget().buttons() if b.text().strip("&") == text
        )
        self.click(button)
        self.settle()

    @property
    def work(self):
        return self.window.editor.work

    @property
    def objects(self):
        return {each.number: each.patch for each in self.work.plane.objects}

    def cells(self, title):
        model = self.window.table.model
        section = [column.title for column in model.columns].index(title)
        return [model.index(row, section).data() for row in range(model.rowCount())]

    def drag_through(self, *pixels, **how):
        self.drag(self.surface, *(self.place(*pixel) for pixel in pixels), **how)
        self.settle()

    @property
    def surface(self):
        return self.window.image.canvas.viewport()

    def place(self, row, column):
        return self.window.image.canvas.place_of(row, column).toPoint()

    def point_at(self, row, column):
        self.qtbot.mouseMove(self.surface, QPoint(1, 1))  # It may be there already, from a test.
        self.qtbot.mouseMove(self.surface, self.place(row, column))
        self.settle()

    def click_at(self, row, column, **how):
        self.click(self.surface, self.place(row, column), **how)
        self.settle()

    def look(self, widget):
        """Return what a widget draws, as (rows, columns, 3)."""
        image = widget.grab().toImage().convertToFormat(QImage.Format.Format_RGBX8888)
        shape = (image.height(), image.width(), 4)
        return np.frombuffer(image.constBits(), np.uint8).reshape(shape)[..., :3].astype(int)

    def colour_at(self, row, column):
        place = self.place(row, column)
        return self.look(self.window.image.canvas)[place.y(), place.x()].tolist()

    @property
    def caption(self):
        return self.window.image.caption.text()

    @property
    def status(self):
        return self.window.status.message.text()

    @property
    def complaint(self):
        return self.window.banner.text.text() if self.window.banner.isVisible() else ""


@pytest.fixture
def user(qtbot, tmp_path):
    before = set(threading.enumerate())
    user = User(qtbot, tmp_path)
    yield user
    user.quit()
    names = [thread.name for thread in set(threading.enumerate()) - before]
    assert [name for name in names if not name.startswith("mshi_")] == []


@pytest.fixture
def gate(monkeypatch):
    """Holds each pass of MSHi, cancellably, until the test lets it through."""
    gate, advance = threading.Semaphore(0), Mshi.advance

    def held(method, working, state, tick):
        while not gate.acquire(timeout=0.005):
            tick(0.0)
        return advance(method, working, state, tick)

    monkeypatch.setattr(Mshi, "advance", held)
    return gate
