import imageio.v3 as iio
import numpy as np
import pandas as pd
import pytest
import tifffile
from pycocotools.coco import COCO
from PySide6.QtWidgets import QApplication, QPushButton

import mshi_desktop as mshi
from mshi_desktop.api.recipes import run_recipe
from mshi_desktop.batch import running
from mshi_desktop.batch.folder import Folder, stored_plan
from mshi_desktop.cli.main import main
from mshi_desktop.core.editing import categories
from mshi_desktop.drawing.palette import BLUE, GREEN, ORANGE, VERMILION, rgb
from mshi_desktop.files.recipes.text import load_plan
from mshi_desktop.gui.folders import keeping, thumbnails
from mshi_desktop.gui.folders import running as window_running
from mshi_desktop.gui.folders.shelf import cards_of
from mshi_desktop.methods.mshi import Mshi


def squares(count):
    pixels = np.full((60, 160), 40, np.uint8)
    for index in range(count):
        pixels[20:40, 10 + 36 * index : 30 + 36 * index] = 220
    return pixels


@pytest.fixture(autouse=True)
def threads(monkeypatch):
    """Each process would load the kernels again."""
    monkeypatch.setattr(window_running, "Means", lambda: running.Means(processes=False))
    monkeypatch.setattr("tqdm.tqdm.monitor_interval", 0)  # Its thread would never end.


@pytest.fixture
def source(tmp_path):
    (folder := tmp_path / "images").mkdir()
    for count in (1, 2, 3):
        iio.imwrite(folder / f"{count}.png", squares(count))
    return folder


def settle(user):
    user.settle()
    user.until(lambda: not user.window.folders.visiting.calm.isActive())
    user.settle()


def open_folder(user, folder):
    user.window.opening.open(folder)
    settle(user)


def press(user, *keys):
    for each in keys:
        user.press(each)
        settle(user)


def push(user, text):
    (button,) = (
        each
        for each in QApplication.activeModalWidget().findChildren(QPushButton)
        if each.text().replace("&", "").startswith(text)
    )
    user.click(button)
    settle(user)


def run_all(user):
    press(user, "Ctrl+B")
    push(user, "Run")


def label(user, column, number):
    press(user, "S")
    user.click_at(30, column)
    press(user, str(number))


def states(user):
    return [card.state for card in user.window.folders.shelf.cards]


def table(source, name):
    return pd.read_csv(source / "mshi-results" / f"{name}.csv")


def test_looking_through_a_folder_writes_nothing_and_runs_each_image_ahead(
    user, source, monkeypatch
):
    open_folder(user, source)
    assert user.window.folders.strip.place.text() == "1 of 3"
    advance, passes = Mshi.advance, []
    monkeypatch.setattr(
        Mshi, "advance", lambda m, w, *rest: passes.append(w.image.name) or advance(m, w, *rest)
    )
    press(user, "PgDown")
    assert (user.caption, user.window.windowTitle()[:5]) == ("3 regions", "2.png")
    press(user, "PgUp")
    assert (user.caption, set(passes)) == ("2 regions", {"3.png"})
    assert sorted(path.name for path in source.iterdir()) == ["1.png", "2.png", "3.png"]


def test_labels_survive_next_and_closing_and_export_as_one_data_set(user, source, tmp_path):
    open_folder(user, source)
    label(user, 20, 2)
    press(user, "PgDown")
    assert (user.objects, QApplication.activeModalWidget()) == ({}, None)
    label(user, 20, 1)
    label(user, 56, 2)
    user.window.editor.apply("Name", lambda work: categories.rename(work, 2, "Tile"))
    press(user, "PgUp")
    assert [each.name for each in user.work.project.categories] == ["Category 1", "Tile"]
    assert [each.category for each in user.work.plane.objects] == [2]
    label(user, 100, 1)
    user.window.close()
    user.until(lambda: not user.window.isVisible())
    user.quit()
    assert table(source, "regions").category.tolist() == [
        "Tile",
        "Category 1",
        "Category 1",
        "Tile",
    ]

    user.start()
    open_folder(user, source)
    assert (states(user), len(user.objects)) == (["corrected", "corrected", "untouched"], 2)
    user.window.folders.running.export.trigger()
    push(user, "Export")
    user.answer_file_dialog(tmp_path / "set")
    assert "4 objects in 2 of 3 images" in user.status
    coco = COCO(tmp_path / "set" / "annotations.json")
    tiles = coco.loadAnns(coco.getAnnIds(catIds=[2]))
    assert [coco.imgs[each["image_id"]]["file_name"] for each in tiles] == ["1.png", "2.png"]
    np.testing.assert_array_equal(coco.annToMask(tiles[0]), squares(1) > 100)
    (tmp_path / "set").rename(tmp_path / "images-coco")
    user.window.folders.running.export.trigger()
    push(user, "Export")
    QApplication.activeModalWidget().accept()
    settle(user)
    assert len(COCO(tmp_path / "images-coco-2" / "annotations.json").anns) == 4


def test_tune_run_correct_and_run_again(user, source):
    (source / "4.png").write_text("no picture")
    open_folder(user, source)
    press(user, "Ctrl+F", "PgDown")
    user.window.session.change(spatial_radius=3)
    press(user, "PgDown")
    assert (len(user.objects), user.window.session.recipe.method.spatial_radius) == (3, 3)
    run_all(user)
    assert states(user) == ["run", "run", "run", "failed"]
    assert "4.png is not an image" in user.complaint
    assert table(source, "summary").objects.tolist()[:3] == [1, 2, 3]

    press(user, "S")
    user.click_at(30, 20)
    press(user, "Del", "PgUp", "Ctrl+D")
    assert states(user) == ["run", "finished", "corrected", "failed"]
    drawn = user.look(user.window.folders.strip.gallery).reshape(-1, 3).tolist()
    assert all(colour in drawn for colour in rgb(BLUE, GREEN, ORANGE, VERMILION).tolist())
    for again in (lambda: None, lambda: run_all(user)):
        again()
        summary = table(source, "summary")
        assert summary.objects.tolist()[:3] == [1, 2, 2]
        assert summary.corrected.tolist() == [False, False, True, False]
        assert (table(source, "regions").file == "3.png").sum() == 2
        assert not tifffile.imread(source / "mshi-results" / "3.objects.tif")[30, 20]
        press(user, "PgUp")
        user.window.session.change(least_area=30)

    press(user, "PgDown", "PgDown")
    user.window.folders.discard.trigger()
    user.answer("Discard")
    assert (len(user.objects), table(source, "summary").objects[2]) == (3, 3)


def test_after_a_run_a_setting_is_the_images_own_and_undoing_it_is_no_correction(user, source):
    open_folder(user, source)
    run_all(user)
    user.window.session.change(detail=0)
    press(user, "Ctrl+S")
    assert table(source, "summary").regions.tolist() == [1, 3, 4]
    press(user, "Ctrl+Z", "PgDown")
    assert (states(user), table(source, "summary").regions[0]) == (["run"] * 3, 2)


def test_the_window_the_command_and_the_api_agree_on_a_saved_recipe(user, tmp_path, photograph):
    (source := tmp_path / "photographs").mkdir()
    iio.imwrite(source / "a.png", photograph)
    iio.imwrite(source / "b.png", photograph[::-1] // 2)
    user.window.opening.open(source / "a.png")
    user.settle()
    user.window.session.change(spatial_radius=4, detail=0.7)
    settle(user)
    shown = user.window.session.result.cut(0.7)
    user.window.folders.recipes.save.trigger()
    settle(user)
    values = QApplication.activeModalWidget().values
    assert [values.topLevelItem(0).text(n) for n in (0, 2)] == ["Range radius", "Automatic"]
    push(user, "Fix All")
    assert values.topLevelItem(0).text(2) == "Fixed"
    push(user, "Save")
    user.answer_file_dialog(recipe := tmp_path / "recipe.toml")
    radius = user.window.session.result.used.method.range_radius
    assert load_plan(recipe).recipe.method.range_radius == radius
    np.testing.assert_array_equal(run_recipe(source / "a.png", recipe).labels, shown)

    user.quit()
    user.start()
    user.window.opening.open(source / "b.png")
    user.settle()
    user.window.folders.recipes.load.trigger()
    user.answer_file_dialog(recipe)
    wanted = mshi.segment(source / "b.png", spatial_radius=4, detail=0.7, range_radius=radius)
    np.testing.assert_array_equal(user.window.timeline_cursor.detail_cut.labels(), wanted.labels)
    np.testing.assert_array_equal(run_recipe(source / "b.png", recipe).labels, wanted.labels)
    press(user, "Ctrl+B")
    user.answer_file_dialog(source)
    push(user, "Run")
    assert main(["segment", f"{source}/b.png", f"--out={tmp_path}", f"--recipe={recipe}"]) == 0
    for folder in (source / "mshi-results", tmp_path):
        np.testing.assert_array_equal(tifffile.imread(folder / "b.labels.tif"), wanted.labels)


def test_a_batch_can_be_stopped_and_resumed(user, source, gate):
    gate.release(100)
    open_folder(user, source)
    press(user, "Ctrl+B")
    while gate.acquire(blocking=False):
        pass
    QApplication.activeModalWidget().findChild(QPushButton, "primary").click()
    strip = user.window.folders.strip
    user.until(lambda: "0 of 3" in strip.summary.text())
    user.window.opening.open(user.folder / "recipe.toml")
    assert "press Stop to open recipe.toml" in user.complaint
    user.window.folders.running.stop.trigger()
    user.until(lambda: not strip.bar.isVisible())
    assert table(source, "summary").state.tolist() == ["untouched"] * 3
    gate.release(100)
    settle(user)
    run_all(user)
    assert states(user) == ["run"] * 3


def test_a_bad_file_is_named_and_passed(user, source):
    (source / "2.png").write_bytes(b"")
    open_folder(user, source)
    press(user, "PgDown")
    assert (user.window.session.image.name, states(user)[1]) == ("3.png", "failed")
    assert "2.png is empty" in user.complaint


def test_a_category_that_another_image_uses_cannot_be_removed(user, source):
    open_folder(user, source)
    label(user, 20, 1)
    press(user, "PgDown")
    user.window.editor.apply("Remove", lambda work: categories.remove(work, 1))
    settle(user)
    assert "1.png uses it" in user.complaint
    assert len(user.work.project.categories) == 1


def test_work_that_cannot_be_saved_comes_back_as_unsaved(user, source, monkeypatch):
    def full(*_):
        raise mshi.MshiError("The disk is full.")

    open_folder(user, source)
    monkeypatch.setattr(keeping, "save_correction", full)
    label(user, 20, 1)
    press(user, "PgDown")
    assert (user.window.session.image.name, len(user.objects)) == ("1.png", 1)
    assert (user.complaint, user.window.projects.unsaved) == ("The disk is full.", True)


def test_each_plane_is_an_image_with_its_own_work(user, source):
    tifffile.imwrite(source / "0.tif", [squares(1), squares(4)], photometric="minisblack")
    open_folder(user, source)
    label(user, 20, 1)
    press(user, ".")
    assert (user.window.folders.strip.place.text(), user.objects) == ("2 of 5", {})
    label(user, 56, 1)
    press(user, "Shift+M")
    assert user.window.folders.strip.place.text() == "– of 5"
    press(user, "Shift+M")
    assert user.window.folders.strip.place.text() == "2 of 5"
    press(user, ",")
    assert user.objects[1].left == 10
    assert table(source, "regions")[["plane", "left_px"]].to_numpy().tolist() == [[0, 10], [1, 46]]


def test_saving_a_folders_image_as_a_project_makes_a_copy(user, source):
    open_folder(user, source)
    label(user, 20, 1)
    press(user, "Ctrl+Shift+S")
    user.answer_file_dialog(user.folder / "copy.mshi")
    assert (user.folder / "copy.mshi").exists() and user.window.windowTitle().startswith("1.png")


def test_a_thumbnail_leaves_out_the_overlays_legend(source, tmp_path):
    iio.imwrite(source / "1.png", np.tile(squares(1), (2, 1)))
    mshi.run_batch(source, out := tmp_path / "out", find_category="Tile")
    folder = Folder(source, out, stored_plan(out))
    picture = thumbnails._thumbnail(folder, cards_of(folder)[0])[0]
    assert len(iio.imread(out / "1.overlay.png")) > 120
    assert picture.height() / picture.width() == 120 / 160


def test_long_names_that_differ_in_the_middle_are_told_apart(user, tmp_path):
    (source := tmp_path / "plate").mkdir()
    for well in ("A1", "B2", "C3"):
        iio.imwrite(source / f"2027-01-05_HeLa_{well}_confocal_40x.png", squares(1))
    open_folder(user, source)
    row = user.window.folders.strip.gallery
    tiles, drawn = [row.visualRect(row.model().index(n)) for n in (1, 2)], user.look(row.viewport())
    second, third = (drawn[:, tile.left() : tile.right()] for tile in tiles)
    assert (second != third).any()


def test_the_grid_shows_every_image_and_a_click_opens_one(user, source):
    open_folder(user, source)
    press(user, "Ctrl+G")
    grid = user.window.folders.page.gallery
    tile = grid.visualRect(grid.model().index(2))
    middle = user.look(grid.viewport())[tile.top() + 66, tile.left() : tile.right(), 0]
    assert np.count_nonzero(np.diff((middle[8:-8] > 128).astype(int)) == 1) == 3
    user.click(grid.viewport(), tile.center())
    settle(user)
    assert (user.caption, grid.isVisible()) == ("4 regions", False)
