"""The middle of the window, and the docks that go with what it shows."""

from collections.abc import Collection

from PySide6.QtCore import QByteArray, Signal
from PySide6.QtWidgets import QDockWidget, QStackedWidget, QToolBar, QWidget

lazy from mshi_desktop.gui.window import MainWindow

NOT_PRESENTED = ("Settings", "Categories", "Table")


class Stage(QStackedWidget):
    """It may be borrowed or presented, and the user's own arrangement comes back afterwards."""

    changed = Signal()

    def __init__(self, window: MainWindow) -> None:
        super().__init__()
        self._window = window
        self._usual: tuple[QWidget, QByteArray] | None = None
        self.holder: object = None
        """Whoever has borrowed it."""
        self.presenting = False
        self.setMinimumSize(420, 300)  # Or the row of samples would widen the window.

    def lend(self, holder: object, page: QWidget, docks: Collection[QDockWidget]) -> None:
        """Show this page and only these docks."""
        self._set_aside()
        if self.indexOf(page) < 0:
            self.addWidget(page)
        self.setCurrentWidget(page)
        self._show_only(docks)
        if holder is not self.holder:
            self.holder = holder
            self.changed.emit()

    def give_back(self, holder: object) -> None:
        if holder is self.holder:
            self.holder = None
            self._bring_back()
            self.changed.emit()

    def present(self, presenting: bool) -> None:
        """Hide the toolbar and, unless a borrower has chosen them, the docks that are for work."""
        if presenting:
            self._set_aside()
        self.presenting = presenting
        self._bring_back()

    def _set_aside(self) -> None:
        current = self.currentWidget()
        assert current
        self._usual = self._usual or (current, self._window.saveState())

    def _bring_back(self) -> None:
        """Restore as much of the user's arrangement as nothing else has a claim on."""
        window = self._window
        if self._usual and not self.holder:
            self.setCurrentWidget(self._usual[0])
            self._show_only(())
            window.restoreState(self._usual[1])
            if self.presenting:
                for dock in (each for each in window.docks if each.objectName() in NOT_PRESENTED):
                    dock.hide()
            else:
                self._usual = None
        for bar in (*window.findChildren(QToolBar), window.toolbox):
            bar.setVisible(not (self.presenting or window.home))

    def _show_only(self, docks: Collection[QDockWidget]) -> None:
        for dock in self._window.findChildren(QDockWidget):
            dock.setVisible(dock in docks)

    def usual_docks(self) -> QByteArray:
        return self._usual[1] if self._usual else self._window.saveState()
