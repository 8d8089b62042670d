"""Region proposals over the image: a tint, an outline and a box for each."""

import numpy as np

from mshi_desktop.arrays import Array
from mshi_desktop.core.fields.proposals import Proposals
from mshi_desktop.drawing.overlays.sheet import Sheet, paints
from mshi_desktop.drawing.palette import ORANGE, YELLOW
from mshi_desktop.drawing.viewport import Raster, Viewport

LEAST_BOX = 8  # In points. A smaller box would only hide its outline.


def draw_proposals(proposals: Proposals, offered: Array, viewport: Viewport) -> Raster | None:
    """`offered` tells for each proposal whether to draw it."""
    sheet = Sheet(viewport, proposals.labels.shape)
    if sheet.canvas.size == 0:
        return None
    table = np.insert(offered, 0, False).astype(np.int32)
    seen = sheet.seen(proposals.labels, table)
    sheet.fill(seen, paints(YELLOW, 0.2, 2))
    sheet.outline(seen, paints(YELLOW, 1, 2), 1.5)
    roomy = proposals.boxes[:, 2:].max(axis=1) * viewport.scale / viewport.point >= LEAST_BOX
    left, top, width, height = proposals.boxes[offered & roomy].T
    right, bottom = left + width, top + height
    corners = np.array([(left, top), (right, top), (right, bottom), (left, bottom)], float)
    sides = np.concatenate([corners, np.roll(corners, 1, axis=0)], axis=1)
    sides = sides.transpose(0, 2, 1).reshape(-1, 4)
    sheet.strokes(sides, np.full(len(sides), 0.6), paints(ORANGE, 1, len(sides)))
    return sheet.finish([]).raster
