"""The percolation plot of an image."""

from weakref import WeakKeyDictionary

import numpy as np

from mshi_desktop.algorithms import fields
from mshi_desktop.core.levels.working import Working
from mshi_desktop.core.views import Curve

PLOTTED_SHARE = 0.9  # The plot ends where this much is open and joined; a long flat tail follows.

_KEPT: "WeakKeyDictionary[Working, fields.Percolation]" = WeakKeyDictionary()


def percolation_curve(working: Working, margin: float | None = None) -> Curve:
    """Return the open share and the largest cluster against ε, with ε_c and `margin` marked."""
    if working not in _KEPT:
        _KEPT[working] = fields.percolate(working.levels, working.image.valid)
    found, step = _KEPT[working], working.grid.step
    marks = [(found.critical * step, f"critical {found.critical * step:.3g}")]
    if margin and abs(working.in_levels(margin) - found.critical) > 0.01:
        marks.append((margin, f"margin {margin:.3g}"))
    risen = np.minimum(found.open_shares, found.largest_shares / found.largest_shares[-1])
    end = max(int(risen.searchsorted(PLOTTED_SHARE)), int(2 * max(marks)[0] / step)) + 1
    lines = {"open edges": found.open_shares[:end], "largest cluster": found.largest_shares[:end]}
    x = np.arange(len(lines["open edges"])) * step
    name = f"margin ε ({working.space.unit or 'value'})"
    return Curve("Percolation", name, "share", x, lines, tuple(marks))
