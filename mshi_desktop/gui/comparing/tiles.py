"""Canvases that share their zoom and their cursor: in a grid, or under a swipe line."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QPointF, QRect, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QRegion,
    QResizeEvent,
)
from PySide6.QtWidgets import QWidget

from mshi_desktop.drawing.palette import INK, WHITE, YELLOW
from mshi_desktop.drawing.viewport import Raster, Viewport
from mshi_desktop.gui.canvas.canvas import Canvas
from mshi_desktop.gui.canvas.painter import widened
from mshi_desktop.gui.comparing.field import MOST_SHOWN
from mshi_desktop.gui.theme import Themes
from mshi_desktop.gui.widgets import KeyClaim, label, timer
from mshi_desktop.gui.worker import Workers

GAP, GRIP, INSET = 2, 25, 6
Drawn = tuple[Raster | None, Raster | None]


@dataclass(frozen=True)
class Exhibit:
    """What one canvas shows."""

    caption: str
    key: object = None
    """What decides the drawing."""
    draw: Callable[[Viewport, Viewport], Drawn] = lambda _wide, _exact: (None, None)
    """Gives the picture for a wide viewport, and the outlines for the exact one."""


class Tiles(QWidget):
    pointed = Signal(object)

    def __init__(self, workers: Workers, themes: Themes) -> None:
        super().__init__()
        self.canvases = [Canvas() for _ in range(MOST_SHOWN)]
        self.captions = [label(style="caption") for _ in self.canvases]
        self.line = SwipeLine(self)
        self._worker, self._draw_soon = workers.new("tiles"), timer(self, 0, self._draw)
        self._exhibits: list[Exhibit] = []
        self._drawn: object = None
        self._swiping = self._linking = False
        self.pixel: tuple[int, int] | None = None
        for canvas, caption in zip(self.canvases, self.captions, strict=True):
            canvas.setParent(self)
            caption.setParent(canvas)
            canvas.viewport_changed.connect(lambda canvas=canvas: self._link(canvas))
            canvas.pointed.connect(self._point)
            canvas.decorations.append(partial(self._cross, canvas))
            canvas.set_theme(themes.current)
            themes.changed.connect(lambda canvas=canvas: canvas.set_theme(themes.current))
        self.line.raise_()
        self.line.moved.connect(self._arrange)

    @property
    def busy(self) -> bool:
        return self._draw_soon.isActive()

    def begin(self, shape: tuple[int, int]) -> None:
        self._worker.drop()
        self._drawn, self._linking = None, True
        for canvas in self.canvases:
            canvas.begin(shape)
        self._linking = False

    def exhibit(self, exhibits: list[Exhibit], swiping: bool = False) -> None:
        self._exhibits, self._swiping = exhibits, swiping
        self._arrange()
        self._draw_soon.start()

    def resizeEvent(self, _event: QResizeEvent) -> None:
        self._arrange()

    def _arrange(self) -> None:
        count, (height, width) = len(self._exhibits), self.canvases[0].shape

        def zoom(columns: int) -> float:
            return min(
                self.width() / columns / width, self.height() / -(-count // columns) / height
            )

        columns = 1 if self._swiping else max(range(1, count + 1), key=zoom, default=1)
        rows = 1 if self._swiping else max(1, math.ceil(count / columns))
        across, down = (self.width() + GAP) // columns, (self.height() + GAP) // rows
        split, self._linking = round(self.line.share * self.width()), True
        for index, (canvas, caption) in enumerate(zip(self.canvases, self.captions, strict=True)):
            canvas.setVisible(index < count)
            row, column = (0, 0) if self._swiping else divmod(index, columns)
            canvas.setGeometry(column * across, row * down, across - GAP, down - GAP)
            right = self._swiping and index == 1
            if right:
                canvas.setMask(QRegion(QRect(split, 0, self.width(), self.height())))
            else:
                canvas.clearMask()
            text = self._exhibits[index].caption if index < count else ""
            room = across // (1 + self._swiping) - 6 * INSET
            caption.setText(self.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, room))
            caption.adjustSize()
            caption.move(canvas.width() - caption.width() - INSET if right else INSET, INSET)
        self._linking = False
        self.line.setVisible(self._swiping)
        self.line.setGeometry(split - GRIP // 2, 0, GRIP, self.height())
        self._link(self.canvases[0])

    def _link(self, leader: Canvas) -> None:
        if self._linking or leader.isHidden():
            return
        self._linking = True
        for canvas in self.canvases[: len(self._exhibits)]:
            if canvas is not leader:
                canvas.look_like(leader)
        self._linking = False
        self._draw_soon.start()

    def _draw(self) -> None:
        exhibits, viewport = self._exhibits, self.canvases[0].current_viewport()
        wanted = [each.key for each in exhibits], viewport
        if wanted == self._drawn or not self.isVisible():
            return
        self._drawn, wide = wanted, widened(viewport, self.canvases[0].shape)
        self._worker.follow(lambda _job: [e.draw(wide, viewport) for e in exhibits], self._show)

    def _show(self, drawn: list[Drawn]) -> None:
        for canvas, (picture, outlines) in zip(self.canvases, drawn, strict=False):
            canvas.show_picture(picture)
            canvas.show_overlay(0, outlines)

    def _point(self, pixel: tuple[int, int] | None) -> None:
        self.pixel = pixel
        for canvas in self.canvases:
            canvas.viewport().update()
        self.pointed.emit(pixel)

    def _cross(self, canvas: Canvas, painter: QPainter) -> None:
        if self.pixel is None or self._swiping:
            return
        middle = canvas.place_of(*self.pixel)
        for colour, width in ((INK, 3.5), (YELLOW, 1.5)):
            painter.setPen(QPen(QColor(colour), width))
            for arm in (QPointF(1, 0), QPointF(-1, 0), QPointF(0, 1), QPointF(0, -1)):
                painter.drawLine(middle + arm * 3, middle + arm * 10)


class SwipeLine(QWidget):
    moved = Signal()

    def __init__(self, tiles: Tiles) -> None:
        super().__init__(tiles, accessibleName="Swipe line")
        self._tiles, self.share = tiles, 0.5
        self.setCursor(Qt.CursorShape.SplitHCursor)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        KeyClaim(self, "Left", "Right")

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._move(self.mapToParent(event.position()).x() / self._tiles.width())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        steps = {Qt.Key.Key_Left: -0.02, Qt.Key.Key_Right: 0.02}
        self._move(self.share + steps.get(Qt.Key(event.key()), 0))

    def paintEvent(self, _event: QPaintEvent) -> None:
        middle = QPointF(self.width() / 2, self.height() / 2)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for colour, width in ((INK, 4), (WHITE, 2)):
                painter.setPen(QPen(QColor(colour), width))
                painter.drawLine(QPointF(middle.x(), 0), QPointF(middle.x(), self.height()))
            painter.setPen(QPen(QColor(INK), 1.3))
            painter.setBrush(QColor(YELLOW if self.hasFocus() else WHITE))
            painter.drawEllipse(middle, 11, 11)
            for side in (-1, 1):
                corners = ((3, -4), (7, 0), (3, 4))
                painter.drawPolyline([middle + QPointF(side * x, y) for x, y in corners])

    def _move(self, share: float) -> None:
        self.share = min(max(share, 0.01), 0.99)
        self.moved.emit()
