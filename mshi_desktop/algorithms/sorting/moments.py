"""Running sums over a histogram, from which the scatter of any class follows in one step.

A class is the levels from `start` up to, but without, `end`. Its scatter is the sum of its pixels'
squared distances from their mean.
"""

from fractions import Fraction

import numpy as np

from mshi_desktop.algorithms.jit import inline, kernel
from mshi_desktop.algorithms.sorting.values import run_starts
from mshi_desktop.arrays import Array

FARTHEST = 2.0**200


def running_sums(distinct: Array, counts: Array, ends_apart: bool = False) -> tuple[Array, float]:
    """Return (levels + 1, 3) sums of 1, x and x², and the unit of x.

    They run outwards from the middle level, so a far value such as an undeclared "no data" takes
    no precision from the rest. `ends_apart` says that each end can have a class of its own: one
    too far to be squared is then brought nearer, which changes no optimum.
    """
    middle = len(distinct) // 2
    if distinct.dtype.kind == "f":
        offsets = distinct.astype(float) / 2 - float(distinct[middle]) / 2
        unit = 2.0
    else:
        wrapped = distinct.astype(np.uint64)  # Floats would lose the low bits of large integers.
        below, above = wrapped[middle] - wrapped[:middle], wrapped[middle:] - wrapped[middle]
        offsets, unit = np.concatenate([-below.astype(float), above.astype(float)]), 1.0
    reach = float(np.abs(offsets[[1, -2] if ends_apart else [0, -1]]).max()) or 1.0
    offsets.clip(-reach * FARTHEST, reach * FARTHEST, out=offsets)
    offsets /= reach
    return _accumulate(offsets, counts.astype(float), middle), unit * reach


@kernel
def _accumulate(offsets: Array, counts: Array, middle: int) -> Array:
    sums = np.zeros((len(offsets) + 1, 3))
    for step, stop in ((1, len(offsets)), (-1, -1)):
        total, lost = np.zeros(3), np.zeros(3)
        for level in range(middle + min(step, 0), stop, step):
            term = step * counts[level]
            for power in range(3):
                # Kahan's summation keeps the error from growing with the number of levels.
                added = term - lost[power]
                grown = total[power] + added
                lost[power] = (grown - total[power]) - added
                sums[level + max(step, 0), power] = total[power] = grown
                term *= offsets[level]
    return sums


@inline
def _scatter(sums: Array, start: int, end: int) -> float:
    low, high = np.uintp(start), np.uintp(end)
    size, total = sums[high, 0] - sums[low, 0], sums[high, 1] - sums[low, 1]
    return sums[high, 2] - sums[low, 2] - total * total / size if end - start > 1 else 0.0


@kernel
def scatters(sums: Array, starts: Array, ends: Array) -> Array:
    """Return the scatter of each class."""
    found = np.empty(len(starts))
    for index in range(len(starts)):
        found[index] = _scatter(sums, starts[index], ends[index])
    return found


@kernel
def add_class(sums: Array, before: Array, least: Array, starts: Array, stride: int) -> None:
    """Fill in `least[end]`, the least of `before[start]` plus the scatter from start to end.

    One call does the odd multiples of `stride`. The best start never falls as the end rises, so it
    lies between the `starts` of the neighbours, which calls with longer strides have found.
    """
    for end in range(stride, len(sums), 2 * stride):
        first = starts[end - stride]
        last = starts[end + stride] if end + stride < len(sums) else end
        best, chosen = np.inf, first
        for start in range(first, min(last, end - 1) + 1):
            total = before[np.uintp(start)] + _scatter(sums, start, end)
            if total < best:
                best, chosen = total, start
        least[end], starts[end] = best, chosen


@kernel
def precede(sums: Array, end: int, after: float, least: Array) -> None:
    """Lower each `least[start]` to `after` plus the scatter from start to `end`, where less."""
    for start in range(end):
        least[start] = min(least[start], after + _scatter(sums, start, end))


def exact_sums(distinct: Array, counts: Array, ends: list[int]) -> dict[int, tuple[int, Fraction]]:
    """Return, for each end, the number of pixels before it and their exact sum, in some unit."""
    if distinct.dtype.kind == "f":
        fractions, exponents = np.frexp(distinct.astype(float))
        whole = (fractions * 2.0**53).astype(np.int64)
    else:
        exponents = np.zeros(len(distinct), np.int8)
        whole = distinct if distinct.itemsize == 8 else distinct.astype(np.int64)
    # Within a stretch of one exponent, the sums of 22 bits at a time fit in 64.
    edges = np.union1d(run_starts(exponents), [*ends, len(distinct)])
    sizes = np.add.reduceat(counts, edges[:-1], dtype=np.int64)
    limbs = [
        np.add.reduceat(limb.astype(np.int64, copy=False) * counts, edges[:-1]).astype(object)
        for limb in (whole & (2**22 - 1), (whole >> 22) & (2**22 - 1), whole >> 44)
    ]
    shifts = exponents[edges[:-1]].astype(object)
    totals = (limbs[0] + (limbs[1] << 22) + (limbs[2] << 44)) << (shifts - shifts.min())
    running = zip(np.cumsum(sizes).tolist(), map(Fraction, np.cumsum(totals)), strict=True)
    return {0: (0, Fraction(0)), **dict(zip(edges[1:].tolist(), running, strict=True))}
