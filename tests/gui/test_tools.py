import threading

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QApplication
from skimage import draw

import mshi_desktop as mshi
from mshi_desktop.core.editing import categories
from mshi_desktop.core.objects.patch import Patch
from mshi_desktop.gui.tools.survey import AreaRectangleTool, ScaleTool

RIGHT, SHIFT = Qt.MouseButton.RightButton, Qt.KeyboardModifier.ShiftModifier
LABELS = np.zeros((80, 120), int)
for number, column in enumerate((20, 60, 100), 1):
    LABELS[draw.disk((40, column), 13)] = number
DISCS = np.array([20, 200, 200, 120], np.uint8)[LABELS]


@pytest.fixture
def user(user):
    user.open(DISCS)
    return user


def is_grey(colour):
    return np.ptp(colour) == 0


def test_hovering_lights_exactly_what_a_click_then_takes(user):
    user.point_at(40, 60)
    previewed = user.window.view.scene.preview[0]
    assert not is_grey(user.colour_at(35, 55))
    assert is_grey(user.colour_at(40, 20))
    user.click_at(40, 60)
    assert user.work.plane.selection == previewed == Patch.of(LABELS == 2)


def test_clicks_add_and_cut_and_enter_keeps_an_object(user):
    user.click_at(40, 20)
    user.click_at(40, 60)
    assert user.work.plane.selection == Patch.of(DISCS == 200)
    user.click_at(40, 60, button=RIGHT)
    user.press("Ctrl+Z")
    user.press("Return")
    assert user.objects == {1: Patch.of(DISCS == 200)}
    assert user.cells("area (px)") == [f"{(DISCS == 200).sum():,}"]
    user.press("Ctrl+Z")
    user.press("Shift+Return")
    assert user.objects == {1: Patch.of(LABELS == 1), 2: Patch.of(LABELS == 2)}


def test_a_stroke_and_a_box_select(user):
    user.drag_through((33, 18), (40, 20), (46, 24))
    assert user.work.plane.selection == Patch.of(LABELS == 1)
    user.press("Esc")
    user.press("R")
    user.drag_through((24, 84), (40, 100), (56, 116))
    assert user.work.plane.selection == Patch.of(LABELS == 3)


def test_a_click_during_the_first_run_waits_for_its_regions(user, gate):
    with user.qtbot.waitSignal(user.window.session.opened):
        user.window.opening.open(user.file(DISCS, "again.png"))
    user.click(user.surface, user.place(40, 60))
    gate.release(100)
    user.settle()
    assert user.work.plane.selection == Patch.of(LABELS == 2)


def test_a_key_grows_and_shrinks_the_selection(user):
    user.click_at(40, 60)
    user.press("]")
    assert user.work.plane.selection.area > (LABELS == 2).sum()
    user.press("[")
    assert user.work.plane.selection == Patch.of(LABELS == 2)


def test_objects_outlast_reruns_and_detail(user):
    user.press("Ctrl+F")
    assert user.status == "Found 3 bright objects in grey"
    before = user.objects
    user.type_into("range_radius", "250")
    user.type_into("detail", "0")
    user.settle()
    assert (user.caption, user.objects) == ("1 region  ·  3 objects", before)
    assert not is_grey(user.colour_at(40, 100))
    user.press("Ctrl+Z")
    user.press("Ctrl+Z")
    assert user.window.form.fields["range_radius"].automatic.isChecked()
    assert (user.caption, user.objects) == ("4 regions  ·  3 objects", before)


def test_brush_eraser_and_fill(user):
    user.press("Ctrl+F")
    user.press("B")
    user.press("[")
    user.drag_through((40, 20), (60, 20), (70, 20))
    assert user.objects[1].holds(70, 24)
    assert not user.objects[1].holds(70, 26)
    assert not is_grey(user.colour_at(65, 20))
    painted = user.objects[1]
    user.press("E")
    user.click_at(40, 20)
    assert not user.objects[1].holds(40, 20)
    user.press("Shift+F")
    assert user.objects[1] == painted


def test_a_snapping_brush_takes_whole_regions(user):
    user.press("B")
    user.window.toolbox.tool.snap.click()
    user.click_at(40, 100)
    assert user.work.plane.selection == Patch.of(LABELS == 3)


def test_a_polygon_closes_with_enter_and_spares_other_objects(user):
    user.press("Ctrl+F")
    user.press("Y")
    for corner in ((9.5, 39.5), (9.5, 79.5), (69.5, 79.5), (69.5, 39.5)):
        user.click_at(*corner)
    user.qtbot.keyClick(user.window.image.canvas, Qt.Key.Key_Return)
    user.settle()
    assert user.work.plane.selection == Patch(10, 40, np.ones((60, 40), bool)) - user.objects[2]


def test_split_merge_similar_and_delete(user):
    user.press("Ctrl+F")
    whole = user.objects[2]
    user.press("K")
    user.drag_through((15, 64), (40, 64), (65, 64))
    assert (list(user.objects), user.objects[2] | user.objects[4]) == ([1, 2, 3, 4], whole)
    user.press("S")
    user.click_at(40, 55, keys=SHIFT)
    user.press("J")
    assert (list(user.objects), user.objects[2]) == ([1, 2, 3], whole)
    user.press("Ctrl+Shift+A")
    user.press("Del")
    assert list(user.objects) == [3]
    user.press("J")
    assert "two or more" in user.complaint


def test_held_space_pans_instead_of_selecting(user):
    before, canvas = user.place(40, 60), user.window.image.canvas
    user.qtbot.keyPress(canvas, Qt.Key.Key_Space)
    user.drag(user.surface, before, before + QPoint(20, 0), before + QPoint(50, 0))
    user.qtbot.keyRelease(canvas, Qt.Key.Key_Space)
    user.settle()
    assert (user.place(40, 60) - before).x() == pytest.approx(50, abs=2)
    assert not user.work.plane.selection


def test_categories_by_key_and_by_rule(user, qtbot):
    panel = user.window.categories

    def listed():
        items = map(panel.list.topLevelItem, range(panel.list.topLevelItemCount()))
        return [(item.text(1), item.text(2)) for item in items]

    user.press("Ctrl+F")
    user.click_at(40, 20)
    user.press("2")
    panel.add.trigger()
    user.settle()
    qtbot.keyClicks(QApplication.focusWidget(), "Bright")
    qtbot.keyClick(QApplication.focusWidget(), Qt.Key.Key_Return)
    panel.rule.setFocus()
    qtbot.keyClicks(panel.rule, "mean above 150", delay=1)  # Answers arrive between the letters.
    user.settle()
    assert listed() == [("Bright", "1"), ("Category 2", "1"), ("No category", "1")]
    assert panel.note.text() == "2 of 3 meet the rule"
    assert sorted(user.cells("category")) == ["", "Bright", "Category 2"]
    red, _, blue = user.colour_at(40, 60)
    assert red > blue + 40  # The first category is orange.
    assert user.window.session.recipe.rules == (("Bright", "mean above 150"),)


def test_a_name_and_a_note_are_drawn_and_undone_as_one_step_each(user, qtbot):
    user.press("Ctrl+F")
    user.click_at(40, 60)
    details, bare = user.window.categories.details, user.look(user.window.image.canvas)
    qtbot.keyClicks(details.name, "<b>cell")
    qtbot.keyClicks(details.note, "dividing")
    user.settle()
    assert [text for *_, text in user.window.image.painter.frame.overlays[1].tags] == [
        "<b>cell\ndividing"
    ]
    assert (user.look(user.window.image.canvas) != bare).any(axis=2).sum() > 1000
    user.press("Ctrl+Z")
    assert (details.name.text(), details.note.toPlainText()) == ("<b>cell", "")


def test_an_area_of_interest_limits_regions_and_finding(user):
    user.window.toolbox.choices[AreaRectangleTool].trigger()
    user.drag_through((9.5, 39.5), (40, 80), (69.5, 119.5))
    assert (user.window.session.result.labels > 0).sum() == 60 * 80
    assert user.colour_at(40, 20)[0] < 120  # Dimmed.
    user.press("Ctrl+F")
    assert len(user.objects) == 2


def test_a_drawn_line_sets_the_scale_for_the_table_and_the_bar(user, qtbot):
    end = user.place(79, 119)
    corner = np.s_[end.y() - 50 : end.y(), end.x() - 160 : end.x()]
    bare = user.look(user.window.image.canvas)[corner]
    user.window.toolbox.choices[ScaleTool].trigger()
    user.drag_through((10, 10), (10, 50), (10, 110))
    dialog = QApplication.activeModalWidget()
    qtbot.keyClicks(dialog.length, "fifty\r")
    assert dialog.isVisible()
    dialog.length.setText("50")
    qtbot.keyClick(dialog.length, Qt.Key.Key_Return)
    user.settle()
    assert float(user.cells("area (µm²)")[-1]) == pytest.approx((LABELS == 1).sum() / 4, rel=0.02)
    assert (user.look(user.window.image.canvas)[corner] != bare).any()


def test_the_cut_out_is_the_selection_on_a_clear_ground(user):
    user.press("Ctrl+K")
    assert "no objects" in user.complaint
    user.click_at(40, 100)
    user.press("Ctrl+K")
    user.answer_file_dialog(user.folder / "cut.png")
    cut = mshi.read_image(user.folder / "cut.png")
    np.testing.assert_array_equal(cut.valid, Patch.of(LABELS == 3).mask)
    np.testing.assert_array_equal(np.atleast_3d(cut.pixels)[..., 0], cut.valid * 120)


def test_select_all_in_a_filtered_table_spares_the_hidden_rows(user, qtbot):
    user.press("Ctrl+F")
    qtbot.keyClicks(user.window.table.filter, "mean > 150")
    user.settle()
    user.window.table.view.setFocus()
    qtbot.keySequence(user.window.table.view, "Ctrl+A")
    user.press("Del")
    assert list(user.objects) == [3]


def test_a_name_being_typed_is_kept_and_found_objects_get_the_marked_category(user, qtbot):
    for name in ("Alpha", "Beta\r"):
        user.window.categories.add.trigger()
        user.settle()
        qtbot.keyClicks(QApplication.focusWidget(), name)
    user.settle()
    user.press("Ctrl+F")
    assert [each.name for each in user.work.project.categories] == ["Alpha", "Beta"]
    assert user.cells("category") == ["Beta"] * 3


def test_zero_takes_an_object_out_of_a_rule(user, qtbot):
    user.press("Ctrl+F")
    user.press("1")
    qtbot.keyClicks(user.window.categories.rule, "mean > 150")
    user.click_at(40, 20)
    assert user.window.categories.details.category.currentText() == "Rule: Category 1"
    user.press("0")
    assert sorted(user.cells("category")) == ["", "", "Category 1"]


def test_a_polygon_extends_the_object_that_it_starts_on_and_undo_drops_a_corner(user, qtbot):
    user.press("Ctrl+F")
    user.press("V")
    user.press("Y")
    for corner in ((40, 20), (75, 5), (75, 35), (5, 5)):
        user.click_at(*corner)
    for keys in ("Ctrl+Z", "Return"):
        qtbot.keySequence(user.window.image.canvas, keys)
    user.settle()
    assert (user.objects[1].holds(70, 20), user.objects[1].holds(15, 9)) == (True, False)
    assert not is_grey(user.colour_at(70, 20))


def test_enter_in_a_field_hands_the_keys_back_and_an_error_does_not_move_the_image(user):
    place = user.surface.mapToGlobal(user.place(40, 60))
    user.type_into("spatial_radius", "0")
    user.settle()
    assert user.complaint
    assert user.window.image.canvas.hasFocus()
    assert user.surface.mapToGlobal(user.place(40, 60)) == place


def test_regions_become_an_object_by_keys_alone(user, target):
    user.open(target)
    table = user.window.table.view
    assert user.cells("area (px)")[:3] == ["2,800", "1,200", "400"]
    while not table.hasFocus():
        user.qtbot.keyClick(user.window.focusWidget(), Qt.Key.Key_Tab)
    for keys in ("Down", "Shift+Down", "Return"):
        user.qtbot.keySequence(table, keys)
        user.settle()
    assert [patch.area for patch in user.objects.values()] == [1200 + 400]


def test_a_rule_goes_with_its_category_even_if_the_next_edit_fails(user, target):
    user.open(target)
    editor, proceed = user.window.editor, threading.Event()
    user.press("3")
    editor.apply("Rule", lambda work: categories.set_rule(work, 3, "area > 5"))
    user.settle()
    assert user.window.session.recipe.rules
    editor.apply("Remove", lambda work: proceed.wait(60) and categories.remove(work, 3))
    user.window.commands.merge.trigger()
    proceed.set()
    user.settle()
    assert "Pick two" in user.complaint
    assert user.window.session.recipe.rules == ()
