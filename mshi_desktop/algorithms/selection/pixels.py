"""The work that a selection needs on pixels: painting pieces, dividing one, dropping strays."""

import math

import numpy as np

from mshi_desktop.algorithms.jit import kernel
from mshi_desktop.algorithms.parallel import bands, spread
from mshi_desktop.algorithms.regions.planes import blur
from mshi_desktop.algorithms.selection.network import Network
from mshi_desktop.algorithms.zones import join_sets, number_sets
from mshi_desktop.arrays import Array, Labels, Levels, Mask

DIVIDING_CELLS = 25_000  # A larger piece is divided on a coarser grid.


def paint_pieces(labels: Labels, box: tuple[slice, slice], chosen: Array) -> Mask:
    """Return `chosen[labels[box]]`, several times as fast."""
    rows, columns = box
    mask = np.empty((rows.stop - rows.start, columns.stop - columns.start), bool)
    spread(
        lambda band: _paint(labels[rows][band], columns.start, chosen, mask[band]),
        bands(mask.shape),
    )
    return mask


def divide_pixels(levels: Levels, inside: Mask, points: Array, sides: Array) -> Mask:
    """Return which pixels are nearer to the (n, 2) points whose side is True than to the others.

    Steps in value count as distance, so the line follows even a faint edge of the pixels `inside`.
    """
    stride = math.ceil(math.sqrt(inside.size / DIVIDING_CELLS))
    planes = blur(np.moveaxis(levels[::stride, ::stride], 2, 0).astype(np.float32), 1.0)
    cells = np.arange(planes[0].size).reshape(planes[0].shape)
    pairs = [np.stack([view[:-1].ravel(), view[1:].ravel()], axis=1) for view in (cells, cells.T)]
    grid = Network(np.vstack(pairs), cells.size)

    values, own = planes.reshape(len(planes), -1), inside[::stride, ::stride].ravel()
    steps = ((values[:, grid.first] - values[:, grid.second]) ** 2).sum(axis=0, dtype=float)
    within = steps[own[grid.first] & own[grid.second]]
    noise = np.median(within) if len(within) else 0
    costs = 1 + (steps / (4 * noise + 1e-3)) ** 2

    marked = cells[points[:, 0] // stride, points[:, 1] // stride]
    near, far = (
        grid.distances(np.isin(cells.ravel(), marked[which]), costs) for which in (sides, ~sides)
    )
    coarse = (near <= far).reshape(cells.shape)
    mask = coarse.repeat(stride, axis=1)[:, : inside.shape[1]].repeat(stride, axis=0)[: len(inside)]
    mask[points[:, 0], points[:, 1]] = sides
    return mask


def without_strays(mask: Mask, points: Array) -> Mask:
    """Return the 4-connected parts of `mask` that hold any of (n, 2) of its own pixels.

    If they all do, it returns `mask` itself.
    """
    width = mask.shape[1] + 1
    changes = np.empty((len(mask), width), bool)
    changes[:, 0], changes[:, -1] = mask[:, 0], mask[:, -1]
    np.not_equal(mask[:, 1:], mask[:, :-1], out=changes[:, 1:-1])
    # Runs of pixels are far fewer than pixels. Run 0 is a dummy, as `number_sets` expects.
    starts, stops = np.r_[-width, -width, np.flatnonzero(changes)].reshape(-1, 2).T.copy()
    parts = np.arange(len(starts), dtype=np.int32)
    _join_runs(starts, stops, width, parts)
    number_sets(parts)
    wanted = parts[np.searchsorted(starts, points @ [width, 1], "right") - 1]
    stray = ~np.isin(parts, [0, *wanted])
    if stray.any():
        mask = mask.copy()
        _clear_runs(mask, starts[stray], stops[stray])
    return mask


@kernel
def _paint(labels: Labels, left: int, chosen: Array, mask: Mask) -> None:
    for row in range(len(mask)):
        source, target = labels[row, left:], mask[row]
        for column in range(len(target)):
            target[column] = chosen[np.uint32(source[column])]


@kernel
def _join_runs(starts: Array, stops: Array, width: int, parts: Array) -> None:
    above = 1
    for run in range(1, len(starts)):
        while stops[above] + width <= starts[run]:
            above += 1
        other = above
        while starts[other] + width < stops[run]:
            join_sets(parts, run, other)
            other += 1


@kernel
def _clear_runs(mask: Mask, starts: Array, stops: Array) -> None:
    for run in range(len(starts)):
        row, first = divmod(starts[run], mask.shape[1] + 1)
        for column in range(first, first + stops[run] - starts[run]):
            mask[row, column] = False
