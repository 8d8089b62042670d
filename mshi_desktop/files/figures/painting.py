"""Paint panels with matplotlib."""

import math
import textwrap
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, LogLocator, MaxNLocator, NullFormatter

from mshi_desktop.drawing.palette import LIGHT, WHITE
from mshi_desktop.drawing.plots.panels import Axis, Chart, Guide, Panel, Plate, Series, colour_in
from mshi_desktop.files.figures.style import legible

PANEL_INCHES = 3.5  # A journal's column.
CHART_SHAPE = 0.72
LETTERS_ACROSS = 52
MOST_VECTOR_DOTS = 5000
DASHES = (0, (4, 2.5))


def figure_of(panels: Sequence[Panel], columns: int | None, title: str, dpi: float) -> Figure:
    """Arrange panels in rows. Call it inside `styled`."""
    columns = min(columns or (2 if len(panels) == 4 else 3), len(panels))
    rows = [panels[start : start + columns] for start in range(0, len(panels), columns)]
    heights = [max(map(_height, row)) for row in rows]
    inches = np.array([PANEL_INCHES * columns, sum(heights) + 0.3 * bool(title)])
    dots = np.ceil(inches * dpi / 2) * 2  # Video needs even sides.
    figure = Figure(tuple((dots + 0.01) / dpi), dpi, layout="constrained")
    FigureCanvasAgg(figure)
    grid = figure.add_gridspec(len(rows), columns, height_ratios=heights, wspace=0.04, hspace=0.04)
    for place, panel in enumerate(panels):
        paint(figure.add_subplot(grid[divmod(place, columns)]), panel)
    if title:
        figure.suptitle(legible(title))
    return figure


def _height(panel: Panel) -> float:
    if isinstance(panel, Chart):
        return PANEL_INCHES * (1 if panel.square else CHART_SHAPE)
    rows, columns = panel.rgba.shape[:2]
    words = 0.25 + 0.15 * len(_wrapped(panel.caption).splitlines())
    return (PANEL_INCHES - 0.1) * min(max(rows / columns, 0.3), 1.4) + words


def _wrapped(text: str) -> str:
    return "\n".join(textwrap.fill(line, LETTERS_ACROSS) for line in legible(text).splitlines())


def paint(axes: Axes, panel: Panel) -> None:
    axes.set_title(_wrapped(panel.title))
    if isinstance(panel, Plate):
        _paint_plate(axes, panel)
    else:
        _paint_chart(axes, panel)


def _paint_plate(axes: Axes, plate: Plate) -> None:
    # "none" puts the pixels themselves in a vector file, but would alias a raster that shrinks.
    shrinks = max(plate.rgba.shape) > PANEL_INCHES * axes.figure.dpi * 0.9
    axes.imshow(plate.rgba, interpolation="antialiased" if shrinks else "none")
    axes.set(xticks=[], yticks=[], frame_on=False)
    axes.set_xlabel(_wrapped(plate.caption), color=LIGHT.muted, loc="left")


def _paint_chart(axes: Axes, chart: Chart) -> None:
    drawn = [(_paint_series(axes, series), series.name) for series in chart.series]
    _set_axis(axes, "x", chart.x)
    _set_axis(axes, "y", chart.y)
    for guide in chart.guides:
        _paint_guide(axes, guide)
    middle = axes.transAxes.transform((0.5, 0.5))[0]
    for note in chart.notes:  # Each leans towards the middle, so that it stays inside.
        right = axes.transData.transform((note.x, note.y))[0] > middle
        axes.annotate(
            legible(note.text),
            (note.x, note.y),
            (-4 if right else 4, 4),
            textcoords="offset points",
            ha="right" if right else "left",
            color=colour_in(LIGHT, note.colour),
            fontsize=7.5,
        ).set_in_layout(False)
    if chart.square:
        axes.set_aspect("equal")
    if named := [(artist, legible(name)) for artist, name in drawn if name]:
        axes.legend(*zip(*named, strict=True)).set_in_layout(False)


def _paint_series(axes: Axes, series: Series) -> Any:
    """Return what stands for the series in a legend."""
    x, y, given = series.x, series.y, series.colour
    colour: Any = colour_in(LIGHT, given) if isinstance(given, str) else given / 255
    if series.kind == "dots":
        return axes.scatter(
            x,
            y,
            (3.5 * np.asarray(series.size)) ** 2,
            color=colour,
            edgecolors=LIGHT.text if series.ringed else "none",
            linewidths=0.8,
            zorder=4 if series.ringed else 3,
            rasterized=len(x) > MOST_VECTOR_DOTS,
        )
    if series.kind == "bars":
        return axes.stairs(y, x, fill=True, color=colour, alpha=0.3, linewidth=0)
    line: Any = {"color": colour, "linestyle": DASHES if series.dashed else "-"}
    if series.kind == "steps":
        return axes.stairs(y, x, linewidth=0.8 * float(series.size), **line)
    if series.kind == "links":
        x, y = (np.insert(v.astype(float), np.s_[2::2], np.nan) for v in (x, y))
    if series.kind == "area":
        axes.fill_between(x, y, color=colour, alpha=0.1, linewidth=0)
    width = (0.7 if series.kind == "links" else 1.4) * float(series.size)
    return axes.plot(x, y, linewidth=width, **line)[0]


def _set_axis(axes: Axes, which: str, axis: Axis) -> None:
    own = getattr(axes, f"{which}axis")
    own.set_label_text(legible(axis.name))
    if axis.log:
        axes.set(**{f"{which}scale": "log"})
        low, high = axis.span or own.get_data_interval()
        if 0 < high < 200 * low:  # Powers of ten alone would be one tick or none.
            own.set_major_locator(LogLocator(subs=(1, 2, 5)))
        own.set_major_formatter(FuncFormatter(lambda value, _: f"{value:g}"))
        own.set_minor_formatter(NullFormatter())
    else:
        own.set_major_locator(MaxNLocator(6 if which == "x" else 7, steps=[1, 2, 5, 10]))
    if axis.ticks is not None:
        own.set_ticks([at for at, _ in axis.ticks], [legible(text) for _, text in axis.ticks])
    if axis.span and not math.isclose(*axis.span):
        axes.set(**{f"{which}lim": axis.span})


def _paint_guide(axes: Axes, guide: Guide) -> None:
    colour = colour_in(LIGHT, guide.colour)
    draw = axes.axvline if guide.upright else axes.axhline
    draw(guide.at, color=colour, linewidth=0.8, linestyle=DASHES)
    axes.annotate(
        legible(guide.text),
        (guide.at, 1) if guide.upright else (0, guide.at),
        (3, -2) if guide.upright else (4, -3),
        xycoords=("data", "axes fraction") if guide.upright else ("axes fraction", "data"),
        textcoords="offset points",
        va="top",
        color=colour,
        fontsize=7.5,
        bbox={"facecolor": WHITE, "alpha": 0.7, "linewidth": 0, "pad": 0.5},
    ).set_in_layout(False)
