"""Any action in any order, during runs too, on odd images: nothing may raise, hang or be lost."""

import os
import random

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QApplication, QMenu

from mshi_desktop.files.projects.loading import load_project

STEPS = int(os.environ.get("MSHI_WALK_STEPS", "150"))
RNG = np.random.default_rng(0)
ODD_IMAGES = {
    "dot.png": np.full((1, 1), 7, np.uint8),
    "row.png": RNG.integers(0, 256, (1, 90), np.uint8),
    "flat.tif": np.full((30, 40), 900, np.uint16),
    "islands.tif": np.where(np.indices((40, 50))[1] % 9 < 2, np.nan, RNG.random((40, 50))).astype(
        "f4"
    ),
}
KEYS = Qt.KeyboardModifier


def commands_of(window):
    menus = [
        menu
        for menu in window.findChildren(QMenu)
        if menu.title().strip("&") not in ("Samples", "Panels")
    ]
    every = (command for menu in menus for command in menu.actions() if not command.menu())
    return [
        each for each in every if each.text() and not each.text().startswith(("&Quit", "&Paste"))
    ]


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_a_random_walk(user, photograph, seed):
    window, chance = user.window, random.Random(seed)
    files = [
        user.file(pixels, name) for name, pixels in {**ODD_IMAGES, "photo.png": photograph}.items()
    ]
    user.open(photograph)

    def somewhere():
        rows, columns = window.image.canvas.shape
        return user.place(chance.uniform(-0.1, 1.1) * rows, chance.uniform(-0.1, 1.1) * columns)

    def gesture():
        button = chance.choice([Qt.MouseButton.LeftButton] * 3 + [Qt.MouseButton.RightButton])
        keys = chance.choice([KEYS.NoModifier, KEYS.NoModifier, KEYS.ShiftModifier])
        user.drag(
            user.surface,
            *(somewhere() for _ in range(chance.choice([1, 1, 3]))),
            button=button,
            keys=keys,
        )

    def setting():
        field = chance.choice(
            [each for each in window.form.fields.values() if hasattr(each, "text")]
        )
        field.edited.emit(chance.choice(["auto", "0", "1", "3", "0.4", "40"]))

    def scrub():
        user.click(
            window.timeline.track, QPoint(chance.randrange(window.timeline.track.width()), 9)
        )

    moves = {
        gesture: 8,
        lambda: chance.choice(commands_of(window)).trigger(): 12,
        window.commands.keep.trigger: 2,
        setting: 2,
        scrub: 1,
        lambda: window.opening.open(chance.choice([*files, files[-1]])): 0.6,
        lambda: user.qtbot.wait(40): 3,
    }
    for _ in range(STEPS):
        chance.choices(list(moves), list(moves.values()))[0]()
        QApplication.processEvents()
        while dialog := QApplication.activeModalWidget():
            discard = [b for b in getattr(dialog, "buttons", list)() if "Discard" in b.text()]
            discard[0].click() if discard else dialog.reject()

    window.playback.play.setChecked(False)
    user.settle()
    if dialog := QApplication.activeModalWidget():
        dialog.reject()
    project = user.work.project
    assert window.session.recipe == project.recipe
    assert window.image.painter.frame.scene.image is project.plane.image
    window.projects.save_as.trigger()
    user.answer_file_dialog(user.folder / "walk.mshi")
    assert (
        load_project(user.folder / "walk.mshi")[0].with_plane(image=project.plane.image) == project
    )
