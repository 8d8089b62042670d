"""Charts and pictures as plain values. The window and the figure files both paint these."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from mshi_desktop.arrays import Array
from mshi_desktop.drawing.palette import Theme

Ticks = list[tuple[float, str]]
Colour = str
"""#rrggbb, or the name of a field of `Theme`, such as "accent"."""


@dataclass(frozen=True)
class Axis:
    name: str
    """With its unit, as in "entropy (bits)"."""
    span: tuple[float, float] | None = None
    """None fits the series."""
    log: bool = False
    ticks: Ticks | None = None


@dataclass(frozen=True, eq=False)
class Series:
    kind: Literal["line", "area", "bars", "steps", "dots", "links"]
    """An area is a line filled down to the axis. Bars (filled) and steps (their outline) have one
    more x than y: the edges. Links join the points in pairs."""
    x: Array
    y: Array
    colour: Colour | Array = "accent"
    """Dots may have uint8 (n, 3), a colour each."""
    name: str = ""
    """For the legend, which lists only the series that have one."""
    size: float | Array = 1.0
    """The width of a line or of a dot, as a multiple of the usual one. Dots may have one each."""
    dashed: bool = False
    ringed: bool = False
    """Dots with a rim, which stand out from others of their colour."""


@dataclass(frozen=True)
class Guide:
    """A dashed line right across a chart."""

    at: float
    text: str = ""
    upright: bool = True
    colour: Colour = "muted"


@dataclass(frozen=True)
class Note:
    """Plain text beside a point."""

    x: float
    y: float
    text: str
    colour: Colour = "text"


@dataclass(frozen=True, eq=False)
class Chart:
    title: str
    x: Axis
    y: Axis
    series: tuple[Series, ...]
    guides: tuple[Guide, ...] = ()
    notes: tuple[Note, ...] = ()
    square: bool = False
    """Whether a unit is as long on one axis as on the other."""


@dataclass(frozen=True, eq=False)
class Plate:
    """A picture under a title. Its pixels are drawn as squares when enlarged."""

    title: str
    rgba: Array
    """uint8 (rows, columns, 4)."""
    caption: str = ""


Panel = Chart | Plate


def colour_in(theme: Theme, colour: Colour) -> str:
    return colour if colour.startswith("#") else getattr(theme, colour)


def span_of(chart: Chart, side: Literal["x", "y"]) -> tuple[float, float]:
    """Return an axis's own span, or else one that holds every series and guide with a margin."""
    axis: Axis = getattr(chart, side)
    if axis.span:
        return axis.span
    guides = [guide.at for guide in chart.guides if guide.upright == (side == "x")]
    values = np.concatenate([guides, *(getattr(series, side) for series in chart.series)])
    values = values[np.isfinite(values)]
    values = np.log10(values[values > 0]) if axis.log else values
    filled = any(series.kind in ("area", "bars", "steps") for series in chart.series)
    grounded = filled and side == "y" and not axis.log
    low, high = (values.min(), values.max()) if len(values) else (0, 1)
    low = min(low, 0) if grounded else low
    margin = (high - low) * (0.08 if side == "y" else 0.03) or abs(high) / 10 or 1
    low, high = float(low - margin * (not grounded)), float(high + margin)
    return (10**low, 10**high) if axis.log else (low, high)
