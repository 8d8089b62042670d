"""What it costs to merge two neighbouring regions."""

from typing import NamedTuple

import numpy as np

from mshi_desktop.algorithms.jit import kernel
from mshi_desktop.algorithms.regions.graph import RegionGraph
from mshi_desktop.arrays import Array, Labels, Levels

AREA = 0
WEIGHTS = np.array([5.5, 1.0, 1.0])


class Evidence(NamedTuple):
    """Sums over each region and along each border."""

    regions: Array
    borders: Array


def gather_evidence(base: Labels, count: int, levels: Levels, graph: RegionGraph) -> Evidence:
    """Sum each region's area and values, relative to those of the image."""
    values = levels.reshape(base.size, -1).T
    scale = np.linalg.norm(values[:, base.ravel() > 0].std(axis=1)) or 1.0
    sums = [np.bincount(base.ravel(), v, count + 1) for v in (None, *(values / scale))]
    return Evidence(np.column_stack(sums) / sums[0][1:].sum(), graph.lengths[:, np.newaxis] * 1.0)


@kernel
def pool(evidence: Evidence, kept: int, gone: int, edge: int) -> None:
    """Add the sums of `gone` to those of `kept`."""
    for column in range(evidence.regions.shape[1]):
        evidence.regions[kept, column] += evidence.regions[gone, column]


@kernel
def pair_cost(evidence: Evidence, weights: Array, a: int, b: int, edge: int) -> float:
    """Return Ward's criterion, on a logarithmic scale."""
    regions, gap = evidence.regions, 1e-6
    for column in range(1, regions.shape[1]):
        gap += (regions[a, column] / regions[a, AREA] - regions[b, column] / regions[b, AREA]) ** 2
    size = 1 / (1 / regions[a, AREA] + 1 / regions[b, AREA])
    return weights[0] + weights[1] * np.log(gap) + weights[2] * np.log(size)
