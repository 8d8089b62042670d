"""A step's views as charts and pictures: scatters, curves and tiles."""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from mshi_desktop.arrays import Array, with_channels
from mshi_desktop.core.levels import sampling
from mshi_desktop.core.levels.working import Working
from mshi_desktop.core.result import Result
from mshi_desktop.core.views import Curve, Points, Tiles, Views
from mshi_desktop.drawing.palette import GREEN, PINK
from mshi_desktop.drawing.plots.charts import round_numbers
from mshi_desktop.drawing.plots.panels import Axis, Chart, Guide, Panel, Plate, Series
from mshi_desktop.drawing.tones import Tones, shade

MOST_DOTS = 2500
MOST_RINGED = 80
GAP = 6  # Between tiles of about 18 dots.
LINE_COLOURS = ("accent", "contrast", GREEN, PINK)


def view_panels(views: Views, working: Working, tones: Tones) -> list[Panel]:
    """Return the views that need room of their own. The rest lie on the histogram or the image."""
    panels: list[Panel] = []
    if views.points and working.levels.shape[2] > 1:
        panels.append(scatter(views.points, working, tones))
    if views.curve:
        panels.append(curve_chart(views.curve))
    if views.tiles:
        panels.append(mosaic(views.tiles))
    return panels


def own_curve(result: Result, step: int) -> Chart | None:
    """Return the method's first quantity at each step, with a dot at this one."""
    method = result.used.method
    if not method.quantities or method.gauge() or result.last < 2:
        return None
    quantity = method.quantities[0]
    y = np.array([each.quantities.get(quantity.key, np.nan) for each in result.steps], float)
    x, here = np.arange(len(y)), slice(step, step + int(np.isfinite(y[step])))
    ticks = [(float(n), str(n)) for n in round_numbers(result.last, 8)]
    return Chart(
        quantity.title,
        Axis(f"{quantity.title} after each {method.step_words[0]}", ticks=ticks),
        Axis(quantity.unit or quantity.title),
        (Series("line", x, y, "contrast"), Series("dots", x[here], y[here], "text", size=1.5)),
    )


def curve_chart(curve: Curve) -> Chart:
    lines = tuple(
        Series("line", curve.x, y, LINE_COLOURS[index % 4], name * (len(curve.lines) > 1))
        for index, (name, y) in enumerate(curve.lines.items())
    )
    guides = tuple(Guide(at, text) for at, text in curve.marks)
    return Chart(curve.title, Axis(curve.x_name), Axis(curve.y_name), lines, guides)


def colours_of(places: Array, working: Working, tones: Tones) -> Array:
    """Return uint8 (n, 3): how values on the working levels are shown."""
    image = working.image
    values = np.zeros((1, len(places), len(image.channel_names)), image.pixels.dtype)
    values[:] = with_channels(image.pixels).reshape(-1, values.shape[2])[image.valid.argmax()]
    levels = (np.clip(places, 0, working.grid.size - 1) + 0.5).astype(np.uint16)
    values[..., working.space.channels] = working.values(levels[np.newaxis])
    return shade(values, np.ones(values.shape[:2], bool), image, tones)[0, :, :3]


@dataclass(frozen=True, eq=False)
class _Plane:
    """The flat view of an image's values in which they are most spread out."""

    matrix: Array
    offset: Array
    axes: tuple[Axis, Axis]
    cloud: Series

    def of(self, places: Array) -> Array:
        return places @ self.matrix + self.offset


@lru_cache(maxsize=1)
def _plane(working: Working, tones: Tones) -> _Plane:
    sample = sampling.sample_with_neighbours(working.levels, working.image.valid)[0]
    sample = sample[:: math.ceil(len(sample) / MOST_DOTS)].astype(float)
    grid, space = working.grid, working.space
    if sample.shape[1] == 2:
        matrix, offset, names = np.diag(grid.steps), grid.origins, space.channel_names
    else:
        centred = sample - sample.mean(axis=0)
        directions = np.linalg.eigh(centred.T @ centred)[1][:, [-1, -2]]
        directions *= np.where([directions[:, 0].sum(), directions[0, 1]] < np.zeros(2), -1, 1)
        matrix = directions * grid.step
        offset = -sample.mean(axis=0) @ matrix
        names = ("main direction", "second direction")
    points = sample @ matrix + offset
    low, high = sampling.bulk(points)
    margin = np.maximum((high - low) * 0.1, grid.step)
    x, y = (
        Axis(f"{name} ({space.unit or 'value'})", (float(first), float(last)))
        for name, first, last in zip(names, low - margin, high + margin, strict=True)
    )
    cloud = Series("dots", points[:, 0], points[:, 1], colours_of(sample, working, tones), size=0.5)
    return _Plane(matrix, offset, (x, y), cloud)


def scatter(points: Points, working: Working, tones: Tones) -> Chart:
    """Return the points over a sample of the pixels, each in its own colour."""
    plane = _plane(working, tones)
    series = [plane.cloud]
    if points.trails is not None and len(points.trails) > 1:
        trails = plane.of(points.trails).swapaxes(0, 1)
        gaps = np.full((len(trails), 1, 2), np.nan)
        x, y = np.concatenate([trails, gaps], axis=1).reshape(-1, 2).T
        series.append(Series("line", x, y, "text", size=0.6))
    order = np.argsort(points.weights, kind="stable")[-MOST_DOTS:]
    places, shares = points.places[order], points.weights[order] / points.weights.sum()
    colours, sizes = colours_of(places, working, tones), 0.7 + 2 * np.sqrt(shares)
    ringed = np.arange(len(order)) >= len(order) - MOST_RINGED
    ringed &= (shares > 0.002) | (len(order) <= MOST_RINGED)
    for some, rim in ((~ringed, False), (ringed, True)):
        x, y = plane.of(places[some]).T
        series.append(Series("dots", x, y, colours[some], size=sizes[some], ringed=rim))
    title = "Colours" if working.image.kind == "colour" else "Spectra"
    return Chart(title, *plane.axes, tuple(series))


def mosaic(tiles: Tiles) -> Plate:
    """Return the tiles in rows, each at its own full contrast about mid grey."""
    values = tiles.values if tiles.values.shape[3] == 3 else tiles.values.mean(3, keepdims=True)
    count, rows, columns, _ = values.shape
    reach = abs(values).max(axis=(1, 2, 3), keepdims=True)
    widths = range(math.isqrt(count), math.isqrt(3 * count) + 1)
    across, zoom = min(widths[::-1], key=lambda width: -count % width), max(1, 18 // rows)
    cells = np.zeros(
        (math.ceil(count / across) * across, rows * zoom + GAP, columns * zoom + GAP, 4)
    )
    shades = 127.5 * (1 + values / np.where(reach > 0, reach, 1))
    cells[:count, :-GAP, :-GAP, :3] = shades.repeat(zoom, 1).repeat(zoom, 2)
    cells[:count, :-GAP, :-GAP, 3] = 255
    sheet = np.vstack([np.hstack(row) for row in cells.reshape(-1, across, *cells.shape[1:])])
    return Plate(tiles.title, np.ascontiguousarray(sheet[:-GAP, :-GAP], np.uint8))
