"""Cut clumps at their necks."""

import numpy as np

from mshi_desktop.algorithms.jit import kernel
from mshi_desktop.algorithms.objects.components import highest_first, root_of
from mshi_desktop.algorithms.objects.relief import blurred
from mshi_desktop.arrays import Array, Labels, Mask

NECK = 0.9
LEAST_DIP = 0.5
UNIT = 16
BLUR = 1.0
SHADE = 0.0


def split(mask: Mask, shade: Array) -> Labels:
    from scipy import ndimage

    depth = ndimage.distance_transform_edt(mask).astype(np.float32)
    depth = blurred(depth, np.ones_like(mask), BLUR) * shade**SHADE
    heights = (np.minimum(depth * UNIT + 1, 65535) * mask).astype(np.uint16).ravel()
    order = highest_first(heights)
    return _flood(heights, mask.shape[1], order, NECK, LEAST_DIP * UNIT).reshape(mask.shape)


@kernel
def _flood(heights: Array, width: int, order: Array, neck: float, least_dip: float) -> Array:
    labels = np.zeros(len(heights), np.int32)
    roots = np.zeros(len(order) + 1, np.int32)
    peaks = np.zeros(len(order) + 1, np.uint16)
    count = 0
    for pixel in order:
        height = heights[pixel]
        own, highest = 0, 0
        for step in (-1, -width, 1, width):
            if labels[pixel + step] and heights[pixel + step] > highest:
                own, highest = labels[pixel + step], heights[pixel + step]
        if own == 0:
            own = count = count + 1
            roots[own], peaks[own] = own, height
        labels[pixel] = own = root_of(roots, own)
        for step in (-1, -width, 1, width):
            other = root_of(roots, labels[pixel + step])
            if other and other != own:
                lower = peaks[max(own, other)]
                if height > neck * lower - least_dip:
                    roots[max(own, other)] = min(own, other)
                    own = min(own, other)
    for pixel in order:
        labels[pixel] = root_of(roots, labels[pixel])
    return labels
