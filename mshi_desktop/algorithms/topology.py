"""What a region graph says about its regions: what contains what, and how to tell them apart."""

import numpy as np

from mshi_desktop.algorithms.jit import inline, kernel
from mshi_desktop.arrays import Array, Labels

OUTSIDE = 0


def neighbour_lists(edges: Array, count: int) -> tuple[Array, Array]:
    """Return `starts` and `neighbours`: node n's are `neighbours[starts[n] : starts[n + 1]]`."""
    sources, targets = edges.T.ravel(), edges[:, ::-1].T.ravel()
    starts = np.concatenate([[0], np.cumsum(np.bincount(sources, minlength=count + 1))])
    return starts, targets[np.argsort(sources, kind="stable")].astype(np.int64)


def outer_labels(labels: Labels) -> Array:
    """Return the labels that touch the image's border, or a pixel that is not valid."""
    touching = [labels[0], labels[-1], labels[:, 0], labels[:, -1]]
    if not labels.all():
        for view in (labels, labels[::-1], labels.T, labels.T[::-1]):
            touching.append(view[1:][view[:-1] == 0])
    found = np.unique(np.concatenate(touching))
    return found[found > 0]


def containers(edges: Array, count: int, outer: Array) -> Array:
    """Return for each region the nearest one that every path from it to the outside crosses.

    The answer has `count + 1` entries, and is 0 for a region that nothing contains.
    """
    ways_out = np.column_stack([np.full(len(outer), OUTSIDE), outer])
    return _nearest_cut_nodes(*neighbour_lists(np.concatenate([edges, ways_out]), count))


@kernel
def _nearest_cut_nodes(starts: Array, neighbours: Array) -> Array:
    """Hopcroft and Tarjan's depth-first search, from the outside."""
    nodes = len(starts) - 1
    cursors = starts.copy()
    parents, order, times = (
        np.zeros(nodes, np.int64),
        np.zeros(nodes, np.int64),
        np.zeros(nodes, np.int64),
    )
    earliest = np.zeros(nodes, np.int64)  # The earliest node that each one's subtree touches.
    node, seen = np.int64(OUTSIDE), 1
    while node != OUTSIDE or cursors[node] < starts[node + 1]:
        if cursors[node] == starts[node + 1]:
            earliest[parents[node]] = min(earliest[parents[node]], earliest[node])
            node = parents[node]
            continue
        other = neighbours[cursors[node]]
        cursors[node] += 1
        if other == OUTSIDE or times[other]:
            earliest[node] = min(earliest[node], times[other])
        else:
            parents[other], order[seen], times[other], earliest[other] = node, other, seen, seen
            node, seen = other, seen + 1

    nearest = np.zeros(nodes, np.int64)
    for node in order[1:seen]:
        parent = parents[node]
        nearest[node] = parent if earliest[node] >= times[parent] else nearest[parent]
    return nearest


@kernel
def unlike_neighbours(starts: Array, neighbours: Array, wishes: Array, colours: int) -> Array:
    """Give each node its wished colour, or the next that no neighbour has.

    Nodes with few neighbours choose last, so each finds at most five taken if the graph is planar.
    """
    nodes = len(starts) - 1
    degrees, order = np.empty(nodes, np.int64), np.empty(nodes, np.int64)
    listed = 0
    for node in range(nodes):
        degrees[node] = starts[node + 1] - starts[node]
        if degrees[node] < colours:
            order[listed], listed = node, listed + 1
    done = 0
    while done < listed:
        for other in neighbours[starts[order[done]] : starts[order[done] + 1]]:
            degrees[other] -= 1
            if degrees[other] == colours - 1:
                order[listed], listed = other, listed + 1
        done += 1

    chosen = np.full(nodes, -1, np.int64)
    for node in order[:listed][::-1]:
        taken = 0
        for other in neighbours[starts[node] : starts[node + 1]]:
            taken |= 1 << chosen[other] if chosen[other] >= 0 else 0
        chosen[node] = wishes[node] % colours
        while taken >> chosen[node] & 1:
            chosen[node] = (chosen[node] + 1) % colours
    return chosen


@kernel
def inner_points(labels: Labels, centres: Array) -> Array:
    """Return (labels, 3): x, y and depth of a pixel deep inside each label, and near its centre.

    A label that does not occur has depth 0.
    """
    rows, columns = labels.shape
    depths = np.empty((rows, columns), np.int32)  # In thirds of a pixel; a diagonal step is four.
    for row in range(rows):
        for column in range(columns):
            depths[row, column] = _depth_from(labels, depths, row, column, -1)
    points = np.zeros((len(centres), 3))
    scores = np.full(len(centres), -np.inf)
    for row in range(rows - 1, -1, -1):
        for column in range(columns - 1, -1, -1):
            depth = min(depths[row, column], _depth_from(labels, depths, row, column, 1))
            depths[row, column], label = depth, labels[row, column]
            if depth > scores[label]:
                away = abs(column + 0.5 - centres[label, 0]) + abs(row + 0.5 - centres[label, 1])
                if depth - away / 4 > scores[label]:
                    scores[label] = depth - away / 4
                    points[label, 0], points[label, 1] = column + 0.5, row + 0.5
                    points[label, 2] = depth / 3
    return points


@inline
def _depth_from(labels: Labels, depths: Array, row: int, column: int, side: int) -> int:
    """Return a pixel's depth as seen from the four neighbours before it (−1) or after it (1)."""
    rows, columns = labels.shape
    if not (0 <= row + side < rows and 0 < column < columns - 1):
        return 3
    label, depth = labels[row, column], 1 << 30
    for down, across, step in ((0, side, 3), (side, 0, 3), (side, -1, 4), (side, 1, 4)):
        same = labels[row + down, column + across] == label
        depth = min(depth, step + same * depths[row + down, column + across])
    return depth
