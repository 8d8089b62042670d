"""What an export looks like. These run on a worker."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from PySide6.QtGui import QImage

from mshi_desktop.arrays import Array
from mshi_desktop.core.timeline import Position
from mshi_desktop.drawing.flatten import flattened, stride_for
from mshi_desktop.drawing.scene import Overlays
from mshi_desktop.files.exports import Export, Looks, Subject, charts, images
from mshi_desktop.files.exports.picture import picture
from mshi_desktop.files.figures import figure_pixels
from mshi_desktop.files.figures.still import PRINT_DPI

PREVIEW_DOTS, PREVIEW_DPI = 1200, 160
COPIED = ("overlay", "cutout", "histogram", "entropy")


def image_of(export: Export, subject: Subject, full: bool = False) -> QImage:
    """Return the export itself if it is a picture, and else a picture of what it holds."""
    stride = 1 if full else stride_for(subject.image.shape, PREVIEW_DOTS)
    dpi = PRINT_DPI if full else PREVIEW_DPI
    own: dict[str, Callable[[], Array]] = {
        "overlay": lambda: picture(subject, stride),
        "report": lambda: picture(subject, stride),
        "cutout": lambda: images.cutout(subject),
        "mask": lambda: np.dstack([images.mask(subject)[::stride, ::stride]] * 3),
        "step": lambda: _step(subject, stride),
        "histogram": lambda: figure_pixels(charts.histograms(subject), dpi),
        "entropy": lambda: figure_pixels(charts.entropy_curves(subject), dpi),
        "curve": lambda: figure_pixels(charts.entropy_curves(subject), dpi),
        "playback": lambda: figure_pixels(
            charts.frame(subject, Position(subject.result.last)), dpi
        ),
    }
    graph = export.name == "graph" and subject.content == "regions"
    looks = Looks(True, export.name == "labels" or None, export.name == "csv", graph=graph)
    held = lambda: picture(replace(subject, looks=looks._replace(scale_bar=False)), stride)  # noqa: E731
    pixels = np.ascontiguousarray(own.get(export.name, held)())
    rows, columns, channels = pixels.shape
    form = QImage.Format.Format_RGBA8888 if channels == 4 else QImage.Format.Format_RGB888
    return QImage(pixels.data, columns, rows, columns * channels, form).copy()


def _step(subject: Subject, stride: int) -> Array:
    plain = {"work": None, "hovered": 0, "chosen": None, "edges": None, "changes": False}
    return flattened(replace(subject.scene, overlays=Overlays(0), browsing=True, **plain), stride)  # type: ignore[arg-type]
