from importlib.metadata import version
from pathlib import Path

import numpy as np
import PySide6
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QLabel, QWidget

from mshi_desktop.assets import samples
from mshi_desktop.cli.main import main as command
from mshi_desktop.files.libraries import libraries
from mshi_desktop.gui.help.about import About
from mshi_desktop.gui.main import main as desktop


@pytest.fixture
def about(qtbot):
    window = QWidget()
    qtbot.addWidget(window)
    dialog = About(window)
    dialog.open()
    yield dialog
    dialog.accept()


def test_about_shows_our_licence_first_and_qts_on_request(about, qtbot):
    ours = (Path(__file__).parents[2] / "LICENSE").read_text("utf-8")
    assert about.terms.toPlainText() == ours.rstrip()
    qtbot.keyClicks(about.list, "Qt")
    row = about.list.currentItem()
    assert [row.text(1), row.text(2)] == [PySide6.__version__, "LGPL-3.0"]
    assert "GNU LESSER GENERAL PUBLIC LICENSE" in about.terms.toPlainText()
    assert "GNU GENERAL PUBLIC LICENSE" in about.terms.toPlainText()


def test_about_credits_every_sample(about, qtbot):
    qtbot.mouseClick(about.tabs.group.button(1), Qt.MouseButton.LeftButton)
    shown = {each.text() for each in about.findChildren(QLabel) if each.isVisible()}
    assert {sample.credit for sample in samples().values()} <= shown


def test_about_copies_the_versions(about, qtbot):
    qtbot.mouseClick(about.copy, Qt.MouseButton.LeftButton)
    assert f"numpy {np.__version__}" in QApplication.clipboard().text().splitlines()


def test_the_libraries_are_those_that_run_and_not_those_that_test():
    listed = {each.name.lower(): each for each in libraries()}
    assert {"numba", "llvmlite", "kiwisolver", "distributed"} <= listed.keys()
    assert not {"pytest", "scikit-image", "pandas"} & listed.keys()
    assert "BSD" in listed["scipy"].licence and len(listed["scipy"].licence) < 60
    assert "Redistribution and use" in listed["scipy"].terms()


@pytest.mark.parametrize(("name", "main"), [("mshi", command), ("mshi-desktop", desktop)])
def test_both_commands_tell_their_version(name, main, capsys):
    with pytest.raises(SystemExit, match="0"):
        main(["--version"])
    assert capsys.readouterr().out == f"{name} {version('mshi-desktop')}\n"
