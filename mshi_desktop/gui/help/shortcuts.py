"""The list of every key, read from the menus so that it cannot go stale."""

from collections.abc import Iterator

from PySide6.QtCore import QSize
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import (
    QDialog,
    QHeaderView,
    QLineEdit,
    QMainWindow,
    QMenu,
    QTreeWidget,
    QTreeWidgetItem,
)

from mshi_desktop.gui.widgets import column, make

GESTURES = [
    ("Zoom at the pointer", "Wheel"),
    ("Pan with any tool", "Space + drag, middle button"),
    ("Add", "Shift + click"),
    ("Subtract", "Right-click, Ctrl or Alt + click"),
]


def keys_by_menu(window: QMainWindow) -> dict[str, list[tuple[str, str]]]:
    """Return the (command, keys) of each menu that has any."""
    menus = {entry.iconText(): entry.menu() for entry in window.menuBar().actions()}
    found = {title: list(_keys(menu)) for title, menu in menus.items() if isinstance(menu, QMenu)}
    return {title: keys for title, keys in found.items() if keys}


def _keys(menu: QMenu) -> Iterator[tuple[str, str]]:
    for entry in menu.actions():
        title, _, shown = entry.text().replace("&", "").partition("\t")
        keys = [key.toString(QKeySequence.SequenceFormat.NativeText) for key in entry.shortcuts()]
        if isinstance(inner := entry.menu(), QMenu):
            yield from _keys(inner)
        elif key := shown or next(iter(keys), ""):
            yield " ".join(title.rstrip("…").split()), key


class Shortcuts(QDialog):
    def __init__(self, window: QMainWindow) -> None:
        super().__init__(window)
        self.setWindowTitle("Keyboard Shortcuts")
        self.search = make(QLineEdit, placeholderText="Search", accessibleName="Search")
        self.list = make(
            QTreeWidget, columnCount=2, headerHidden=True, accessibleName="Commands and their keys"
        )
        bold = self.font()
        bold.setBold(True)
        for title, keys in {**keys_by_menu(window), "Mouse": GESTURES}.items():
            group = QTreeWidgetItem(self.list, [title])
            group.setFont(0, bold)
            group.addChildren([QTreeWidgetItem(list(pair)) for pair in keys])
        self.list.expandAll()
        self.list.header().setSectionResizeMode(0, QHeaderView.ResizeMode.ResizeToContents)
        self.setLayout(column(self.search, self.list, margins=(12, 12, 12, 12), gap=8))
        self.resize(QSize(500, 620).boundedTo(self.screen().availableSize() * 0.9))
        self.search.textChanged.connect(self._narrow)
        self.finished.connect(self.deleteLater)

    def _narrow(self, wanted: str) -> None:
        for group in _children(self.list.invisibleRootItem()):
            for row in _children(group):
                words = " ".join([group.text(0), row.text(0), row.text(1)])
                row.setHidden(wanted.strip().casefold() not in words.casefold())
            group.setHidden(all(row.isHidden() for row in _children(group)))


def _children(item: QTreeWidgetItem) -> list[QTreeWidgetItem]:
    return list(filter(None, map(item.child, range(item.childCount()))))
