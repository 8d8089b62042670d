"""The entropy curves: the image's along the whole timeline, and the stopping rule's."""

import math
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt

from mshi_desktop.core.result import Result
from mshi_desktop.core.timeline import Position
from mshi_desktop.drawing.plots.charts import decline, entropy_at, round_numbers
from mshi_desktop.drawing.plots.curves import LEAST_SHOWN, MOST_DOTS
from mshi_desktop.gui.panels.plot import Plot, pen, tint
from mshi_desktop.gui.state.cursor import Cursor
from mshi_desktop.gui.state.session import Session
from mshi_desktop.gui.theme import Themes


class _CursorPlot(Plot):
    """A plot with the timeline's cursor on it. A click or a drag moves that cursor."""

    def __init__(self, name: str, session: Session, cursor: Cursor, themes: Themes) -> None:
        super().__init__(name)
        self._session, self._cursor, self._themes = session, cursor, themes
        self.steps = pg.PlotDataItem(antialias=True)
        self.marker = pg.ScatterPlotItem(size=10, antialias=True)
        self.marker.setZValue(5)
        for item in (self.steps, self.marker):
            self.addItem(item)
        self.scene().sigMouseClicked.connect(self._on_mouse)
        self.getViewBox().mouseDragEvent = self._on_mouse
        for signal in (session.result_changed, themes.changed):
            signal.connect(self._redraw)
        cursor.moved.connect(self._mark)

    def draw(self, result: Result) -> None:
        raise NotImplementedError

    def point_at(self, result: Result, position: Position) -> tuple[float, float] | None:
        raise NotImplementedError

    def position_at(self, x: float) -> Position:
        raise NotImplementedError

    def set_steps(self, x: Any, y: Any, colour: str) -> None:
        symbol = "o" if len(x) <= MOST_DOTS else None
        weight = self._themes.current.weight
        style = {"symbolSize": 5 * weight, "symbolBrush": colour, "symbolPen": None}
        self.steps.setData(x, y, pen=pen(colour, 2 * weight), symbol=symbol, **style)

    def _redraw(self) -> None:
        self.set_theme(self._themes.current)
        for item in self.getPlotItem().items:
            item.setVisible(self._session.result is not None)
        if self._session.result:
            self.draw(self._session.result)
        self._mark()

    def _mark(self) -> None:
        result, theme = self._session.result, self._themes.current
        point = self.point_at(result, self._cursor.position) if result else None
        self.marker.setSize(10 * theme.weight)
        self.marker.setData(pos=[point] if point else [], brush=theme.text, pen=pen(theme.panel, 2))

    def _on_mouse(self, event: Any, axis: int | None = None) -> None:
        if self._session.result and event.button() == Qt.MouseButton.LeftButton:
            event.accept()
            self._cursor.go(
                self.position_at(self.getViewBox().mapSceneToView(event.scenePos()).x())
            )


class DeclinePlot(_CursorPlot):
    """The image's entropy, from the input down to one region."""

    def __init__(self, session: Session, cursor: Cursor, themes: Themes) -> None:
        super().__init__("Entropy of the image", session, cursor, themes)
        self.setToolTip("The image's entropy after each step, and then that of the region means")
        self.name_axis("left", "image (bits)")
        self.merges = pg.PlotCurveItem(antialias=True)
        self._divide = pg.InfiniteLine()
        for item in (self.merges, self._divide):
            item.setZValue(-1)
            self.addItem(item)

    def draw(self, result: Result) -> None:
        theme, chart, timeline = self._themes.current, decline(result), self._cursor.timeline
        self.set_steps(chart.step_places, chart.step_entropies, theme.accent)
        self.merges.setData(
            np.concatenate([chart.step_places, chart.merge_places]),
            np.concatenate([chart.step_entropies, chart.merge_entropies]),
            pen=pen(theme.accent, 2 * theme.weight),
            fillLevel=0,
            brush=tint(theme.accent, 0.1),
        )
        self._divide.setPen(pen(theme.faint, dashed=True))
        self._divide.setPos(timeline.start_of_merges - timeline.step_length / 2)
        self._divide.setVisible(timeline.merges > 0)
        top = max(chart.step_entropies.max(), chart.merge_entropies.max(initial=1))
        self.setRange(xRange=(-0.02, 1.02), yRange=(-0.04 * top, 1.08 * top), padding=0)
        self.getAxis("bottom").setTicks([chart.ticks])
        steps = result.used.method.step_words[1]
        self.name_axis("bottom", f"{steps}, then regions left" if timeline.has_merges else steps)

    def point_at(self, result: Result, position: Position) -> tuple[float, float]:
        return self._cursor.timeline.place(position), entropy_at(result, position)

    def position_at(self, x: float) -> Position:
        return self._cursor.timeline.position(x)


class RulePlot(_CursorPlot):
    """The quantity that stops the run, on a log scale, with a threshold that can be dragged."""

    def __init__(self, session: Session, cursor: Cursor, themes: Themes) -> None:
        super().__init__("Stopping rule", session, cursor, themes)
        self.setToolTip("The run stops at the first step on or below the line. Drag the line.")
        self.unused = pg.PlotCurveItem(
            antialias=True
        )  # Steps past the stop, from a lower threshold.
        self.unused.setZValue(-1)
        self.threshold = pg.InfiniteLine(angle=0, movable=True)
        self.threshold.setCursor(Qt.CursorShape.SizeVerCursor)
        anchors = [(0, 0), (0, 0)]
        self._tag = pg.InfLineLabel(self.threshold, position=0.02, anchors=anchors)
        for item in (self.unused, self.threshold):
            self.addItem(item)
        self.threshold.sigDragged.connect(self._drag)
        self.threshold.sigPositionChangeFinished.connect(self._redraw)

    def draw(self, result: Result) -> None:
        theme, gauge = self._themes.current, result.used.method.gauge()
        self.setVisible(gauge is not None)
        if gauge is None:
            return
        values = _height(
            [record.quantities[gauge.quantity.key] for record in result.history.records[1:]]
        )
        steps = np.arange(1, len(values) + 1)
        self.set_steps(steps[: result.last], values[: result.last], theme.contrast)
        self.unused.setData(steps, values, pen=pen(theme.faint, 1.5))
        self.threshold.setPen(pen(theme.muted, 1.5, dashed=True))
        self.threshold.setHoverPen(pen(theme.text, 2))
        self._tag.setColor(theme.muted)
        self._tag.setFont(self.getAxis("left").label.font())
        self.name_axis("left", f"change ({gauge.quantity.unit})")
        self.name_axis(
            "bottom", f"{gauge.quantity.title} after each {result.used.method.step_words[0]}"
        )
        self.setXRange(0, max(2, len(values)), padding=0.03)
        self.getAxis("bottom").setTicks([[(n, str(n)) for n in round_numbers(len(values), 8)]])
        if self.threshold.moving:  # The scale must hold still under the pointer.
            return
        level = float(_height(gauge.threshold))
        self.threshold.setBounds((None, None))
        self.threshold.setPos(level)
        self._tag.setFormat(f"stop at {gauge.threshold:g}")
        low, high = (
            min(level - 0.6, values.min(initial=level) - 0.2),
            values.max(initial=level) + 0.2,
        )
        self.setYRange(low, high, padding=0)
        self.threshold.setBounds((low, high))
        powers = range(1, -6, -1 if high - low < 3.5 else -2)
        ticks = [m * 10.0**p for p in powers for m in ((1, 3) if high - low < 2.2 else (1,))]
        ticks = [tick for tick in ticks if low <= math.log10(tick) <= high]
        self.getAxis("left").setTicks([[(math.log10(t), f"{t:g}") for t in ticks]])

    def point_at(self, result: Result, position: Position) -> tuple[float, float] | None:
        gauge = result.used.method.gauge()
        if gauge is None or position.step == 0:
            return None
        return position.step, float(
            _height(result.steps[position.step].quantities[gauge.quantity.key])
        )

    def position_at(self, x: float) -> Position:
        return Position(min(max(round(x), 0), self._cursor.timeline.last))

    def _drag(self) -> None:
        gauge = self._session.recipe.method.gauge()
        assert gauge
        threshold = float(f"{10 ** self.threshold.value():.2g}")
        self._tag.setFormat(f"stop at {threshold:g}")
        self._session.change(at_once=True, **{gauge.setting: threshold})


def _height(values: Any) -> Any:
    return np.log10(np.maximum(values, LEAST_SHOWN))
