"""From one channel to its objects."""

import numpy as np

from mshi_desktop.algorithms.objects import outlines as O
from mshi_desktop.algorithms.objects.relief import halved, relief_of
from mshi_desktop.algorithms.objects.splitting import split
from mshi_desktop.arrays import Array, Labels, Mask
from mshi_desktop.hooks import Tick, no_tick

SIGMA = 1.0
SIGMA_PER_RADIUS = 0.1
SPECK = 0.1


def weighted_median(values: Array, weights: Array) -> float:
    order = np.argsort(values)
    total = np.cumsum(weights[order])
    return float(values[order[np.searchsorted(total, total[-1] / 2)]])


def survey(values: Array, valid: Mask) -> list[tuple[float, bool, float]]:
    found = {True: [], False: []}
    scale = 1
    while scale == 1 or min(values.shape) >= 64:
        if min(values.shape) >= 64:
            values, valid = halved(values, valid)
        scale *= 2
        relief = relief_of(values, valid, SIGMA)
        for bright in found:
            o = O.best_outlines(relief if bright else relief.inverted())
            found[bright].append((o.scores, 2 * o.areas / o.lengths * 4 / np.pi * scale))
    out = []
    for bright, parts in found.items():
        scores, radii = map(np.concatenate, zip(*parts))
        out.append((scores.sum(), bright, weighted_median(radii, scores) if len(scores) else 0))
    return out


def separate_objects(
    values: Array, valid: Mask, bright: bool, radius: float, tick: Tick = no_tick
) -> Labels:
    from scipy import ndimage

    relief = relief_of(values if bright else -values, valid, max(SIGMA, SIGMA_PER_RADIUS * radius))
    o = O.best_outlines(relief, tick)
    if not len(o.scores):
        return np.zeros(values.shape, np.int32)
    keep = o.steepness > O.FAINTEST * weighted_median(o.steepness, o.scores)
    mask = np.r_[False, keep][o.owners][o.nodes]
    mask = ndimage.binary_fill_holes(mask) & (relief.levels > 0)
    labels = split(mask, np.float32(1))[1:-1, 1:-1]
    areas = np.bincount(labels.ravel())
    areas[0] = 0
    keep = areas > max(8, SPECK * np.median(areas[areas > 0]))
    return (np.cumsum(keep) * keep).astype(np.int32)[labels]
