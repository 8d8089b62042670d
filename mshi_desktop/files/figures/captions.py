"""Names, the legend and the scale bar on a picture, kept clear of each other."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.offsetbox import AnchoredOffsetbox, AuxTransformBox, TextArea, VPacker
from matplotlib.patches import Patch, Rectangle
from numpy.typing import ArrayLike

from mshi_desktop.arrays import Array
from mshi_desktop.drawing.overlays.captions import Caption, Captions
from mshi_desktop.drawing.palette import INK, WHITE
from mshi_desktop.files.figures.style import legible

TAG_SIZE, KEY_SIZE = 9, 12
GROUND = to_rgba(INK, 0.76)
BOX = {"boxstyle": "round,pad=0.25", "facecolor": GROUND, "linewidth": 0}
SIDES = np.array([(0, 1), (0, -1), (1, 0), (-1, 0), (1, 1), (-1, 1), (1, -1), (-1, -1)])


def legend_room(captions: Captions, width: float) -> float:
    """Return the height that the legend needs under a picture of this width, both in points."""
    size, columns = _legend_layout(captions, width)
    return (1.5 * -(-len(captions.legend) // columns) + 0.8) * size * bool(captions.legend)


def add_captions(axes: Axes, captions: Captions) -> None:
    if captions.legend:
        _add_legend(axes, captions)
    taken = np.zeros((0, 2, 2))
    if captions.bar:
        taken = _add_bar(axes, *captions.bar).get_window_extent().get_points()[np.newaxis]
    marked = _in_dots(axes, captions.boxes)
    for caption in captions.tags:
        taken = np.concatenate([taken, [_add_tag(axes, caption, taken, marked)]])


def _in_dots(axes: Axes, boxes: ArrayLike) -> Array:
    """Return (n, 2, 2): the least and the greatest corner of each box."""
    corners = np.reshape(boxes, (-1, 2, 2)).cumsum(axis=1).reshape(-1, 2)
    return np.sort(axes.transData.transform(corners).reshape(-1, 2, 2), axis=1)


def _covered(places: Array, reach: Array, boxes: Array) -> Array:
    first = np.maximum(places[:, np.newaxis] - reach, boxes[:, 0])
    last = np.minimum(places[:, np.newaxis] + reach, boxes[:, 1])
    return (last - first).clip(0).prod(axis=2).sum(axis=1)


def _add_tag(axes: Axes, caption: Caption, taken: Array, marked: Array) -> Array:
    """Put a text on what it names, or beside it with a line, and return its corners in dots."""
    to_dots, to_pixels = axes.transData.transform, axes.transData.inverted().transform
    tag = axes.text(*caption.point, legible(caption.text), size=TAG_SIZE, color=WHITE, bbox=BOX)
    tag.set(ha="center", va="center", zorder=6)
    gap = TAG_SIZE / 3 * axes.figure.dpi / 72
    reach, places = np.divide(tag.get_window_extent().size, 2) + gap, to_dots([caption.point])
    if caption.box:
        ((first, last),) = _in_dots(axes, caption.box)
        half = (last - first) / 2
        beside = [(first + last) / 2 + SIDES * (half + reach + n * gap) for n in (0, 2, 8)]
        roomy = (half > 1.5 * reach).all() and not _covered(places, reach, taken).any()
        places = places if roomy else np.vstack(beside)
    places = np.clip(places, axes.bbox.p0 + reach, axes.bbox.p1 - reach)
    if len(places) > 1:
        worst = np.concatenate([taken, [(first, last)]])
        harm = 10 * _covered(places, reach, worst) + _covered(places, reach, marked)
        places = places[[harm.round().argmin()]]
    (place,) = places
    tag.set_position(tuple(to_pixels(place)))
    if (away := abs(to_dots(caption.point) - place) / (reach - gap)).max() > 1:
        rim = place + (to_dots(caption.point) - place) / away.max()
        x, y = np.transpose([caption.point, to_pixels(rim)])
        for colour, width in ((GROUND, 1.8), (WHITE, 0.7)):
            axes.plot(x, y, color=colour, lw=width, zorder=5, scalex=False, scaley=False)
    return np.array([place - reach, place + reach])


def _legend_layout(captions: Captions, width: float) -> tuple[float, int]:
    """Return the size of the type and the count of columns."""
    longest = max((len(text) for _, text in captions.legend), default=0)
    entry = 0.62 * longest + 3  # In sizes of the type.
    size = min(KEY_SIZE, width / entry)
    return size, max(1, int(width / (entry * size)))


def _add_legend(axes: Axes, captions: Captions) -> None:
    size, columns = _legend_layout(captions, axes.bbox.width * 72 / axes.figure.dpi)
    axes.legend(
        [Patch(facecolor=colour) for colour, _ in captions.legend],
        [legible(text) for _, text in captions.legend],
        loc="upper left",
        bbox_to_anchor=(0, 0),
        ncols=columns,
        fontsize=size,
        frameon=False,
        borderaxespad=0.2,
        handlelength=0.8,
        handleheight=0.8,
        handletextpad=0.5,
        columnspacing=1.4,
        labelspacing=0.4,
    )


def _add_bar(axes: Axes, length: float, text: str) -> Any:
    thickness = 3 * axes.figure.dpi / 72 * axes.get_xlim()[1] / axes.bbox.width
    line = AuxTransformBox(axes.transData)
    line.add_artist(Rectangle((0, 0), length, thickness, facecolor=WHITE, linewidth=0))
    words = TextArea(legible(text), textprops={"color": WHITE, "size": KEY_SIZE})
    stack = VPacker(children=[words, line], align="center", pad=0, sep=3)
    font: Any = {"size": KEY_SIZE}
    frame = AnchoredOffsetbox("lower right", child=stack, prop=font, zorder=7)
    frame.patch.set(facecolor=GROUND, linewidth=0, boxstyle="round,pad=0,rounding_size=0.2")
    return axes.add_artist(frame)
