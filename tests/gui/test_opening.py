import numpy as np
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QImage
from PySide6.QtWidgets import QApplication

import mshi_desktop as mshi


def test_a_sample_opens_from_the_empty_window_and_is_segmented(user):
    assert not user.window.form.isVisible()
    user.click(user.window.welcome.buttons["coins"])
    user.settle()
    result = user.window.session.result
    assert user.window.form.isVisible()
    assert user.window.size().toTuple() == (1280, 720)
    assert user.status == f"{result.ending.message}  ·  {result.labels.max()} regions"
    assert user.caption == f"{result.labels.max()} regions"


def test_the_dialog_opens_a_file_and_recent_files_remember_it(user, target):
    user.press("Ctrl+O")
    user.answer_file_dialog(user.file(target, "R&D <b>.png"))
    assert user.colour_at(30, 30) == [220] * 3

    user.quit()
    user.start()
    (entry,) = user.window.opening.recent.actions()
    assert entry.iconText() == "R&D <b>.png"
    entry.trigger()
    user.settle()
    assert user.colour_at(30, 30) == [220] * 3


def test_a_file_dropped_on_the_image_opens(user, target):
    user.open(target)
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(user.file(255 - target, "other.png"))])
    how = (
        Qt.DropAction.CopyAction,
        data,
        Qt.MouseButton.LeftButton,
        Qt.KeyboardModifier.NoModifier,
    )
    handle, middle = user.window.windowHandle(), QPoint(600, 300)
    QApplication.sendEvent(handle, QDragEnterEvent(QPointF(middle), *how))
    QApplication.sendEvent(handle, QDropEvent(QPointF(middle), *how))
    user.settle()
    assert user.colour_at(30, 30) == [35] * 3


def test_a_pasted_picture_keeps_its_pixels(user, photograph):
    QApplication.clipboard().setText("words")
    user.press("Ctrl+V")
    assert "holds no image" in user.complaint
    QApplication.clipboard().setImage(QImage(str(user.file(photograph[:, :101]))))
    user.press("Ctrl+V")
    np.testing.assert_array_equal(user.window.session.image.pixels, photograph[:, :101])
    assert not user.complaint
    QApplication.clipboard().clear()


def test_a_bad_file_gets_one_sentence_and_leaves_the_open_image(user, target):
    user.open(target)
    before = user.status
    (user.folder / "broken.png").write_bytes(b"not a picture")
    user.window.opening.open(user.folder / "broken.png")
    user.settle()
    assert "broken.png" in user.complaint
    assert (user.status, user.colour_at(30, 30)) == (before, [220] * 3)


def test_a_fixed_radius_carries_over_only_to_an_image_in_the_same_units(user, target):
    user.open(target)
    user.type_into("range_radius", "7")
    user.open(255 - target, "alike.png")
    assert user.window.session.result.used.method.range_radius == 7
    user.open(target.astype(np.uint16) * 200, "deep.png")
    assert user.window.form.fields["range_radius"].automatic.isChecked()


def test_the_labels_and_the_current_step_are_saved(user, photograph):
    user.open(photograph)
    user.type_into("detail", "0.7")
    user.press("Home")
    user.press("Right")
    expected = mshi.segment(photograph, detail=0.7)
    for keys, name, pixels in (
        ("Ctrl+E", "a.tif", expected.labels),
        ("Ctrl+Shift+E", "b.png", expected.steps[1].pixels),
    ):
        user.press(keys)
        user.answer_file_dialog(user.folder / name)
        np.testing.assert_array_equal(mshi.read_image(user.folder / name).pixels, pixels)
        assert user.status == f"Saved {user.folder / name}"
