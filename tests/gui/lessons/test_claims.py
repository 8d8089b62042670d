"""Every page, through the real window. Each function below checks the page of its name."""

import math
import re

import numpy as np
import pytest
from PySide6.QtCore import QPointF
from scipy import ndimage, stats
from skimage.filters import rank, threshold_multiotsu, threshold_otsu
from skimage.measure import label
from skimage.metrics import peak_signal_noise_ratio

import mshi_desktop as mshi
from mshi_desktop.drawing.plots.panels import Chart
from mshi_desktop.lessons import materials
from mshi_desktop.lessons.words import filled, is_formula, lessons

CAMERA, COINS = (materials.sample(name).pixels for name in ("camera", "coins"))
near = pytest.approx


def bits(values):
    return stats.entropy(np.unique(values, return_counts=True)[1], base=2)


def within(pixels, classes):
    return sum(pixels[classes == c].var() * (classes == c).mean() for c in np.unique(classes))


def shown(it, index):
    return it.tutor.findings.panels[index].rgba[..., 0]


def paint(it):
    assert it.numbers["bits"] == near(stats.entropy([16, 128], base=2))
    view = it.desk.middle.cells[0].view
    it.click(view, view.place_of(0.5, 0.5).toPoint())
    assert it.numbers["bits"] == near(stats.entropy([16, 1, 127], base=2))
    stripes = np.tile(np.arange(4), (12, 3))
    for painting in (
        stripes,
        np.random.default_rng(0).permutation(stripes.ravel()).reshape(12, 12),
    ):
        it.tutor.set_knobs({"painting": painting})
        assert it.turn()["bits"] == near(it.numbers["most"]) == 2
    return "One with equal amounts of each grey"


def bins(it):
    found = [it.turn(power=power)["bits"] for power in range(9)]
    assert found == near([bits(CAMERA >> 8 - power) for power in range(9)])
    assert all(0 <= step <= 1 for step in np.diff(found))
    assert (it.numbers["half"], it.numbers["full"]) == near(found[7:])
    return "It takes off one bit at most"


def contrast(it):
    assert it.numbers["doubled"] == near(bits(np.clip(2 * CAMERA.astype(int) - 129, 0, 255)))
    assert all(it.turn(contrast=n)["bits"] <= bits(CAMERA) + 1e-9 for n in (5, 20, 21, 40, 60))
    assert it.turn(contrast=0)["bits"] == it.numbers["flat"] == 0
    return "It cannot raise it"


def boltzmann(it):
    assert 0 < it.numbers["gap"] < 0.01
    assert it.numbers["shannon"] == near(bits(CAMERA), abs=0.01)
    it.turn(power=6)
    counts = np.unique(shown(it, 0), return_counts=True)[1]
    ways = math.factorial(64) // math.prod(map(math.factorial, counts.tolist()))
    assert (it.numbers["digits"], it.numbers["counted"]) == (
        len(str(ways)),
        near(math.log2(ways) / 64),
    )
    return "They approach Shannon's entropy"


def window(it):
    it.click(it.window.image.canvas.viewport(), it.window.image.canvas.place_of(200, 30).toPoint())
    (row, column), numbers = it.window.sights.pixel, it.numbers
    assert (row, column) == near((200, 30), abs=1)
    square = CAMERA[row - 6 : row + 7, column - 6 : column + 7].astype(int)
    assert (numbers["side"], numbers["near"]) == (13, 169)
    assert 0 < numbers["taken"] == (abs(square - square[6, 6]) <= numbers["radius"]).sum() < 169
    return "Only those on the pixel's own side"


def path(it):
    pixel, end = it.window.sights.pixel, it.numbers
    filtered = mshi.mean_shift_filter(CAMERA, 6, end["radius"])
    assert end["change"] == abs(int(filtered[pixel]) - int(CAMERA[pixel])) > 0
    assert end["move"] == end["moves"]
    assert end["taken"] > it.turn(move=0)["taken"]
    return "To where similar pixels crowd"


def radius(it):
    blurred = ndimage.uniform_filter(CAMERA[::2, ::2].astype(float), 9)
    assert abs(shown(it, 1) - blurred)[5:-5, 5:-5].max() <= 0.501
    assert it.numbers["after"] < it.numbers["before"] / 5
    assert it.turn(radius=10)["after"] > 0.95 * it.numbers["before"]
    return "It blurs the image"


def passes(it):
    last = mshi.segment(COINS).steps[-1].pixels
    assert (it.numbers["first"], it.numbers["last"]) == near((bits(COINS), bits(last)))
    assert it.numbers["here"] == it.numbers["last"]
    assert 0 < it.numbers["share"] < 1 / 3
    return "Less than a third"


def merges(it):
    assert it.numbers["base"] == mshi.segment(COINS).cut(1).max()
    it.window.timeline_cursor.go_to_place(1)
    assert (it.turn()["regions"], it.numbers["here"], it.numbers["end"]) == (1, 0, 0)
    assert np.count_nonzero(it.window.histogram.curves[0][1].getData()[1]) == 1
    return "Exactly 0 bits"


def local(it):
    assert it.numbers["first"] == near(rank.entropy(CAMERA, np.ones((9, 9), bool)).mean())
    labels = it.window.timeline_cursor.cut.labels()
    inner = ndimage.maximum_filter(labels, 9) == ndimage.minimum_filter(labels, 9)
    assert (shown(it, 0)[inner] == 0).all()
    assert it.numbers["flat"] == near(inner.mean(), abs=0.01)
    return "Along the boundaries"


def chequers(it):
    for power in (0, 3, 5):
        assert (it.turn(power=power)["first"], it.numbers["second"]) == (1, 1)
        assert it.numbers["ned"] == near(bits(shown(it, 1) - shown(it, 0)))
        assert it.numbers["ned"] > 0
    return "It stays the same"


def shuffle(it):
    assert (np.sort(shown(it, 1), None) == np.sort(CAMERA, None)).all()
    assert it.numbers["first"] == it.numbers["second"] == near(bits(CAMERA))
    assert it.numbers["ned"] == near(bits(shown(it, 1) - CAMERA))
    assert it.turn(share=0)["ned"] == 0
    return "It stays the same"


def ring(it):
    assert (shown(it, 1) == (CAMERA.astype(int) + 100) % 256).all()
    assert it.numbers["wrapped"] == (shown(it, 1) < CAMERA).mean()
    assert (it.numbers["ned"], it.numbers["second"]) == (0, near(bits(CAMERA)))
    return "0 bits"


def kinds(it):
    found = [(it.turn(change=n)["weak"], it.numbers["strong"]) for n in range(4)]
    assert found == [(True, False), (True, True), (True, False), (False, False)]
    assert "it is not weakly" in it.text
    return "Weakly, but not strongly"


def stop_of(**settings):
    small = materials.sample("astronaut").pixels[::2, ::2]
    return len(mshi.segment(small, preset="published", range_radius=15, **settings).steps) - 1


def rules(it):
    stops = [stop_of(stop_rule=rule) for rule in ("ned", "absolute-difference", "entropy-change")]
    assert [it.numbers[name] for name in ("ned", "absolute", "change")] == stops
    first = ("NED", "Absolute difference", "Entropy change")[np.argmin(stops)]
    return first if stops.count(min(stops)) == 1 else "Two or more tie"


def sweep(it):
    loose, strict = stop_of(stop_threshold=0.9), stop_of(stop_threshold=0.1)
    assert (it.numbers["loose"], it.numbers["strict"]) == (loose, strict)
    assert it.desk.middle.cells[2].caption.text().startswith(f"{strict} passes")
    assert strict > 2 * loose
    return "More than twice as many"


def rising(it):
    after = mshi.mean_shift_filter(materials.sample("astronaut").pixels, 4, 40)
    assert it.numbers["before"] < it.numbers["after"] == near(np.mean([bits(c) for c in after.T]))
    assert "raises it" in it.text
    return "Yes"


def stuck(it):
    assert (it.turn(gap=13)["changed"], it.numbers["bits"]) == (0, 1)
    assert it.turn(gap=12)["changed"] > 0
    assert it.numbers["bits"] > 1
    return "No number is enough"


def guess(it):
    assert it.numbers["otsu"] == threshold_otsu(CAMERA)
    assert it.numbers["least"] == near(within(CAMERA, CAMERA > 102))
    it.window.session.change(intervals=60)
    assert it.numbers["least"] < it.turn()["yours"] == near(within(CAMERA, CAMERA > 60))


def agree(it):
    bright = it.numbers["end"] < CAMERA
    assert it.numbers["end"] == near((CAMERA[bright].mean() + CAMERA[~bright].mean()) / 2)
    assert it.numbers["unlike"] == (bright != (threshold_otsu(CAMERA) < CAMERA)).mean() < 0.01
    return "Yes, or very nearly"


def trapped(it):
    small = CAMERA[::2, ::2]
    least = within(small, np.digitize(small, threshold_multiotsu(small, 4), right=True))
    assert least - 0.01 < it.numbers["least"] <= least  # scikit-image sums in single precision.
    assert it.numbers["worst"] == near(within(small, shown(it, 0)))
    ends = it.tutor.findings.panels[3].series[0].y
    assert ends.min() >= it.numbers["least"] - 1e-9
    assert 0 < it.numbers["poor"] == (ends > 1.01 * least).sum()
    return "It ties or does worse"


def labelling(it):
    classes = 1 + (threshold_otsu(COINS) < COINS)
    sides, corners = (label(classes, connectivity=n).max() for n in (1, 2))
    assert it.numbers["regions"] == sides > corners == it.numbers["corners"]
    return "Fewer"


def degree(it):
    assert [it.numbers[name] for name in ("regions", "edges", "sum")] == [7, 9, 18]
    assert it.numbers["mean"] < 6
    return "Twice the number of edges"


def inside(it):
    assert [it.numbers[name] for name in ("leaves", "islands", "shores", "others")] == [2, 1, 1, 4]
    return "Unless it touches the border"


def channel(it):
    coffee = materials.sample("coffee").pixels[::2, ::2]
    losses = [it.turn(fineness=n)["lost"] for n in (100, 60, 20, 0)]
    assert losses == sorted(losses)
    assert losses[-1] == near(it.numbers["sent"]) == near(np.mean([bits(c) for c in coffee.T]))
    return "It rises, or stays"


def trade(it):
    sums = [it.turn(fineness=n)["entropy_sum"] for n in (100, 50, 15, 0)]
    assert min(sums) == sums[-1] == near(it.numbers["one"])
    return "A single region"


def methods(it):
    small = materials.sample("coffee").pixels[::2, ::2]
    assert it.numbers["otsu_layout"] == near(bits(mshi.segment(small, "otsu", classes=4).labels))
    assert it.numbers["kmeans_region"] < it.numbers["mshi_region"]
    return "No"


def parting(it):
    assert it.numbers["rise"] == near(math.log(2), abs=0.15)
    view = it.desk.middle.cells[0].view
    it.click(view.viewport(), view.getViewBox().mapViewToScene(QPointF(3, 0)).toPoint())
    assert it.numbers["distance"] == near(3, abs=0.11)
    close, far, further = (it.turn(distance=n) for n in (0, 70, 100))
    assert close["nats"] == near(3.224, abs=0.2)
    assert further["nats"] - far["nats"] < (far["nats"] - close["nats"]) / 5
    assert abs(close["statistic"]) < 0.3 < far["statistic"] < further["statistic"]
    return "It rises, and nearly levels off"


def percolation(it):
    critical = it.numbers["critical"]
    assert it.turn(margin=critical - 1)["opened"] < 50 <= it.turn(margin=critical)["opened"]
    assert it.numbers["below"] < 5 < 50 < it.numbers["above"]
    return "Hardly at all, and then suddenly"


def cooling(it):
    steps, clean = it.window.session.result.steps, materials.sample("shapes").pixels
    ratios = [peak_signal_noise_ratio(clean, step.pixels) for step in (steps[0], steps[-1])]
    assert [it.numbers["first"], it.numbers["last"]] == near(ratios)
    assert ratios[1] > ratios[0] + 6
    return "Yes"


@pytest.mark.parametrize("number", range(1, 10))
def test_each_page_says_what_is_so(learner, number):
    learner.start(number)
    sheet = learner.desk.sheet
    for key, words in lessons()[number - 1].words.items():
        assert learner.tutor.page.key == key
        assert sheet.verticalScrollBar().maximum() == 0
        right = learner.tutor.findings.right
        learner.click(sheet.buttons[right])
        assert sheet.verticalScrollBar().maximum() == 0
        assert ("Right:" in learner.text) == bool(words.choices)
        for paragraph in filled(words.text + "\n" + words.answer, learner.numbers):
            assert is_formula(paragraph) or paragraph.replace("<b>", "").replace("</b>", "") in (
                re.sub("</?b[^>]*>", "", sheet.text)
            )
        for chart in learner.tutor.findings.panels:
            assert not isinstance(chart, Chart) or all(
                a.name.endswith(")") for a in (chart.x, chart.y)
            )
        assert globals()[key](learner) == (words.choices[right] if words.choices else None)
        if key != "cooling":
            learner.click(learner.desk.onward)
