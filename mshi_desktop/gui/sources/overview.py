"""A small picture of a whole plane, on which a rectangle is drawn or moved."""

from PySide6.QtCore import QPoint, QPointF, QRect, QRectF, QSize, QSizeF, Qt, Signal
from PySide6.QtGui import QBrush, QColor, QImage, QMouseEvent, QPainter, QPaintEvent, QPen, QRegion
from PySide6.QtWidgets import QWidget

from mshi_desktop.arrays import Array
from mshi_desktop.drawing.palette import SELECTED

SHADE = QColor(0, 0, 0, 130)


class OverviewPicture(QWidget):
    dragged = Signal(QRect)

    def __init__(self, shape: tuple[int, int]) -> None:
        super().__init__()
        self.setAccessibleName("Overview")
        self.setMinimumSize(420, 360)
        self.setMouseTracking(True)
        self._whole = QRect(QPoint(), QSize(*shape[::-1]))
        self._picture = QImage()
        self._start: tuple[QPoint, QRect | None] | None = None
        """Where the drag began, and the rectangle then, if that is being moved."""
        self.chosen = self._whole
        """In the plane's own pixels."""

    def show_picture(self, rgba: Array) -> None:
        rows, columns, _ = rgba.shape
        self._picture = QImage(rgba.data, columns, rows, QImage.Format.Format_RGBA8888).copy()
        self.update()

    def place_of(self, x: float, y: float) -> QPointF:
        frame = self._frame()
        return frame.topLeft() + QPointF(x, y) * (frame.width() / self._whole.width())

    def paintEvent(self, _event: QPaintEvent) -> None:
        frame, box = self._frame(), QRectF(self.chosen)
        chosen = QRectF(self.place_of(box.x(), box.y()), self.place_of(box.right(), box.bottom()))
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            hatching = QBrush(self.palette().placeholderText().color(), Qt.BrushStyle.BDiagPattern)
            if not self._picture.isNull():  # Until it comes, nothing is known to be invalid.
                painter.fillRect(frame, hatching)
            painter.drawImage(frame, self._picture)
            painter.setClipRegion(QRegion(frame.toRect()) - QRegion(chosen.toRect()))
            painter.fillRect(frame, SHADE)
            painter.setClipping(False)
            painter.setPen(QPen(QColor(SELECTED), 2))
            painter.drawRect(chosen)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        point = self._point(event)
        self._start = point, self.chosen if self._moves(point) else None

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        point = self._point(event)
        if self._start is None:
            shapes = Qt.CursorShape
            self.setCursor(shapes.SizeAllCursor if self._moves(point) else shapes.CrossCursor)
            return
        start, moved = self._start
        if moved is None:
            self.dragged.emit(QRect.span(start, point))
            return
        corner, room = moved.topLeft() + point - start, self._whole.size() - moved.size()
        x, y = min(max(corner.x(), 0), room.width()), min(max(corner.y(), 0), room.height())
        self.dragged.emit(QRect(QPoint(x, y), moved.size()))

    def mouseReleaseEvent(self, _event: QMouseEvent) -> None:
        self._start = None

    def _moves(self, point: QPoint) -> bool:
        """A rectangle that leaves little room around it is drawn afresh instead."""
        chosen, whole = self.chosen, self._whole
        small = chosen.width() * chosen.height() < 0.8 * whole.width() * whole.height()
        return small and chosen.contains(point)

    def _frame(self) -> QRectF:
        room = QSizeF(self.size() - QSize(2, 2))
        size = QSizeF(self._whole.size()).scaled(room, Qt.AspectRatioMode.KeepAspectRatio)
        frame = QRectF(QPointF(), size)
        frame.moveCenter(QRectF(self.rect()).center())
        return frame

    def _point(self, event: QMouseEvent) -> QPoint:
        frame, whole = self._frame(), self._whole
        point = ((event.position() - frame.topLeft()) * (whole.width() / frame.width())).toPoint()
        return QPoint(min(max(point.x(), 0), whole.right()), min(max(point.y(), 0), whole.bottom()))
