"""The transport buttons, and the track that scrubs through steps and merges."""

from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QComboBox, QFrame, QSizePolicy, QWidget

from mshi_desktop.core.timeline import Position
from mshi_desktop.gui.playback import Playback
from mshi_desktop.gui.state.cursor import Cursor
from mshi_desktop.gui.state.session import Session
from mshi_desktop.gui.theme import Themes
from mshi_desktop.gui.widgets import make, row, tool_button

SPEEDS = (0.25, 0.5, 1.0, 2.0, 4.0)
INSET, TRACK_Y = 10, 14


class TimelinePanel(QFrame):
    def __init__(
        self, session: Session, cursor: Cursor, playback: Playback, themes: Themes
    ) -> None:
        super().__init__()
        self.setObjectName("timeline")
        self.track = Track(session, cursor, themes)
        self.speed = make(
            QComboBox, objectName="quiet", accessibleName="Speed", toolTip="Playback speed"
        )
        self.speed.addItems([f"{speed:g}×" for speed in SPEEDS])
        self.speed.setCurrentIndex(SPEEDS.index(playback.speed))
        self.speed.currentIndexChanged.connect(
            lambda index: setattr(playback, "speed", SPEEDS[index])
        )
        moves = (playback.first, playback.back, playback.play, playback.forward, playback.rest)
        parts = (*map(tool_button, moves), self.track, self.speed, tool_button(playback.loop))
        self.setLayout(row(*parts, margins=(6, 2, 6, 2), gap=1))


class Track(QWidget):
    """Steps as dots, then the merges, with a diamond at Detail's cut."""

    def __init__(self, session: Session, cursor: Cursor, themes: Themes) -> None:
        super().__init__(accessibleName="Timeline")
        self.setToolTip("Drag through the steps and the merges. The diamond marks Detail.")
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self._session, self._cursor, self._themes = session, cursor, themes
        cursor.moved.connect(self.update)

    def sizeHint(self) -> QSize:
        return QSize(160, TRACK_Y + 10 + self.fontMetrics().height())

    def point_of(self, place: float) -> QPointF:
        return QPointF(INSET + place * (self.width() - 2 * INSET), TRACK_Y)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._cursor.go_to_place((event.position().x() - INSET) / (self.width() - 2 * INSET))

    def paintEvent(self, _event: QPaintEvent) -> None:
        theme, cursor, timeline = self._themes.current, self._cursor, self._cursor.timeline
        here = timeline.place(cursor.position)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for end, colour in ((1.0, theme.line), (here, theme.accent)):
                painter.setPen(QPen(QColor(colour), 4, c=Qt.PenCapStyle.RoundCap))
                painter.drawLine(self.point_of(0), self.point_of(end))
            self._write_names(painter)

            painter.setPen(QPen(QColor(theme.panel), 1.5))
            crowded = timeline.step_length * self.width() < 9
            for step in (0, timeline.last) if crowded else range(timeline.last + 1):
                passed = step <= cursor.position.step
                painter.setBrush(QColor(theme.accent if passed else theme.faint))
                painter.drawEllipse(self.point_of(step * timeline.step_length), 4.5, 4.5)
            painter.setBrush(QColor(theme.text))
            painter.drawEllipse(self.point_of(here), 8, 8)
            if cut := cursor.detail_cut:
                middle = self.point_of(timeline.place(Position(timeline.last, cut.merges)))
                painter.setBrush(QColor(theme.contrast))
                corners = ((0, -6), (6, 0), (0, 6), (-6, 0))
                painter.drawPolygon([middle + QPointF(*corner) for corner in corners])

    def _write_names(self, painter: QPainter) -> None:
        timeline, font = self._cursor.timeline, self.font()
        font.setPointSizeF(font.pointSizeF() * 0.88)
        painter.setFont(font)
        painter.setPen(QColor(self._themes.current.muted))
        steps, divide = self._session.recipe.method.step_words[1], timeline.start_of_merges
        spans = [(steps, 0, divide - timeline.step_length), ("merges", divide, 1)]
        for text, start, end in spans if timeline.has_merges else [(steps, 0, 1)]:
            middle = self.point_of((start + end) / 2).x()
            box = QRectF(max(middle, 25) - 50, TRACK_Y + 7, 100, self.height())
            painter.drawText(box, Qt.AlignmentFlag.AlignHCenter, text)
