import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import QPoint, Qt


@pytest.fixture
def page(user, target):
    user.open(target)
    user.press("Ctrl+M")
    return user.window.comparing.page


def settle(user):
    for _ in range(3):  # The page, the tiles and the drawing each wait a turn.
        user.settle()


def colour(user, canvas, row, column):
    settle(user)
    tiles = user.window.comparing.page.tiles
    place = canvas.mapTo(tiles, canvas.place_of(row, column).toPoint())
    return user.look(tiles)[place.y(), place.x()].tolist()


def cells(page, title):
    titles = [page.table.horizontalHeaderItem(n).text() for n in range(page.table.columnCount())]
    return [page.table.item(n, titles.index(title)).text() for n in range(page.table.rowCount())]


def test_the_grid_shows_four_results_that_zoom_together(user, page):
    canvases = page.tiles.canvases
    assert [colour(user, each, 30, 30)[0] for each in canvases] == [220, 220, 152, 220]
    assert cells(page, "Result") == ["Original", "MSHi", "Otsu", "k-means"]
    assert cells(page, "Regions") == ["4", "4", "3", "4"]
    before = canvases[3].zoom
    user.window.image.zoom_in.trigger()
    user.drag(canvases[2].viewport(), QPoint(100, 100), QPoint(120, 110), QPoint(130, 120))
    assert canvases[3].zoom > before
    assert len({each.place_of(5, 5).toPoint() for each in canvases}) == 1
    user.qtbot.mouseMove(canvases[0].viewport(), canvases[0].place_of(30, 30).toPoint())
    assert user.window.status.reading.text().startswith("x 30  y 30")


def test_swipe_and_disagreement(user, page):
    user.click(page.modes.group.button(1))
    canvas, line = page.tiles.canvases[0], page.tiles.line
    assert [colour(user, canvas, *pixel)[0] for pixel in ((30, 25), (10, 70))] == [220, 152]
    user.drag(line, line.rect().center(), line.rect().center() - QPoint(400, 0))
    assert colour(user, canvas, 30, 25)[0] == 152
    user.click(page.modes.group.button(2))
    assert sum(colour(user, canvas, 30, 30)) > 300 > 100 > sum(colour(user, canvas, 55, 5))


def test_a_pin_keeps_its_settings(user, page):
    user.window.comparing.pin.trigger()
    user.window.session.change(detail=0)
    settle(user)
    assert cells(page, "Result")[1:3] == ["MSHi, detail 0", "Pin 1: MSHi, detail 0.5"]
    assert cells(page, "Regions")[1:3] == ["1", "4"]
    page.table.item(0, 0).setCheckState(Qt.CheckState.Checked)
    page.table.selectRow(2)
    user.window.comparing.pin.trigger()
    settle(user)
    assert cells(page, "Result") == ["Original", "MSHi", "Otsu", "k-means"]


def test_a_reference_adds_its_scores_to_the_table_and_its_export(user, page, target):
    comparing = user.window.comparing
    comparing.references.actions()[0].trigger()
    user.answer_file_dialog(user.file(target[:9], "small.png"))
    assert "80 × 9 pixels" in user.complaint
    comparing.references.actions()[0].trigger()
    user.answer_file_dialog(user.file((target > 40).astype(np.uint8), "mask.png"))
    settle(user)
    assert cells(page, "Dice") == ["", "1.000", "1.000", "1.000", ""]
    comparing.exports.actions()[1].trigger()
    user.answer_file_dialog(user.folder / "scores.csv")
    assert pd.read_csv(user.folder / "scores.csv")["regions"].tolist() == [4, 4, 3, 4, 2]


def test_a_tool_leads_back_to_the_image_and_its_docks(user, page):
    assert not user.window.histogram.isVisible()
    user.press("B")
    assert user.window.image.isVisible()
    assert user.window.histogram.isVisible()
    assert not page.chart.isVisible()
