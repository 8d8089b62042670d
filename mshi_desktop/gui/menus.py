"""The menus and the toolbar, as tables of the actions that the features offer."""

from collections.abc import Sequence
from importlib.metadata import version
from typing import TYPE_CHECKING

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QMessageBox, QSizePolicy, QToolBar, QToolButton, QWidget

from mshi_desktop.assets import samples
from mshi_desktop.gui.theme import icon
from mshi_desktop.gui.widgets import action, make

if TYPE_CHECKING:
    from mshi_desktop.gui.window import MainWindow

LINE = None
Entry = QAction | QMenu | None


def add_menus(window: "MainWindow") -> list[QAction]:
    """Fill the menu bar and the toolbar. Return the actions that need an image."""
    opening, image, playback, form = window.opening, window.image, window.playback, window.form
    toggles = image.overlays.toggles
    leave = action(window, "&Quit", window.close, "Ctrl+Q")
    about = action(window, "&About MSHi Desktop", lambda: _show_about(window))
    themes = _menu(window, "T&heme", window.themes.choices.actions())
    panels = _menu(window, "&Panels", [dock.toggleViewAction() for dock in window.docks])
    moves = [
        playback.play,
        playback.back,
        playback.forward,
        playback.first,
        playback.rest,
        playback.loop,
    ]
    zooms = [image.fit, image.actual, image.zoom_in, image.zoom_out]
    looks = [image.contrast_menu, image.changes, LINE, *toggles.values(), image.overlay_menu]

    menus: dict[str, list[Entry]] = {
        "&File": [
            opening.choose,
            opening.recent,
            opening.samples,
            LINE,
            window.saving.menu,
            LINE,
            leave,
        ],
        "&Edit": [opening.paste],
        "&Segment": [form.run, form.stop, LINE, *moves],
        "&View": [*zooms, LINE, *looks, LINE, themes, panels],
        "&Help": [about],
    }
    for title, entries in menus.items():
        window.menuBar().addMenu(_menu(window, title, entries))

    for menu, name, tip in (
        (opening.samples, "samples", "Open a sample image"),
        (image.contrast_menu, "contrast", "Choose which values are black and white"),
        (image.overlay_menu, "layers", "Choose the overlays and their opacities"),
        (window.saving.menu, "save", "Write the result to a file"),
    ):
        menu.setIcon(icon(name))
        menu.menuAction().setIconVisibleInMenu(False)
        menu.menuAction().setToolTip(tip)
    left = [opening.choose, opening.samples, LINE, image.fit, image.actual, image.contrast_menu]
    left += [image.changes, LINE, toggles["outlines"], toggles["graph"], image.overlay_menu]
    window.addToolBar(_toolbar(left, [window.saving.menu]))
    return [_as_action(entry) for entry in (*moves, *zooms, *looks, window.saving.menu) if entry]


def _as_action(entry: QAction | QMenu) -> QAction:
    return entry.menuAction() if isinstance(entry, QMenu) else entry


def _fill(holder: QMenu | QToolBar, entries: Sequence[Entry]) -> None:
    for entry in entries:
        if entry is None:
            holder.addSeparator()
        else:
            holder.addAction(_as_action(entry))


def _menu(parent: QWidget, title: str, entries: Sequence[Entry]) -> QMenu:
    menu = QMenu(title, parent)
    _fill(menu, entries)
    return menu


def _toolbar(left: Sequence[Entry], right: Sequence[Entry]) -> QToolBar:
    bar = make(QToolBar, "Toolbar", objectName="toolbar", movable=False, iconSize=QSize(18, 18))
    bar.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    bar.toggleViewAction().setVisible(False)
    gap = QWidget()
    gap.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
    _fill(bar, left)
    bar.addWidget(gap)
    _fill(bar, right)
    for button in bar.findChildren(QToolButton):
        button.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
    return bar


def _show_about(window: QWidget) -> None:
    box = make(QMessageBox, window, windowTitle="About MSHi Desktop")
    box.setIconPixmap(window.windowIcon().pixmap(56))
    box.setText(f"MSHi Desktop {version('mshi-desktop')}, under the MIT licence")
    box.setInformativeText("\n".join(f"{s.title}: {s.credit}" for s in samples().values()))
    box.finished.connect(box.deleteLater)
    box.open()
