"""What every tool shares: it gathers a gesture's points, and paints them while it lasts."""

import math
from dataclasses import dataclass
from itertools import pairwise
from typing import ClassVar

from PySide6.QtCore import QObject, QPointF, Qt, Signal
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen, QPolygonF
from PySide6.QtWidgets import QWidget

from mshi_desktop.core.editing.clicking import Mode
from mshi_desktop.core.objects.shapes import Point, corners
from mshi_desktop.drawing.palette import INK, SELECTED, VERMILION, WHITE
from mshi_desktop.gui.canvas.canvas import Canvas
from mshi_desktop.gui.state.editor import Editor
from mshi_desktop.gui.state.session import Session
from mshi_desktop.gui.state.sights import Sights
from mshi_desktop.gui.state.view import View
from mshi_desktop.gui.worker import Worker

SLIP = 5  # A press that moves fewer points than this is a click.


@dataclass(frozen=True)
class Bench:
    """What the tools work with."""

    canvas: Canvas
    session: Session
    editor: Editor
    view: View
    sights: Sights
    previewer: Worker


class Tool(QObject):
    title: ClassVar[str]
    key: ClassVar[str] = ""
    icon: ClassVar[str] = ""
    hint: ClassVar[str]
    cursor: ClassVar[Qt.CursorShape] = Qt.CursorShape.CrossCursor

    spent = Signal()
    """A tool for a single use has had it."""

    def __init__(self, bench: Bench) -> None:
        super().__init__(bench.canvas)
        self.bench = bench
        self.points: list[Point] = []
        self.pointer: Point | None = None
        self.mode: Mode = "plain"
        self.options: list[QWidget] = []
        """Shown above the image while this tool is in use."""

    def use(self, points: list[Point], dragged: bool) -> None:
        """Turn a finished gesture into an edit."""
        raise NotImplementedError

    def hover(self, point: Point | None, mode: Mode) -> None:
        self.pointer = point
        if not self.points:
            self.mode = mode

    def press(self, point: Point, mode: Mode) -> None:
        self.points, self.pointer, self.mode = [point], point, mode

    def drag(self, point: Point) -> None:
        self.pointer = point
        if self.points:
            self.points.append(point)

    def release(self) -> None:
        points, self.points = self.points, []
        if points:
            self.use(points, any(self.far_apart(points[0], point) for point in points))

    def put_down(self) -> None:
        """Forget the gesture, as another tool is chosen."""
        self.points = []
        self.hover(None, "plain")

    def finish(self) -> bool:
        """End a gesture of several clicks. Tell whether there was one."""
        return False

    def resize(self, direction: int) -> None:
        """Answer the keys [ and ]."""

    def paint(self, painter: QPainter) -> None:
        self.paint_line(painter, self.points)

    @property
    def taking(self) -> bool:
        return self.bench.editor.taking.isChecked()

    @property
    def colour(self) -> QColor:
        return QColor(VERMILION if self.mode == "subtract" else SELECTED)

    def far_apart(self, first: Point, second: Point) -> bool:
        return (self.placed(first) - self.placed(second)).manhattanLength() > SLIP

    def placed(self, point: Point) -> QPointF:
        return self.bench.canvas.box.mapViewToScene(QPointF(*point))

    def pixels(self, points: list[Point]) -> list[tuple[int, int]]:
        """Return the (row, column) of each pixel of the image along a line, in order."""
        rows, columns = self.bench.canvas.shape
        along = [points[0]]
        for (x0, y0), (x1, y1) in pairwise(points):
            steps = math.ceil(max(abs(x1 - x0), abs(y1 - y0)))
            along += [
                (x0 + (x1 - x0) * n / steps, y0 + (y1 - y0) * n / steps)
                for n in range(1, steps + 1)
            ]
        return list(
            dict.fromkeys((int(y), int(x)) for x, y in along if 0 <= y < rows and 0 <= x < columns)
        )

    def path(self, points: list[Point]) -> QPainterPath:
        path = QPainterPath()
        path.addPolygon(QPolygonF([self.placed(point) for point in points]))
        return path

    def paint_line(self, painter: QPainter, points: list[Point]) -> None:
        self.paint_path(painter, self.path(points))

    def paint_box(self, painter: QPainter) -> None:
        if self.points:
            around = corners([self.points[0], self.points[-1]])
            self.paint_line(painter, [*around, around[0]])

    def paint_path(self, painter: QPainter, path: QPainterPath) -> None:
        """Draw a line that shows on any ground."""
        for colour, width in ((INK, 3.0), (VERMILION if self.mode == "subtract" else WHITE, 1.5)):
            painter.strokePath(path, QPen(QColor(colour), width))
