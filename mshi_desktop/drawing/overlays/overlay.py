"""The regions, drawn over the picture: fills, outlines, the graph and their numbers."""

import numpy as np

from mshi_desktop import algorithms
from mshi_desktop.arrays import Array, with_channels
from mshi_desktop.core.regions.cut import Cut
from mshi_desktop.drawing.overlays.graph import FEW_NODES, drawn_areas, graph_strokes, in_view
from mshi_desktop.drawing.overlays.sheet import Overlay, Sheet, Tag, paints
from mshi_desktop.drawing.palette import DISTINCT, INK, SKY, WHITE, YELLOW, rgb
from mshi_desktop.drawing.scene import Scene
from mshi_desktop.drawing.tones import shade
from mshi_desktop.drawing.viewport import Viewport

CROWDED = 25  # The side of the average region, in points.
MOST_NUMBERS = 400
AREA_A_DIGIT = 260  # In square points.


def overlay_key(scene: Scene, viewport: Viewport) -> tuple[object, ...]:
    """Return what decides the overlay, so that an unchanged one need not be drawn again."""
    looks = scene.overlays, scene.tones, scene.browsing, scene.changes, _has_objects(scene)
    return scene.cut or scene.edges, bool(scene.draft), scene.hovered, scene.chosen, looks, viewport


def draw_overlay(scene: Scene, viewport: Viewport) -> Overlay | None:
    """Draw the regions that are in view. Away from the merges, a step may have edges instead."""
    cut, opacity = scene.cut, scene.overlays
    if scene.draft or not (cut or scene.edges):
        return None
    if (sheet := Sheet(viewport, scene.image.shape)).canvas.size == 0:
        return None
    if cut is None:
        assert scene.edges
        sheet.sides(scene.edges.right, scene.edges.below, YELLOW, opacity.outlines)
        return sheet.finish([])
    base = cut.regions.hierarchy.base

    def outline(of_base: Array, colour: str, alpha: float, width: float) -> None:
        table = of_base.astype(np.int32)
        sheet.outline(sheet.seen(base, table), paints(colour, alpha, int(table.max()) + 1), width)

    chosen = _chosen(scene, cut)
    if (fills := _fills(scene, cut, chosen)).any():
        sheet.canvas = (
            sheet.seen(base, fills.view(np.int32).ravel())
            .view(np.uint8)
            .reshape(sheet.canvas.shape)
        )
    if opacity.outlines:
        # Lines are fainter where they crowd, and under a graph or objects, so as not to hide those.
        spacing = np.sqrt(drawn_areas(cut, viewport).sum() / cut.count)
        strength = np.clip(spacing / 35, 0.25, 1) * (
            0.45 if opacity.graph or _has_objects(scene) else 1
        )
        if not scene.sorted or spacing > CROWDED:  # Classes show their own outlines.
            outline(cut.lookup, WHITE, opacity.outlines * strength, 1)
    if chosen.any():
        outline(chosen, SKY, 1, 2)
    if scene.hovered:
        outline(cut.lookup * np.isin(cut.lookup, cut.neighbours(scene.hovered)), SKY, 1, 1)
        outline(cut.lookup == scene.hovered, YELLOW, 1, 2)
    if opacity.graph:
        sheet.strokes(*graph_strokes(cut, viewport, opacity.graph, scene.hovered))
    # Objects have numbers of their own, and two sets would be mistaken for each other.
    return sheet.finish(
        _numbers(cut, viewport) if opacity.numbers and not _has_objects(scene) else []
    )


def _has_objects(scene: Scene) -> bool:
    plane = scene.work.plane if scene.work else None
    return bool(plane and (plane.selection or (plane.objects and scene.overlays.objects)))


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
    if (
        means := 0
        if scene.changes
        else 1
        if scene.browsing and not scene.sorted
        else scene.overlays.means
    ):
        values = mean_values(cut)[np.newaxis]
        colours = shade(values, np.ones(values.shape[:2], bool), scene.image, scene.tones)
        cover(fills, everywhere, colours[0, :, :3], means)
    if scene.overlays.distinct:
        cover(fills, everywhere, rgb(*DISTINCT)[distinct_colours(cut)], scene.overlays.distinct)
    if scene.overlays.graph and cut.count > FEW_NODES:  # Fine lines need a calm ground.
        cover(fills, everywhere, rgb(INK)[0], 0.55 * scene.overlays.graph)
    if scene.hovered and scene.overlays.graph:
        cover(fills, cut.neighbours(scene.hovered), rgb(SKY)[0], 0.25)
    if scene.hovered:
        cover(fills, scene.hovered, rgb(YELLOW)[0], 0.22)
    fills = fills[cut.lookup]
    cover(fills, chosen, rgb(SKY)[0], 0.45)
    fills[0] = 0
    return (fills + 0.5).astype(np.uint8)


def _numbers(cut: Cut, viewport: Viewport) -> list[Tag]:
    """Return the numbers of the largest regions in view that have room for them."""
    areas, points = drawn_areas(cut, viewport), cut.inner_points
    roomy = areas >= AREA_A_DIGIT * len(str(cut.count))
    labels = np.flatnonzero(roomy & in_view(points, viewport))
    labels = labels[np.argsort(-areas[labels])[:MOST_NUMBERS]]
    return [(points[label, 0], points[label, 1], str(label)) for label in labels]
