"""The application, as the desktop knows it."""

from pathlib import Path

from PySide6.QtCore import QDeadlineTimer, QEvent, QEventLoop, Signal
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication, QWidget

from mshi_desktop.gui.widgets import timer

NAME = "mshi-desktop"
SHOW_MS = 200  # A window that starts minimised is never exposed.


class Application(QApplication):
    files_given = Signal(list)
    """Paths. macOS hands over a double-clicked file as an event, and not as an argument."""

    def __init__(self) -> None:
        self._paths: list[Path] = []
        super().__init__([NAME])
        self.setApplicationName(NAME)
        self.setDesktopFileName(NAME)  # Wayland finds the window's icon by it.
        self._pause = timer(self, 50, self._hand_over)  # Each of several files comes on its own.

    def show_at_once(self, window: QWidget) -> None:
        """Get a window painted before the event loop runs. Keys and clicks wait for that."""
        window.show()
        deadline = QDeadlineTimer(SHOW_MS)
        while not (window.windowHandle().isExposed() or deadline.hasExpired()):
            self.processEvents(QEventLoop.ProcessEventsFlag.ExcludeUserInputEvents)
        window.repaint()

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent) and event.file():
            self._paths.append(Path(event.file()))
            self._pause.start()
            return True
        return super().event(event)

    def _hand_over(self) -> None:
        paths, self._paths = self._paths, []
        self.files_given.emit(paths)
