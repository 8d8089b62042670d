import threading

import imageio.v3 as iio
import numpy as np
import pandas
import pytest
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QApplication, QFileDialog

from mshi_desktop.files.exports import sheets
from mshi_desktop.gui.exporting.chooser import Chooser


@pytest.fixture
def marked(user, target):
    """The open image's two objects, which came from a label image."""
    user.open(target)
    labels = (4 * (target == 220) + 9 * (target == 180)).astype(np.uint8)
    user.window.exporting.take_in.trigger()
    user.answer_file_dialog(user.file(labels, "labels.png"))
    return labels


def choose(user, purpose=None, export=None):
    user.press("Ctrl+Shift+X")
    dialog = QApplication.activeModalWidget()
    assert isinstance(dialog, Chooser)
    if purpose:
        user.click(dialog.purposes.group.button(dialog.purposes.titles.index(purpose)))
    if export:
        items = map(dialog.exports.topLevelItem, range(dialog.exports.topLevelItemCount()))
        (item,) = (item for item in items if item.text(0) == export)
        user.click(dialog.exports.viewport(), dialog.exports.visualItemRect(item).center())
    user.settle()
    return dialog


def test_imported_labels_are_drawn_and_can_be_undone(user, marked):
    assert (list(user.objects), user.status) == ([4, 9], "Imported 2 objects from labels.png")
    assert user.colour_at(30, 30) != [220] * 3
    user.press("Ctrl+Z")
    assert user.colour_at(30, 30) == [220] * 3


def test_the_table_is_written_off_the_gui_thread(user, marked, monkeypatch):
    threads, table_of = [], sheets.table_of
    monkeypatch.setattr(
        sheets, "table_of", lambda t: threads.append(threading.current_thread()) or table_of(t)
    )
    user.click(choose(user, "A spreadsheet").save)
    user.answer_file_dialog(path := user.folder / "table.csv")
    assert pandas.read_csv(path).object.tolist() == [4, 9]
    assert user.status == f"Saved {path}"
    assert [thread.name[:6] for thread in threads] == ["writer"]


def test_the_answer_is_remembered_in_the_next_session(user, target):
    user.open(target)
    dialog = choose(user, "Training", "Label image")
    dialog.kind.setCurrentText("PNG")
    user.click(dialog.save)
    user.answer_file_dialog(user.folder / "dose 0.5")
    assert iio.imread(user.folder / "dose 0.5.png").max() == 4
    user.quit()
    user.start()
    user.open(target)
    dialog = choose(user)
    title = dialog.purposes.titles[dialog.purposes.current]
    assert (title, dialog.export.name, dialog.kind.currentText()) == ("Training", "labels", "PNG")
    dialog.reject()


def test_the_preview_and_the_copy_follow_the_choices(user, marked, target):
    dialog = choose(user)
    assert np.ptp(user.look(dialog.preview)[150:-150, 20:-20], axis=2).max() > 30
    for name in ("outlines", "colours"):
        user.click(dialog.looks[name], dialog.looks[name].rect().topLeft() + QPoint(8, 8))
    user.settle()
    assert np.ptp(user.look(dialog.preview)[150:-150, 20:-20], axis=2).max() == 0
    user.click(dialog.copy)
    user.settle()
    copied = QApplication.clipboard().image()
    assert (copied.height(), copied.width(), copied.pixelColor(30, 30).red()) == (60, 80, 220)
    QApplication.clipboard().clear()


def test_every_export_has_a_preview_or_says_why_not(user, marked):
    dialog, refused = choose(user), set()
    for button in dialog.purposes.group.buttons():
        user.click(button)
        for row in range(dialog.exports.topLevelItemCount()):
            dialog.exports.setCurrentItem(dialog.exports.topLevelItem(row))
            user.settle()
            if dialog.save.isEnabled():
                assert np.ptp(user.look(dialog.preview)) > 40
            else:
                assert "no place on a map" in dialog.preview.shown
                refused.add(dialog.export.name)
    dialog.reject()
    assert (refused, user.complaint) == ({"map", "centroids"}, "")


def test_it_asks_before_it_overwrites_a_second_file(user, marked):
    (picture := user.folder / "set.image.png").write_bytes(b"mine")
    for answer, kept in (("Cancel", True), ("Replace", False)):
        user.click(choose(user, "Training").save)
        user.answer_file_dialog(user.folder / "set.json")
        user.answer(answer)
        assert (picture.read_bytes() == b"mine") == kept != (user.folder / "set.json").exists()


def test_the_keys_skip_the_dialog(user, target):
    user.open(target)
    user.press("Ctrl+K")
    assert "no objects" in user.complaint
    assert not user.window.findChildren(QFileDialog)
    user.press("Ctrl+E")
    user.answer_file_dialog(user.folder / "regions.tif")
    assert iio.imread(user.folder / "regions.tif").max() == 4
