"""Gathers the choosers and the facts for the window."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from mshi_desktop.gui.widgets import Entry

if TYPE_CHECKING:
    from mshi_desktop.gui.window import MainWindow


class Sources(QObject):
    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window)
        self.bar = QWidget()
        """Lies between the image and the timeline."""
        self.bar.hide()
        self.file_entries: list[Entry] = []
        self.image_entries: list[Entry] = []
        """These need an image."""
