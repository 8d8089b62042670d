"""Rényi's entropy of a cloud of points from a graph on it, and the distance of two clouds."""

import math
from functools import cache
from numbers import Integral, Real
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial import KDTree

from mshi_desktop.algorithms.clouds.spanning import spanning_tree
from mshi_desktop.arrays import Array
from mshi_desktop.errors import MshiError
from mshi_desktop.hooks import Tick, no_tick

Graph = Literal["neighbours", "tree"]

MOST_POINTS = 50_000
CALIBRATION_POINTS = 4096
# Small clouds are split again and again, until about this many edges have been measured.
ENOUGH_EDGES, MOST_SPLITS = 4000, 16


def graph_entropy(
    points: ArrayLike,
    graph: Graph = "neighbours",
    *,
    gamma: float | None = None,
    k: int = 1,
    step: float | None = None,
    sample: int = MOST_POINTS,
    seed: int = 0,
    tick: Tick = no_tick,
) -> float:
    """Return Rényi's entropy of order (d − γ)/d of the population behind the points, in nats.

    Args:
        points: (n, d), or (n,) for one dimension.
        graph: "neighbours" joins each point to its k-th nearest, and "tree" is the minimum
            spanning tree, whose time grows with n².
        gamma: the power of the edge lengths, between 0 and d. It is 1, or ½ where d = 1.
        step: the spacing that the values were rounded to. Seeded noise of this width undoes the
            ties. Unless told, it is 1 for whole numbers, and otherwise the least gap if any tie.
        sample: the most points to use. A larger cloud is sampled.

    >>> square = np.random.default_rng(0).random((5000, 2)) * np.e
    >>> round(graph_entropy(square), 1)
    2.0
    """
    cloud = _checked(points, "points")
    dimensions, gamma = cloud.shape[1], _power(gamma, cloud.shape[1])
    _check_whole(k=(k, 1), sample=(sample, 2), seed=(seed, 0))
    cloud = untied(cloud, _spacing(step, cloud), sample, seed)
    length = _length(cloud_graph(cloud, graph, k, tick)[1], gamma)
    power = gamma / dimensions  # 1 − α
    if graph == "tree":
        log_beta = _tree_constant(dimensions, gamma)
    else:
        log_ball = dimensions / 2 * math.log(math.pi) - math.lgamma(dimensions / 2 + 1)
        log_beta = math.lgamma(k + power) - math.lgamma(k) - power * log_ball
    return (length + power * math.log(len(cloud)) - log_beta) / power


def cloud_distance(
    a: ArrayLike,
    b: ArrayLike,
    *,
    gamma: float | None = None,
    step: float | None = None,
    sample: int = MOST_POINTS,
    seed: int = 0,
) -> float:
    """Return how far apart two clouds are, in nats: near 0 for like ones, and more as they part.

    It is the mean of H(A→B) − H(A→A′) and its converse. A→B joins each point of A to its nearest
    in B, and A′ is another part of A, as large as B. The arguments are those of `graph_entropy`.

    >>> a, b = np.random.default_rng(0).normal(size=(2, 2000, 2))
    >>> abs(cloud_distance(a, b)) < 0.1, cloud_distance(a, b + 3) > 5
    (True, True)
    """
    pair = _checked(a, "a"), _checked(b, "b")
    dimensions, others = (cloud.shape[1] for cloud in pair)
    if dimensions != others:
        raise MshiError(
            f"a and b must have equally many dimensions, not {dimensions} and {others}."
        )
    _check_whole(sample=(sample, 2), seed=(seed, 0))
    gamma, step = _power(gamma, dimensions), _spacing(step, np.concatenate(pair))
    half = min(*map(len, pair), sample) // 2
    gaps = []
    for split in range(min(MOST_SPLITS, -(-ENOUGH_EDGES // half))):
        # Both get one seed, so the order of the two does not count, and equal clouds give 0.
        clouds = [untied(cloud, step, sample, seed + split) for cloud in pair]
        trees = [KDTree(cloud[:half]) for cloud in clouds]
        for cloud, both in zip(clouds, (trees, trees[::-1]), strict=True):
            within, across = (_length(tree.query(cloud[half:])[0], gamma) for tree in both)
            gaps.append(across - within)
    return float(np.mean(gaps)) * dimensions / gamma


def cloud_graph(
    points: Array, graph: Graph = "tree", k: int = 1, tick: Tick = no_tick
) -> tuple[Array, Array]:
    """Return the (E, 2) edges of a graph on (n, d) points, as their indices, and the lengths."""
    if graph == "tree":
        return spanning_tree(points, tick=tick)
    if graph != "neighbours":
        raise MshiError(f"graph must be 'neighbours' or 'tree', not {graph!r}.")
    if k >= len(points):
        raise MshiError(f"k must be less than the {len(points)} points, not {k}.")
    lengths, ends = KDTree(points).query(points, [k + 1])
    return np.stack([np.arange(len(points)), ends[:, 0]], axis=1), lengths[:, 0]


def untied(points: Array, step: float, sample: int, seed: int = 0) -> Array:
    """Return at most `sample` points in a random order, each moved within ± half a step."""
    order, noise = (np.random.default_rng([seed, stream]) for stream in range(2))
    chosen = points[order.choice(len(points), min(sample, len(points)), replace=False)]
    return chosen + step * (noise.random(chosen.shape) - 0.5)


def _length(lengths: Array, gamma: float) -> float:
    """Return the logarithm of the mean of the lengths to the power γ."""
    if not (longest := lengths.max()):
        raise MshiError(
            "Every point lies on another; give the step that the values are rounded to."
        )
    return gamma * math.log(longest) + math.log(np.mean((lengths / longest) ** gamma))


@cache
def _tree_constant(dimensions: int, gamma: float) -> float:
    """Return ln β, from uniform points on a torus: their entropy is 0, and they have no border."""
    uniform = np.random.default_rng(0).random((CALIBRATION_POINTS, dimensions))
    length = _length(spanning_tree(uniform, period=1.0)[1], gamma)
    return length + gamma / dimensions * math.log(CALIBRATION_POINTS)


def _checked(points: ArrayLike, name: str) -> Array:
    try:
        cloud = np.asarray(points)
    except ValueError:
        raise MshiError(f"{name} must have rows of equal length.") from None
    if cloud.dtype.kind not in "buif" or not np.isfinite(cloud).all():
        raise MshiError(f"{name} must hold finite real numbers.")
    if cloud.ndim not in (1, 2) or len(cloud) < 2 or not cloud.size:
        raise MshiError(f"{name} must be (n, d) with two points or more, not {cloud.shape}.")
    return cloud.reshape(len(cloud), -1)


def _check_whole(**numbers: tuple[int, int]) -> None:
    for name, (number, least) in numbers.items():
        if not isinstance(number, Integral) or number < least:
            raise MshiError(f"{name} must be a whole number from {least}, not {number!r}.")


def _power(gamma: float | None, dimensions: int) -> float:
    if gamma is None:
        return min(1.0, dimensions / 2)
    if not (isinstance(gamma, Real) and 0 < gamma < dimensions):
        raise MshiError(f"gamma must lie between 0 and the {dimensions} dimensions, not {gamma!r}.")
    return float(gamma)


def _spacing(step: float | None, cloud: Array) -> float:
    if step is not None:
        if not (isinstance(step, Real) and 0 <= step < math.inf):
            raise MshiError(f"step must be a number from 0, not {step!r}.")
        return float(step)
    if cloud.dtype.kind != "f" or (cloud == np.rint(cloud)).all():
        return 1.0
    gaps = np.diff(np.sort(cloud, axis=0), axis=0)
    return float(gaps[gaps > 0].min()) if gaps.any() and not gaps.all() else 0.0
