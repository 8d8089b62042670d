"""Brush, Eraser, Polygon and Split: the tools that correct by hand."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter, QPainterPath, QPen
from PySide6.QtWidgets import QCheckBox, QSpinBox

from mshi_desktop.core.editing import correcting
from mshi_desktop.core.editing.clicking import Mode
from mshi_desktop.core.editing.work import Work
from mshi_desktop.core.objects import shapes
from mshi_desktop.core.objects.shapes import Point
from mshi_desktop.core.result import Result
from mshi_desktop.gui.tools.tool import Bench, Tool
from mshi_desktop.gui.widgets import make


class BrushTool(Tool):
    title, key, icon = "Brush", "B", "brush"
    hint = "Paint from inside an object to extend it. The right button erases."

    def __init__(self, bench: Bench) -> None:
        super().__init__(bench)
        self.size = make(QSpinBox, minimum=1, maximum=2000, suffix=" px", accessibleName="Size")
        self.size.setValue(12)
        self.size.setToolTip("The brush's width ([ and ])")
        self.size.valueChanged.connect(bench.canvas.viewport().update)
        self.snap = make(
            QCheckBox, "Snap", toolTip="Take the whole of each base region that is touched"
        )
        self.options = [self.size, self.snap]

    def use(self, points: list[Point], dragged: bool) -> None:
        radius, shape, mode, taking = (
            self.size.value() / 2,
            self.bench.canvas.shape,
            self.mode,
            self.taking,
        )

        def edit(work: Work, result: Result | None = None) -> Work:
            patch = shapes.stroke(points, radius, shape)
            if result and result.regions:
                patch = correcting.snapped(patch, result.regions.hierarchy.base)
            return correcting.paint(work, patch, shapes.stroke(points[:1], 0, shape), mode, taking)

        editor = self.bench.editor
        (editor.apply_to_regions if self.snap.isChecked() else editor.apply)(self.title, edit)

    def resize(self, direction: int) -> None:
        self.size.setValue(self.size.value() + direction * max(1, self.size.value() // 5))

    def paint(self, painter: QPainter) -> None:
        width = (self.placed((self.size.value(), 0)) - self.placed((0, 0))).x()
        colour = self.colour
        colour.setAlpha(120)
        pen = QPen(colour, width, c=Qt.PenCapStyle.RoundCap, j=Qt.PenJoinStyle.RoundJoin)
        painter.strokePath(self.path(self.points), pen)
        if self.pointer:
            ring = QPainterPath()
            ring.addEllipse(self.placed(self.pointer), width / 2, width / 2)
            self.paint_path(painter, ring)


class EraserTool(BrushTool):
    title, key, icon = "Eraser", "E", "eraser"
    hint = "Rub out part of the selection or of an object."

    def hover(self, point: Point | None, mode: Mode) -> None:
        super().hover(point, "subtract")

    def press(self, point: Point, mode: Mode) -> None:
        super().press(point, "subtract")


class PolygonTool(Tool):
    title, key, icon = "Polygon", "Y", "polygon"
    hint = "Click each corner, or drag freehand. Double-click or Enter closes it."
    _pressed_at = 0

    def use(self, points: list[Point], dragged: bool) -> None:
        shape, mode, taking = self.bench.canvas.shape, self.mode, self.taking

        def edit(work: Work) -> Work:
            patch, start = shapes.polygon(points, shape), shapes.stroke(points[:1], 0, shape)
            return correcting.paint(work, patch, start, mode, taking)

        self.bench.editor.apply(self.title, edit)

    def press(self, point: Point, mode: Mode) -> None:
        self._pressed_at = len(self.points)
        if not self.points:
            super().press(point, mode)
        elif self.far_apart(point, self.points[0]) and self.far_apart(point, self.points[-1]):
            self.points.append(point)
        else:  # Back at the start, or a second click on the last corner.
            self.finish()

    def drag(self, point: Point) -> None:
        self.pointer = point
        if self.points and self.far_apart(point, self.points[-1]):
            self.points.append(point)

    def release(self) -> None:
        if self._pressed_at == 0 and len(self.points) > 3:  # One freehand sweep needs no closing.
            self.finish()

    def finish(self) -> bool:
        points, self.points = self.points, []
        if len(points) > 2:
            self.use(points, True)
        return bool(points)

    def paint(self, painter: QPainter) -> None:
        if self.points:
            self.paint_line(painter, [*self.points, *filter(None, [self.pointer])])
            start = QPainterPath()
            start.addEllipse(self.placed(self.points[0]), 4, 4)
            self.paint_path(painter, start)


class SplitTool(Tool):
    title, key, icon = "Split", "K", "split"
    hint = "Draw a line right across an object to cut it in two."

    def use(self, points: list[Point], dragged: bool) -> None:
        self.bench.editor.apply(self.title, lambda work: correcting.split(work, points))
