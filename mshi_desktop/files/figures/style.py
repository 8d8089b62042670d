"""The look that all figures share."""

import logging
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

lazy import matplotlib.font_manager
lazy import matplotlib.style

from mshi_desktop.drawing.palette import LIGHT, WHITE

PAGE_INCHES = 7  # A journal's two columns.
# Fonts that come with the systems, for the scripts that matplotlib's own lacks.
OTHER_SCRIPTS = (
    *("Microsoft YaHei", "Yu Gothic", "Malgun Gothic", "Nirmala UI", "Leelawadee UI"),
    *("Arial Unicode MS", "Noto Sans CJK JP", "Noto Sans Devanagari", "Noto Sans Thai"),
)
STYLE: Any = {
    "font.size": 8,
    "text.color": LIGHT.text,
    "text.parse_math": False,  # A "$" in a name is a dollar.
    "figure.facecolor": WHITE,
    "figure.titlesize": 10,
    "figure.titleweight": "bold",
    "axes.titlesize": 9,
    "axes.titlelocation": "left",
    "axes.edgecolor": LIGHT.muted,
    "axes.labelcolor": LIGHT.text,
    "axes.linewidth": 0.6,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.fontsize": 7.5,
    "legend.edgecolor": "none",
    "legend.handlelength": 1.5,
    "pdf.fonttype": 42,  # Journals refuse Type 3 fonts.
    "svg.fonttype": "none",  # Text stays text, for a drawing program to edit.
    "svg.hashsalt": "mshi",  # The same figure gives the same bytes.
    **{
        f"{axis}tick.{name}": value
        for axis in "xy"
        for name, value in (("color", LIGHT.muted), ("major.width", 0.6), ("labelsize", 7.5))
    },
}

_LOCK = threading.RLock()  # matplotlib's settings are global, and it is not safe across threads.
warnings.filterwarnings("ignore", "Glyph .* missing from")
logging.getLogger("fontTools").setLevel(logging.ERROR)


@contextmanager
def styled() -> Iterator[None]:
    """Draw and save inside this, so that the caller's own matplotlib settings play no part."""
    installed = matplotlib.font_manager.get_font_names()
    fonts = ["sans-serif", *(font for font in OTHER_SCRIPTS if font in installed)]
    with _LOCK, matplotlib.style.context(["default", STYLE | {"font.family": fonts}]):
        yield


def legible(text: str) -> str:
    """Return text without the control characters that XML cannot hold."""
    return "".join(c if c >= " " or c == "\n" else " " for c in text)
