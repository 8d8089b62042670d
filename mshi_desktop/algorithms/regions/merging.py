"""Join the cheapest pair of neighbours, again and again, until each island is one region."""

from typing import NamedTuple

import numpy as np

from mshi_desktop.algorithms.jit import inline, inner, kernel
from mshi_desktop.algorithms.regions.cost import AREA, Evidence, pair_cost, pool
from mshi_desktop.arrays import Array
from mshi_desktop.hooks import Tick, no_tick

MERGES_A_TICK = 1 << 12

# A merge changes the cost of every edge of the new region. Pricing them all each time would be
# quadratic for a background around thousands of specks. So a region with more edges than this
# waits until it has had one merge for each EXACT_DEGREE of them, or has grown by about GROWTH.
EXACT_DEGREE = 32
GROWTH = 0.05


class _Graph(NamedTuple):
    """A graph that shrinks. Edge e has the ends 2e and 2e + 1, and each region a ring of ends."""

    owners: Array
    """The region at each end."""
    links: Array
    """The next and the previous member of a ring. Region r's own member is 2E + r."""
    degrees: Array
    staleness: Array
    """A region's edges are priced again when this reaches 1."""
    nodes: Array
    """The node of the tree that each region now is."""
    prices: Array
    """Each edge's cost; infinite once it is gone."""
    winners: Array
    """A tournament between the edges: entry i is the cheaper of entries 2i and 2i + 1."""


def merge_regions(
    edges: Array, evidence: Evidence, weights: Array, tick: Tick = no_tick
) -> tuple[Array, Array]:
    """Return the tree's parents and each merge's cost. `evidence` is used up.

    Node 0 is not valid, 1 to n are the regions, and merge k makes node n + 1 + k.
    """
    size, ends = len(evidence.regions), edges.size
    leaves = 1 << max(1, len(edges) - 1).bit_length()
    graph = _Graph(
        owners=edges.astype(np.int32).reshape(-1),
        links=np.arange(ends + size, dtype=np.int32).repeat(2).reshape(-1, 2),
        degrees=np.zeros(size, np.int32),
        staleness=np.zeros(size, np.float32),
        nodes=np.arange(size, dtype=np.int32),
        prices=np.full(leaves, np.inf),
        winners=np.zeros(2 * leaves, np.int32),
    )
    graph.winners[leaves:] = np.arange(leaves)
    for level in reversed(range(leaves.bit_length() - 1)):
        graph.winners[1 << level : 2 << level] = graph.winners[2 << level : 4 << level : 2]
    for first in range(0, len(edges), 8 * MERGES_A_TICK):
        _enter(graph, evidence, weights, first, min(first + 8 * MERGES_A_TICK, len(edges)))
        tick(0.0)

    parents, costs, done = np.arange(2 * size, dtype=np.int32), np.empty(size), 0
    while graph.prices[graph.winners[1]] < np.inf:
        done = _merge(graph, evidence, weights, parents, costs, done, done + MERGES_A_TICK)
        tick(done / size)
    return parents[: size + done], costs[:done]


@kernel
def _enter(graph: _Graph, evidence: Evidence, weights: Array, first: int, last: int) -> None:
    owners, links, degrees, _, _, prices, winners = graph
    for edge in range(first, last):
        for end in range(2 * edge, 2 * edge + 2):
            _attach(owners, links, degrees, end, int(owners[end]))
        cost = pair_cost(evidence, weights, owners[2 * edge], owners[2 * edge + 1], edge)
        _set_price(prices, winners, edge, cost)


@kernel
def _merge(
    graph: _Graph,
    evidence: Evidence,
    weights: Array,
    parents: Array,
    costs: Array,
    done: int,
    limit: int,
) -> int:
    """Go on from `done` merges to at most `limit`, and return how many there are then."""
    owners, links, degrees, staleness, nodes, prices, winners = graph
    while done < limit and prices[winners[1]] < np.inf:
        edge = int(winners[1])
        kept, gone = int(owners[2 * edge]), int(owners[2 * edge + 1])
        if degrees[kept] < degrees[gone]:
            kept, gone = gone, kept
        costs[done] = prices[edge]
        parents[nodes[kept]] = parents[nodes[gone]] = len(nodes) + done
        nodes[kept] = len(nodes) + done
        done += 1

        growth = evidence.regions[gone, AREA] / evidence.regions[kept, AREA]
        staleness[kept] += EXACT_DEGREE / degrees[kept] + growth / GROWTH
        pool(evidence, kept, gone, edge)
        _remove(graph, edge)
        changed = _hand_over(graph, evidence.borders, gone, kept)
        if staleness[kept] >= 1:
            staleness[kept], changed = 0, degrees[kept]
        end = len(owners) + kept
        for _ in range(changed):
            end = links[end, 0]
            edge = end >> 1
            cost = pair_cost(evidence, weights, owners[2 * edge], owners[2 * edge + 1], edge)
            _set_price(prices, winners, edge, cost)
    return done


@inner
def _hand_over(graph: _Graph, borders: Array, gone: int, kept: int) -> int:
    """Move the edges of `gone` to the front of the ring of `kept`, and return how many."""
    owners, links, degrees = graph.owners, graph.links, graph.degrees
    count = degrees[gone]
    for _ in range(count):
        end = int(links[len(owners) + gone, 0])
        twin = _end_towards(owners, links, degrees, kept, owners[end ^ 1])
        if twin >= 0:  # Both touch this neighbour, so their two borders become one.
            for cue in range(borders.shape[1]):
                borders[twin >> 1, cue] += borders[end >> 1, cue]
            _remove(graph, end >> 1)
            end = twin
        _detach(owners, links, degrees, end)
        _attach(owners, links, degrees, end, kept)
    return count


@inline
def _end_towards(owners: Array, links: Array, degrees: Array, region: int, other: int) -> int:
    """Return the end at `region` of its edge to `other`, or -1. The shorter ring is searched."""
    flipped = degrees[other] < degrees[region]
    start, target = (other, region) if flipped else (region, other)
    end = int(links[len(owners) + start, 0])
    while end < len(owners) and owners[end ^ 1] != target:
        end = links[end, 0]
    return end ^ flipped if end < len(owners) else -1


@inner
def _remove(graph: _Graph, edge: int) -> None:
    for end in range(2 * edge, 2 * edge + 2):
        _detach(graph.owners, graph.links, graph.degrees, end)
    _set_price(graph.prices, graph.winners, edge, np.inf)


@inner
def _attach(owners: Array, links: Array, degrees: Array, end: int, region: int) -> None:
    head = len(owners) + region
    after = links[head, 0]
    links[end, 0], links[end, 1] = after, head
    links[head, 0] = links[after, 1] = end
    owners[end] = region
    degrees[region] += 1


@inner
def _detach(owners: Array, links: Array, degrees: Array, end: int) -> None:
    after, before = links[end, 0], links[end, 1]
    links[before, 0], links[after, 1] = after, before
    degrees[owners[end]] -= 1


@inner
def _set_price(prices: Array, winners: Array, edge: int, price: float) -> None:
    prices[edge] = price
    match = (len(prices) + edge) >> 1
    while match:
        left, right = winners[2 * match], winners[2 * match + 1]
        winner = right if prices[right] < prices[left] else left
        if winner == winners[match] and winner != edge:
            break
        winners[match] = winner
        match >>= 1
