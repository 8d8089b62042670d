"""Gathers the research tools for the window."""

from functools import cached_property

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QDialog

from mshi_desktop.gui.research.clouds import CloudWindow
from mshi_desktop.gui.research.compression import CompressionWindow
from mshi_desktop.gui.research.proposals import ProposalTool
from mshi_desktop.gui.tools.select import PanTool
from mshi_desktop.gui.widgets import Entry, action
lazy from mshi_desktop.gui.window import MainWindow


class Research(QObject):
    """Its windows are built when first asked for, so that they cost the start nothing."""

    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._window = window
        tool, choice = window.toolbox.tools[ProposalTool], window.toolbox.choices[ProposalTool]
        assert isinstance(tool, ProposalTool)
        choice.toggled.connect(tool.set_active)
        self.proposals = tool
        self.entries: list[Entry] = [
            choice,
            action(self, "&Graph Entropy…", self._compare),
            action(self, "Co&mpression…", lambda: _bring_forward(self.compression)),
        ]

    @cached_property
    def clouds(self) -> CloudWindow:
        window = self._window
        made = CloudWindow(window, window.view, window.workers.new("clouds"), window.themes)
        corner = window.geometry().topRight()  # Over the docks, and clear of the image.
        made.move(corner.x() - made.width() - 8, corner.y() + 70)
        return made

    @cached_property
    def compression(self) -> CompressionWindow:
        window, worker = self._window, self._window.workers.new("compressor")
        return CompressionWindow(window, window.view, worker, window.themes)

    def _compare(self) -> None:
        self._window.toolbox.choose(PanTool)  # The tool whose clicks pick regions and objects.
        _bring_forward(self.clouds)


def _bring_forward(dialog: QDialog) -> None:
    dialog.show()
    dialog.raise_()
    dialog.activateWindow()
