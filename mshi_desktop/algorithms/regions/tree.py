"""The whole way from zones to a tree of merges, and the cuts through it."""

from functools import partial
from typing import NamedTuple

import numpy as np

from mshi_desktop.algorithms.jit import kernel
from mshi_desktop.algorithms.parallel import alongside, part
from mshi_desktop.algorithms.regions.base import absorb_small_zones
from mshi_desktop.algorithms.regions.cost import WEIGHTS
from mshi_desktop.algorithms.regions.cues import find_cues
from mshi_desktop.algorithms.regions.evidence import gather_evidence
from mshi_desktop.algorithms.regions.graph import RegionGraph, trace_graph
from mshi_desktop.algorithms.regions.merging import merge_regions
from mshi_desktop.arrays import Array, Labels, Levels
from mshi_desktop.hooks import Tick, no_tick


class Tree(NamedTuple):
    """Node 0 is not valid, 1 to n are the base regions, and merge k makes node n + 1 + k."""

    base: Labels
    graph: RegionGraph
    parents: Array
    costs: Array
    """Of each merge. They mostly rise, but a merge can make the next one cheaper."""


def merge_tree(
    zones: Labels,
    levels: Levels,
    min_size: int,
    spot_gap: float = np.inf,
    lab_step: float | None = None,
    tick: Tick = no_tick,
) -> Tree:
    """Merge connected zones, numbered from 1 with 0 for not valid, of an image of `levels`.

    `lab_step` is the distance in Lab of one level, if the levels are Lab's.
    """
    # Inside the box of the valid pixels, a margin changes neither the scale nor the frame.
    rows, columns = np.flatnonzero(zones.any(axis=1)), np.flatnonzero(zones.any(axis=0))
    box = np.s_[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]
    inside, levels = np.ascontiguousarray(zones[box]), np.ascontiguousarray(levels[box])

    with alongside(partial(find_cues, inside, levels)) as cues:
        base, count = absorb_small_zones(inside, levels, min_size, spot_gap, part(tick, 0.0, 0.5))
        graph, contacts = trace_graph(base, count, tick=part(tick, 0.5, 0.6))
        evidence = gather_evidence(
            base, levels, cues(), lab_step, graph, contacts, part(tick, 0.6, 0.8)
        )
    del contacts
    weights = np.array(list(WEIGHTS.values()))
    parents, costs = merge_regions(graph.edges, evidence, weights, part(tick, 0.8, 1.0))

    if base.shape != zones.shape:
        inside, base = base, np.zeros(zones.shape, np.int32)
        base[box] = inside
    return Tree(base, graph, parents, costs)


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
