"""One mean shift."""

from functools import lru_cache

import numpy as np

from mshi_desktop import algorithms
from mshi_desktop.core.image import Image
from mshi_desktop.core.levels.spaces import space_for
from mshi_desktop.core.probe import Pixel, probe_of
from mshi_desktop.core.result import Result
from mshi_desktop.drawing.plots.panels import Axis, Chart, Series
from mshi_desktop.drawing.plots.probe import probe_chart, probe_plate
from mshi_desktop.lessons.materials import GREY_AXIS, grey_of, reduced
from mshi_desktop.lessons.page import Findings, Knob, Live, Page, Situation

CANDIDATES = 200


@lru_cache(maxsize=1)
def _telling_pixel(result: Result) -> Pixel:
    """Return a pixel whose path goes far, in the image and among the values."""
    pixels = np.random.default_rng(0).choice(np.argwhere(result.image.valid), CANDIDATES)

    def distance(pixel: list[int]) -> float:
        probe = probe_of(result, 0, (pixel[0], pixel[1]))
        assert probe
        moved = probe.path[-1] - probe.path[0]
        return float(np.linalg.norm(moved[:2]) * np.linalg.norm(moved[2:]))

    return tuple(max(pixels.tolist(), key=distance))


def _probed(now: Situation, move: int, right: int) -> Findings:
    chosen = now.pixel and probe_of(now.result, 0, now.pixel)
    probe = chosen or probe_of(now.result, 0, _telling_pixel(now.result))
    assert probe
    move, step = min(move, probe.moves), probe.working.grid.step
    (near, taken), moved = probe.window(move), probe.path[-1] - probe.path[0]
    numbers = {
        "side": 2 * probe.spatial_radius + 1,
        "radius": probe.range_radius * step,
        "near": int(near.sum()),
        "taken": int(taken.sum()),
        "move": move,
        "moves": probe.moves,
        "distance": np.linalg.norm(moved[:2]),
        "change": np.linalg.norm(moved[2:]) * step,
    }
    panels = probe_plate(probe, move, now.scene.tones), probe_chart(probe, move)
    return Findings(numbers, panels, right, (int(probe.path[0, 0]), int(probe.path[0, 1])))


def window(now: Situation) -> Findings:
    return _probed(now, 0, right=1)


def path(now: Situation) -> Findings:
    return _probed(now, now.knobs["move"], right=0)


def radius(now: Situation) -> Findings:
    grey, reach = grey_of(reduced(now.image, 256)), now.knobs["radius"]
    levels = grey.pixels[..., np.newaxis].astype(np.uint16)
    after = grey.showing(algorithms.filter_levels(levels, grey.valid, 4, reach)[..., 0])
    pairs = grey.valid[:, 1:] & grey.valid[:, :-1]
    steps = [np.append(abs(np.diff(g.pixels.astype(int)))[pairs], 0) for g in (grey, after)]
    strongest = np.argsort(steps[0], kind="stable")[-max(1, len(steps[0]) // 100) :]
    rows = np.flatnonzero(grey.valid.any(axis=1))
    row = int(rows[len(rows) // 2])
    columns = np.flatnonzero(grey.valid[row])
    series = (
        Series("line", columns, grey.pixels[row, columns], "faint", "before", 0.7),
        Series("line", columns, after.pixels[row, columns], "accent", "after"),
    )
    profile = Chart(f"Along row {row}", Axis("column (px)"), GREY_AXIS, series)
    numbers = {
        "radius": reach,
        "before": steps[0][strongest].mean(),
        "after": steps[1][strongest].mean(),
    }
    return Findings(numbers, (grey.plate("Before"), after.plate("After one pass"), profile), 1)


PROBING = Live(
    lambda image, _knobs: {"range_radius": _wide_radius(image)}, start="original", probing=True
)


def _wide_radius(image: Image) -> float:
    """Twice the usual, so that paths are long enough to watch."""
    return 2 * space_for(image, None, lab=True, balanced=False).natural_radius


PAGES = (
    Page(window, live=PROBING),
    Page(path, knobs={"move": Knob(0, 20, 0, revealed=20)}, live=PROBING),
    Page(radius, knobs={"radius": Knob(1, 255, 20, revealed=255)}),
)
