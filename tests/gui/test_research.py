import math

import numpy as np
import pytest
from PySide6.QtCore import Qt

import mshi_desktop as mshi
from mshi_desktop.core.timeline import Position
from mshi_desktop.methods import recipe_for
from tests.reference.shapes import flat_shapes

SHIFT = Qt.KeyboardModifier.ShiftModifier
TRUTH, _, NOISY = flat_shapes()


def choose(user, title):
    (entry,) = (e for e in user.window.research.entries if title in e.text().replace("&", ""))
    entry.trigger()
    user.settle()


def use(user, method, **settings):
    user.window.session.use(recipe_for(method, **settings), at_once=True)
    user.settle()


def yellow_share(user):
    red, green, blue = np.moveaxis(user.look(user.window.image.canvas), 2, 0)
    return ((red > blue + 80) & (green > blue + 60)).mean()


def test_proposals_become_objects_one_by_one_or_all_at_once(user):
    user.open(NOISY)
    tool = user.window.research.proposals
    assert yellow_share(user) == 0
    choose(user, "Proposals")
    assert tool.note.text() == "4 proposals"
    four = yellow_share(user)
    user.click_at(60, 80)
    assert user.objects == {}
    user.click_at(30, 40)
    assert [patch.area for patch in user.objects.values()] == [(TRUTH == 1).sum()]
    assert tool.note.text() == "3 proposals"
    assert 0 < yellow_share(user) < 0.9 * four
    user.click(tool.keep_all)
    user.settle()
    assert len(user.objects) == 4
    assert not tool.keep_all.isVisible()
    user.press("Ctrl+Z")
    assert len(user.objects) == 1


def test_proposals_follow_the_method_that_makes_them(user):
    user.open(NOISY)
    choose(user, "Proposals")
    tool = user.window.research.proposals
    use(user, "random-cluster", margin=200)
    assert tool.note.text().startswith("No proposals")
    assert not tool.keep_all.isEnabled()
    use(user, "belief-network")
    assert tool.note.text() == "4 proposals"


def test_two_regions_clouds_are_compared_and_their_entropy_is_a_column(user):
    rng = np.random.default_rng(0)
    halves = np.hstack([rng.integers(20, 28, (60, 40, 3)), rng.integers(200, 216, (60, 40, 3))])
    user.open(halves.astype(np.uint8))
    choose(user, "Graph Entropy")
    dialog = user.window.research.clouds
    assert dialog.hint.text().startswith("Click a region")
    user.click_at(30, 10)
    user.click_at(30, 70, keys=SHIFT)
    names, numbers, _ = (
        [text.text() for text in line] for line in zip(*dialog.figures, strict=True)
    )
    assert names == ["Region 1", "Region 2", "Distance"]
    *entropies, distance = (float(text.split()[0]) for text in numbers)
    assert entropies == pytest.approx([3 * math.log(8), 3 * math.log(16)], abs=0.15)
    assert distance > 10
    red, _, blue = np.moveaxis(user.look(dialog.chart)[40:], 2, 0)
    assert (red > blue + 80).any()
    assert (blue > red + 80).any()

    dialog.graph.setCurrentText("Nearest neighbours")
    (entry,) = (e for e in user.window.table.groups.actions() if e.text() == "Graph entropy")
    entry.trigger()
    user.settle()
    shown = [float(column[1].text().split()[0]) for column in dialog.figures[:2]]
    assert sorted(map(float, user.cells("graph entropy (nats)"))) == pytest.approx(shown, abs=0.006)
    entry.trigger()
    user.settle()
    assert "graph entropy (nats)" not in user.window.table.model.titles


def test_a_single_pixel_has_no_graph_entropy(user):
    pixels = np.zeros((20, 20), np.uint8)
    pixels[5, 5] = 200
    user.open(pixels)
    use(user, "otsu")
    next(e for e in user.window.table.groups.actions() if e.text() == "Graph entropy").trigger()
    choose(user, "Graph Entropy")
    user.click_at(5, 5)
    user.click_at(15, 15, keys=SHIFT)
    flat, single = user.cells("graph entropy (nats)")
    assert (float(flat), single) == (pytest.approx(0, abs=0.2), "")
    assert [line[1].text() for line in user.window.research.clouds.figures[1:]] == [
        "no entropy",
        "",
    ]


def test_compression_follows_its_slider_and_clicks(user, photograph):
    pixels = photograph[:120, :120]
    user.open(pixels)
    choose(user, "Compression")
    dialog = user.window.research.compression
    assert dialog.summary.text().startswith("55.6% ")
    user.qtbot.keyClick(dialog.tile, Qt.Key.Key_Right)
    user.settle()
    assert dialog.summary.text().startswith("43.8% ")
    assert dialog.summary.text().endswith(f"PSNR {mshi.compress(pixels, 3).psnr:.1f} dB")
    original, kept = (dialog.board.cells[index].view for index in (0, 3))
    user.click(original, original.place_of(2, 2).toPoint())
    user.settle()
    drawn, place = user.look(kept), kept.place_of(10.5, 7.5).toPoint()
    assert drawn[place.y(), place.x()].tolist() == pixels[7, 10].tolist()


def test_closed_edges_thin_out_as_the_image_cools(user):
    user.open(NOISY)
    use(user, "random-cluster")
    shares = []
    for step in (0, 30):
        user.window.timeline_cursor.go(Position(step))
        user.settle()
        shares.append(yellow_share(user))
    assert shares[0] > 10 * shares[1] > 0
    assert "Percolation" in user.window.entropy.tabs.titles
