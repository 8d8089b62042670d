"""The ways into a lesson and out of it.

A lesson runs in a second window that takes the first one's place. The user's project, undo list
and result therefore stay exactly as they were.
"""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QToolButton

from mshi_desktop.gui.lessons.presentation import Presentation
from mshi_desktop.gui.widgets import LINE, Entry, action, tool_button
from mshi_desktop.lessons.words import lessons
lazy from mshi_desktop.gui.lessons.tutor import Tutor
lazy from mshi_desktop.gui.window import MainWindow


class Learning(QObject):
    def __init__(self, window: MainWindow, twin: Callable[[], MainWindow]) -> None:
        super().__init__(window)
        self._window, self._twin = window, twin
        self.tutor: Tutor | None = None
        """It is made with the second window, and both windows then know it."""
        self.presentation = Presentation(window)
        self.starts = [
            action(self, f"&{n}  {lesson.title}", partial(self.start, n), "F1" * (n == 1))
            for n, lesson in enumerate(lessons(), 1)
        ]
        self.leave = action(self, "&Leave the Lesson", self.go_home, "Ctrl+W", "close")
        self.leave.setEnabled(window.home is not None)
        self.entries: list[Entry] = [*self.starts, LINE, self.presentation.toggle, self.leave]

    def help_button(self, number: int) -> QToolButton:
        tip = f"Lesson {number}: {lessons()[number - 1].title}"
        button = tool_button(action(self, tip, partial(self.start, number), "", "help", tip))
        button.setObjectName("help")
        return button

    def start(self, number: int) -> None:
        window = self._window
        if self.tutor is None:
            twin = self._twin()
            window.destroyed.connect(twin.deleteLater)
            self.tutor = twin.learning.tutor = Tutor(twin)
            window.session.opened.connect(self._offer_late)
        if window.home is None:
            self.tutor.offer(window.session.image)
            _hand_over(window, self.tutor.window)
        self.tutor.open(number - 1)

    def go_home(self, then: Callable[[], object] | None = None) -> None:
        """Leave the lesson, once any objects that were made in it are saved or given up."""
        window, home = self._window, self._window.home

        def go() -> None:
            assert self.tutor and home
            self.tutor.end()
            _hand_over(window, home)
            if then:
                then()

        if home:
            window.projects.when_safe(go)
        elif then:
            then()

    def _offer_late(self) -> None:
        """An image that is named with a lesson on the command line arrives after its start."""
        if self.tutor and self._window.isHidden():
            self.tutor.adopt(self._window.session.image)


def _hand_over(old: MainWindow, new: MainWindow) -> None:
    presenting = old.learning.presentation.toggle.isChecked()
    old.learning.presentation.toggle.setChecked(False)
    old.playback.play.setChecked(False)
    new.themes.refresh()
    if not presenting:  # The old one has not got its own size back yet.
        new.restoreGeometry(old.saveGeometry())
    new.show()
    new.activateWindow()
    new.image.canvas.setFocus()
    old.hide()
    new.learning.presentation.toggle.setChecked(presenting and new.home is not None)
