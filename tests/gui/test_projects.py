import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QLineEdit

import mshi_desktop as mshi
from mshi_desktop.core.recipe import Rule
from mshi_desktop.drawing.tones import Tones
from mshi_desktop.files.projects.loading import load_project
from mshi_desktop.gui.documents import autosave
from mshi_desktop.methods import recipe_for


@pytest.fixture
def user(user, target):
    """Has one object."""
    user.open(target)
    user.click_at(30, 30)
    user.press("1")
    return user


def test_a_project_opens_without_its_image_as_it_was_left(user):
    user.type_into("spatial_radius", "3")
    for keys in ("G", "+", "+", "Home", "Right"):
        user.press(keys)
    before, objects = user.look(user.window.image.canvas), user.objects
    assert "•" in user.window.windowTitle()
    user.press("Ctrl+S")
    user.answer_file_dialog(user.folder / "work")
    assert user.window.windowTitle().startswith("work.mshi —")

    (user.folder / "image.png").unlink()
    user.quit()
    user.start()
    user.window.opening.recent.actions()[0].trigger()
    user.settle()
    user.click_at(30, 30)
    assert (user.objects, user.caption) == (objects, "Pass 1 of 1")
    assert user.window.form.fields["spatial_radius"].text.text() == "3"
    assert user.window.image.overlays.toggles["graph"].isChecked()
    assert (user.look(user.window.image.canvas) != before).mean() < 0.01


def test_closing_with_unsaved_work_asks(user):
    user.window.close()
    user.answer("Cancel")
    assert user.window.isVisible()
    user.window.close()
    user.answer("Save")
    user.answer_file_dialog(user.folder / "work.mshi")
    user.until(lambda: not user.window.isVisible())
    assert (user.folder / "work.mshi").exists()


def test_closing_asks_once_the_projects_file_has_gone(user):
    user.press("Ctrl+S")
    user.answer_file_dialog(path := user.folder / "work.mshi")
    path.unlink()
    user.window.close()
    user.answer("Save")
    assert len(load_project(path)[0].plane.objects) == 1


def test_a_save_that_fails_keeps_the_window_and_the_source(user):
    source = (user.folder / "image.png").read_bytes()
    user.window.close()
    user.answer("Save")
    user.answer_file_dialog(user.folder / "other.png")
    assert "must end in .mshi" in user.complaint
    assert (user.window.isVisible(), (user.folder / "image.png").read_bytes()) == (True, source)


def test_opening_another_image_asks_and_keeps_the_categories(user, target):
    user.open(255 - target, "next.png")
    user.answer("Cancel")
    assert list(user.objects) == [1]
    user.open(255 - target, "next.png")
    user.answer("Discard")
    assert (user.objects, user.colour_at(55, 5)) == ({}, [215] * 3)
    assert [each.number for each in user.work.project.categories] == [1]
    assert not user.window.editor.undo.isEnabled()


def test_a_channel_or_a_radius_does_not_carry_over_to_another_kind_of_image(user, target):
    user.open(np.dstack([target.astype(np.uint16) * 200] * 3), "deep.tif")
    user.answer("Discard")
    user.window.session.use(recipe_for("otsu", None, "mshi", channel=2, range_radius=900))
    user.settle()
    user.open(target)
    assert (user.complaint, user.caption[:9]) == ("", "2 classes")
    assert user.window.session.result.used.earlier.range_radius < 255


def test_a_damaged_project_leaves_the_work_alone(user):
    (user.folder / "bad.mshi").write_bytes(b"PK")
    user.window.opening.open(user.folder / "bad.mshi")
    user.settle()
    assert "bad.mshi is damaged" in user.complaint
    assert (QApplication.activeModalWidget(), list(user.objects)) == (None, [1])


def test_autosave_offers_only_the_work_of_a_window_that_is_gone(user, target, monkeypatch):
    monkeypatch.setattr(autosave, "DELAY_MS", 0)
    user.quit()
    user.start()
    user.open(target)
    user.press("Ctrl+F")
    objects, copy = user.objects, user.window.autosave.path
    user.until(copy.exists)
    user.settle()
    user.window.autosave.offer_recovery()
    assert QApplication.activeModalWidget() is None

    left_by_a_crash = copy.read_bytes()
    user.quit()
    assert not list(copy.parent.iterdir())
    copy.write_bytes(left_by_a_crash)
    user.start()
    user.window.autosave.offer_recovery()
    user.answer("Recover")
    assert (user.objects, user.window.projects.unsaved) == (objects, True)


def test_presets_are_guessed_and_the_users_own_are_remembered(user, qtbot):
    user.press("Ctrl+Z")
    user.press("Ctrl+Z")
    presets = user.window.form.preset
    assert presets.currentText() == "Photograph"
    user.window.opening.open_sample("nuclei")
    user.settle()
    assert presets.currentText() == "Fluorescence"
    user.type_into("spatial_radius", "9")
    presets.save.trigger()
    user.until(lambda: isinstance(QApplication.focusWidget(), QLineEdit))
    qtbot.keyClicks(QApplication.focusWidget(), "Mine\r")
    assert presets.currentText() == "Mine"

    user.quit()
    user.start()
    user.window.opening.open_sample("coins")
    user.settle()
    for _ in range(user.window.form.preset.count()):
        qtbot.keyClick(user.window.form.preset, Qt.Key.Key_Down)
    assert user.window.form.fields["spatial_radius"].text.text() == "9"


def test_reopening_the_open_project_and_saving_first_shows_what_was_saved(user):
    user.press("Ctrl+S")
    user.answer_file_dialog(user.folder / "dose 0.5")
    user.click_at(5, 70)
    user.press("Return")
    user.window.opening.open(user.folder / "dose 0.5.mshi")
    user.settle()
    user.answer("Save")
    assert (list(user.objects), user.window.projects.unsaved) == ([1, 2], False)


def test_a_click_that_waits_for_regions_holds_up_neither_edits_nor_saving(user, gate, qtbot):
    user.type_into("spatial_radius", "3")
    user.until(lambda: not user.window.session.result.regions)
    user.click(user.surface, user.place(5, 70))
    user.window.commands.numbered[1].trigger()
    with qtbot.waitSignal(user.window.projects.saved):
        user.window.projects.save.trigger()
        user.accept_file_dialog(user.folder / "work.mshi")
    assert load_project(user.folder / "work.mshi")[0].plane.objects[0].category == 2


def test_closing_waits_for_an_edit_that_is_under_way(user, target):
    user.open(target, "next.png")
    user.answer("Discard")
    user.window.commands.find_objects.trigger()
    user.window.close()
    user.settle()
    user.answer("Cancel")
    assert user.window.isVisible()
    assert user.objects


def test_a_refused_setting_leaves_no_step_to_undo(user):
    user.window.session.change(at_once=True, area=[500, 500, 600, 600])
    user.settle()
    assert "holds no valid pixel" in user.complaint
    user.press("Ctrl+Z")
    assert (user.objects, user.complaint) == ({}, "")


def test_several_callers_can_wait_for_one_edit(user):
    user.press("Ctrl+Z")
    user.press("Ctrl+Z")
    user.window.commands.pick_all.trigger()
    called = []
    for name in "ab":
        user.window.projects.when_safe(lambda name=name: called.append(name))
    user.settle()
    assert called == ["a", "b"]


def test_two_windows_keep_their_own_autosaves(user, target, monkeypatch):
    monkeypatch.setattr(autosave, "DELAY_MS", 0)
    first, copies = user.window, {}
    for name, place in (("a.png", (30, 30)), ("b.png", (5, 70))):
        user.start()
        user.window.autosave.offer_recovery()
        assert QApplication.activeModalWidget() is None
        user.open(target, name)
        user.click_at(*place)
        user.press("Return")
        user.until(user.window.autosave.path.exists)
        user.settle()
        copies[user.window] = user.objects[1]
    for window, patch in copies.items():
        assert load_project(window.autosave.path)[0].plane.objects[0].patch == patch
        user.window = window
        user.quit()
    user.window = first


def test_a_project_that_starts_with_a_rule_has_its_category_and_opens_again(user, target):
    image, rule = mshi.Image.from_array(target), Rule("Large", "area > 5")
    recipe = user.window.session.recipe.model_copy(update={"rules": (rule,)})
    user.window.projects.begin_image(image, Tones.of(image), "photograph", recipe)
    user.settle()
    user.window.projects.save.trigger()
    user.answer_file_dialog(user.folder / "ruled.mshi")
    saved = load_project(user.folder / "ruled.mshi")[0]
    assert (saved.categories[-1].name, saved.recipe.rules) == ("Large", (rule,))
