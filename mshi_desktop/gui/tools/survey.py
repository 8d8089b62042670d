"""Tools for a single use: the area of interest, and the line that sets the scale."""

import math
from dataclasses import replace

from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QComboBox, QDialog, QDialogButtonBox, QFormLayout, QLineEdit

from mshi_desktop.core.image import PixelSize
from mshi_desktop.core.objects.shapes import Point
from mshi_desktop.core.reading import LEAST_SIDE, MOST_SIDE
from mshi_desktop.core.regions.measurements import UNSCALED, usable_size
from mshi_desktop.drawing.scale_bar import METRES
from mshi_desktop.gui.state.editor import Editor
from mshi_desktop.gui.tools.draw import PolygonTool
from mshi_desktop.gui.tools.tool import Bench, Tool
from mshi_desktop.gui.widgets import label, make


class AreaRectangleTool(Tool):
    title = "Rectangle"
    hint = "Drag a rectangle. Only what lies inside it is analysed."

    def use(self, points: list[Point], dragged: bool) -> None:
        if dragged:
            _set_area(self, [points[0], points[-1]])

    def paint(self, painter: QPainter) -> None:
        self.paint_box(painter)


class AreaPolygonTool(PolygonTool):
    key = icon = ""
    hint = "Click each corner, and double-click to close. Only what lies inside is analysed."

    def use(self, points: list[Point], dragged: bool) -> None:
        _set_area(self, points)


def _set_area(tool: Tool, points: list[Point]) -> None:
    tool.bench.session.change(
        at_once=True, area=[round(value) for point in points for value in point]
    )
    tool.spent.emit()


class ScaleTool(Tool):
    title = "From a Line"
    hint = "Drag along something whose length you know."

    def use(self, points: list[Point], dragged: bool) -> None:
        if dragged:
            ask_scale(self.bench, math.dist(points[0], points[-1]))
            self.spent.emit()

    def paint(self, painter: QPainter) -> None:
        self.paint_line(painter, self.points[:1] + self.points[-1:])


def ask_scale(bench: Bench, line_pixels: float | None = None) -> None:
    dialog = ScaleDialog(bench.editor, line_pixels)
    dialog.setParent(bench.canvas.window(), dialog.windowFlags())
    dialog.finished.connect(dialog.deleteLater)
    dialog.open()


def set_scale(editor: Editor, scale: PixelSize | None) -> None:
    editor.apply("Scale", lambda work: replace(work, project=replace(work.project, scale=scale)))


class ScaleDialog(QDialog):
    """Asks for the size of a pixel, or for the true length of a drawn line."""

    def __init__(self, editor: Editor, line_pixels: float | None) -> None:
        super().__init__()
        assert editor.work
        self.setWindowTitle("Set Scale")
        self._editor, self._pixels = editor, line_pixels or 1.0
        size, form = usable_size(editor.work.project.pixel_size), QFormLayout(self)
        self.length, self.other = QLineEdit(), QLineEdit(placeholderText="the same")
        self.unit = make(QComboBox, editable=True)
        self.unit.addItems(list(METRES))
        self.unit.setCurrentText("µm" if size is UNSCALED else size.unit)
        if line_pixels:
            form.addRow(label(f"The line is {line_pixels:.1f} pixels long.", "muted"))
            form.addRow("True &length", self.length)
        else:
            form.addRow("Pixel &width", self.length)
            form.addRow("Pixel &height", self.other)
            if size is not UNSCALED:
                self.length.setText(f"{size.x:.10g}")
                self.other.setText("" if size.y == size.x else f"{size.y:.10g}")
        form.addRow("&Unit", self.unit)
        self.problem = label(style="muted")
        form.addRow(self.problem)
        buttons = QDialogButtonBox(
            QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel
        )
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        form.addRow(buttons)

    def accept(self) -> None:
        try:
            x, y = (
                float(text) / self._pixels
                for text in (self.length.text(), self.other.text() or self.length.text())
            )
        except ValueError:
            x = y = 0
        unit = self.unit.currentText().strip()
        if not (all(LEAST_SIDE <= side <= MOST_SIDE for side in (x, y)) and unit):
            self.problem.setText("Give a unit, and a number above 0 such as 0.25.")
            return
        set_scale(self._editor, PixelSize(x, y, "um" if unit in ("µm", "μm") else unit))
        super().accept()
