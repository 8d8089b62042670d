"""What a method draws on the histogram: thresholds, their variance, centres and intervals."""

import math
from functools import partial
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QObject, Qt

from mshi_desktop.arrays import Array
from mshi_desktop.core.sorting.intervals import Interval, parse, spell
from mshi_desktop.core.views import Thresholds
from mshi_desktop.drawing import words
from mshi_desktop.drawing.palette import Theme
from mshi_desktop.gui.panels.plot import Plot, pen, tint
from mshi_desktop.gui.state.session import Session

HOW_TO_DRAG = (
    "Drag a line or a band. Drag anywhere else for a new interval, with Shift to add it to "
    "the others. Double-click a band to remove it."
)
MOST_TAGS = 4


class Marks(QObject):
    """Lines that only show. They are attached to the plot from outside."""

    def __init__(self, plot: Plot) -> None:
        super().__init__(plot)
        self._plot = plot
        self.lines: list[pg.InfiniteLine] = []
        self.variance, self.ticks = pg.PlotCurveItem(antialias=True), pg.ScatterPlotItem()
        for item in (self.variance, self.ticks):
            item.setZValue(3)
            plot.addItem(item)

    def show_thresholds(self, thresholds: Thresholds | None, theme: Theme) -> None:
        for line in self.lines:
            self._plot.removeItem(line)
        at = thresholds.at if thresholds else ()
        self.lines = [pg.InfiniteLine(value, pen=pen(theme.text, 1.25, True)) for value in at]
        for index, (line, value) in enumerate(zip(self.lines, at, strict=True)):
            self._plot.addItem(line)
            if len(at) <= MOST_TAGS:
                _tag(self._plot, line, theme, 0.86 - 0.13 * (index % 2)).setFormat(
                    words.number(value)
                )
        curve = thresholds.curve if thresholds else None
        if curve is None:
            self.variance.setData([], [])
            return
        # It has a unit of its own, so it only fills the height: its dips are what counts.
        (y,), (floor, ceiling) = curve.lines.values(), self._plot.viewRange()[1]
        shares = 0.1 + 0.7 * (y - y.min()) / (np.ptp(y) or 1)
        self.variance.setData(
            curve.x, floor + shares * (ceiling - floor), pen=pen(theme.contrast, 2)
        )

    def show_centres(self, centres: list[tuple[Array, str]], shares: Array, theme: Theme) -> None:
        """Put a pointer on the axis at each value of each channel, larger for more pixels."""
        floor, ceiling = self._plot.viewRange()[1]
        self.ticks.clear()
        for values, colour in centres:
            self.ticks.addPoints(
                x=values,
                y=np.full(len(values), floor + 0.06 * (ceiling - floor)),
                size=np.rint(7 + 12 * np.sqrt(shares)),
                symbol="t1",
                brush=colour if len(centres) > 1 else theme.contrast,
                pen=pen(theme.panel),
            )


class Bands(QObject):
    """The intervals of a setting, which the user drags."""

    def __init__(self, plot: Plot, session: Session) -> None:
        super().__init__(plot)
        self._plot, self._session = plot, session
        self._thresholds: Thresholds | None = None
        self._theme: Theme | None = None
        self._intervals: tuple[Interval, ...] = ()
        self._others: tuple[Interval, ...] = ()
        self._placing = False
        self.bands: list[pg.LinearRegionItem] = []
        plot.getViewBox().mouseDragEvent = self._draw_new
        session.recipe_changed.connect(self._follow_recipe)

    def show_intervals(self, thresholds: Thresholds | None, theme: Theme) -> None:
        self._thresholds = thresholds if thresholds and thresholds.setting else None
        self._theme = theme
        self._follow_recipe()

    def _follow_recipe(self) -> None:
        """The recipe is ahead of the result while the user drags."""
        values, thresholds = self._session.recipe.values(), self._thresholds
        if thresholds is None or thresholds.setting not in values:
            self._intervals = ()
        else:
            typed = values[thresholds.setting]
            self._intervals = parse(typed) if typed else thresholds.intervals
        while len(self.bands) > len(self._intervals):
            self._plot.removeItem(self.bands.pop())
        while len(self.bands) < len(self._intervals):
            self.bands.append(self._new_band(len(self.bands)))
        (left, right), self._placing = self._plot.viewRange()[0], True
        beyond = 2 * left - right, 2 * right - left
        for band, interval in zip(self.bands, self._intervals, strict=True):
            self._style(band, interval)
            if not (band.moving or any(line.moving for line in band.lines)):
                band.setRegion(np.clip(interval[:2], *beyond))
        self._placing = False

    def _new_band(self, index: int) -> pg.LinearRegionItem:
        band = pg.LinearRegionItem(swapMode="block")
        band.setZValue(2)
        band.sigRegionChanged.connect(partial(self._dragged, index))
        band.mouseClickEvent = partial(self._clicked, index)
        self._plot.addItem(band, ignoreBounds=True)
        assert self._theme
        band.tags = [_tag(self._plot, line, self._theme, 0.98) for line in band.lines]
        for line in band.lines:
            line.setCursor(Qt.CursorShape.SizeHorCursor)
        return band

    def _style(self, band: pg.LinearRegionItem, interval: Interval) -> None:
        assert self._theme
        colour = self._theme.contrast
        band.setBrush(tint(colour, 0.14))
        band.setHoverBrush(tint(colour, 0.22))
        for line, tag, end in zip(band.lines, band.tags, interval[:2], strict=True):
            line.setPen(pen(colour, 2))
            line.setHoverPen(pen(colour, 4))
            tag.setColor(self._theme.text)
            tag.setFormat(words.number(end) if math.isfinite(end) else "")

    def _dragged(self, index: int, band: pg.LinearRegionItem) -> None:
        if self._placing:
            return
        old = self._intervals[index]
        low, high = (
            self._rounded(new) if math.isfinite(end) else end
            for new, end in zip(band.getRegion(), old[:2], strict=True)
        )
        before, after = self._intervals[:index], self._intervals[index + 1 :]
        self._set((*before, Interval(low, high, old.strict), *after))

    def _clicked(self, index: int, event: Any) -> None:
        if event.double() and len(self._intervals) > 1:
            event.accept()
            self._set(self._intervals[:index] + self._intervals[index + 1 :])

    def _draw_new(self, event: Any, axis: int | None = None) -> None:
        if not self._intervals or event.button() != Qt.MouseButton.LeftButton:
            return
        event.accept()
        if event.isStart():
            adding = event.modifiers() & Qt.KeyboardModifier.ShiftModifier
            self._others = self._intervals if adding else ()
        places = event.buttonDownScenePos(), event.scenePos()
        ends = (self._rounded(self._plot.getViewBox().mapSceneToView(at).x()) for at in places)
        low, high = sorted(ends)
        self._set((*self._others, Interval(low, high)))

    def _rounded(self, value: float) -> float:
        """Keep an end in view, with no more digits than a pointer can mean."""
        assert self._thresholds
        left, right = self._plot.viewRange()[0]
        whole = self._thresholds.values.dtype.kind != "f"
        digits = 0 if whole else 3 - math.floor(math.log10(right - left))
        return round(min(max(value, left), right), digits) + 0.0

    def _set(self, intervals: tuple[Interval, ...]) -> None:
        assert self._thresholds
        if intervals != self._intervals:
            self._session.change(False, **{self._thresholds.setting: spell(intervals)})


def _tag(plot: Plot, line: pg.InfiniteLine, theme: Theme, height: float) -> pg.InfLineLabel:
    tag = pg.InfLineLabel(line, position=height, anchors=[(0, 0), (1, 0)], color=theme.text)
    tag.setFont(plot.getAxis("left").label.font())
    return tag
