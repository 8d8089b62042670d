"""A folder's thumbnails, in one row or in a grid. Each state has a colour and a sign."""

from pathlib import PurePosixPath

from PySide6.QtCore import QEvent, QPointF, QRectF, QSize, QSizeF, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QPainter, QPen, QWheelEvent
from PySide6.QtWidgets import QFrame, QListView, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from mshi_desktop.batch.records import State
from mshi_desktop.drawing.palette import BLUE, GREEN, INK, ORANGE, VERMILION, WHITE
from mshi_desktop.gui.folders.naming import telling_part
from mshi_desktop.gui.folders.shelf import Card, Index, Shelf
from mshi_desktop.gui.folders.thumbnails import Thumbnails
from mshi_desktop.gui.theme import Themes
from mshi_desktop.gui.widgets import KeyClaim

BADGES: dict[State, tuple[str, str, list[list[tuple[float, float]]]]] = {
    "run": (BLUE, WHITE, [[(-0.01, 0), (0.01, 0)]]),
    "corrected": (ORANGE, INK, [[(-1.2, 1.2), (3, -3)], [(-3.1, 3.1), (-3, 3)]]),
    "finished": (GREEN, WHITE, [[(-3.3, 0.2), (-1, 2.6), (3.4, -2.4)]]),
    "failed": (VERMILION, WHITE, [[(-2.6, -2.6), (2.6, 2.6)], [(-2.6, 2.6), (2.6, -2.6)]]),
}
"""The disc's colour, and the colour and the strokes of its sign."""
MARGIN, BADGE = 4, 8
IN_ROW, IN_GRID = QSize(84, 52), QSize(160, 124)
"""A thumbnail's room."""


class Gallery(QListView):
    chosen = Signal(object)
    """The item."""

    def __init__(self, shelf: Shelf, thumbnails: Thumbnails, themes: Themes, grid: bool) -> None:
        super().__init__(uniformItemSizes=True, isWrapping=grid)
        self._shelf, self._shown = shelf, shelf.current
        self.setAccessibleName("The folder's images")
        self.setFlow(QListView.Flow.LeftToRight)
        self.setResizeMode(QListView.ResizeMode.Adjust)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setHorizontalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus if grid else Qt.FocusPolicy.TabFocus)
        self.setStyleSheet("QListView { background: transparent; }")
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setModel(shelf)
        self.setItemDelegate(tiles := _Tiles(self, shelf, thumbnails, themes, grid))
        if not grid:
            self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
            self.setFixedHeight(tiles.size.height() + 10)  # With room for the scroll bar.
        KeyClaim(self, "Left", "Right", "Up", "Down", "Home", "End")
        self.clicked.connect(lambda index: self.chosen.emit(shelf.cards[index.row()].item))
        thumbnails.made.connect(self.viewport().update)
        shelf.changed.connect(self._follow)
        shelf.modelReset.connect(lambda: setattr(self, "_shown", None))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self.currentIndex().isValid():
            self.clicked.emit(self.currentIndex())
        else:
            super().keyPressEvent(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        if self.isWrapping() or event.angleDelta().x():
            super().wheelEvent(event)
        else:
            bar = self.horizontalScrollBar()
            bar.setValue(bar.value() - event.angleDelta().y())

    def showEvent(self, _event: QEvent) -> None:
        self._shown = None
        self._follow()

    def _follow(self) -> None:
        if self._shelf.current != self._shown:
            self._shown, index = (
                self._shelf.current,
                self._shelf.index(self._shelf.row_of(self._shelf.current)),
            )
            self.setCurrentIndex(index)
            self.scrollTo(index, QListView.ScrollHint.PositionAtCenter)
        self.viewport().update()


class _Tiles(QStyledItemDelegate):
    def __init__(
        self, view: QListView, shelf: Shelf, thumbnails: Thumbnails, themes: Themes, grid: bool
    ) -> None:
        super().__init__(view)
        self._shelf, self._thumbnails, self._themes, self._grid = shelf, thumbnails, themes, grid
        self._room, self._line = IN_GRID if grid else IN_ROW, view.fontMetrics().height()
        self.size = self._room + QSize(2 * MARGIN, (2 + grid) * MARGIN + self._line * (1 + grid))

    def sizeHint(self, _option: QStyleOptionViewItem, _index: Index) -> QSize:
        return self.size

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        card, theme = self._shelf.cards[index.row()], self._themes.current
        tile = QRectF(option.rect).adjusted(1, 1, -1, -1)
        current = card.item == self._shelf.current
        focused = option.state & QStyle.StateFlag.State_HasFocus
        painter.save()
        hints = QPainter.RenderHint
        painter.setRenderHints(hints.Antialiasing | hints.SmoothPixmapTransform)
        if current or focused or option.state & QStyle.StateFlag.State_MouseOver:
            painter.setPen(QColor(theme.accent) if current or focused else Qt.PenStyle.NoPen)
            painter.setBrush(QColor(theme.chosen if current else theme.hover))
            painter.drawRoundedRect(tile, 5, 5)
        room = QRectF(tile.topLeft() + QPointF(MARGIN - 1, MARGIN - 1), QSizeF(self._room))
        if picture := self._thumbnails.of(card):
            fitted = QSizeF(picture.size()).scaled(room.size(), Qt.AspectRatioMode.KeepAspectRatio)
            place = QRectF(QPointF(), fitted)
            place.moveCenter(room.center())
            painter.drawPixmap(place, picture, QRectF(picture.rect()))
        else:
            painter.fillRect(place := room, QColor(theme.line))
        _draw_badge(painter, card.state, place.topRight() + QPointF(-BADGE + 1, BADGE - 1))
        self._write(painter, card, QRectF(room.left(), room.bottom() + 1, room.width(), self._line))
        painter.restore()

    def _write(self, painter: QPainter, card: Card, line: QRectF) -> None:
        theme, item = self._themes.current, card.item
        path, plane = PurePosixPath(item.name), f" · {item.plane}" * (item.plane > 0)
        name = item.name if self._grid else path.stem
        if painter.fontMetrics().horizontalAdvance(name + plane) > line.width():
            name = telling_part(item.name, self._shelf.usual_words)
            name = str(path.parent / name) if self._grid else name
        texts = [(name + plane, theme.text)]
        texts += [(card.in_words.split("\n")[1], theme.muted)] * self._grid
        for text, colour in texts:
            painter.setPen(QColor(colour))
            short = painter.fontMetrics().elidedText(
                text, Qt.TextElideMode.ElideMiddle, int(line.width())
            )
            painter.drawText(line, Qt.AlignmentFlag.AlignCenter, short)
            line.translate(0, self._line)


def _draw_badge(painter: QPainter, state: State, centre: QPointF) -> None:
    if state in BADGES:
        disc, sign, strokes = BADGES[state]
        painter.setPen(QColor(WHITE))
        painter.setBrush(QColor(disc))
        painter.drawEllipse(centre, BADGE, BADGE)
        pen = QPen(QColor(sign), {"run": 5.0, "corrected": 2.4}.get(state, 1.8))
        pen.setCapStyle(Qt.PenCapStyle.RoundCap)
        pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
        painter.setPen(pen)
        for stroke in strokes:
            painter.drawPolyline([centre + QPointF(*point) for point in stroke])
