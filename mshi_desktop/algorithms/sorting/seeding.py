"""The points that k-means works on, and the centres that it starts from."""

import numpy as np

from mshi_desktop.algorithms.parallel import spread
from mshi_desktop.algorithms.sorting.nearest import as_points, find_nearest, pieces
from mshi_desktop.algorithms.sorting.values import value_counts
from mshi_desktop.arrays import Array, Mask
from mshi_desktop.hooks import Tick, no_tick

SAMPLE = 4096


def weighted_points(pixels: Array, valid: Mask, tick: Tick) -> tuple[Array, Array]:
    """Return the valid pixels as (n, channels), and how many pixels each stands for.

    Equal pixels become one point wherever a pixel fits in one number, and so can be sorted.
    """
    channels = pixels.shape[2]
    width = channels * pixels.itemsize
    if channels == 1:
        distinct, counts = value_counts(pixels[..., 0], valid, tick)
        return as_points(distinct[:, np.newaxis]), counts.astype(float)
    if width > 8 or pixels.dtype.kind == "f":
        points = as_points(pixels if valid.all() else pixels[valid])
        return points, np.ones(len(points))
    keys = np.zeros(valid.shape, np.uint32 if width <= 4 else np.uint64)
    lanes = keys[..., np.newaxis].view(pixels.dtype)
    for channel in range(channels):
        tick(0)
        lanes[..., channel] = pixels[..., channel]
    distinct, counts = value_counts(keys, valid, tick)
    return as_points(distinct[:, np.newaxis].view(pixels.dtype)[:, :channels]), counts.astype(float)


def squared_distances(points: Array, centres: Array, tick: Tick = no_tick) -> Array:
    """Return each point's squared distance from the nearest of the centres."""
    jobs = pieces(len(points), centres)
    return np.concatenate(spread(lambda job: find_nearest(points[job], centres)[1], jobs, tick))


def starting_centres(
    points: Array, weights: Array, classes: int, seed: int, far_apart: bool, tick: Tick
) -> Array:
    """Return `classes` distinct points, or all that there are: by k-means++, or else at random."""
    random = np.random.default_rng(seed)
    centres = points[_draw(weights, 1, random)].astype(float)
    chances = weights
    while len(centres) < classes and chances.any():
        sample, shares = points, weights
        if len(points) > SAMPLE:
            sample, shares = points[_draw(chances, SAMPLE, random)], np.ones(SAMPLE)
        squares = squared_distances(sample, centres)
        while len(centres) < classes and squares.any():
            tick(len(centres) / classes)
            # The greedy form of k-means++ keeps the best of a few draws.
            odds, tries = (squares, 2 + int(np.log(classes))) if far_apart else (squares > 0, 1)
            drawn = sample[_draw(shares * odds, tries, random), np.newaxis].astype(float)
            outcomes = [np.minimum(squares, find_nearest(sample, each)[1]) for each in drawn]
            best = np.argmin([(shares * outcome).sum() for outcome in outcomes])
            centres, squares = np.concatenate([centres, drawn[best]]), outcomes[best]
        if len(centres) < classes:  # The sample may have missed rare values.
            left = squared_distances(points, centres, lambda _: tick(1))
            chances = weights * (left > 0)
    return centres


def _draw(chances: Array, count: int, random: np.random.Generator) -> Array:
    running = np.cumsum(chances)
    places = np.sort(random.random(count)) * running[-1]
    return np.searchsorted(running[:-1], places, side="right")
