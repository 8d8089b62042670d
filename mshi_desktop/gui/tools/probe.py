"""The probe, which shows one pixel's mean shift."""

from PySide6.QtGui import QColor, QPainter

from mshi_desktop.core.objects.shapes import Point
from mshi_desktop.drawing.palette import INK, YELLOW
from mshi_desktop.drawing.plots.probe import square_of, trail_of
from mshi_desktop.gui.tools.tool import Bench, Tool


class ProbeTool(Tool):
    title = "Probe"
    key = "I"
    icon = "probe"
    hint = "Click a pixel to see its window, and its path to a mode."

    def __init__(self, bench: Bench) -> None:
        super().__init__(bench)
        bench.sights.changed.connect(bench.canvas.viewport().update)

    def press(self, point: Point, _mode: object) -> None:
        self.drag(point)

    def drag(self, point: Point) -> None:
        for pixel in self.pixels([point]):
            self.bench.sights.point_at(pixel)

    def put_down(self) -> None:
        super().put_down()
        self.bench.sights.point_at(None)

    def paint(self, painter: QPainter) -> None:
        if probe := self.bench.sights.probe:
            trail = trail_of(probe, probe.moves)
            for line in (square_of(probe, 0), trail):
                self.paint_line(painter, line.tolist())
            painter.setPen(QColor(INK))
            painter.setBrush(QColor(YELLOW))
            painter.drawEllipse(self.placed(trail[-1].tolist()), 3, 3)
