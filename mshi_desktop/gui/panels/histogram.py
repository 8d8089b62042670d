"""The histogram: the original behind, and the current step in front."""

import html
import math
from functools import partial

import numpy as np
import pyqtgraph as pg
from PySide6.QtWidgets import QCheckBox, QComboBox, QLabel, QWidget

from mshi_desktop.core.levels.grids import Grid
from mshi_desktop.core.result import Result
from mshi_desktop.core.views import Views
from mshi_desktop.drawing.palette import curve_colour
from mshi_desktop.drawing.plots.charts import Bars, histogram, value_histogram
from mshi_desktop.drawing.scene import shows_merges
from mshi_desktop.gui.panels.marks import HOW_TO_DRAG, Bands, Marks
from mshi_desktop.gui.panels.plot import Plot, pen, tint
from mshi_desktop.gui.state.cursor import Cursor
from mshi_desktop.gui.state.session import Session
from mshi_desktop.gui.state.sights import Sights
from mshi_desktop.gui.theme import Themes
from mshi_desktop.gui.widgets import STRETCH, column, make, row
from mshi_desktop.gui.worker import Job, Workers

BINS = (16, 32, 64, 128, 256, 1024)
MOST_CURVES, MOST_NAMES, MOST_CENTRES = 7, 4, 256


class HistogramPanel(QWidget):
    """It counts the working levels, as the entropy does."""

    def __init__(
        self, session: Session, cursor: Cursor, sights: Sights, workers: Workers, themes: Themes
    ) -> None:
        super().__init__()
        self._session, self._cursor, self._themes = session, cursor, themes
        self._sights, self._views = sights, Views()
        self._worker = workers.new("histogram")
        self._grid: Grid | None = None
        self._bars: list[Bars] = []
        self.curves: list[tuple[pg.PlotCurveItem, pg.PlotCurveItem]] = []
        self.plot = Plot("Histogram")
        self.marks, self.bands = Marks(self.plot), Bands(self.plot, session)
        self.plot.name_axis("left", "pixels (%)")
        self.channel = make(
            QComboBox, objectName="quiet", accessibleName="Channel", toolTip="Channel"
        )
        self.channel.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.channel.setMaximumWidth(110)
        self.bins = make(QComboBox, objectName="quiet", accessibleName="Bins")
        self.bins.setToolTip("About this many: each bin holds a whole number of levels")
        for count in BINS:
            self.bins.addItem(f"{count} bins", count)
        self.bins.setCurrentIndex(BINS.index(256))
        self.log = make(QCheckBox, "Log", toolTip="A logarithmic scale shows the rare values too")
        self.legend = QLabel(self.plot)
        self.controls = row(STRETCH, self.channel, self.bins, self.log, gap=2)
        self.setLayout(column(self.plot, margins=(0, 0, 0, 4)))

        cursor.moved.connect(self._request)
        sights.changed.connect(self._request)
        self.bins.activated.connect(self._request)
        session.opened.connect(self._worker.drop)
        for signal in (self.channel.activated, self.log.toggled, themes.changed):
            signal.connect(self._draw)
        self.plot.getViewBox().sigResized.connect(self._place_legend)

    def _request(self) -> None:
        result, cut, step = self._session.result, self._cursor.cut, self._cursor.position.step
        if result is None:
            self._show(Views(), None, [])
            return
        if not self._sights.result or self._sights.result.history is not result.history:
            return  # Its views are on their way, and may bring another histogram.
        history, bins, views = result.history, self.bins.currentData(), self._sights.views

        def work(_job: Job) -> list[Bars]:
            if views.thresholds:
                return [value_histogram(views.thresholds, bins)]
            current = (
                cut.counts if cut and shows_merges(cut, result) else history.records[step].counts
            )
            return histogram(history.working, history.records[0].counts, current, bins)

        self._worker.follow(work, partial(self._show, views, history.working.grid))

    def _show(self, views: Views, grid: Grid | None, bars: list[Bars]) -> None:
        names = [each.name for each in bars]
        if names != [each.name for each in self._bars]:
            self.channel.clear()
            self.channel.addItems(["All", *names])
        self.channel.setVisible(len(names) > 1)
        self._views, self._grid, self._bars = views, grid, bars
        self._draw()

    def _draw(self) -> None:
        theme, chosen = self._themes.current, self.channel.currentIndex()
        self.plot.set_theme(theme)
        listed = list(enumerate(self._bars))
        listed = listed[chosen - 1 : chosen] if chosen > 0 else listed[:MOST_CURVES]
        colours = [curve_colour(bars.name, index, theme) for index, bars in listed]
        shown = [bars for _, bars in listed]
        self._keep_curves(len(shown))
        marks = (
            f'<font color="{c}">━</font> {html.escape(b.name)}'
            for c, b in zip(colours, shown, strict=True)
        )
        # A longer legend would hide the curves; the channel list names them then.
        self.legend.setText(
            "<br>".join(marks) if 1 < len(shown) <= MOST_NAMES and not self._views.points else ""
        )
        thresholds = self._views.thresholds
        tip = "Shaded: the original. Line: the current step." * (not thresholds)
        self.plot.setToolTip(HOW_TO_DRAG if thresholds and thresholds.setting else tip)
        self._place_legend()
        if shown and self._session.result:
            self._draw_bars(shown, colours, self._session.result)
        self.marks.show_thresholds(thresholds, theme)
        self.bands.show_intervals(thresholds, theme)
        self._draw_centres([index for index, _ in listed], colours)

    def _draw_centres(self, channels: list[int], colours: list[str]) -> None:
        points, grid = self._views.points, self._grid
        if points is None or grid is None:
            self.marks.show_centres([], np.zeros(0), self._themes.current)
            return
        heaviest = np.argsort(points.weights)[-MOST_CENTRES:]
        values = (grid.origins + points.places[heaviest] * grid.steps).T[channels]
        shares = points.weights[heaviest] / points.weights.sum()
        self.marks.show_centres(
            list(zip(values, colours, strict=True)), shares, self._themes.current
        )

    def _draw_bars(self, shown: list[Bars], colours: list[str], result: Result) -> None:
        log, thresholds = self.log.isChecked(), self._views.thresholds
        width = math.ceil(self._themes.current.weight)
        top = max(bars.usual_top for bars in shown)
        least = min(bars.original[bars.original > 0].min() for bars in shown)
        floor, ceiling = (math.log10(least) - 0.3, 2) if log else (0, min(100, 2 * top))
        for bars, colour, (behind, front) in zip(shown, colours, self.curves, strict=True):
            heights = np.array([bars.original, bars.current])
            if log:
                heights = np.log10(np.maximum(heights, 10**floor))
            fill = tint(colour, 0.25)
            behind.setData(
                bars.edges, heights[0], stepMode="center", fillLevel=floor, brush=fill, pen=None
            )
            front.setData(
                bars.edges, heights[1], stepMode="center", pen=pen(colour, width), antialias=False
            )
        span = (min(bars.edges[0] for bars in shown), max(bars.edges[-1] for bars in shown))
        self.plot.setXRange(*span, padding=0.01)
        self.plot.setYRange(floor, ceiling, padding=0)
        powers = [(power, f"{10.0**power:g}") for power in range(2, math.floor(floor), -2)]
        self.plot.getAxis("left").setTicks([powers] if log else None)
        unit = result.history.working.space.unit
        name = html.escape(f"{thresholds.name if thresholds else 'value'} ({unit or 'as stored'})")
        if thresholds and thresholds.curve:  # A legend would lie across the thresholds.
            mark = f'<font color="{self._themes.current.contrast}">━</font>'
            name += f" &nbsp; {mark} {next(iter(thresholds.curve.lines))}"
        self.plot.name_axis("bottom", name)

    def _keep_curves(self, count: int) -> None:
        while len(self.curves) > count:
            for curve in self.curves.pop():
                self.plot.removeItem(curve)
        while len(self.curves) < count:
            self.curves.append((pg.PlotCurveItem(), pg.PlotCurveItem()))
            for depth, curve in enumerate(self.curves[-1]):
                curve.setZValue(depth)
                self.plot.addItem(curve)

    def _place_legend(self) -> None:
        self.legend.adjustSize()
        self.legend.move(self.plot.width() - self.legend.width() - 14, 4)
