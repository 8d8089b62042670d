"""A channel's colour as an icon, and the menu that chooses it."""

from collections.abc import Callable
from functools import cache, partial

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPen, QPixmap
from PySide6.QtWidgets import QColorDialog, QMenu, QWidget

from mshi_desktop.drawing.palette import STAINS, WHITE
from mshi_desktop.gui.widgets import action

NAMES = ("Green", "Magenta", "Azure", "Orange", "Cyan", "Yellow", "Red", "Blue", "Grey")
COLOURS = dict(zip(NAMES, (*STAINS, "#0000ff", WHITE), strict=True))
SIDE = 48  # Sharp at three times the size of an icon.


@cache
def swatch(colour: str, filled: bool = True) -> QIcon:
    pixmap = QPixmap(SIDE, SIDE)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(QColor(colour).darker(150), 3 if filled else 5))
        if filled:
            painter.setBrush(QColor(colour))
        painter.drawEllipse(QRectF(8, 8, SIDE - 16, SIDE - 16))
    made = QIcon(pixmap)
    made.addPixmap(pixmap, QIcon.Mode.Selected)  # Or Qt tints it in a selected row.
    return made


def colour_menu(parent: QWidget, current: str, choose: Callable[[str], object]) -> QMenu:
    def ask() -> None:
        dialog = QColorDialog(QColor(current), parent)
        dialog.colorSelected.connect(lambda colour: choose(colour.name()))
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()

    menu = QMenu(parent)
    for name, colour in COLOURS.items():
        entry = action(menu, name, partial(choose, colour))
        entry.setIcon(swatch(colour))
        menu.addAction(entry)
    menu.addAction(action(menu, "Other…", ask))
    menu.aboutToHide.connect(menu.deleteLater)
    return menu
