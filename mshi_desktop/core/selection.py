"""Select an object with clicks, strokes and frames."""

from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Integral
from typing import Any

import numpy as np

from mshi_desktop.core.patch import Patch
from mshi_desktop.core.regions import Regions
from mshi_desktop.errors import MshiError

Click = tuple[int, int, bool]
"""Row, column, and whether the pixel is on the object."""


@dataclass(frozen=True)
class Stroke:
    """A dragged line of (row, column), about a pixel apart. It works as many clicks."""

    points: tuple[tuple[int, int], ...]
    on_object: bool


@dataclass(frozen=True)
class Frame:
    """A dragged box, ends excluded. It takes the object that fills it, and nothing outside."""

    top: int
    left: int
    bottom: int
    right: int


@dataclass(frozen=True)
class Resize:
    """+1 grows the selection by a notch along the merge tree, and −1 shrinks it."""

    direction: int


Hint = Click | Stroke | Frame | Resize


def checked_clicks(clicks: Any, shape: tuple[int, ...]) -> list[Click]:
    """Return a user's clicks as plain tuples, or say what is wrong with them."""
    checked = []
    for click in clicks:
        try:
            row, column, on_object = click
        except (TypeError, ValueError):
            raise MshiError(f"A click must be (row, column, on_object), not {click!r}.") from None
        if not (isinstance(row, Integral) and isinstance(column, Integral)):
            raise MshiError(f"A click's row and column must be whole numbers, not {click!r}.")
        if not (0 <= int(row) < shape[0] and 0 <= int(column) < shape[1]):
            raise MshiError(f"The click at row {row}, column {column} is outside the image.")
        checked.append((int(row), int(column), bool(on_object)))
    return checked


class Selector:
    """Turns hints into pixels, for one result."""

    def __init__(self, regions: Regions) -> None:
        self._tree = regions.hierarchy

    def select(self, hints: Sequence[Hint]) -> Patch:
        """Return the pixels that the hints ask for, in their order."""
        tree = self._tree
        notches = sum(hint.direction for hint in hints if isinstance(hint, Resize))
        lookup = tree.lookup(tree.merges_at(0.5 - 0.1 * notches))
        chosen = np.zeros(tree.count + 1, bool)
        for hint in hints:
            if isinstance(hint, Frame):
                points = (((hint.top + hint.bottom) // 2, (hint.left + hint.right) // 2),)
                hint = Stroke(points, True)
            elif isinstance(hint, tuple):
                hint = Stroke((hint[:2],), hint[2])
            if isinstance(hint, Stroke):
                touched = [lookup[tree.base[point]] for point in hint.points]
                chosen[np.isin(lookup, touched)] = hint.on_object
        chosen[0] = False
        return Patch.of(chosen[tree.base])
