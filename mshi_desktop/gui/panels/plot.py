"""A pyqtgraph plot in the application's style."""

import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QGuiApplication, QPen

from mshi_desktop.drawing.palette import Theme

AXIS_WIDTH, AXIS_HEIGHT = 54, 37


class Plot(pg.PlotWidget):
    """Its panel sets its range, so it has no menu, zoom or buttons of its own."""

    def __init__(self, name: str) -> None:
        super().__init__(enableMenu=False)
        self.setAccessibleName(name)
        self.setAcceptDrops(False)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setMinimumHeight(70)
        self.setAntialiasing(True)
        self.hideButtons()
        self.setMouseEnabled(False, False)
        self.disableAutoRange()
        self.getPlotItem().layout.setContentsMargins(6, 7, 12, 0)
        self._theme: Theme | None = None
        for side in ("left", "bottom"):
            self.getAxis(side).setStyle(tickLength=3, maxTickLevel=0, hideOverlappingLabels=12)
            self.getAxis(side).enableAutoSIPrefix(False)

    def set_theme(self, theme: Theme) -> None:
        if theme == self._theme:
            return
        self._theme, font = theme, QGuiApplication.font()
        font.setPointSizeF(font.pointSizeF() * 0.88 * theme.weight)
        self.setBackground(theme.panel)
        self.getAxis("left").setWidth(AXIS_WIDTH * theme.weight)
        self.getAxis("bottom").setHeight(AXIS_HEIGHT * theme.weight)
        for side in ("left", "bottom"):
            axis = self.getAxis(side)
            axis.setTickFont(font)
            axis.label.setFont(font)
            axis.setPen(pen(theme.faint, theme.weight))
            axis.setTextPen(theme.muted)
            axis.resizeEvent()

    def name_axis(self, side: str, text: str) -> None:
        axis = self.getAxis(side)
        if axis.labelText != text:
            axis.setLabel(text, **axis.labelStyle)
            axis.resizeEvent()  # Centres the new text.


def pen(colour: str, width: float = 1.0, dashed: bool = False) -> QPen:
    width *= QGuiApplication.primaryScreen().devicePixelRatio()  # pyqtgraph counts device pixels.
    return pg.mkPen(
        colour, width=width, style=Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine
    )


def tint(colour: str, opacity: float) -> QColor:
    made = QColor(colour)
    made.setAlphaF(opacity)
    return made
