"""Paths, random walks and minimum cuts on a small undirected graph."""

import heapq
from collections.abc import Iterable, Iterator

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import splu

from mshi_desktop.algorithms.jit import kernel
from mshi_desktop.algorithms.topology import neighbour_lists
from mshi_desktop.arrays import Array

# A pull that outweighs all others. Edges and gains are shares of an image, so well below it.
FIRM = 1e6


class Network:
    """Nodes from 0 to `size` − 1. Each edge is kept as two arcs, sorted by where they start."""

    def __init__(self, edges: Array, size: int) -> None:
        self.size = size
        self.first, self.second = np.ascontiguousarray(edges.T, np.intp)
        self._starts, self._targets = neighbour_lists(edges, size - 1)
        arcs = np.argsort(edges.T.ravel(), kind="stable")
        self._edges = np.tile(np.arange(len(edges)), 2)[arcs]
        self._reverses = np.roll(np.argsort(arcs), len(edges))[arcs]

    def matrix(self, weights: Array) -> sparse.csr_array:
        """Return the symmetric matrix that holds each edge's weight."""
        arcs = weights[self._edges], self._targets, self._starts
        return sparse.csr_array(arcs, (self.size, self.size))

    def distances(self, seeds: Array, costs: Array) -> Array:
        """Return the least sum of edge costs from any seed to each node."""
        return self._search(seeds, costs, np.ones(self.size, bool), summed=True)

    def passes(self, seeds: Array, heights: Array, allowed: Array) -> Array:
        """Return how high a flood from the seeds must rise to reach each node.

        Edge heights are not negative. Nodes that no path through `allowed` reaches get infinity.
        """
        return self._search(seeds, heights, allowed, summed=False)

    def reach(self, seeds: Array, allowed: Array) -> Array:
        """Return the seeds, and the nodes that paths through `allowed` join to them."""
        return self.passes(seeds, np.zeros(len(self.first)), allowed) == 0

    def potentials(self, conductances: Array, leaks: Array, currents: Array) -> Array:
        """Solve the electric circuit in which each node also leaks to the ground.

        `currents` enter the nodes, and may have a column for each of several cases.
        """
        links = self.matrix(conductances)
        system = sparse.diags_array(links.sum(axis=1) + leaks) - links
        # It is symmetric and positive definite, with few entries: skip pivoting and blocking.
        factors = splu(system.T.tocsc(), "MMD_AT_PLUS_A", 0, 1, 1, {"SymmetricMode": True})
        return factors.solve(currents)

    def cuts(self, prices: Array, rising_gains: Iterable[Array]) -> Iterator[Array]:
        """Yield the nodes that maximise their gains less the prices of the edges around them.

        No gain may fall from one case to the next, so each goes on from the last one's flow.
        """
        room = prices[self._edges].astype(float)
        excess, earlier = np.zeros((2, self.size))
        for gains in rising_gains:
            excess += gains - earlier
            earlier = gains
            yield _drain(self._starts, self._targets, self._reverses, room, excess)

    def _search(self, seeds: Array, costs: Array, allowed: Array, summed: bool) -> Array:
        arcs = np.where(allowed[self._targets], costs[self._edges].astype(float), np.inf)
        best = np.where(seeds, 0, np.inf)
        _dijkstra(self._starts, self._targets, arcs, best, summed)
        return best


@kernel
def _dijkstra(starts: Array, targets: Array, costs: Array, best: Array, summed: bool) -> None:
    waiting = [(0.0, node) for node in range(len(best)) if best[node] == 0]
    while waiting:
        here, node = heapq.heappop(waiting)
        if here > best[node]:
            continue
        for arc in range(starts[node], starts[node + 1]):
            there = here + costs[arc] if summed else max(here, costs[arc])
            if there < best[targets[arc]]:
                best[targets[arc]] = there
                heapq.heappush(waiting, (there, targets[arc]))


@kernel
def _drain(starts: Array, targets: Array, reverses: Array, room: Array, excess: Array) -> Array:
    """Push excess towards the nodes that lack some, and return those that no longer reach one.

    This is push-relabel with every label found afresh, by a breadth-first search, in each round.
    """
    nodes = len(excess)
    steps, queue = np.empty(nodes, np.int64), np.empty(nodes, np.int64)
    cut_off = np.empty(nodes, np.bool_)
    moved = True
    while moved:
        head = tail = 0
        for node in range(nodes):
            cut_off[node] = excess[node] >= 0
            if not cut_off[node]:
                steps[node], queue[tail] = 0, node
                tail += 1
        while head < tail:
            node = queue[head]
            head += 1
            for arc in range(starts[node], starts[node + 1]):
                other = targets[arc]
                if cut_off[other] and room[reverses[arc]] > 0:
                    cut_off[other], steps[other], queue[tail] = False, steps[node] + 1, other
                    tail += 1

        moved = False
        for place in range(tail - 1, -1, -1):  # Farthest first, so that flow goes all the way.
            node = queue[place]
            if excess[node] <= 0:
                continue
            for arc in range(starts[node], starts[node + 1]):
                other, flow = targets[arc], min(excess[node], room[arc])
                if flow > 0 and not cut_off[other] and steps[other] < steps[node]:
                    excess[node] -= flow
                    excess[other] += flow
                    room[arc] -= flow
                    room[reverses[arc]] += flow
                    moved = True
    return cut_off
