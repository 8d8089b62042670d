"""The middle of the window, and the docks that go with what it shows."""

from collections.abc import Collection

from PySide6.QtCore import QByteArray, Signal
from PySide6.QtWidgets import QDockWidget, QMainWindow, QStackedWidget, QWidget


class Stage(QStackedWidget):
    """A feature may borrow it, and the user's own arrangement comes back afterwards."""

    changed = Signal()

    def __init__(self, window: QMainWindow) -> None:
        super().__init__()
        self._window = window
        self._usual: tuple[QWidget, QByteArray] | None = None
        self.holder: object = None
        """Whoever has borrowed it."""
        self.setMinimumSize(420, 300)  # Or the row of samples would widen the window.

    def lend(self, holder: object, page: QWidget, docks: Collection[QDockWidget]) -> None:
        """Show this page and only these docks."""
        current = self.currentWidget()
        assert current
        self._usual = self._usual or (current, self._window.saveState())
        if self.indexOf(page) < 0:
            self.addWidget(page)
        self.setCurrentWidget(page)
        self._show_only(docks)
        if holder is not self.holder:
            self.holder = holder
            self.changed.emit()

    def give_back(self, holder: object) -> None:
        if self._usual and holder is self.holder:
            (page, docks), self._usual, self.holder = self._usual, None, None
            self.setCurrentWidget(page)
            self._show_only(())
            self._window.restoreState(docks)
            self.changed.emit()

    def _show_only(self, docks: Collection[QDockWidget]) -> None:
        for dock in self._window.findChildren(QDockWidget):
            dock.setVisible(dock in docks)

    def usual_docks(self) -> QByteArray:
        return self._usual[1] if self._usual else self._window.saveState()
