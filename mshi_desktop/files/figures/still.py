"""A figure as PNG, SVG or PDF."""

from collections.abc import Sequence
from io import BytesIO
from pathlib import Path
from typing import Any

import numpy as np

from mshi_desktop.arrays import Array
from mshi_desktop.drawing.plots.panels import Panel
from mshi_desktop.files.figures.style import styled
from mshi_desktop.files.writing import check_ending, write_bytes
lazy from mshi_desktop.files.figures.painting import figure_of

FIGURE_ENDINGS = (".svg", ".pdf", ".png")
PRINT_DPI = 300
UNDATED = {".svg": {"Date": None}, ".pdf": {"CreationDate": None}, ".png": {}}


def save_figure(
    panels: Sequence[Panel], path: Path, columns: int | None = None, title: str = ""
) -> None:
    """Write panels in rows of `columns`, each as wide as a journal's column."""
    write_bytes(path, figure_bytes(panels, check_ending(path, FIGURE_ENDINGS), columns, title))


def figure_bytes(
    panels: Sequence[Panel], ending: str, columns: int | None = None, title: str = ""
) -> bytes:
    with styled():
        return encoded(figure_of(panels, columns, title, PRINT_DPI), ending)


def figure_pixels(panels: Sequence[Panel], dpi: float) -> Array:
    """Return a figure as RGBA."""
    with styled():
        canvas: Any = figure_of(panels, None, "", dpi).canvas
        canvas.draw()
    return np.asarray(canvas.buffer_rgba())


def encoded(figure: Any, ending: str) -> bytes:
    """Return a matplotlib figure as a file's bytes. Call it inside `styled`."""
    file = BytesIO()
    figure.savefig(file, format=ending[1:], metadata=UNDATED[ending])
    return file.getvalue()
