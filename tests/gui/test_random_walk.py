"""Any action in any order, during runs too, on odd images: nothing may raise, hang or be lost.

MSHI_WALK_STEPS=10000 MSHI_WALK_SEEDS=7 pytest tests/gui/test_random_walk.py
"""

import gc
import os
import random

import numpy as np
import pytest
import tifffile
from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractScrollArea,
    QAbstractSlider,
    QApplication,
    QComboBox,
    QDialog,
    QFileDialog,
    QLineEdit,
    QTabBar,
    QWidget,
)

from mshi_desktop.core.history import History
from mshi_desktop.files.projects.loading import load_project
from mshi_desktop.gui.window import MainWindow

STEPS = int(os.environ.get("MSHI_WALK_STEPS", "250"))
SEEDS = [int(seed) for seed in os.environ.get("MSHI_WALK_SEEDS", "1,2").split(",")]
RNG = np.random.default_rng(0)
ISLANDS = np.where(np.indices((40, 50))[1] % 9 < 2, np.nan, RNG.random((40, 50)))
ODD_IMAGES = {
    "dot.png": np.full((1, 1), 7, np.uint8),
    "row.png": RNG.integers(0, 256, (1, 90), np.uint8),
    "flat.tif": np.full((30, 40), 900, np.uint16),
    "islands.tif": ISLANDS.astype(np.float32),
}
STACK = RNG.integers(0, 4000, (2, 3, 2, 24, 30), np.uint16)
TEXTS = ["auto", "", "0", "1", "3", "0.4", "40", "-2", "area > 9", "<b>é"]
KEYS, BUTTONS = Qt.KeyboardModifier, Qt.MouseButton
CONTROLS = QAbstractButton, QAbstractScrollArea, QAbstractSlider, QComboBox, QLineEdit, QTabBar


def commands_in(menu):
    for entry in menu.actions():
        if entry.isEnabled() and entry.iconText() not in ("", "Samples", "Panels"):
            yield from commands_in(entry.menu()) if entry.menu() else [entry]


class Walker:
    def __init__(self, user, photograph, seed):
        self.user, self.home, self.chance = user, user.window, random.Random(seed)
        self.images, self.out = user.folder / "images", user.folder / "out"
        for folder in (self.images, self.out):
            folder.mkdir()
        for name, pixels in {**ODD_IMAGES, "photo.png": photograph}.items():
            user.file(pixels, f"images/{name}")
        tifffile.imwrite(self.images / "stack.tif", STACK, imagej=True)
        (self.images / "broken.png").write_bytes(b"\x89PNG\r\n")
        self.moves = {
            self.gesture: 8,
            self.command: 10,
            lambda: self.poke(user.window): 8,
            lambda: user.window.commands.keep.trigger(): 2,
            self.scrub: 1,
            lambda: user.window.opening.open(self.any_file()): 0.6,
            lambda: user.window.learning.leave.trigger(): 2,
            lambda: user.qtbot.wait(40): 3,
        }

    def step(self):
        if dialog := QApplication.activeModalWidget():
            self.answer(dialog)
        else:
            self.chance.choices(list(self.moves), list(self.moves.values()))[0]()
        while popup := QApplication.activePopupWidget():
            popup.close()
        QApplication.processEvents()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        shown = (each for each in QApplication.topLevelWidgets() if each.isVisible())
        (self.user.window,) = (each for each in shown if isinstance(each, MainWindow))

    def any_file(self):
        files = sorted(self.images.glob("*.*")) + sorted(self.out.glob("*.*"))[:8]
        return self.chance.choice([*files, *[self.images / "photo.png"] * 4])

    def gesture(self):
        user, chance = self.user, self.chance
        if user.surface.isVisible():
            shape = user.window.image.canvas.shape
            count = chance.choice([1, 1, 3])
            places = [[chance.uniform(-0.1, 1.1) * side for side in shape] for _ in range(count)]
            user.drag(
                user.surface,
                *(user.place(*place) for place in places),
                button=chance.choice([BUTTONS.LeftButton] * 3 + [BUTTONS.RightButton]),
                keys=chance.choice([KEYS.NoModifier, KEYS.NoModifier, KEYS.ShiftModifier]),
            )

    def command(self):
        window = self.user.window
        buttons = [each for each in window.findChildren(QAbstractButton) if each.isVisible()]
        menus = filter(None, (getattr(each, "menu", bool)() for each in buttons))
        every = [each for menu in (window.menuBar(), *menus) for each in commands_in(menu)]
        chosen = self.chance.choice(every)
        if not chosen.text().startswith(("&Quit", "&Paste")):
            chosen.trigger()

    def scrub(self):
        track = self.user.window.timeline.track
        if track.isVisible():
            self.user.click(track, self.somewhere_in(track))

    def somewhere_in(self, widget):
        return QPoint(*(int(self.chance.random() * side) for side in widget.size().toTuple()))

    def poke(self, parent):
        """Work any control that is on show."""
        user, chance = self.user, self.chance
        controls = [each for each in parent.findChildren(QWidget) if isinstance(each, CONTROLS)]
        control = chance.choice([each for each in controls if each.isVisible()])
        if not control.isEnabled():
            return
        if isinstance(control, QAbstractButton):
            if not getattr(control, "menu", bool)():  # That would wait for a choice.
                control.click()
        elif isinstance(control, QComboBox):
            user.qtbot.keyClick(control, chance.choice([Qt.Key.Key_Up, Qt.Key.Key_Down]))
        elif isinstance(control, QLineEdit):
            control.selectAll()
            control.insert(chance.choice(TEXTS))
            user.qtbot.keyClick(control, Qt.Key.Key_Return)
        else:
            surface = control.viewport() if isinstance(control, QAbstractScrollArea) else control
            user.click(surface, self.somewhere_in(surface))

    def answer(self, dialog):
        if self.chance.random() < 0.15:
            dialog.reject()
        elif not isinstance(dialog, QFileDialog):
            self.poke(dialog)
        else:
            self.user.accept_file_dialog(self.path_for(dialog))

    def path_for(self, dialog):
        fresh = self.out / str(self.chance.getrandbits(32))
        if dialog.fileMode() == QFileDialog.FileMode.Directory:
            fresh.mkdir()
            return self.chance.choice([self.images, self.images, fresh])
        if dialog.acceptMode() == QFileDialog.AcceptMode.AcceptOpen:
            return self.any_file()
        return f"{fresh}{dialog.findChild(QLineEdit).text()}"  # Qt's "Replace?" would block.

    def come_home(self):
        """Leave every dialog, lesson and mode, and let the work end."""
        user = self.user
        for _ in range(10):
            user.window.playback.play.setChecked(False)
            user.window.learning.presentation.toggle.setChecked(False)
            user.settle()
            if dialog := QApplication.activeModalWidget():
                buttons = dialog.findChildren(QAbstractButton)
                discard = [each for each in buttons if "Discard" in each.text()]
                discard[0].click() if discard else dialog.reject()
            elif self.home.isHidden():
                user.window.learning.leave.trigger()
            else:
                break
        user.window = self.home
        self.home.stage.give_back(self.home.stage.holder)
        self.home.playback.play.setChecked(False)
        user.settle()


@pytest.mark.parametrize("seed", SEEDS)
def test_a_random_walk(user, photograph, seed, monkeypatch):
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda _url: True)
    window, walker = user.window, Walker(user, photograph, seed)
    window.opening.open(walker.images / "photo.png")
    user.settle()
    try:
        for _ in range(STEPS):
            walker.step()
    finally:
        walker.come_home()

    project = user.work.project
    assert window.session.recipe == project.recipe
    assert window.image.painter.frame.scene.image is project.plane.image
    window.projects.save_as.trigger()
    user.answer_file_dialog(user.folder / "walk.mshi")
    saved = load_project(user.folder / "walk.mshi")[0]
    assert saved.with_plane(image=project.plane.image) == project

    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.collect()
    kept = [type(each) for each in window.findChildren(QDialog)]
    assert len(kept) == len(set(kept))
    assert sum(isinstance(each, History) for each in gc.get_objects()) < 40
