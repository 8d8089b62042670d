"""Charts and pictures side by side."""

import math
from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QImage, QMouseEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from mshi_desktop.drawing.plots.panels import Chart, Panel, Plate, span_of
from mshi_desktop.gui.panels.chart import ChartView
from mshi_desktop.gui.theme import Themes
from mshi_desktop.gui.widgets import column, label

BEST_ASPECT, TALLEST = 1.2, 1.15
SHARP_FROM = 2


class Board(QWidget):
    """It takes as many columns as leave its panels largest."""

    pressed = Signal(int, float, float)
    """The index of a panel, and x and y of a click or a drag, in its axes or its pixels."""

    def __init__(self, themes: Themes, titled: bool = True) -> None:
        super().__init__()
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._themes, self._titled = themes, titled
        self.cells: list[Cell] = []
        self.panels: Sequence[Panel] = ()

    def show_panels(self, panels: Sequence[Panel]) -> None:
        if list(map(type, panels)) != list(map(type, self.panels)):
            for cell in self.cells:
                cell.hide()
                cell.deleteLater()
            self.cells = [self._cell(index, panel) for index, panel in enumerate(panels)]
        self.panels = panels
        for cell, panel in zip(self.cells, panels, strict=True):
            cell.show_panel(panel, self._titled)
        self._arrange()

    def resizeEvent(self, _event: QResizeEvent) -> None:
        self._arrange()

    def _cell(self, index: int, panel: Panel) -> Cell:
        view = ChartView(self._themes) if isinstance(panel, Chart) else PlateView()
        view.pressed.connect(lambda x, y: self.pressed.emit(index, x, y))
        cell = Cell(view)
        cell.setParent(self)
        return cell

    def _arrange(self) -> None:
        count, shapes = len(self.cells), [_aspect(panel) for panel in self.panels]
        aspect = max(shapes, default=1)

        def height(columns: int) -> float:
            rows = math.ceil(count / columns)
            return min(self.width() / columns / aspect, self.height() / rows - 30)

        columns = max(range(1, count + 1), key=height, default=1)
        rows, across = max(1, math.ceil(count / columns)), self.width() // columns
        down = min(self.height() // rows, round(across * TALLEST))
        top = (self.height() - rows * down) // 2
        for index, cell in enumerate(self.cells):  # The last takes what its row has left.
            row, place = divmod(index, columns)
            width = across * (columns - place if index == count - 1 else 1)
            cell.setGeometry(place * across, top + row * down, width, down)
            cell.show()


def _aspect(panel: Panel) -> float:
    if isinstance(panel, Chart) and panel.square:
        (left, right), (low, high) = span_of(panel, "x"), span_of(panel, "y")
        return max(BEST_ASPECT, (right - left) / (high - low))
    return BEST_ASPECT


class Cell(QWidget):
    def __init__(self, view: ChartView | PlateView) -> None:
        super().__init__()
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.view, self.title, self.caption = view, label(style="heading"), label(style="muted")
        for text in (self.title, self.caption):
            text.setAlignment(Qt.AlignmentFlag.AlignHCenter)
            text.setWordWrap(True)
        layout = column(self.title, view, self.caption, margins=(4, 4, 4, 4), gap=3)
        layout.setStretch(1, 1)
        self.setLayout(layout)

    def show_panel(self, panel: Panel, titled: bool) -> None:
        self.title.setText(panel.title)
        self.title.setVisible(titled)
        self.caption.setText(panel.caption if isinstance(panel, Plate) else "")
        self.caption.setVisible(bool(self.caption.text()))
        if isinstance(panel, Chart):
            assert isinstance(self.view, ChartView)
            self.view.show_chart(panel)
        else:
            assert isinstance(self.view, PlateView)
            self.view.show_plate(panel)


class PlateView(QWidget):
    pressed = Signal(float, float)

    def __init__(self) -> None:
        super().__init__()
        self._picture = QImage()

    def show_plate(self, plate: Plate) -> None:
        rows, columns, _ = plate.rgba.shape
        self.setAccessibleName(plate.title)
        picture = QImage(plate.rgba.tobytes(), columns, rows, QImage.Format.Format_RGBA8888)
        self._picture = picture.copy()  # It must own its bytes.
        self.update()

    def place_of(self, x: float, y: float) -> QPointF:
        """Return where a point of the picture is drawn."""
        box = self._box()
        return box.topLeft() + QPointF(x, y) * (box.width() / self._picture.width())

    def _box(self) -> QRectF:
        size = self._picture.size().scaled(self.size(), Qt.AspectRatioMode.KeepAspectRatio)
        left, top = (self.width() - size.width()) // 2, (self.height() - size.height()) // 2
        return QRectF(left, top, max(1, size.width()), max(1, size.height()))

    def paintEvent(self, _event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            smooth = self._box().width() < SHARP_FROM * self._picture.width()
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, smooth)
            painter.drawImage(self._box(), self._picture)
            painter.setPen(self.palette().placeholderText().color())
            painter.setOpacity(0.4)  # A rim keeps a white or a black picture apart from the ground.
            painter.drawRect(self._box().adjusted(0, 0, -1, -1))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        box = self._box()
        if box.contains(event.position()):
            point = (event.position() - box.topLeft()) * (self._picture.width() / box.width())
            self.pressed.emit(point.x(), point.y())
