"""What is drawn over the picture: fills, outlines, the graph and the regions' numbers."""

from dataclasses import dataclass

import numpy as np

from mshi_desktop import algorithms
from mshi_desktop.arrays import Array, with_channels
from mshi_desktop.core.cut import Cut
from mshi_desktop.drawing.graph import INK, WHITE, drawn_areas, graph_strokes, in_view
from mshi_desktop.drawing.palette import DISTINCT, SKY, YELLOW, rgb
from mshi_desktop.drawing.scene import Scene
from mshi_desktop.drawing.tones import shade
from mshi_desktop.drawing.viewport import Raster, Viewport

MOST_NUMBERS = 400
AREA_A_DIGIT = 260  # In square points.


@dataclass(frozen=True, eq=False)
class Overlay:
    raster: Raster
    """One pixel for each dot, so that lines stay thin at any zoom."""
    numbers: list[tuple[float, float, str]]
    """x, y and text."""


def draw_overlay(scene: Scene, viewport: Viewport) -> Overlay | None:
    """Draw the overlays that are in view. Away from the merges there are none."""
    cut, opacity = scene.cut, scene.overlays
    rows, columns, left, top = viewport.dots(scene.image.shape)
    if cut is None or not (len(rows) and len(columns)):
        return None

    def seen(of_base: Array) -> Array:
        return algorithms.look_up(cut.regions.hierarchy.base, rows, columns, of_base)

    def outline(
        of_base: Array, colour: Array | tuple[int, ...], alpha: float, width: float
    ) -> None:
        line, halo = np.array([*colour, 255 * alpha], float), np.array([*INK, 110 * alpha], float)
        dots = max(1, round(width * viewport.point))
        algorithms.paint_outlines(canvas, seen(of_base), line, halo, dots)

    chosen = _chosen(scene, cut)
    fills = _fills(scene, cut, chosen)
    canvas = seen(fills.view(np.int32).ravel()).view(np.uint8).reshape(len(rows), len(columns), 4)
    if opacity.outlines:
        # Lines are fainter where they crowd, and under the graph, so as not to hide all else.
        spacing = np.sqrt(drawn_areas(cut, viewport).sum() / cut.count)
        strength = np.clip(spacing / 35, 0.25, 1) * (0.45 if opacity.graph else 1)
        outline(cut.lookup, WHITE, opacity.outlines * strength, 1)
    if chosen.any():
        outline(chosen.astype(np.int32), rgb(SKY)[0], 1, 2)
    if scene.hovered:
        around = np.isin(cut.lookup, cut.neighbours(scene.hovered))
        outline(cut.lookup * around, rgb(SKY)[0], 1, 1)
        outline((cut.lookup == scene.hovered).astype(np.int32), rgb(YELLOW)[0], 1, 2)
    if opacity.graph:
        ends, radii, colours = graph_strokes(cut, viewport, opacity.graph, scene.hovered)
        ends = (ends - (left, top, left, top)) * viewport.scale
        algorithms.paint_strokes(canvas, ends, radii * viewport.point, colours)
    numbers = _numbers(cut, viewport) if opacity.numbers else []
    return Overlay(Raster(canvas, left, top, 1 / viewport.scale), numbers)


def mean_values(cut: Cut) -> Array:
    """Return (labels, channels): each region's mean, in the file's values."""
    working = cut.regions.working
    pixels = with_channels(working.image.pixels)
    values = np.empty((cut.count + 1, pixels.shape[2]), pixels.dtype)
    values[:] = pixels.reshape(-1, pixels.shape[2])[working.image.valid.argmax()]
    values[:, working.space.channels] = working.values(cut.means[np.newaxis])[0]
    return values


def distinct_colours(cut: Cut) -> Array:
    """Return an index into `DISTINCT` for each label, such that neighbours differ."""
    lists = algorithms.neighbour_lists(cut.edges, cut.count)
    # Wishing by the largest base region lets a region keep its colour while it absorbs others.
    return algorithms.unlike_neighbours(*lists, cut.leaders * 40503 >> 7, len(DISTINCT))


def _chosen(scene: Scene, cut: Cut) -> Array:
    """Return which base regions are marked in the table."""
    if scene.chosen is None or scene.chosen[0].regions is not cut.regions:
        return np.zeros(len(cut.lookup), bool)
    return np.isin(scene.chosen[0].lookup, scene.chosen[1])


def _fills(scene: Scene, cut: Cut, chosen: Array) -> Array:
    """Return the premultiplied RGBA of each base region."""

    def cover(table: Array, where: Array | slice | int, colours: Array, alpha: float) -> None:
        table[where] *= 1 - alpha
        table[where, :3] += colours * alpha
        table[where, 3] += 255 * alpha

    fills, everywhere = np.zeros((cut.count + 1, 4), np.float32), slice(None)
    if means := 0 if scene.changes else 1 if scene.browsing else scene.overlays.means:
        values = mean_values(cut)[np.newaxis]
        colours = shade(values, np.ones(values.shape[:2], bool), scene.image, scene.tones)
        cover(fills, everywhere, colours[0, :, :3], means)
    if scene.overlays.distinct:
        cover(fills, everywhere, rgb(*DISTINCT)[distinct_colours(cut)], scene.overlays.distinct)
    if scene.hovered and scene.overlays.graph:
        cover(fills, cut.neighbours(scene.hovered), rgb(SKY)[0], 0.25)
    if scene.hovered:
        cover(fills, scene.hovered, rgb(YELLOW)[0], 0.22)
    fills = fills[cut.lookup]
    cover(fills, chosen, rgb(SKY)[0], 0.45)
    fills[0] = 0
    return (fills + 0.5).astype(np.uint8)


def _numbers(cut: Cut, viewport: Viewport) -> list[tuple[float, float, str]]:
    """Return the numbers of the largest regions in view that have room for them."""
    areas, points = drawn_areas(cut, viewport), cut.inner_points
    roomy = areas >= AREA_A_DIGIT * len(str(cut.count))
    labels = np.flatnonzero(roomy & in_view(points, viewport))
    labels = labels[np.argsort(-areas[labels])[:MOST_NUMBERS]]
    return [(points[label, 0], points[label, 1], str(label)) for label in labels]
