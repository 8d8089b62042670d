"""The words on an exported picture, as plain values. Lengths are in the image's pixels."""

from collections.abc import Sequence
from typing import NamedTuple

from mshi_desktop.arrays import Array


class Caption(NamedTuple):
    text: str
    point: tuple[float, float]
    """x and y of a place well inside what it names."""
    box: tuple[float, float, float, float] | None = None
    """Left, top, width and height of that, if the text should step aside rather than hide it."""


class Captions(NamedTuple):
    tags: Sequence[Caption] = ()
    legend: Sequence[tuple[str, str]] = ()
    """Each entry's colour and text. It goes below the picture, where it hides nothing."""
    bar: tuple[float, str] | None = None
    """The scale bar's length and text."""
    boxes: Array | tuple[()] = ()
    """(n, 4): those of all that is marked, which a text would rather not cover."""
