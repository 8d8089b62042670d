"""A pyqtgraph plot in the application's style."""

import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QGuiApplication, QPen

from mshi_desktop.drawing.palette import Theme

AXIS_WIDTH = 54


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
        self._colour = "black"
        font = self.font()
        font.setPointSizeF(font.pointSizeF() * 0.88)
        for side in ("left", "bottom"):
            axis = self.getAxis(side)
            axis.setStyle(tickFont=font, tickLength=3, maxTickLevel=0, hideOverlappingLabels=12)
            axis.label.setFont(font)
            axis.enableAutoSIPrefix(False)
        self.getAxis("left").setWidth(AXIS_WIDTH)

    def set_theme(self, theme: Theme) -> None:
        self.setBackground(theme.panel)
        for side in ("left", "bottom"):
            self.getAxis(side).setPen(theme.faint)
            self.getAxis(side).setTextPen(theme.muted)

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
