"""What a method can show of a step besides its picture. The window paints any of these.

Values are places: positions on the working levels, unrounded, as (n, channels).
"""

from dataclasses import dataclass

from mshi_desktop.arrays import Array, Mask
from mshi_desktop.core.sorting.intervals import Interval


@dataclass(frozen=True, eq=False)
class Curve:
    """Lines over one axis."""

    title: str
    x_name: str
    y_name: str
    x: Array
    lines: dict[str, Array]
    marks: tuple[tuple[float, str], ...] = ()
    """Values of x that matter, and what to write at each."""


@dataclass(frozen=True, eq=False)
class Thresholds:
    """Where one value of each pixel was divided, in the file's units."""

    name: str
    """Of that value, such as "brightness"."""
    values: Array
    counts: Array
    """The distinct values in order, and how many pixels have each."""
    at: tuple[float, ...] = ()
    curve: Curve | None = None
    intervals: tuple[Interval, ...] = ()
    setting: str = ""
    """The setting that holds the intervals, so that they can be dragged."""


@dataclass(frozen=True, eq=False)
class Points:
    """Values that gather, drawn over a sample of the pixels' own: on the histogram or a scatter."""

    places: Array
    weights: Array
    """How many pixels each stands for."""
    trails: Array | None = None
    """(steps so far, n, channels): where each has been."""


@dataclass(frozen=True, eq=False)
class Edges:
    """Sides of pixels that are boundaries."""

    right: Mask
    below: Mask
    """Both (rows, columns): whether the side towards that neighbour is one."""


@dataclass(frozen=True, eq=False)
class Tiles:
    """Small signed pictures, such as learnt filters."""

    title: str
    values: Array
    """(n, rows, columns, channels)."""


@dataclass(frozen=True, eq=False)
class Views:
    thresholds: Thresholds | None = None
    points: Points | None = None
    curve: Curve | None = None
    edges: Edges | None = None
    tiles: Tiles | None = None
