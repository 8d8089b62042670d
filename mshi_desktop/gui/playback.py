"""Move the cursor along the timeline, by keys or by the clock."""

import time

from PySide6.QtCore import QObject, QTimer

from mshi_desktop.core.timeline import Position
from mshi_desktop.gui.state.cursor import Cursor
from mshi_desktop.gui.state.session import Session
from mshi_desktop.gui.theme import icon
from mshi_desktop.gui.widgets import action

FRAME_MS = 25
ALL_STEPS_SECONDS = 3.0
ONE_STEP_SECONDS = (0.1, 0.6)  # Limits that keep each step visible, and none tedious.
MERGES_SECONDS = 7.0


class Playback(QObject):
    def __init__(self, session: Session, cursor: Cursor) -> None:
        super().__init__(session)
        self._session, self._cursor = session, cursor
        self.speed = 1.0
        self._seconds = self._clock = 0.0
        self._shown = Position()
        self._timer = QTimer(self, interval=FRAME_MS)
        self._timer.timeout.connect(self._advance)

        self.play = action(self, "&Play", self._set_playing, "P", "play", checkable=True)
        self.first = action(self, "&Original", lambda: cursor.go(Position()), "Home", "first")
        self.back = action(self, "Step &Back", lambda: cursor.step(-1), "Left", "back")
        self.forward = action(self, "Step &Forward", lambda: cursor.step(1), "Right", "forward")
        self.rest = action(self, "Back to the R&esult", cursor.rest, "End", "last")
        self.loop = action(self, "&Loop", None, "L", "loop", checkable=True)
        cursor.moved.connect(self._pause_if_moved_by_hand)
        session.opened.connect(lambda: self.play.setChecked(False))

    def _set_playing(self, playing: bool) -> None:
        self.play.setIcon(icon("pause" if playing else "play"))
        self.play.setText("&Pause" if playing else "&Play")
        if not playing:
            self._timer.stop()
            return
        cursor = self._cursor
        over = not cursor.browsing or cursor.position == cursor.timeline.end
        self._seconds = 0.0 if over else self._seconds_at(cursor.position)
        self._clock = time.monotonic()
        self._timer.start()
        self._advance()

    def _advance(self) -> None:
        now, timeline = time.monotonic(), self._cursor.timeline
        self._seconds += (now - self._clock) * self.speed
        self._clock = now
        step = int(self._seconds / self._step_seconds)
        if step <= timeline.last:
            position = Position(step)
        else:
            merged = (self._seconds - self._merges_begin) / MERGES_SECONDS
            start = timeline.start_of_merges
            position = timeline.position(start + merged * (1 - start))
        self._shown = position
        self._cursor.go(position)

        end = self._seconds_at(timeline.end) + self._step_seconds
        if self._seconds < end:
            return
        if self._session.running:  # Wait for the steps to come.
            self._seconds = end
        elif self.loop.isChecked():
            self._seconds = 0.0
        else:
            self.play.setChecked(False)

    @property
    def _step_seconds(self) -> float:
        shortest, longest = ONE_STEP_SECONDS
        return min(max(ALL_STEPS_SECONDS / (self._cursor.timeline.last + 1), shortest), longest)

    @property
    def _merges_begin(self) -> float:
        return (self._cursor.timeline.last + 1) * self._step_seconds

    def _seconds_at(self, position: Position) -> float:
        timeline = self._cursor.timeline
        if position.merges is None:
            return position.step * self._step_seconds
        start = timeline.start_of_merges
        merged = (timeline.place(position) - start) / (1 - start) if timeline.merges else 0
        return self._merges_begin + merged * MERGES_SECONDS

    def _pause_if_moved_by_hand(self) -> None:
        cursor = self._cursor
        if self.play.isChecked() and not (cursor.browsing and cursor.position == self._shown):
            self.play.setChecked(False)
