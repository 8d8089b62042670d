import faulthandler
import sys

import pytest
from PySide6.QtWidgets import QApplication

from mshi_desktop.core.editing import correcting
from mshi_desktop.files.projects.loading import load_project
from mshi_desktop.gui.help.faults import Faults


@pytest.mark.qt_no_exception_capture
@pytest.mark.parametrize(
    ("error", "sentence"), [(ZeroDivisionError, "went wrong"), (MemoryError, "not enough memory")]
)
def test_a_fault_is_told_and_logged_and_loses_nothing(user, target, monkeypatch, error, sentence):
    monkeypatch.setattr(sys, "excepthook", sys.excepthook)
    monkeypatch.setattr(faulthandler, "enable", lambda file: None)  # It is pytest's.
    window, log = user.window, user.folder / "logs" / "log.txt"
    faults = Faults(window, log, window.autosave.write_now)
    user.open(target)
    user.click_at(30, 30)
    user.press("Return")
    objects = user.objects

    def fail(_work):
        raise error("<b>planted</b>")

    window.editor.apply("Fail", fail)
    user.until(lambda: faults.box)
    assert sentence in faults.box.text()
    user.answer("Copy Details")
    assert f"{error.__name__}: <b>planted</b>" in QApplication.clipboard().text()
    assert QApplication.clipboard().text() in log.read_text()
    assert user.objects == objects
    assert len(load_project(window.autosave.path)[0].plane.objects) == 1
    window.editor.apply("Delete", correcting.delete)
    user.settle()
    assert not user.objects
