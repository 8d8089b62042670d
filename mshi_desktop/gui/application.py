"""The application, as the desktop knows it."""

from pathlib import Path

from PySide6.QtCore import QEvent, Signal
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication

from mshi_desktop.gui.widgets import timer

NAME = "mshi-desktop"


class Application(QApplication):
    files_given = Signal(list)
    """Paths. macOS hands over a double-clicked file as an event, and not as an argument."""

    def __init__(self) -> None:
        self._paths: list[Path] = []
        super().__init__([NAME])
        self.setApplicationName(NAME)
        self.setDesktopFileName(NAME)  # Wayland finds the window's icon by it.
        self._pause = timer(self, 50, self._hand_over)  # Each of several files comes on its own.

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent) and event.file():
            self._paths.append(Path(event.file()))
            self._pause.start()
            return True
        return super().event(event)

    def _hand_over(self) -> None:
        paths, self._paths = self._paths, []
        self.files_given.emit(paths)
