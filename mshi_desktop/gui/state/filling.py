"""Show a slow step as it fills in."""

from dataclasses import replace

from PySide6.QtCore import QObject, QTimer

from mshi_desktop.gui.state.cursor import Cursor
from mshi_desktop.gui.state.session import Session
from mshi_desktop.gui.state.view import View

FRAME_MS = 250


class Filling(QObject):
    def __init__(self, session: Session, cursor: Cursor, view: View) -> None:
        super().__init__(view)
        self._session, self._cursor, self._view = session, cursor, view
        self._timer = QTimer(self, interval=FRAME_MS)
        self._timer.timeout.connect(self._look)
        for signal in (session.running_changed, cursor.moved):
            signal.connect(self._begin_again)

    def _begin_again(self) -> None:
        """A step that takes less than a frame is therefore only seen whole."""
        self._view.change(filling=None)
        if self._session.running and not self._cursor.browsing:
            self._timer.start()
        else:
            self._timer.stop()

    def _look(self) -> None:
        result = self._session.result
        step = result.history.unfinished if result and not result.ending else None
        if step:  # A new value each time, since it is the pixels inside that have changed.
            self._view.change(filling=replace(step))
