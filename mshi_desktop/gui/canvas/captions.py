"""Text on the canvas: the tags of regions and objects, and the scale bar."""

from PySide6.QtCore import QMarginsF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from mshi_desktop.core.image import PixelSize
from mshi_desktop.drawing.overlays.sheet import Tag
from mshi_desktop.drawing.scale_bar import scale_bar
from mshi_desktop.gui.canvas.canvas import Canvas

GROUND = QColor(16, 18, 22, 195)
MOST_BAR_POINTS = 140
CENTRED = Qt.AlignmentFlag.AlignCenter


def paint_tags(painter: QPainter, canvas: Canvas, tags: list[Tag], opacity: float) -> None:
    painter.setOpacity(opacity)
    for x, y, text in tags:
        box = painter.boundingRect(QRectF(), CENTRED, text).marginsAdded(QMarginsF(4, 1, 4, 1))
        box.moveCenter(canvas.box.mapViewToScene(QPointF(x, y)))
        if canvas.rect().contains(box.center().toPoint()):
            box.moveLeft(max(0, min(box.left(), canvas.width() - box.width())))
        _paint_label(painter, box, text, CENTRED)
    painter.setOpacity(1)


def paint_scale_bar(painter: QPainter, canvas: Canvas, size: PixelSize | None) -> None:
    points = canvas.zoom / canvas.devicePixelRatioF()
    if not (bar := scale_bar(size, MOST_BAR_POINTS / points)):
        return
    length, text = bar[0] * points, bar[1]
    width = max(length, painter.fontMetrics().horizontalAdvance(text)) + 16
    box = QRectF(0, 0, width, painter.fontMetrics().height() + 14)
    corner = canvas.box.mapViewToScene(QPointF(*canvas.shape[::-1]))
    right, bottom = min(corner.x(), canvas.width()), min(corner.y(), canvas.height())
    box.moveBottomRight(QPointF(right - 8, bottom - 8))
    _paint_label(painter, box, text, Qt.AlignmentFlag.AlignHCenter)
    painter.fillRect(
        QRectF(box.center().x() - length / 2, box.bottom() - 9, length, 3), Qt.GlobalColor.white
    )


def _paint_label(painter: QPainter, box: QRectF, text: str, alignment: Qt.AlignmentFlag) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(GROUND)
    painter.drawRoundedRect(box, 4, 4)
    painter.setPen(Qt.GlobalColor.white)
    painter.drawText(box.marginsRemoved(QMarginsF(0, 1, 0, 1)), alignment, text)
