import re

import pytest
from PySide6.QtWidgets import QApplication


class Learner:
    """Works the lesson's window, as `user` works the first one."""

    def __init__(self, user):
        self.user, self.home = user, user.window

    def start(self, number):
        self.home.learning.starts[number - 1].trigger()
        self.tutor = self.home.learning.tutor
        self.window, self.desk = self.tutor.window, self.tutor.desk
        self.settle()

    def settle(self):
        tutor, window = self.tutor, self.window
        busy = lambda: tutor.busy or window.session.running or window.image.painter.busy  # noqa: E731
        for _ in range(2):
            QApplication.processEvents()
            self.user.until(lambda: not (busy() or window.workers.busy))
        assert not window.banner.isVisible(), window.banner.text.text()
        assert tutor.findings

    def click(self, widget, place=None):
        self.user.click(widget, place)
        self.window.playback.play.setChecked(False)
        self.settle()

    def key(self, key, **how):
        self.user.qtbot.keyClick(self.window.focusWidget() or self.window, key, **how)
        self.settle()

    def turn(self, **knobs):
        """Move the knobs, and return the numbers that follow."""
        for name, value in knobs.items():
            control = self.desk.sheet.knobs[name][1]
            control.activated.emit(value) if hasattr(control, "activated") else control.setValue(
                value
            )
        self.settle()
        return self.numbers

    @property
    def numbers(self):
        return self.tutor.findings.numbers

    @property
    def text(self):
        return re.sub("<[^>]*>", "", self.desk.sheet.text)


@pytest.fixture
def learner(user):
    return Learner(user)
