"""Otsu's thresholds: the classes of least within-class variance, at full depth.

Dynamic programming in floats finds the few cuts that round-off cannot tell from the best, and
exact fractions choose among them.
"""

from fractions import Fraction
from numbers import Integral

import numpy as np
from numpy.typing import ArrayLike

from mshi_desktop.algorithms.sorting import moments
from mshi_desktop.algorithms.sorting.values import brightness, value_counts
from mshi_desktop.arrays import Array, checked_pixels, usable_pixels, with_channels
from mshi_desktop.errors import MshiError
from mshi_desktop.hooks import Tick, no_tick

MOST_CLASSES = 8
ROUND_OFF = 2.0**-46  # As a share of the sum of squares.
MOST_RIVALS = 48
CURVE_POINTS = 1000


def otsu_thresholds(array: ArrayLike, classes: int = 2) -> tuple[float, ...]:
    """Return the rising thresholds that leave the least variance within the classes.

    A threshold is the highest value of its class, in the array's units, and the lowest wins a tie.
    There are fewer than `classes` − 1 if the values are too few, and none for a flat image. NaN and
    infinity are left out.

    Args:
        array: (rows, columns) or (rows, columns, channels), or a plain list of values. Three
            channels are sorted by Rec. 601 brightness, and any other number by their mean.
        classes: from 2 to 8.

    >>> otsu_thresholds([1, 2, 3, 10, 11, 30], classes=3)
    (3, 11)
    """
    if not isinstance(classes, Integral) or not 2 <= classes <= MOST_CLASSES:
        raise MshiError(
            f"classes must be a whole number from 2 to {MOST_CLASSES}, not {classes!r}."
        )
    pixels = with_channels(checked_pixels(array, rows_optional=True))
    valid = usable_pixels(pixels) if pixels.dtype.kind == "f" else None
    distinct, counts = value_counts(brightness(pixels, colour=pixels.shape[2] == 3), valid)
    if not len(distinct):
        raise MshiError("array has no valid pixel, so it has no threshold.")
    number = float if distinct.dtype.kind == "f" else int
    return tuple(map(number, best_thresholds(distinct, counts, int(classes))))


def best_thresholds(distinct: Array, counts: Array, classes: int, tick: Tick = no_tick) -> Array:
    """Return those of the rising `distinct` values that end each class but the last."""
    if len(distinct) <= classes:
        return distinct[:-1]
    sums, _ = moments.running_sums(distinct, counts, ends_apart=classes > 2)
    rivals = _rival_cuts(sums, _least_scatters(sums, classes - 1, tick), tick)
    if any(len(cuts) > 1 for cuts in rivals):
        return distinct[np.array(_exactly_best(distinct, counts, rivals)) - 1]
    return distinct[np.concatenate(rivals) - 1]


def _least_scatters(sums: Array, classes: int, tick: Tick) -> list[Array]:
    """Return, for 1 to `classes` classes, the least scatter of the levels before each end."""
    ends = np.arange(len(sums))
    layers = [moments.scatters(sums, np.zeros_like(ends), ends)]
    layers[0][0] = np.inf  # No class is empty.
    depth = (len(sums) - 1).bit_length()
    for layer in range(classes - 1):
        least, starts = np.full(len(sums), np.inf), np.zeros(len(sums), np.int64)
        for halving in range(depth):
            tick((layer + halving / depth) / (classes - 1))
            moments.add_class(sums, layers[-1], least, starts, 1 << (depth - 1 - halving))
        layers.append(least)
    return layers


def _rival_cuts(sums: Array, layers: list[Array], tick: Tick) -> list[Array]:
    """Return, for each threshold, the cuts that lie on a path within round-off of the best."""
    doubt = ROUND_OFF * (sums[-1, 2] - sums[0, 2])
    rivals, cuts, rests = [], np.array([len(sums) - 1]), np.zeros(1)
    for before in reversed(layers):
        after = np.full(len(sums), np.inf)
        for cut, rest in zip(cuts, rests, strict=True):
            tick(1)
            moments.precede(sums, cut, rest, after)
        totals = before + after
        cuts = np.flatnonzero(totals <= totals.min() + doubt)
        if len(cuts) > MOST_RIVALS:
            cuts = np.sort(cuts[np.argpartition(totals[cuts], MOST_RIVALS)[:MOST_RIVALS]])
        rests = after[cuts]
        rivals.append(cuts)
    return rivals[::-1]


def _exactly_best(distinct: Array, counts: Array, rivals: list[Array]) -> tuple[int, ...]:
    """Return the lowest of the best paths through the rival cuts."""
    sums = moments.exact_sums(distinct, counts, np.concatenate(rivals).tolist())

    def loss(start: int, end: int) -> Fraction:
        # The scatter, without the sum of squares that every path shares.
        return -((sums[end][1] - sums[start][1]) ** 2) / (sums[end][0] - sums[start][0])

    paths: dict[int, tuple[Fraction, tuple[int, ...]]] = {0: (Fraction(0), ())}
    for cuts in [*(each.tolist() for each in rivals), [len(distinct)]]:
        paths = {
            end: min(
                (total + loss(start, end), (*path, end))
                for start, (total, path) in paths.items()
                if start < end
            )
            for end in cuts
            if end > min(paths)
        }
    return paths[len(distinct)][1][:-1]


def variance_curve(distinct: Array, counts: Array, thresholds: ArrayLike) -> tuple[Array, Array]:
    """Return values t, and the within-class variance with the nearest threshold moved to each.

    The thresholds are among the values, of which there are about a thousand at most.
    """
    cuts = np.searchsorted(distinct, thresholds, side="right")
    if not len(cuts):
        return np.empty(0), np.empty(0)
    values = distinct.astype(float)
    tried = np.arange(1, len(values) + 1)
    if len(values) > CURVE_POINTS:
        shares = np.linspace(0, 1, CURVE_POINTS)
        places = values[0] * (1 - shares) + values[-1] * shares
        tried = np.union1d(np.searchsorted(values, places, side="right").clip(1), cuts)
    halves = values[cuts - 1] / 2
    moved = np.searchsorted(halves[:-1] + halves[1:], values[tried - 1])
    edges = np.tile([0, *cuts, len(values)], (len(tried), 1))
    edges[np.arange(len(tried)), moved + 1] = tried
    sums, unit = moments.running_sums(distinct, counts)
    each = moments.scatters(sums, edges[:, :-1].flatten(), edges[:, 1:].flatten()).clip(0)
    with np.errstate(over="ignore"):
        variances = each.reshape(len(tried), -1).sum(axis=1) / counts.sum() * unit * unit
    return values[tried - 1], variances
