"""Gathers the choosers and the facts for the window."""

from functools import partial

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QMenu, QWidget

from mshi_desktop.core.reading import Reading
from mshi_desktop.gui.sources.bar import SourceBar
from mshi_desktop.gui.sources.channels import ChannelPanel
from mshi_desktop.gui.sources.facts import FactsPanel
from mshi_desktop.gui.sources.parts import Parts
from mshi_desktop.gui.sources.planes import Planes
from mshi_desktop.gui.widgets import LINE, Entry, action
lazy from mshi_desktop.gui.window import MainWindow


class Sources(QObject):
    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._editor = editor = window.editor
        opening, view = window.opening, window.view
        self.planes = planes = Planes(window.session, editor, view, window.projects, opening)
        self.parts = Parts(window, editor, planes, opening, window.workers)
        self.channels = ChannelPanel(window, window.session, editor, view)
        self.facts = FactsPanel(window, editor, planes, window.workers)
        tip = "Name and colour the channels, and choose those that decide the outlines"
        self.show_channels = action(
            self, "C&hannels…", partial(_bring_up, self.channels), "Ctrl+Shift+H", tip=tip
        )
        self.show_facts = action(self, "&Facts…", partial(_bring_up, self.facts), "Ctrl+I")
        self.bar = SourceBar(view, planes, self.show_channels)
        """Lies between the image and the timeline."""
        plane_menu = QMenu("&Plane", window)
        plane_menu.addActions(planes.entries)
        ask = partial(opening.ask_for_files, "Open as Channels", lambda paths: opening.open(*paths))
        self.file_entries: list[Entry] = [action(self, "Open as &Channels…", ask)]
        self.image_entries: list[Entry] = [
            self.show_facts,
            self.show_channels,
            self.parts.choose,
            LINE,
            plane_menu,
        ]
        """These need an image."""

    @property
    def reading(self) -> Reading:
        """What reads another file as the open one was read, with the user's pixel size."""
        assert self._editor.work
        return self._editor.work.project.reading


def _bring_up(panel: QWidget) -> None:
    panel.show()
    panel.raise_()
    panel.activateWindow()
