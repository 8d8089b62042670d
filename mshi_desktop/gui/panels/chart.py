"""Paint a `Chart` with pyqtgraph."""

import html
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QPainter, QPen
from PySide6.QtWidgets import QGraphicsItem, QLabel

from mshi_desktop.arrays import Array
from mshi_desktop.drawing.palette import Theme
from mshi_desktop.drawing.plots.panels import Axis, Chart, Guide, Note, Series, colour_in, span_of
from mshi_desktop.gui.panels.plot import Plot, pen, tint
from mshi_desktop.gui.theme import Themes

LINE_WIDTH, DOT_WIDTH = 2.0, 6.0
CORNERS = ((1, 1), (0, 1), (1, 0), (0, 0))  # For the legend, from the most usual.


class ChartView(Plot):
    """A series that the chart before had too is not drawn again, so playback stays cheap."""

    pressed = Signal(float, float)
    """x and y of a click, or of a drag as it moves."""

    def __init__(self, themes: Themes) -> None:
        super().__init__("Chart")
        self._themes = themes
        self.chart: Chart | None = None
        self.items_of: dict[Series | Guide | Note, Any] = {}
        self.legend = QLabel(self)
        self.legend.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.scene().sigMouseClicked.connect(self._on_mouse)
        self.getViewBox().mouseDragEvent = self._on_mouse
        self.getViewBox().sigResized.connect(self._place_legend)
        themes.changed.connect(self._restyle)
        self.set_theme(themes.current)

    def show_chart(self, chart: Chart | None) -> None:
        old, self.chart = self.chart, chart
        parts: tuple[Series | Guide | Note, ...] = (
            (*chart.series, *chart.guides, *chart.notes) if chart else ()
        )
        if chart:
            spans = span_of(chart, "x"), span_of(chart, "y")
            alike = old and (old.x.log, span_of(old, "y")) == (chart.x.log, spans[1])
        kept = parts if chart and alike else ()
        for part in self.items_of.keys() - kept:
            self.removeItem(self.items_of.pop(part))
        self._write_legend()
        if chart is None:
            return
        self.setAccessibleName(chart.title)
        for side, axis, span in zip(("bottom", "left"), (chart.x, chart.y), spans, strict=True):
            self._set_axis(side, axis, span)
        self.setAspectLocked(chart.square)
        self.setRange(
            xRange=_placed(chart.x, spans[0]), yRange=_placed(chart.y, spans[1]), padding=0
        )
        for depth, part in enumerate(parts):
            if part not in self.items_of:
                self.items_of[part] = self._item(chart, part, spans)
                self.addItem(self.items_of[part], ignoreBounds=True)
            self.items_of[part].setZValue(depth)

    def _restyle(self) -> None:
        self.set_theme(self._themes.current)
        chart = self.chart
        self.show_chart(None)
        self.show_chart(chart)

    def _set_axis(self, side: str, axis: Axis, span: tuple[float, float]) -> None:
        ticks = axis.ticks
        if axis.log and ticks is None:
            low, high = np.log10(span)
            powers = np.arange(np.floor(high), low - 1, -np.ceil((high - low) / 5))
            steps = (1, 2, 5) if high - low < 1.7 else (1,)
            ticks = [(m * 10**power, f"{m * 10**power:g}") for power in powers for m in steps]
        if ticks is not None:
            ticks = [(_placed(axis, at), text) for at, text in ticks if span[0] <= at <= span[1]]
        self.getAxis(side).setTicks(None if ticks is None else [ticks])
        self.name_axis(side, html.escape(axis.name))

    def _item(self, chart: Chart, part: Series | Guide | Note, spans: Any) -> Any:
        theme, font = self._themes.current, self.getAxis("left").label.font()
        if isinstance(part, Series):
            x, y = (
                _placed(axis, np.maximum(values, span[0] / 2) if axis.log else values)
                for axis, values, span in zip(
                    (chart.x, chart.y), (part.x, part.y), spans, strict=True
                )
            )
            floor = _placed(chart.y, spans[1][0]) if chart.y.log else 0
            return _series_item(part, x, y, floor, theme)
        colour = colour_in(theme, part.colour)
        if isinstance(part, Note):
            x, y = _placed(chart.x, part.x), _placed(chart.y, part.y)
            far = x > np.interp(0.7, (0, 1), _placed(chart.x, spans[0]))
            note = pg.TextItem(part.text, colour, anchor=(int(far), 1))
            note.setFont(font)
            note.setPos(x, y)
            return note
        at = _placed(chart.x if part.upright else chart.y, part.at)
        line = pg.InfiniteLine(at, 90 * part.upright, pen(colour, 1.25 * theme.weight, True))
        text = part.text.replace("{", "{{").replace("}", "}}")
        anchors = [(0, 0), (1, 0)] if part.upright else [(0, 1), (0, 0)]
        position = 1 - 0.12 * (chart.guides.index(part) % 3) if part.upright else 0.01
        pg.InfLineLabel(line, text, position=position, anchors=anchors, color=colour).setFont(font)
        return line

    def _write_legend(self) -> None:
        theme, named = self._themes.current, self.chart.series if self.chart else ()
        marks = (
            f'<font color="{colour_in(theme, s.colour)}">{_mark(s)}</font> {html.escape(s.name)}'
            for s in named
            if s.name and isinstance(s.colour, str)
        )
        self.legend.setFont(self.getAxis("left").label.font())
        self.legend.setText("<br>".join(marks))
        self._place_legend()

    def _place_legend(self) -> None:
        """Put it in the corner where it covers least."""
        self.legend.adjustSize()
        box = self.getViewBox().sceneBoundingRect().adjusted(6, 0, -2, -4)
        right, top = CORNERS[0]
        if self.chart and self.legend.text() and not box.isEmpty():
            size = self.legend.width() / box.width(), self.legend.height() / box.height()
            right, top = min(CORNERS, key=lambda corner: _covered(self.chart, corner, size))
        self.legend.move(
            round(box.right() - self.legend.width() if right else box.left()),
            round(box.top() if top else box.bottom() - self.legend.height()),
        )

    def _on_mouse(self, event: Any, axis: int | None = None) -> None:
        if self.chart and event.button() == Qt.MouseButton.LeftButton:
            event.accept()
            point = self.getViewBox().mapSceneToView(event.scenePos())
            axes = (self.chart.x, point.x()), (self.chart.y, point.y())
            self.pressed.emit(*(10 ** min(at, 300) if axis.log else at for axis, at in axes))


def _placed(axis: Axis, values: Any) -> Any:
    return np.log10(values) if axis.log else np.asarray(values, float)[()]


def _mark(series: Series) -> str:
    return {"dots": "●", "bars": "■"}.get(series.kind, "╍" if series.dashed else "━")


def _covered(chart: Any, corner: tuple[int, int], size: tuple[float, float]) -> int:
    """Count the points of the series in a corner, of a size given in shares of the chart."""
    count, spans = 0, (_placed(chart.x, span_of(chart, "x")), _placed(chart.y, span_of(chart, "y")))
    for series in chart.series:
        inside = np.ones(len(series.y), bool)
        pairs = zip((chart.x, chart.y), (series.x, series.y), spans, corner, size, strict=True)
        for axis, values, span, far, length in pairs:
            with np.errstate(all="ignore"):
                shares = np.interp(_placed(axis, values[: len(inside)]), span, (0, 1))
            inside &= abs(far - shares) < length + 0.03
        count += inside.sum() / max(1, len(inside))
    for guide in chart.guides:  # An upright one has its text at the top.
        share = np.interp(_placed(chart.x, guide.at), spans[0], (0, 1))
        count += guide.upright and corner[1] and abs(corner[0] - share) < size[0] + 0.2
    return count


def _series_item(series: Series, x: Array, y: Array, floor: float, theme: Theme) -> Any:
    if series.kind == "dots":
        return _Dots(series, x, y, theme)
    assert isinstance(series.colour, str)
    colour, kind = colour_in(theme, series.colour), series.kind
    width = float(series.size) * theme.weight * (LINE_WIDTH if kind in ("line", "area") else 1)
    style: dict[str, Any] = {"pen": None if kind == "bars" else pen(colour, width, series.dashed)}
    if kind in ("area", "bars"):
        style |= {"fillLevel": floor, "brush": tint(colour, 0.1 if kind == "area" else 0.4)}
    if kind in ("bars", "steps"):
        return pg.PlotCurveItem(x, y, stepMode="center", antialias=False, **style)
    connect = "pairs" if kind == "links" else "finite"
    return pg.PlotCurveItem(x, y, connect=connect, antialias=True, **style)


class _Dots(pg.GraphicsObject):
    """pyqtgraph's scatter renders a symbol for each colour first, which takes too long here."""

    def __init__(self, series: Series, x: Array, y: Array, theme: Theme) -> None:
        super().__init__()
        self.setCacheMode(QGraphicsItem.CacheMode.DeviceCoordinateCache)
        colours = series.colour
        widths = np.broadcast_to(series.size, len(x)) * DOT_WIDTH * theme.weight
        self.points = [QPointF(*point) for point in zip(x.tolist(), y.tolist(), strict=True)]
        self._widths = widths.tolist()
        self._rims = [(QColor(theme.panel), 5), (QColor(theme.text), 3)] * series.ringed
        self._colours = (
            [QColor(colour_in(theme, colours))] * len(x)
            if isinstance(colours, str)
            else [QColor(*colour) for colour in colours.tolist()]
        )

    def boundingRect(self) -> QRectF:  # noqa: N802
        return self.viewRect() or QRectF()

    def viewTransformChanged(self) -> None:  # noqa: N802
        super().viewTransformChanged()
        self.prepareGeometryChange()

    def paint(self, painter: QPainter, *_: Any) -> None:
        transform, nib = painter.transform(), QPen()
        painter.resetTransform()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        nib.setCapStyle(Qt.PenCapStyle.RoundCap)
        for point, width, own in zip(self.points, self._widths, self._colours, strict=True):
            for colour, more in (*self._rims, (own, 0)):
                nib.setColor(colour)
                nib.setWidthF(width + more)
                painter.setPen(nib)
                painter.drawPoint(transform.map(point))
