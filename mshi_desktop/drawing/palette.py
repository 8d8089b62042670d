"""Every colour. Those that carry meaning are Okabe and Ito's, safe for colour-blind eyes."""

from dataclasses import dataclass

import numpy as np

from mshi_desktop.arrays import Array

ORANGE, SKY, GREEN, YELLOW = "#e69f00", "#56b4e9", "#009e73", "#f0e442"
BLUE, VERMILION, PINK, IVORY = "#0072b2", "#d55e00", "#cc79a7", "#f4f1e6"
INK, WHITE = "#101216", "#ffffff"

SELECTED = "#2f8fff"
UNSORTED = "#2ee6d6"
"""For objects without a category."""
CATEGORIES = (ORANGE, PINK, GREEN, YELLOW, VERMILION, SKY, BLUE, IVORY)
DISTINCT = (ORANGE, SKY, GREEN, YELLOW, BLUE, VERMILION, PINK, IVORY)
STAINS = ("#00ff00", "#ff00ff", "#0080ff", "#ff8000", "#00ffff", "#ffff00", "#ff0000")
"""For the channels of a composite, which add up like light."""
HEAT = ("#000004", "#57106e", "#bc3754", "#f98e09", "#fcffa4")
"""From nothing to most, rising steadily in lightness."""
COOL_TO_HOT = (SKY, IVORY, ORANGE, VERMILION)


@dataclass(frozen=True)
class Theme:
    """The colours of everything around the image."""

    text: str
    muted: str
    faint: str
    line: str
    panel: str
    field: str
    canvas: str
    hover: str
    chosen: str
    accent: str
    button: str
    contrast: str
    """A second colour for curves, opposite to the accent."""
    warning: str
    weight: float = 1.0
    """How thick lines are, and how large type is: more on a projector."""


LIGHT = Theme(
    text="#1c2027",
    muted="#5b6470",
    faint="#aab1bb",
    line="#d9dde3",
    panel="#f7f8fa",
    field="#ffffff",
    canvas="#e6e9ed",
    hover="#e7eaef",
    chosen="#d5e5fa",
    accent="#1767c8",
    button="#1d6fd1",
    contrast="#c45500",
    warning="#fde8c8",
)
DARK = Theme(
    text="#e6e9ee",
    muted="#9aa3af",
    faint="#59616d",
    line="#363b44",
    panel="#22252b",
    field="#2c3038",
    canvas="#141619",
    hover="#333842",
    chosen="#27446b",
    accent="#62aaff",
    button="#2673d4",
    contrast="#f5a93b",
    warning="#5c4114",
)


def rgb(*colours: str) -> Array:
    """Return (colours, 3) from 0 to 255."""
    return np.array([list(bytes.fromhex(colour[1:])) for colour in colours], float)


def ramp(colours: tuple[str, ...], shares: Array) -> Array:
    """Return (..., 3): the colours at `shares`, from 0 to 1, of a gradient."""
    stops = np.linspace(0, 1, len(colours))
    return np.stack([np.interp(shares, stops, part) for part in rgb(*colours).T], axis=-1)


def curve_colour(name: str, index: int, theme: Theme) -> str:
    """Return the colour of a channel's curve."""
    named = {"red": VERMILION, "green": GREEN, "blue": theme.accent}
    named |= {"grey": theme.accent, "L": theme.accent, "a": PINK, "b": ORANGE}
    others = (GREEN, PINK, theme.accent, ORANGE, SKY, theme.muted, VERMILION)
    return named.get(name, others[index % len(others)])
