"""The whole way from zones to a tree of merges, and the cuts through it."""

from typing import NamedTuple

import numpy as np

from mshi_desktop.algorithms.jit import kernel
from mshi_desktop.algorithms.regions.cost import WEIGHTS, gather_evidence
from mshi_desktop.algorithms.regions.graph import RegionGraph, trace_graph
from mshi_desktop.algorithms.regions.merging import merge_regions
from mshi_desktop.arrays import Array, Labels, Levels
from mshi_desktop.hooks import Tick, no_tick


class Tree(NamedTuple):
    graph: RegionGraph
    parents: Array
    costs: Array


def merge_tree(base: Labels, count: int, levels: Levels, tick: Tick = no_tick) -> Tree:
    """Merge the regions 1 to `count` of an image."""
    graph, _ = trace_graph(base, count)
    evidence = gather_evidence(base, count, levels, graph)
    return Tree(graph, *merge_regions(graph.edges, evidence, WEIGHTS, tick))


@kernel
def cut_tree(parents: Array, count: int, merges: int) -> Array:
    """Return each leaf's label after some merges: from 1 in the order of the leaves, 0 for 0."""
    size = count + 1 + merges
    tops = np.empty(size, np.int32)
    for node in range(size - 1, -1, -1):  # A parent comes after its children.
        tops[node] = tops[parents[node]] if node < parents[node] < size else node
    numbers, labels, used = np.zeros(size, np.int32), np.zeros(count + 1, np.int32), 0
    for leaf in range(1, count + 1):
        if not numbers[tops[leaf]]:
            used += 1
            numbers[tops[leaf]] = used
        labels[leaf] = numbers[tops[leaf]]
    return labels
