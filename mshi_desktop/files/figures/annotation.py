"""Words and lines on a picture, with matplotlib: into its pixels, or as a vector file."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.collections import EllipseCollection, LineCollection
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from matplotlib.patches import PathPatch
from matplotlib.path import Path

from mshi_desktop.arrays import Array
from mshi_desktop.drawing.overlays.captions import Captions
from mshi_desktop.drawing.overlays.graph import Strokes
from mshi_desktop.drawing.palette import INK
from mshi_desktop.files.figures.captions import add_captions, legend_room
from mshi_desktop.files.figures.still import encoded
from mshi_desktop.files.figures.style import PAGE_INCHES, styled

LEAST_DPI = 80  # Below this, type in a raster cannot be read.


class Shape(NamedTuple):
    """Rings of one colour."""

    rings: Sequence[Array]
    colour: str
    fill: float
    line: float
    """Opacities."""
    width: float
    """In points."""


def write_on(pixels: Array, shape: tuple[int, int], captions: Captions) -> Array:
    """Return RGB or RGBA `pixels`, which show an image of `shape`, with the words on them."""
    rows, columns, channels = pixels.shape
    with styled():
        dpi = max(LEAST_DPI, max(rows, columns) / PAGE_INCHES)
        axes = _page((rows, columns), shape, dpi, captions)
        renderer = FigureCanvasAgg(axes.figure).get_renderer()  # type: ignore[arg-type]
        canvas = np.asarray(renderer.buffer_rgba())
        canvas[:], canvas[:rows, :, :channels] = 255, pixels
        add_captions(axes, captions)
        axes.draw(renderer)
    return canvas[..., :channels]


def vector_picture(
    pixels: Array,
    shapes: Sequence[Shape],
    graph: Strokes | None,
    captions: Captions,
    ending: str,
) -> bytes:
    """Return an SVG or a PDF that holds the pixels themselves, and all else as vectors."""
    rows, columns = size = pixels.shape[0], pixels.shape[1]
    with styled():
        axes = _page(size, size, max(size) / PAGE_INCHES, captions)
        FigureCanvasAgg(axes.figure)  # type: ignore[arg-type]
        axes.imshow(pixels, interpolation="none", extent=(0, columns, rows, 0), aspect="auto")
        for shape in shapes:
            _add_shape(axes, shape)
        if graph:
            _add_graph(axes, graph)
        add_captions(axes, captions)
        return encoded(axes.figure, ending)


def _page(dots: tuple[int, int], shape: tuple[int, int], dpi: float, captions: Captions) -> Axes:
    strip = round(legend_room(captions, dots[1] * 72 / dpi) * dpi / 72)
    height = dots[0] + strip
    figure = Figure(((dots[1] + 0.001) / dpi, (height + 0.001) / dpi), dpi, frameon=strip > 0)
    axes = figure.add_axes(
        (0, strip / height, 1, dots[0] / height), xlim=(0, shape[1]), ylim=(shape[0], 0)
    )
    axes.set_axis_off()
    return axes


def _add_shape(axes: Axes, shape: Shape) -> None:
    stops = np.cumsum([len(ring) for ring in shape.rings])
    codes = np.full(stops[-1], Path.LINETO)
    codes[0], codes[stops[:-1]], codes[stops - 1] = Path.MOVETO, Path.MOVETO, Path.CLOSEPOLY
    path = Path(np.concatenate(shape.rings), codes)
    halo = "none", to_rgba(INK, 0.43 * shape.line), shape.width + 0.8
    own = to_rgba(shape.colour, shape.fill), to_rgba(shape.colour, shape.line), shape.width
    for depth, (face, edge, width) in enumerate([halo, own] if shape.line else [own], 1):
        patch = PathPatch(path, fc=face, ec=edge, lw=width, joinstyle="round", snap=False)
        axes.add_artist(patch).set_zorder(depth)


def _add_graph(axes: Axes, graph: Strokes) -> None:
    ends, widths, colours = graph.ends.reshape(-1, 2, 2), 2 * graph.radii, graph.colours / 255
    discs = (ends[:, 0] == ends[:, 1]).all(axis=1)
    lines = LineCollection(list(ends[~discs]), lw=widths[~discs], colors=colours[~discs], zorder=3)
    nodes = EllipseCollection(
        widths[discs],
        widths[discs],
        0,
        units="points",
        offsets=ends[discs, 0],
        offset_transform=axes.transData,
        facecolors=colours[discs],
        zorder=4,
    )
    for collection in (lines, nodes):
        axes.add_collection(collection, autolim=False)
