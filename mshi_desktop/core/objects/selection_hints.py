"""The ways in which a user points at an object."""

from collections.abc import Iterable
from dataclasses import dataclass
from numbers import Integral
from typing import Any

import numpy as np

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
    """A dragged box, ends excluded. It takes the object that fills it.

    Nothing outside it is taken until a later click there asks.
    """

    top: int
    left: int
    bottom: int
    right: int


@dataclass(frozen=True)
class Resize:
    """+1 grows the selection by a notch along the merge tree, and −1 shrinks it.

    Each undoes the other.
    """

    direction: int


Hint = Click | Stroke | Frame | Resize


def checked_clicks(clicks: Any, shape: tuple[int, int]) -> list[Click]:
    """Return a user's clicks as plain tuples, or say what is wrong with them."""
    if not isinstance(clicks, Iterable):
        raise MshiError(f"clicks must be a list of (row, column, on_object), not {clicks!r}.")
    return [_checked_click(click, *shape) for click in clicks]


def _checked_click(click: Any, rows: int, columns: int) -> Click:
    try:
        row, column, on_object = click
    except TypeError, ValueError:
        raise MshiError(f"Each click must be (row, column, on_object), not {click!r}.") from None
    if not all(isinstance(place, int | np.integer) for place in (row, column)):
        raise MshiError(f"A click's row and column must be integers, not {row!r} and {column!r}.")
    if not (isinstance(on_object, Integral | np.bool_) and on_object in (0, 1)):
        raise MshiError(f"A click's on_object must be True or False, not {on_object!r}.")
    if not (0 <= row < rows and 0 <= column < columns):
        raise MshiError(
            f"The click at row {row}, column {column} is outside the image, "
            f"which has {rows} rows and {columns} columns."
        )
    return int(row), int(column), bool(on_object)
