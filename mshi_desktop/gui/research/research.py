"""Gathers the research tools for the window."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QObject

from mshi_desktop.gui.widgets import Entry

if TYPE_CHECKING:
    from mshi_desktop.gui.window import MainWindow


class Research(QObject):
    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window)
        self.entries: list[Entry] = []
