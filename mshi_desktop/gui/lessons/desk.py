"""The widgets of a lesson, and how each page arranges them in the window."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QCheckBox, QMenu, QPushButton, QToolBar, QToolButton, QWidget

from mshi_desktop.gui.lessons.sheet import Sheet
from mshi_desktop.gui.panels.board import Board
from mshi_desktop.gui.theme import icon
from mshi_desktop.gui.widgets import (
    LEFT,
    RIGHT,
    STRETCH,
    ShortenedLabel,
    column,
    label,
    make,
    row,
    tool_button,
)
from mshi_desktop.lessons.page import Page
lazy from mshi_desktop.gui.window import MainWindow

WIDTH, SIDE_WIDTH = 384, 350


class Desk:
    def __init__(self, window: MainWindow, back: QAction, onward: QAction, exports: QMenu) -> None:
        self._window = window
        self.sheet, self.heading, self.count = (
            Sheet(),
            ShortenedLabel("muted"),
            label(style="muted"),
        )
        self.own = make(QCheckBox, "My image", toolTip="Use your own image instead of the sample")
        self.back, self.onward = make(QPushButton, "Back"), make(QPushButton, objectName="primary")
        for button, command in ((self.back, back), (self.onward, onward)):
            button.clicked.connect(command.trigger)
            button.setToolTip(command.toolTip())
        export = make(
            QToolButton, icon=icon("save"), toolTip="Export this page", accessibleName="Export"
        )
        export.setMenu(exports)
        export.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        commands = window.learning.presentation.toggle, window.learning.leave
        top = row(self.heading, export, *map(tool_button, commands), margins=(8, 0, 0, 0), gap=0)
        top.setStretch(0, 1)
        foot = row(self.own, STRETCH, self.count, self.back, self.onward, margins=(14, 4, 12, 8))
        self._whole = whole = QWidget()
        whole.setLayout(column(self.sheet, foot, gap=0))
        self.dock = window.add_dock("Lesson", whole, LEFT, top, titled=False)

        self.middle, self.side = Board(window.themes), Board(window.themes)
        self._middle_page = QWidget()
        self._middle_page.setLayout(column(self.middle, margins=(14, 12, 14, 10)))
        holder = QWidget()
        holder.setLayout(column(self.side, margins=(4, 0, 4, 6)))
        self._side_dock = window.add_dock("Figures", holder, RIGHT, row(), titled=False)
        for bar in (*window.findChildren(QToolBar), window.toolbox):
            bar.hide()

    def arrange(self, holder: object, page: Page, has_panels: bool) -> None:
        """Show only what the page needs."""
        window, live = self._window, page.live
        margin = round(24 * (window.themes.current.weight - 1))
        self._whole.setContentsMargins(margin, margin, margin, 0)
        window.status.describing = live is not None
        window.status.notify("")
        sides = [dock for dock in window.docks if live and dock.objectName() in live.docks]
        sides += [self._side_dock] * bool(live and has_panels)
        window.stage.lend(
            holder, window.work_page if live else self._middle_page, [self.dock, *sides]
        )
        widths = [
            round(window.themes.current.weight * n) for n in (WIDTH, *[SIDE_WIDTH] * len(sides))
        ]
        window.resizeDocks([self.dock, *sides], widths, Qt.Orientation.Horizontal)
        heights = [100 if dock.objectName() != "Entropy" else 140 for dock in sides]
        window.resizeDocks(sides, heights, Qt.Orientation.Vertical)
