import numpy as np
from PySide6.QtCore import QPoint, Qt

import mshi_desktop as mshi


def test_detail_moves_the_cut_without_a_run(user, photograph):
    user.open(photograph)
    result, slider = user.window.session.result, user.window.form.fields["detail"].slider
    user.press("Home")
    user.drag(slider, slider.rect().center(), slider.rect().center() + QPoint(50, 0))
    user.settle()
    count = result.cut(detail=user.window.session.recipe.regions.detail).max()
    assert count > result.labels.max()
    assert (user.caption, user.window.table.model.rowCount()) == (f"{count:,} regions", count)
    assert user.window.session.result is result


def test_hovering_lights_a_region_and_tells_its_place_in_the_graph(user, target):
    user.open(target)
    labels = user.window.session.result.labels
    user.press("H")
    user.point_at(30, 30)
    assert (
        f"Region {labels[30, 30]}: degree 1, inside {labels[12, 12]}"
        in user.window.status.reading.text()
    )
    red, _, blue = user.colour_at(25, 25)
    assert red > blue + 15
    user.press("G")
    red, _, blue = user.colour_at(47, 47)
    assert blue > red + 15  # Its neighbour.
    assert user.colour_at(57, 3) == [40] * 3


def test_each_overlay_is_drawn_with_its_opacity(user, photograph):
    user.open(photograph)
    user.press("O")
    canvas, form = user.window.image.canvas, user.window.image.overlays
    bare = user.look(canvas)
    for name, key in zip(form.sliders, "OMDNG", strict=False):
        user.press(key)
        strong = abs(user.look(canvas) - bare).sum()
        form.sliders[name].setValue(20)
        user.settle()
        assert 0 < abs(user.look(canvas) - bare).sum() < strong / 2, name
        user.press(key)
    np.testing.assert_array_equal(user.look(canvas), bare)


def test_the_table_and_the_image_are_linked_both_ways(user, target):
    user.open(target)
    table = user.window.table.view

    def selected():
        return sorted(
            user.cells("mean")[index.row()] for index in table.selectionModel().selectedRows()
        )

    user.press("H")
    user.click_at(30, 30)
    user.click_at(5, 70, keys=Qt.KeyboardModifier.ShiftModifier)
    assert selected() == ["180", "220"]

    row = user.cells("mean").index("120")
    user.click(table.viewport(), table.visualRect(table.model().index(row, 0)).center())
    user.point_at(55, 5)
    red, _, blue = user.colour_at(15, 30)
    assert blue > red + 40
    assert user.colour_at(30, 30) == [220] * 3


def test_the_table_sorts_filters_and_offers_more_columns(user, target, qtbot):
    user.open(target)
    panel, header = user.window.table, user.window.table.view.horizontalHeader()
    assert user.cells("area (px)") == ["2,800", "1,200", "400", "400"]
    assert f"layout entropy {mshi.entropy(target):.2f} bits" in panel.summary.text()
    for expected in (["220", "180", "120", "40"], ["40", "120", "180", "220"]):
        user.click(header.viewport(), QPoint(header.sectionViewportPosition(3) + 20, 8))
        user.settle()
        assert user.cells("mean") == expected
    qtbot.keyClicks(panel.filter, "degree = 1")
    next(entry for entry in panel.groups.actions() if entry.text() == "Container").trigger()
    user.settle()
    assert user.cells("mean") == ["180", "220"]
    assert user.cells("container") == ["", str(user.window.session.result.labels[12, 12])]


def test_the_published_preset_shows_every_flat_zone(user, photograph, qtbot):
    user.open(photograph)
    for _ in range(user.window.form.preset.count()):
        qtbot.keyClick(user.window.form.preset, Qt.Key.Key_Down)
    user.settle()
    assert user.caption == f"{mshi.segment(photograph, preset='published').labels.max():,} regions"
    user.type_into("spatial_radius", "3")
    assert user.window.form.preset.currentIndex() == -1
