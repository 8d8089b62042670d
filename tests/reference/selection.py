"""Slow and obvious versions of what selection computes on a graph."""

import itertools

import numpy as np


def best_paths(size, edges, costs, seeds, allowed, join):
    """Relax every edge until nothing improves. `join` extends a path's cost by an edge's."""
    best = np.where(seeds, 0, np.inf)
    for _ in range(size):
        for (one, other), cost in zip(edges, costs, strict=True):
            for start, end in ((one, other), (other, one)):
                if allowed[end]:
                    best[end] = min(best[end], join(best[start], cost))
    return best


def worth(chosen, edges, prices, gains):
    """Return the gains of some nodes, less the prices of the edges around them."""
    return gains[chosen].sum() - prices[chosen[edges[:, 0]] != chosen[edges[:, 1]]].sum()


def greatest_worth(edges, prices, gains):
    """Try every set of nodes."""
    sets = itertools.product([False, True], repeat=len(gains))
    return max(worth(np.array(chosen), edges, prices, gains) for chosen in sets)


def potentials(size, edges, conductances, leaks, currents):
    """Write out Kirchhoff's law for each node, and solve it densely."""
    system = np.diag(leaks)
    for (one, other), conductance in zip(edges, conductances, strict=True):
        difference = np.eye(size)[one] - np.eye(size)[other]
        system += conductance * np.outer(difference, difference)
    return np.linalg.solve(system, currents)
