"""Presentation mode: the whole screen, large type, thick lines, and a slide remote's keys."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication, QWidget

from mshi_desktop.gui.widgets import action, make, timer
lazy from mshi_desktop.gui.window import MainWindow

Key = Qt.Key
ONWARD = (Key.Key_PageDown, Key.Key_Right, Key.Key_Down, Key.Key_Space)
BACK = (Key.Key_PageUp, Key.Key_Left, Key.Key_Up)
BLANK = (Key.Key_B, Key.Key_Period)
SIZES = {"*": 1, "#sheet QLabel, #sheet QPushButton": 1.2, "#sheet QLabel#page": 1.7}
PLAIN_SCREEN = 1120, 630  # The usual type would fill a screen of this size.


class Presentation(QObject):
    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._window = window
        tip = "Present on the whole screen"
        self.toggle = action(self, "&Present", self._set, ["F5", "Shift+F5"], "present", tip, True)
        self.turn: Callable[[int], object] = window.timeline_cursor.step
        """What the remote's two main keys do. Shift and an arrow always step the timeline."""
        self._scale_soon = timer(self, 0, self._scale)
        self.blind = make(QWidget, window, styleSheet="background: black", visible=False)
        self.blind.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)

    def _set(self, presenting: bool) -> None:
        window, application = self._window, QApplication.instance()
        assert application
        if presenting:
            window.addActions(window.menuBar().actions())  # A hidden bar's shortcuts are dead.
            application.installEventFilter(self)
            window.stage.changed.connect(self._scale_soon.start)
        else:
            application.removeEventFilter(self)
            window.stage.changed.disconnect(self._scale_soon.start)
            for menu in window.menuBar().actions():
                window.removeAction(menu)
        for bar in (window.menuBar(), window.statusBar()):
            bar.setVisible(not presenting)
        self.blind.hide()
        # Only this flag changes, so that a maximised window comes back maximised.
        state, full = window.windowState(), Qt.WindowState.WindowFullScreen
        window.setWindowState(state | full if presenting else state & ~full)
        if presenting:  # Larger type widens the docks, so they are noted first and restored last.
            window.stage.present(True)
        self._scale()
        if not presenting:
            window.stage.present(False)

    def _scale(self) -> None:
        """Size the type and the lines for the window, which reaches the screen's size late."""
        window, presenting = self._window, self.toggle.isChecked()
        weight = min(window.width() / PLAIN_SCREEN[0], window.height() / PLAIN_SCREEN[1])
        weight = max(1.1, weight) if presenting else 1
        points = QApplication.font().pointSizeF() * weight
        sizes = (f"{part} {{ font-size: {n * points:.1f}pt; }}" for part, n in SIZES.items())
        window.setStyleSheet(" ".join(sizes) * presenting)
        if presenting:
            sides = [dock for dock in window.docks if dock.isVisible()]
            window.resizeDocks(sides, [window.width() // 3] * len(sides), Qt.Orientation.Horizontal)
        window.themes.set_weight(weight)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:  # noqa: N802
        if watched is self._window and event.type() == QEvent.Type.Resize:
            self._scale_soon.start()
        if not (isinstance(event, QKeyEvent) and isinstance(watched, QWidget)):
            return False
        key, window = event.key(), self._window
        if watched.window() is not window or key not in (*ONWARD, *BACK, *BLANK, Key.Key_Escape):
            return False
        event.accept()  # As an override, this keeps the key from its usual command.
        if event.type() != QEvent.Type.KeyPress:
            return True
        if self.blind.isVisible() or key in BLANK:
            self.blind.setGeometry(window.rect())
            self.blind.setVisible(self.blind.isHidden())
            self.blind.raise_()
        elif key == Key.Key_Escape:
            self.toggle.setChecked(False)
        else:
            stepping = event.modifiers() & Qt.KeyboardModifier.ShiftModifier
            (window.timeline_cursor.step if stepping else self.turn)(1 if key in ONWARD else -1)
        return True
