"""Words and lines on a picture, with matplotlib: into its pixels, or as a vector file."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.collections import EllipseCollection, LineCollection
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from matplotlib.offsetbox import AnchoredOffsetbox, AuxTransformBox, TextArea, VPacker
from matplotlib.patches import Patch, PathPatch, Rectangle
from matplotlib.path import Path

from mshi_desktop.arrays import Array
from mshi_desktop.drawing.overlays.graph import Strokes
from mshi_desktop.drawing.overlays.sheet import Tag
from mshi_desktop.drawing.palette import INK, WHITE
from mshi_desktop.files.figures.still import encoded
from mshi_desktop.files.figures.style import PAGE_INCHES, legible, styled

LEAST_DPI = 80  # Below this, type in a raster cannot be read.
TAG_SIZE, KEY_SIZE = 9, 12
LEGEND_ROWS = 12
GROUND = to_rgba(INK, 0.76)


class Shape(NamedTuple):
    """Rings of one colour."""

    rings: Sequence[Array]
    colour: str
    fill: float
    line: float
    """Opacities."""
    width: float
    """In points."""


Legend = Sequence[tuple[str, str]]
"""Each entry's colour and text."""
Bar = tuple[float, str] | None


def write_on(
    pixels: Array, shape: tuple[int, int], tags: Sequence[Tag], legend: Legend, bar: Bar
) -> Array:
    """Return RGB or RGBA `pixels`, which show an image of `shape`, with the words on them."""
    rows, columns, channels = pixels.shape
    with styled():
        axes = _page((rows, columns), shape, max(LEAST_DPI, max(rows, columns) / PAGE_INCHES))
        renderer = FigureCanvasAgg(axes.figure).get_renderer()  # type: ignore[arg-type]
        canvas = np.asarray(renderer.buffer_rgba())
        canvas[..., 3], canvas[..., :channels] = 255, pixels
        _add_words(axes, tags, legend, bar)
        axes.draw(renderer)
    return canvas[..., :channels]


def vector_picture(
    pixels: Array,
    shapes: Sequence[Shape],
    graph: Strokes | None,
    words: tuple[Sequence[Tag], Legend, Bar],
    ending: str,
) -> bytes:
    """Return an SVG or a PDF that holds the pixels themselves, and all else as vectors."""
    rows, columns = size = pixels.shape[0], pixels.shape[1]
    with styled():
        axes = _page(size, size, max(size) / PAGE_INCHES)
        FigureCanvasAgg(axes.figure)  # type: ignore[arg-type]
        axes.imshow(pixels, interpolation="none", extent=(0, columns, rows, 0), aspect="auto")
        for shape in shapes:
            _add_shape(axes, shape)
        if graph:
            _add_graph(axes, graph)
        _add_words(axes, *words)
        return encoded(axes.figure, ending)


def _page(dots: tuple[int, int], shape: tuple[int, int], dpi: float) -> Axes:
    figure = Figure(((dots[1] + 0.001) / dpi, (dots[0] + 0.001) / dpi), dpi, frameon=False)
    axes = figure.add_axes((0, 0, 1, 1), xlim=(0, shape[1]), ylim=(shape[0], 0))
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


def _add_words(axes: Axes, tags: Sequence[Tag], legend: Legend, bar: Bar) -> None:
    box = {"boxstyle": "round,pad=0.25", "facecolor": GROUND, "linewidth": 0}
    page, margin = axes.bbox, TAG_SIZE / 3 * axes.figure.dpi / 72
    for x, y, text in tags:
        tag = axes.text(x, y, legible(text), size=TAG_SIZE, color=WHITE, bbox=box, zorder=5)
        tag.set(ha="center", va="center")
        reach = tag.get_window_extent().size / 2 + margin
        place = np.clip(axes.transData.transform((x, y)), page.p0 + reach, page.p1 - reach)
        tag.set_position(tuple(axes.transData.inverted().transform(place)))
    if legend:
        axes.legend(
            [Patch(facecolor=colour) for colour, _ in legend],
            [legible(text) for _, text in legend],
            loc="upper left",
            ncols=-(-len(legend) // LEGEND_ROWS),
            fontsize=KEY_SIZE,
            labelcolor=WHITE,
            facecolor=GROUND,
            framealpha=GROUND[3],
            handlelength=0.8,
            handleheight=0.8,
            handletextpad=0.5,
            labelspacing=0.3,
        ).set_zorder(6)
    if bar:
        thickness = 3 * axes.figure.dpi / 72 * axes.get_xlim()[1] / page.width
        line = AuxTransformBox(axes.transData)
        line.add_artist(Rectangle((0, 0), bar[0], thickness, facecolor=WHITE, linewidth=0))
        words = TextArea(legible(bar[1]), textprops={"color": WHITE, "size": KEY_SIZE})
        stack = VPacker(children=[words, line], align="center", pad=0, sep=3)
        frame = AnchoredOffsetbox("lower right", child=stack, prop={"size": KEY_SIZE}, zorder=6)  # type: ignore[arg-type]
        frame.patch.set(facecolor=GROUND, linewidth=0, boxstyle="round,pad=0,rounding_size=0.2")
        axes.add_artist(frame)
