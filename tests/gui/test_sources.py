import random

import numpy as np
import pytest
import tifffile
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QFileDialog, QLineEdit

import mshi_desktop as mshi
from mshi_desktop.core.image import PixelSize
from mshi_desktop.core.objects.patch import Patch
from mshi_desktop.core.objects.project import Object
from mshi_desktop.files.projects.loading import load_project
from mshi_desktop.files.reading import refusals
from mshi_desktop.gui.sources.channels import NAME, OUTLINES, SHOWN
from mshi_desktop.gui.sources.parts import PartDialog
from mshi_desktop.gui.tools.survey import set_scale

WHITE, BLACK = [255] * 3, [0] * 3


def square_at(time, depth):
    """The middle of the one bright square of a plane."""
    return 15 + 30 * time, 12 + 24 * depth


@pytest.fixture
def stack(user):
    """Opens two times of three slices."""
    pixels = np.full((2, 3, 60, 72), 100, np.uint16)
    for time, depth in np.ndindex(2, 3):
        row, column = square_at(time, depth)
        pixels[time, depth, row - 8 : row + 8, column - 8 : column + 8] = 900
    tifffile.imwrite(user.folder / "stack.tif", pixels, imagej=True, metadata={"axes": "TZYX"})
    opened(user, "stack.tif")
    return pixels


@pytest.fixture
def stains(user):
    """Saves two channels: the first is bright on the left, and the second at the top."""
    pixels = np.zeros((2, 60, 80), np.uint16)
    pixels[0, :, :40] = pixels[1, :30] = 3000
    for number, channel in enumerate(pixels, 1):
        tifffile.imwrite(user.folder / f"a_w{number}.tif", channel)
    return pixels


def opened(user, *names):
    user.window.opening.open(*(user.folder / name for name in names))
    user.settle()


def keep_object(user, place):
    user.click_at(*place)
    user.press("Return")


def save(user, path):
    user.press("Ctrl+S")
    user.answer_file_dialog(path)


def counts(user):
    return [count.text() for count in user.window.sources.bar.counts.values()]


def tick(user, channel, place):
    table = user.window.sources.channels.table
    table.setCurrentItem(table.topLevelItem(channel), place)
    user.qtbot.keyClick(table, Qt.Key.Key_Space)
    user.settle()


def declare(user, text):
    user.press("Ctrl+I")
    box = user.window.sources.facts.nodata
    box.selectAll()
    user.qtbot.keyClicks(box, text)
    user.qtbot.keyClick(box, Qt.Key.Key_Return)
    user.settle()


def test_slices_times_and_the_projection_are_chosen_and_keep_the_zoom(user, stack):
    user.press("-")
    zoom = user.window.image.canvas.zoom
    user.window.sources.bar.sliders[1].setValue(2)
    user.press(">")
    assert counts(user) == ["2 / 2", "3 / 3"]
    assert [user.colour_at(*square_at(*place)) for place in ((1, 2), (0, 0))] == [WHITE, BLACK]
    np.testing.assert_array_equal(user.window.session.result.image.pixels, stack[1, 2])

    user.press("Shift+M")
    assert counts(user) == ["2 / 2", "all 3"]
    assert [user.colour_at(*square_at(1, depth)) for depth in range(3)] == [WHITE] * 3
    user.press("Shift+M")
    assert counts(user) == ["2 / 2", "3 / 3"]
    assert user.window.image.canvas.zoom == zoom
    assert not (user.window.projects.unsaved or user.window.editor.undo.isEnabled())


def test_objects_stay_with_their_plane_and_undo_goes_there(user, stack):
    keep_object(user, square_at(0, 0))
    first = user.objects
    user.press(".")
    assert user.objects == {}
    keep_object(user, square_at(0, 1))
    second = user.objects
    user.press(".")
    assert user.window.sources.bar.sliders[1].marked == {0, 1}
    user.press("Ctrl+Z")
    assert (counts(user)[1], user.objects) == ("2 / 3", {})
    user.press("Ctrl+Shift+Z")
    assert user.objects == second
    user.press("Ctrl+.")
    assert (counts(user)[1], user.objects) == ("1 / 3", first)

    user.press(">")
    opened(user, "stack.tif")  # The work is out of sight, and must still be asked about.
    user.answer("Save")
    user.answer_file_dialog(user.folder / "work.mshi")
    planes = load_project(user.folder / "work.mshi")[0].planes
    assert [[each.patch for each in plane.objects] for plane in planes] == [
        [first[1]],
        [second[1]],
        [],
    ]


def test_a_click_that_waits_for_regions_never_lands_on_the_next_plane(user, stack, gate):
    user.type_into("spatial_radius", "3")
    user.until(lambda: not user.window.session.result.regions)
    user.click(user.surface, user.place(*square_at(0, 0)))
    user.window.sources.planes.turn(1)
    user.until(lambda: user.window.session.image.plane == 1)
    gate.release(1000)
    user.settle()
    assert not user.work.plane.selection


def test_turning_without_waiting_puts_every_object_on_the_plane_that_was_shown(user, stack):
    window, chance, expected = user.window, random.Random(0), set()
    for count in range(200):
        chance.choice(window.sources.planes.entries[:-1]).trigger()
        user.qtbot.wait(chance.choice([0, 0, 3]))
        if chance.random() < 0.3:
            patch = Patch(*divmod(count, 70), np.ones((1, 1), bool))
            expected.add((window.view.scene.image.place, patch))
            window.editor.apply("Keep", lambda work, it=patch: work.adding([Object(0, it)]))
    user.settle()
    planes = user.work.project.planes
    assert {(p.image.place, each.patch) for p in planes for each in p.objects} == expected
    assert len(planes) > 3
    assert (
        window.session.result.image
        is window.image.painter.frame.scene.image
        is user.work.plane.image
    )


def test_a_project_finds_its_other_planes_only_in_the_very_file(user, stack):
    keep_object(user, square_at(0, 0))
    user.press(".")
    (user.folder / "away").mkdir()
    save(user, user.folder / "away" / "work.mshi")
    opened(user, "away/work.mshi")
    user.press(",")
    assert (list(user.objects), user.window.projects.unsaved) == ([1], False)
    user.press(">")
    assert "Locate the Source" in user.complaint
    assert counts(user) == ["1 / 2", "1 / 3"]

    tifffile.imwrite(user.folder / "other.tif", stack + 1, imagej=True, metadata={"axes": "TZYX"})
    for name, complaint in (("other.tif", "has other pixels"), ("stack.tif", "")):
        user.window.sources.planes.locate.trigger()
        user.answer_file_dialog(user.folder / name)
        assert complaint in user.complaint
    assert user.colour_at(*square_at(1, 0)) == WHITE

    (user.folder / "stack.tif").rename(user.folder / "away" / "stack.tif")
    opened(user, "away/work.mshi")
    user.press(".")
    assert (user.complaint, user.colour_at(*square_at(0, 2))) == ("", WHITE)


def test_the_planes_of_a_replaced_file_never_join_those_of_the_open_one(user, stack):
    user.press(".")
    tifffile.imwrite(user.folder / "stack.tif", stack + 1, imagej=True, metadata={"axes": "TZYX"})
    user.press(".")
    assert "stack.tif has changed" in user.complaint
    assert user.colour_at(*square_at(0, 1)) == WHITE


def test_planes_without_a_valid_pixel_can_be_passed(user):
    pixels = np.full((4, 40, 40), np.nan, np.float32)
    pixels[1::2] = 1
    np.save(user.folder / "gaps.npy", pixels)
    opened(user, "gaps.npy")
    assert counts(user) == ["2 / 4"]
    user.press(".")
    assert "no valid pixel" in user.complaint
    user.press(".")
    assert (counts(user), user.complaint) == (["4 / 4"], "")


def test_files_picked_together_are_channels_that_are_shown_and_decide_apart(user, stains):
    user.press("Ctrl+O")
    (dialog,) = user.window.findChildren(QFileDialog)
    dialog.setDirectory(str(user.folder))
    user.answer_file_dialog('"a_w2.tif" "a_w1.tif"')
    assert [switch.text() for switch in user.window.sources.bar.switches] == ["w1", "w2"]
    assert [user.colour_at(45, 20), user.colour_at(15, 60)] == [[0, 255, 0], [255, 0, 255]]
    user.type_into("detail", "1")
    user.click(user.window.sources.bar.switches[0])
    user.settle()
    assert (user.colour_at(45, 20), user.caption) == (BLACK, "4 regions")

    user.press("Ctrl+Shift+H")
    tick(user, 0, SHOWN)
    tick(user, 1, OUTLINES)
    assert (user.colour_at(45, 20), user.caption) == ([0, 255, 0], "2 regions")
    tick(user, 0, OUTLINES)
    assert "at least" in user.complaint
    assert user.window.opening.recent.actions()[0].text() == "a_w1+w2.tif"


def test_a_prepared_view_with_named_and_coloured_channels_comes_back(user, stains):
    opened(user, "a_w1.tif", "a_w2.tif")
    user.press("Ctrl+Shift+H")
    panel = user.window.sources.channels
    user.click(panel.rename)
    user.qtbot.keyClicks(box := panel.table.findChild(QLineEdit), "DAPI")
    user.qtbot.keyClick(box, Qt.Key.Key_Return)
    user.settle()
    user.click(panel.colour)
    menu = QApplication.activePopupWidget()
    (cyan,) = (entry for entry in menu.actions() if entry.text() == "Cyan")
    user.click(menu, menu.actionGeometry(cyan).center())
    user.click(panel.alone)
    assert panel.table.topLevelItem(0).text(NAME) == "DAPI"
    assert user.window.sources.reading.channel_names == ("DAPI", "w2")
    panel.close()
    user.settle()
    assert [user.colour_at(45, 20), user.colour_at(15, 60)] == [[0, 255, 255], BLACK]
    for keys in ("+", "Right"):
        user.press(keys)
    before, position = user.look(user.window.image), user.window.timeline_cursor.position
    assert position.merges is not None
    save(user, user.folder / "lesson.mshi")

    user.quit()
    user.start()
    opened(user, "lesson.mshi")
    assert user.window.timeline_cursor.position == position
    assert [switch.text() for switch in user.window.sources.bar.switches] == ["DAPI", "w2"]
    assert (user.look(user.window.image) != before).mean() < 0.01


def test_declared_nodata_is_hatched_left_out_and_undone(user, target):
    target = target.copy()
    target[:, :10] = 7
    user.open(target)
    keep_object(user, (30, 4))
    objects = user.objects
    declare(user, "7")
    assert user.window.sources.facts.texts["Valid"].text().startswith("all but 600 pixels")
    assert (user.objects, user.window.session.result.labels[:, :10].max()) == ({}, 0)
    start, end = user.place(20, 2), user.place(30, 7)
    patch = user.look(user.window.image.canvas)[start.y() : end.y(), start.x() : end.x(), 0]
    assert 7 not in patch
    assert len(np.unique(patch)) > 1

    declare(user, "much")
    assert "Type a number" in user.window.sources.facts.hint.text()
    user.press("Ctrl+Z")
    assert (user.objects, user.window.session.image.valid.all()) == (objects, True)


def test_escape_closes_a_side_window_and_leaves_the_selection(user, target):
    user.open(target)
    user.click_at(30, 30)
    user.press("Ctrl+I")
    facts = user.window.sources.facts
    facts.activateWindow()
    user.until(facts.isActiveWindow)
    user.qtbot.keyClick(facts.nodata, Qt.Key.Key_Escape)
    user.settle()
    assert facts.isHidden() and user.work.plane.selection


def test_nodata_holds_for_every_plane_and_leaves_a_projection_the_other_slices(user, stack):
    user.press("Shift+M")
    declare(user, "900")
    assert user.window.session.image.valid.all()
    assert user.window.session.image.pixels.max() == 100
    user.press(".")
    np.testing.assert_array_equal(user.window.session.image.valid, stack[0, 1] != 900)


def test_a_file_past_the_limit_offers_an_overview_to_choose_from(user, monkeypatch):
    pixels = np.random.default_rng(0).integers(0, 4000, (4, 200, 300), np.uint16)
    path = user.folder / "scene.tif"
    tifffile.imwrite(path, pixels, photometric="minisblack", planarconfig="separate", tile=(32, 32))
    monkeypatch.setattr(refusals, "MOST_SAMPLES", 100_000)
    monkeypatch.setattr("mshi_desktop.files.reading.parts.OVERVIEW_SIDE", 100)
    opened(user, "scene.tif")
    dialog = user.window.findChild(PartDialog)
    user.click(dialog.everything)
    assert "past the limit" in dialog.verdict.text()
    assert not dialog.confirm.isEnabled()

    picture = dialog.picture
    assert len(np.unique(user.look(picture).reshape(-1, 3), axis=0)) > 1000
    user.drag(picture, *(picture.place_of(*corner).toPoint() for corner in ((30, 40), (129, 99))))
    assert [box.value() for box in dialog.boxes] == [30, 40, 100, 60]
    for channel in (0, 2):
        dialog.channels.item(channel).setCheckState(Qt.CheckState.Unchecked)
    user.click(dialog.confirm)
    user.settle()
    image = user.window.session.image
    np.testing.assert_array_equal(image.pixels, np.moveaxis(pixels[1::2, 40:100, 30:130], 0, 2))
    again = mshi.read_image(path, **dict(user.window.sources.reading))
    np.testing.assert_array_equal(again.pixels, image.pixels)


def test_a_part_of_the_open_image_keeps_its_plane_and_the_users_scale(user, stack):
    user.press(".")
    set_scale(user.window.editor, scale := PixelSize(0.5, 0.25, "mm"))
    user.settle()
    user.window.sources.parts.choose.trigger()
    user.settle()
    user.click(user.window.findChild(PartDialog).confirm)
    user.settle()
    user.answer("Discard")
    user.press(".")
    np.testing.assert_array_equal(user.window.session.image.pixels, stack[0, 2, 15:45, 18:54])
    assert user.work.project.pixel_size == scale
