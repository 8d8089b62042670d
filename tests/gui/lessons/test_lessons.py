import re

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QToolButton

from mshi_desktop.core.timeline import Position
from mshi_desktop.lessons.words import lessons

Key = Qt.Key


@pytest.mark.parametrize("kind", ["flat", "photograph", "16-bit", "one pixel", "holes"])
def test_every_page_takes_the_learners_own_image(learner, user, photograph, grey_photograph, kind):
    pixels = {
        "flat": np.full((40, 50), 90, np.uint8),
        "photograph": photograph[:80, :80],
        "16-bit": grey_photograph[:60, :80].astype(np.uint16) * 15 + 300,
        "one pixel": np.full((1, 1), 255, np.uint8),
        "holes": np.dstack([photograph[:60, :60], 255 * (grey_photograph[:60, :60] > 99)]).astype(
            np.uint8
        ),
    }[kind]
    user.open(pixels)
    learner.start(1)
    learner.click(learner.desk.own, learner.desk.own.rect().topLeft() + QPoint(6, 8))
    for lesson, listed in enumerate(lessons()):
        for index in range(len(listed.words)):
            learner.tutor.open(lesson, index)
            learner.settle()
            learner.click(learner.desk.onward)
            assert learner.tutor.now.source is user.window.session.image
            assert not re.search(r"\b(nan|inf)\b", learner.text), learner.text


def test_leaving_brings_the_work_back_with_its_undo_list(learner, user, target):
    user.open(target)
    user.click_at(30, 30)
    user.press("Return")
    objects, result = user.objects, user.window.session.result
    learner.start(3)
    assert user.window.isHidden()
    assert learner.window.session.image.name == "coins.png"
    learner.window.close()
    assert user.window.isVisible()
    assert (user.objects, user.window.session.result) == (objects, result)
    user.press("Ctrl+Z")
    assert not user.objects


def test_a_remote_turns_the_pages_of_a_presentation(learner):
    learner.start(3)
    window, sheet = learner.window, learner.desk.sheet
    small, thin = sheet.formula_height, window.entropy.decline.merges.opts["pen"].widthF()
    window.learning.presentation.toggle.trigger()
    learner.settle()
    assert window.isFullScreen() and window.menuBar().isHidden()
    assert sheet.formula_height > small
    assert window.entropy.decline.merges.opts["pen"].widthF() > thin
    learner.key(Key.Key_PageDown)
    assert "Answer: Less than a third" in learner.text
    learner.key(Key.Key_Right)
    assert "The merges" in learner.text
    learner.key(Key.Key_B)
    assert learner.user.look(window).max() == 0
    learner.key(Key.Key_B)
    learner.key(Key.Key_PageUp)
    assert "The passes" in learner.text
    learner.key(Key.Key_Escape)
    assert not window.isFullScreen() and window.menuBar().isVisible()


def test_pages_export_and_a_saved_view_opens_at_its_step(learner, user):
    learner.start(4)
    learner.tutor.open(3, 3)
    learner.settle()
    home, user.window = user.window, learner.window
    for command, name in zip(learner.tutor.exports.actions(), ("a.png", "a.gif"), strict=True):
        command.trigger()
        user.answer_file_dialog(user.folder / name)
    learner.start(3)
    learner.window.timeline_cursor.go(Position(2))
    learner.window.projects.save.trigger()
    user.answer_file_dialog(user.folder / "view.mshi")
    learner.window.learning.leave.trigger()
    user.window = home
    assert np.ptp(Image.open(user.folder / "a.png").convert("L")) == 255
    assert Image.open(user.folder / "a.gif").n_frames == 4
    home.opening.open(user.folder / "view.mshi")
    user.settle()
    assert user.caption.startswith("Pass 2")


def test_each_help_button_leads_to_its_lesson(learner, user, target):
    user.open(target)
    heading = user.window.histogram.parent().titleBarWidget()
    user.click(heading.findChild(QToolButton, "help"))
    tutor = user.window.learning.tutor
    user.until(lambda: tutor.findings)
    assert tutor.desk.heading.text() == "1. Histograms and entropy"


def test_the_probe_draws_a_path_outside_any_lesson(user, grey_photograph):
    user.open(grey_photograph)
    user.press("I")
    before = user.look(user.surface)
    user.click_at(40, 60)
    assert (user.look(user.surface) != before).any()
    assert user.window.entropy.tabs.titles == ["Entropy", "Path", "Window"]
    probe = user.window.sights.probe
    assert probe.path[-1, 2] == user.window.session.result.steps[1].pixels[40, 60]
    user.press("S")
    assert user.window.entropy.tabs.titles == ["Entropy"]


def test_a_folder_opens_in_the_users_own_window(learner, user, target):
    user.file(target)
    learner.start(3)
    learner.window.opening.open(user.folder)
    user.until(lambda: user.window.session.image)
    assert user.window.folders.strip.isVisible() and learner.window.isHidden()
