"""Region proposals: what the closed edges of a smoothed image enclose."""

import numpy as np
from scipy import ndimage

from mshi_desktop.algorithms.fields.edges import closed_edges
from mshi_desktop.algorithms.fields.strips import valid_box
from mshi_desktop.algorithms.masks import separate_parts
from mshi_desktop.arrays import Labels, Levels, Mask
from mshi_desktop.hooks import Tick, no_tick

# A part that the border cuts is background if it has this share of the largest such part's area.
BACKGROUND_SHARE = 0.25


def proposed(
    smoothed: Levels, valid: Mask, margin: float, least_area: int, tick: Tick = no_tick
) -> Labels:
    """Number the proposals from 1, and leave 0 elsewhere.

    The image is subtracted from itself a pixel further on, and differences up to the margin are
    zeroed. What is left is closed with a 3×3 square, and filled.
    """
    box, labels = valid_box(valid), np.zeros(valid.shape, np.int32)
    closed = closed_edges(
        smoothed, valid, np.nextafter(margin, np.inf), lambda done: tick(done / 5)
    )
    (across, down), valid = closed[:, box[0], box[1]], valid[box]
    rims = across | down
    rims[:, 1:] |= across[:, :-1]
    rims[1:] |= down[:-1]
    rims = ndimage.minimum_filter(ndimage.maximum_filter(rims, 3), 3)
    tick(0.4)
    parts = separate_parts(valid & ~rims)
    areas = np.bincount(parts.ravel())
    outer = np.unique(parts[valid & ~ndimage.binary_erosion(valid)])
    outer = outer[outer > 0]
    background = np.zeros(len(areas), bool)
    background[outer] = areas[outer] >= BACKGROUND_SHARE * areas[outer].max(initial=0)
    tick(0.7)
    # A rim lies on both sides of its edge, and the outer side is background.
    found = separate_parts(valid & ~ndimage.binary_dilation(background[parts]))
    kept = np.bincount(found.ravel()) >= least_area
    kept[0] = False
    labels[box] = (kept.cumsum(dtype=np.int32) * kept)[found]
    return labels
