"""Paint labels, outlines and lines on a screen-sized canvas of premultiplied RGBA.

A scene item for each region is too slow, and so is a toolkit's painter on 100,000 lines.
Colours are (red, green, blue, opacity), from 0 to 255 and not premultiplied.
"""

import numpy as np

from mshi_desktop.algorithms.jit import inline, kernel
from mshi_desktop.arrays import Array, Labels

LINE, HALO = 2, 1


@kernel
def look_up(labels: Labels, rows: Array, columns: Array, table: Array) -> Array:
    """Return `table[labels[rows][:, columns]]` for an int32 table, without the copies."""
    out = np.empty((len(rows), len(columns)), np.int32)
    for y in range(len(rows)):
        line = labels[rows[y]]
        for x in range(len(columns)):
            out[y, x] = table[np.uint32(line[np.uintp(columns[x])])]
    return out


@kernel
def paint_fills(canvas: Array, labels: Labels, colours: Array, top: int, left: int) -> None:
    """Lay each label's colour over the canvas, with the labels' corner at `top` and `left`."""
    for y in range(labels.shape[0]):
        for x in range(labels.shape[1]):
            if labels[y, x]:
                _blend(canvas, top + y, left + x, colours[labels[y, x]], 1.0)


@kernel
def paint_outlines(
    canvas: Array, labels: Labels, colours: Array, halo: Array, width: int, top: int, left: int
) -> None:
    """Draw lines where labels differ, with a halo that keeps them visible on any ground.

    A line has the colour of the greater of its two labels.
    """
    rows, columns = labels.shape
    owners = np.empty((rows + width + 2, columns + width + 2), np.int32)
    marks = np.zeros((rows + width + 2, columns + width + 2), np.uint8)
    for y in range(rows):
        here, below = labels[y], labels[min(y + 1, rows - 1)]
        for x in range(columns):
            beside = here[min(x + 1, columns - 1)]
            if here[x] != below[x] or here[x] != beside:
                for down in range(width + 2):
                    for across in range(width + 2):
                        sides = (0 < down <= width) + (0 < across <= width)
                        marks[y + down, x + across] = max(marks[y + down, x + across], sides)
                        if sides == LINE:
                            owners[y + down, x + across] = max(here[x], below[x], beside)
    shift = (width + 1) // 2
    for y in range(rows):
        for x in range(columns):
            if marks[y + shift, x + shift] == LINE:
                _blend(canvas, top + y, left + x, colours[owners[y + shift, x + shift]], 1.0)
            elif marks[y + shift, x + shift] == HALO:
                _blend(canvas, top + y, left + x, halo, 1.0)


@kernel
def paint_strokes(canvas: Array, ends: Array, radii: Array, colours: Array) -> None:
    """Draw smooth lines from (x, y) to (x, y) with round caps. A line of no length is a disc."""
    rows, columns, _ = canvas.shape
    for stroke in range(len(ends)):
        x0, y0, x1, y1 = ends[stroke]
        across, down, reach = x1 - x0, y1 - y0, radii[stroke] + 0.5
        inverse = 1 / max(across * across + down * down, 1e-12)
        colour = colours[stroke]
        for y in range(max(0, int(min(y0, y1) - reach)), min(rows, int(max(y0, y1) + reach) + 1)):
            left, right = x0, x1
            if abs(down) > 1:  # Only this part of the line comes near the row.
                left = x0 + across * min(max((y + 0.5 - reach - y0) / down, 0), 1)
                right = x0 + across * min(max((y + 0.5 + reach - y0) / down, 0), 1)
            first, last = int(min(left, right) - reach), int(max(left, right) + reach)
            for x in range(max(0, first), min(columns, last + 1)):
                dx, dy = x + 0.5 - x0, y + 0.5 - y0
                along = min(max((dx * across + dy * down) * inverse, 0), 1)
                cover = reach - np.sqrt((dx - along * across) ** 2 + (dy - along * down) ** 2)
                if cover > 0:
                    _blend(canvas, y, x, colour, min(cover, 1.0))


@inline
def _blend(canvas: Array, y: int, x: int, colour: Array, cover: float) -> None:
    opacity = cover * colour[3] * (1 / 255)
    for part in range(4):
        paint = colour[part] if part < 3 else 255
        canvas[y, x, part] = np.int32(paint * opacity + canvas[y, x, part] * (1 - opacity) + 0.5)
