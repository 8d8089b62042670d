"""A clear sheet over the part of the image that is in view, with one pixel for each dot."""

from dataclasses import dataclass

import numpy as np

from mshi_desktop import algorithms
from mshi_desktop.arrays import Array, Labels, Mask
from mshi_desktop.core.objects.patch import Patch
from mshi_desktop.drawing.palette import INK, rgb
from mshi_desktop.drawing.viewport import Raster, Viewport

Tag = tuple[float, float, str]
"""x, y and the text to centre there."""


@dataclass(frozen=True, eq=False)
class Overlay:
    raster: Raster
    tags: list[Tag]


class Sheet:
    """Lines drawn on it stay thin at any zoom."""

    def __init__(self, viewport: Viewport, shape: tuple[int, int]) -> None:
        self.viewport = viewport
        self.rows, self.columns, self.left, self.top = viewport.dots(shape)
        self.canvas = np.zeros((len(self.rows), len(self.columns), 4), np.uint8)

    def finish(self, tags: list[Tag]) -> Overlay:
        return Overlay(Raster(self.canvas, self.left, self.top, 1 / self.viewport.scale), tags)

    def seen(self, labels: Labels, table: Array) -> Labels:
        """Return the int32 `table`'s entry for the label under each dot."""
        return algorithms.look_up(labels, self.rows, self.columns, table)

    def fill(self, seen: Labels, colours: Array, corner: tuple[int, int] = (0, 0)) -> None:
        algorithms.paint_fills(self.canvas, seen, colours, *corner)

    def outline(
        self, seen: Labels, colours: Array, width: float, corner: tuple[int, int] = (0, 0)
    ) -> None:
        """Draw round each label in its colour, `width` points wide."""
        halo = paints(INK, 0.43 * colours[-1, 3] / 255)[0]
        dots = max(1, round(width * self.viewport.point))
        algorithms.paint_outlines(self.canvas, seen, colours, halo, dots, *corner)

    def patch(self, patch: Patch, colour: str, opacity: float, width: float) -> None:
        """Tint a patch and draw round it, touching only the dots near it."""
        margin = round(width * self.viewport.point) + 2
        rows, columns = (
            slice(max(0, first - margin), after + margin)
            for places, span in zip((self.rows, self.columns), patch.box, strict=True)
            for first, after in [np.searchsorted(places, [span.start, span.stop]).tolist()]
        )
        down, across = self.rows[rows] - patch.top, self.columns[columns] - patch.left
        if not (patch and len(down) and len(across)):
            return
        seen = patch.mask.take(down, 0, mode="clip").take(across, 1, mode="clip").astype(np.int32)
        seen[(down < 0) | (down >= patch.mask.shape[0])] = 0
        seen[:, (across < 0) | (across >= patch.mask.shape[1])] = 0
        self.fill(seen, paints(colour, opacity, 2), (rows.start, columns.start))
        self.outline(seen, paints(colour, 1, 2), width, (rows.start, columns.start))

    def sides(self, right: Mask, below: Mask, colour: str, opacity: float) -> None:
        """Draw the marked sides of pixels, on the last dot before each."""
        marked = np.zeros(self.canvas.shape[:2], bool)
        for axis, (sides, places) in enumerate([(below, self.rows), (right, self.columns)]):
            last = np.expand_dims(np.diff(places, append=places[-1]) > 0, 1 - axis)
            marked |= sides.take(self.rows, 0).take(self.columns, 1) & last
        self.fill(marked.astype(np.int32), paints(colour, opacity, 2))

    def strokes(self, ends: Array, radii: Array, colours: Array) -> None:
        """Draw lines between points of the image, with radii in points."""
        ends = (ends - (self.left, self.top) * 2) * self.viewport.scale
        algorithms.paint_strokes(self.canvas, ends, radii * self.viewport.point, colours)


def paints(colours: str | Array, opacity: float | Array, count: int = 1) -> Array:
    """Return (n, 4) paints: one colour `count` times, or a table of (red, green, blue)."""
    table = rgb(colours).repeat(count, axis=0) if isinstance(colours, str) else colours
    return np.column_stack([table, np.broadcast_to(255.0 * opacity, len(table))])
