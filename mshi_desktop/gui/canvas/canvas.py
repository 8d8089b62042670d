"""A zoomable surface that shows rasters. It knows nothing of what they mean."""

import math
from collections.abc import Callable
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QBrush, QColor, QImage, QMouseEvent, QPainter, QPixmap, QTransform
from PySide6.QtWidgets import QGraphicsPixmapItem, QGraphicsRectItem

from mshi_desktop.drawing.palette import Theme
from mshi_desktop.drawing.viewport import Raster, Viewport

MOST_ZOOM = 64
SHARP_FROM = 3  # From this zoom on, pixels are squares rather than smoothed.
FIT_MARGIN = 12
OVERLAYS = 2


class Canvas(pg.GraphicsView):
    viewport_changed = Signal()
    pointed = Signal(object)
    """The (row, column) under the pointer, or None."""
    clicked = Signal(object, object)
    """The same, and the keyboard's modifiers."""

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Image")
        self.setAcceptDrops(False)  # So that drops reach the window.
        self.shape = (1, 1)
        self.decorations: list[Callable[[QPainter], None]] = []
        """Each paints over the rasters, in this widget's coordinates."""
        self.fitted = True
        self._zoom = 1.0
        self.box = _Box(self)
        self.setCentralItem(self.box)
        self._ground = QGraphicsRectItem()  # Its hatching shows through invalid pixels.
        self._ground.setPen(Qt.PenStyle.NoPen)
        self._picture, *self._overlays = (QGraphicsPixmapItem() for _ in range(1 + OVERLAYS))
        for item in (self._ground, self._picture, *self._overlays):
            self.box.addItem(item, ignoreBounds=True)
        self.box.sigRangeChanged.connect(self._on_range)
        self.box.sigResized.connect(self._on_resize)
        self.scene().sigMouseClicked.connect(self._on_click)

    def set_theme(self, theme: Theme) -> None:
        self.setBackground(theme.canvas)
        self._ground.setBrush(QBrush(QColor(theme.faint), Qt.BrushStyle.BDiagPattern))

    def begin(self, shape: tuple[int, int]) -> None:
        """Clear the surface for an image of this shape, and fit it."""
        self.shape = shape
        self.show_picture(None)
        for item in self._overlays:
            _place(item, None)
        self.fit()

    def show_picture(self, raster: Raster | None) -> None:
        _place(self._picture, raster)
        self._ground.setRect(QRectF(0, 0, *self.shape[::-1]) if raster else QRectF())

    def show_overlay(self, layer: int, raster: Raster | None) -> None:
        _place(self._overlays[layer], raster)

    @property
    def zoom(self) -> float:
        """The screen's pixels for each of the image's."""
        return self._zoom * self.devicePixelRatioF()

    def current_viewport(self) -> Viewport:
        (left, right), (top, bottom) = self.box.viewRange()
        return Viewport(left, top, right, bottom, self.zoom, self.devicePixelRatioF())

    def fit(self) -> None:
        self._look(QPointF(self.shape[1] / 2, self.shape[0] / 2), self._fitting_zoom(), True)

    def look_like(self, other: Canvas) -> None:
        self._look(other.box.viewRect().center(), other._zoom, other.fitted)

    def zoom_by(self, factor: float, fixed: QPointF | None = None) -> None:
        """Zoom, keeping the image's point `fixed` (or the middle) where it is."""
        least = min(self._fitting_zoom() / 2, 1 / self.devicePixelRatioF())
        zoom = min(max(self._zoom * factor, least), MOST_ZOOM)
        middle = self.box.viewRect().center()
        fixed = middle if fixed is None else fixed
        self._look(fixed + (middle - fixed) * (self._zoom / zoom), zoom)

    def centre_on(self, point: QPointF) -> None:
        """Pan, but never so far that the image leaves the middle of the view."""
        x, y = min(max(point.x(), 0), self.shape[1]), min(max(point.y(), 0), self.shape[0])
        self._look(QPointF(x, y), self._zoom)

    def place_of(self, row: float, column: float) -> QPointF:
        """Return where the middle of a pixel is, in this widget."""
        return self.box.mapViewToScene(QPointF(column + 0.5, row + 0.5))

    def drawForeground(self, painter: QPainter, _rect: QRectF) -> None:  # noqa: N802
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        font = self.font()
        font.setPointSizeF(font.pointSizeF() * 0.9)
        painter.setFont(font)
        for decorate in self.decorations:
            decorate(painter)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        self.pointed.emit(self._pixel_at(event.position()))

    def leaveEvent(self, event: QEvent) -> None:
        super().leaveEvent(event)
        self.pointed.emit(None)

    def _pixel_at(self, place: QPointF) -> tuple[int, int] | None:
        point = self.box.mapSceneToView(place)
        row, column = math.floor(point.y()), math.floor(point.x())
        return (row, column) if 0 <= row < self.shape[0] and 0 <= column < self.shape[1] else None

    def _fitting_zoom(self) -> float:
        width, height = (
            max(1, side - 2 * FIT_MARGIN) for side in (self.box.width(), self.box.height())
        )
        return min(width / self.shape[1], height / self.shape[0], MOST_ZOOM)

    def _look(self, middle: QPointF, zoom: float, fitted: bool = False) -> None:
        self._zoom, self.fitted = zoom, fitted
        size = self.box.size().expandedTo(QRectF(0, 0, 1, 1).size()) / zoom
        # Start on a whole pixel of the screen, so that 1:1 is exact and overlays line up.
        dots = self.zoom
        left, top = middle.x() - size.width() / 2, middle.y() - size.height() / 2
        corner = QPointF(round(left * dots) / dots, round(top * dots) / dots)
        self.box.setRange(QRectF(corner, size), padding=0)

    def _on_resize(self) -> None:
        if self.fitted:
            self.fit()
        else:
            self._look(self.box.viewRect().center(), self._zoom)

    def _on_range(self) -> None:
        modes = Qt.TransformationMode
        smooth = self._zoom < SHARP_FROM and not math.isclose(self.zoom, 1)
        self._picture.setTransformationMode(
            modes.SmoothTransformation if smooth else modes.FastTransformation
        )
        self.viewport_changed.emit()

    def _on_click(self, event: Any) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.clicked.emit(self._pixel_at(event.scenePos()), event.modifiers())


class _Box(pg.ViewBox):
    """The wheel zooms at the pointer, and the left or the middle button pans."""

    def __init__(self, canvas: Canvas) -> None:
        super().__init__(invertY=True, enableMenu=False, defaultPadding=0)
        self.disableAutoRange()
        self._canvas = canvas

    def wheelEvent(self, event: Any, axis: int | None = None) -> None:
        event.accept()
        self._canvas.zoom_by(1.25 ** (event.delta() / 120), self.mapSceneToView(event.scenePos()))

    def mouseDragEvent(self, event: Any, axis: int | None = None) -> None:
        if event.button() != Qt.MouseButton.RightButton:
            event.accept()
            moved = self.mapToView(event.pos()) - self.mapToView(event.lastPos())
            self._canvas.centre_on(self.viewRect().center() - moved)


def _place(item: QGraphicsPixmapItem, raster: Raster | None) -> None:
    if raster is None:
        item.setPixmap(QPixmap())
        return
    rows, columns, _ = raster.rgba.shape
    picture = QImage(raster.rgba.data, columns, rows, QImage.Format.Format_RGBA8888_Premultiplied)
    item.setPixmap(QPixmap.fromImage(picture))
    item.setTransform(QTransform(raster.pitch, 0, 0, raster.pitch, raster.left, raster.top))
