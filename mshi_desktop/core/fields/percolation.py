"""The percolation plot of an image."""

import math
from weakref import WeakKeyDictionary

import numpy as np

from mshi_desktop.algorithms import fields
from mshi_desktop.core.fields.method import grain_of
from mshi_desktop.core.levels.working import Window, Working
from mshi_desktop.core.views import Curve

PLOTTED_SHARE = 0.9  # The plot ends where this much is open and joined; a long flat tail follows.
MOST_SIDE = 2048  # Of a larger image, only the middle is plotted.

_KEPT: WeakKeyDictionary[Working, fields.Percolation] = WeakKeyDictionary()


def percolation_curve(working: Working, margin: float | None = None) -> Curve:
    """Return the open share and the largest cluster against ε, with ε_c and `margin` marked."""
    if working not in _KEPT:
        middle = _middle(working)
        levels, valid = working.levels[middle].copy(), working.image.valid[middle].copy()
        _KEPT[working] = fields.percolate(levels, valid)
    found, step, critical = _KEPT[working], working.grid.step, grain_of(working.space).critical
    marks = [(critical, f"critical {critical:.3g}")]
    if margin and not math.isclose(margin, critical, rel_tol=0.005):
        marks.append((margin, f"margin {margin:.3g}"))
    risen = np.minimum(found.open_shares, found.largest_shares / found.largest_shares[-1])
    end = int(min(len(risen), max(risen.searchsorted(PLOTTED_SHARE), 2 * max(marks)[0] / step))) + 1
    lines = {"open edges": found.open_shares[:end], "largest cluster": found.largest_shares[:end]}
    x = np.arange(len(lines["open edges"])) * step
    name = f"margin ε ({working.space.unit or 'value'})"
    return Curve("Percolation", name, "share", x, lines, tuple(marks))


def _middle(working: Working) -> Window:
    valid = working.image.valid
    rows = np.flatnonzero(valid.any(axis=1))
    row = rows[len(rows) // 2]
    columns = np.flatnonzero(valid[row])
    top, left = (
        max(0, min(at - MOST_SIDE // 2, length - MOST_SIDE))
        for at, length in zip((row, columns[len(columns) // 2]), valid.shape, strict=True)
    )
    return slice(top, top + MOST_SIDE), slice(left, left + MOST_SIDE)
