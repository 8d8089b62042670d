import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QApplication, QDockWidget, QToolBar

from mshi_desktop.core import history
from mshi_desktop.drawing.palette import DARK, LIGHT, rgb
from mshi_desktop.gui import playback


def count_of(colour, picture):
    return (abs(picture - rgb(colour)[0]).max(axis=2) < 12).sum()


def test_keys_step_and_every_panel_follows(user, photograph):
    user.open(photograph)
    window, steps = user.window, user.window.session.result.steps
    user.press("Home")
    assert (user.caption, user.colour_at(60, 70)) == ("Original", photograph[60, 70].tolist())
    histogram = user.look(window.histogram.plot)
    user.press("Right")
    user.press("Right")
    assert user.caption == f"Pass 2 of {len(steps) - 1}"
    assert user.colour_at(60, 70) == steps[2].pixels[60, 70].tolist()
    assert window.entropy.decline.marker.getData()[1].tolist() == [steps[2].entropy]
    assert (user.look(window.histogram.plot) != histogram).any()
    user.point_at(60, 70)
    assert window.status.reading.text() == "x 70  y 60  value {}  {}  {}".format(
        *steps[2].pixels[60, 70]
    )


def test_scrubbing_to_the_end_gives_one_colour_and_keeps_detail(user, photograph):
    user.open(photograph)
    track, regions = user.window.timeline.track, user.caption
    user.drag(track, *(track.point_of(place).toPoint() for place in (0.1, 0.6, 1)))
    user.settle()
    assert user.colour_at(20, 30) == user.colour_at(100, 120)
    assert user.window.entropy.reading.text().startswith("0.00 bits")
    assert user.status.endswith(regions)
    user.press("End")
    assert user.caption == regions


def test_a_click_on_either_curve_goes_to_that_pass(user, photograph):
    user.open(photograph)
    for plot, index, caption in (
        (user.window.entropy.decline, 1, "Pass 1"),
        (user.window.entropy.rule, 1, "Pass 2"),
    ):
        point = QPointF(*(axis[index] for axis in plot.steps.getData()))
        user.click(plot.viewport(), plot.getViewBox().mapViewToScene(point).toPoint())
        user.settle()
        assert user.caption.startswith(caption)


def test_playing_goes_from_the_original_to_one_region_and_can_loop(user, photograph, monkeypatch):
    monkeypatch.setattr(playback, "MERGES_SECONDS", 1.0)
    user.open(photograph)
    window, places = user.window, []
    cursor = window.timeline_cursor
    cursor.moved.connect(lambda: places.append(cursor.timeline.place(cursor.position)))
    window.timeline.speed.setCurrentText("4×")
    user.press("P")
    user.until(lambda: not window.playback.play.isChecked())
    user.settle()
    assert (places[0], places[-1], places) == (0, 1, sorted(places))
    assert user.caption.startswith("1 region ")

    places.clear()
    user.press("L")
    user.press("P")
    user.until(lambda: places.count(0) == 2)
    user.press("Right")
    assert not window.playback.play.isChecked()


def test_the_wheel_zooms_at_the_pointer_and_a_drag_pans(user, photograph):
    user.open(photograph)
    canvas, place = user.window.image.canvas, user.place(30, 100)
    fitted = canvas.zoom
    how = (
        Qt.MouseButton.NoButton,
        Qt.KeyboardModifier.NoModifier,
        Qt.ScrollPhase.NoScrollPhase,
        False,
    )
    wheel = QWheelEvent(place, user.surface.mapToGlobal(place), QPoint(), QPoint(0, 360), *how)
    QApplication.sendEvent(user.surface, wheel)
    assert canvas.zoom > 1.5 * fitted
    assert (user.place(30, 100) - place).manhattanLength() <= 2
    user.drag(
        user.surface,
        place,
        place + QPoint(-20, 10),
        place + QPoint(-60, 30),
        button=Qt.MouseButton.MiddleButton,
    )
    assert (user.place(30, 100) - place - QPoint(-60, 30)).manhattanLength() <= 3
    user.press("F")
    assert user.place(30, 100) == place


def test_actual_size_shows_each_pixel_exactly(user, photograph):
    user.open(photograph)
    user.press("Home")
    user.press("Ctrl+1")
    corner = user.window.image.canvas.place_of(-0.5, -0.5).toPoint()
    shown = user.look(user.window.image.canvas)[corner.y() :, corner.x() :]
    np.testing.assert_array_equal(shown[: photograph.shape[0], : photograph.shape[1]], photograph)


def test_contrast_changes_what_is_shown_but_not_the_result(user, target):
    user.open(target)
    contrast, result = user.window.image.contrast, user.window.session.result
    contrast.stretch.click()
    user.settle()
    assert (user.colour_at(55, 5), user.colour_at(30, 30)) == ([0] * 3, [255] * 3)
    contrast.sliders[0].setValue(0)
    user.settle()
    assert user.colour_at(55, 5) == [round(40 * 255 / 220)] * 3
    assert user.window.session.result is result


def test_changes_show_only_what_the_pass_moved(user, target):
    target[30, 30] = 216
    user.open(target)
    for keys in ("Home", "Right", "C"):
        user.press(keys)
    assert user.caption.startswith("Changed by pass 1")
    assert sum(user.colour_at(30, 30)) > 150 > 10 > sum(user.colour_at(55, 5))


def test_a_preview_says_so_and_then_sharpens(user, photograph, monkeypatch):
    monkeypatch.setattr(history, "BUDGET_BYTES", 0)
    monkeypatch.setattr(history, "PREVIEW_PIXELS", 1000)
    user.open(photograph)
    captions = []
    user.window.image.painter.painted.connect(lambda: captions.append(user.caption))
    user.press("Home")
    user.press("Right")
    assert any(caption.endswith("(preview)") for caption in captions)
    assert user.colour_at(61, 71) == user.window.session.result.steps[1].pixels[61, 71].tolist()


def test_the_histogram_draws_each_channel_with_the_chosen_bins_and_scale(user, photograph, qtbot):
    user.open(photograph)
    user.press("Home")
    panel = user.window.histogram
    assert len(panel.curves) == 3
    assert count_of(LIGHT.accent, user.look(panel.plot)) > 50
    qtbot.keyClick(panel.channel, Qt.Key.Key_Down)
    qtbot.keyClick(panel.bins, Qt.Key.Key_Up)
    qtbot.keyClick(panel.bins, Qt.Key.Key_Up)
    user.settle()
    ((_, front),) = panel.curves
    shares = front.getData()[1]
    assert len(shares) <= 64
    assert shares.sum() == pytest.approx(100)
    panel.log.click()
    assert front.getData()[1].max() == pytest.approx(np.log10(shares.max()))


def test_the_theme_and_the_docks_are_remembered(user, target):
    user.open(target)
    assert count_of(LIGHT.panel, user.look(user.window.entropy)) > 20_000
    user.window.themes.choose("dark")
    user.window.docks[2].toggleViewAction().trigger()
    user.quit()
    user.start()
    user.open(target)
    assert count_of(DARK.panel, user.look(user.window.entropy)) > 20_000
    assert count_of(DARK.accent, user.look(user.window.entropy)) > 200
    assert not user.window.histogram.isVisible()
    assert user.window.form.isVisible()


def test_a_maximised_window_is_so_again_after_presenting(user, target):
    user.open(target)
    user.window.showMaximized()
    user.press("F5")
    assert user.window.isFullScreen()
    user.press("F5")
    assert user.window.isMaximized() and not user.window.isFullScreen()


def test_the_docks_and_the_toolbar_come_back_from_any_presentation(user, target):
    def shown():
        parts = user.window.findChildren(QDockWidget) + user.window.findChildren(QToolBar)
        return {part.objectName() for part in parts if part.isVisible()}

    user.press("F5")
    user.open(target)
    assert shown() == {"Histogram", "Entropy"}
    for keys in ("F5", "F5 Ctrl+M F5 Ctrl+M", "Ctrl+M F5 Ctrl+M F5"):
        for key in keys.split():
            user.press(key)
        assert shown() == {"Settings", "Categories", "Histogram", "Entropy", "Table", "toolbar"}


def test_a_probe_beyond_the_image_shows_nothing(user, target):
    user.open(target)
    user.window.sights.point_at((30, 30))
    user.settle()
    assert user.window.sights.probe
    user.window.sights.point_at((60, 30))
    user.settle()
    assert user.window.sights.probe is None
