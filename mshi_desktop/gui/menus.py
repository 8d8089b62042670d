"""The menus and the toolbar, as tables of the actions that the features offer."""

from collections.abc import Sequence

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QSizePolicy, QToolBar, QToolButton, QWidget

from mshi_desktop.gui.help.about import About
from mshi_desktop.gui.help.shortcuts import Shortcuts
from mshi_desktop.gui.theme import icon
from mshi_desktop.gui.tools.select import SelectTool
from mshi_desktop.gui.tools.survey import AreaPolygonTool, AreaRectangleTool, ScaleTool
from mshi_desktop.gui.tools.toolbox import EVERYDAY
from mshi_desktop.gui.widgets import LINE, Entry, action, make
lazy from mshi_desktop.gui.window import MainWindow


def add_menus(window: MainWindow) -> list[QAction]:
    """Fill the menu bar and the toolbar. Return the actions that need an image."""
    opening, image, playback, form = window.opening, window.image, window.playback, window.form
    editor, commands, tools, projects = (
        window.editor,
        window.commands,
        window.toolbox,
        window.projects,
    )
    toggles, choices, export = image.overlays.toggles, tools.choices, window.exporting.menu
    leave = action(
        window, "&Quit", lambda: window.learning.go_home((window.home or window).close), "Ctrl+Q"
    )
    about = action(window, "&About MSHi Desktop", lambda: About(window).open())
    keys = action(window, "&Keyboard Shortcuts", lambda: Shortcuts(window).open(), "Ctrl+/")
    themes = _menu(window, "T&heme", window.themes.choices.actions())
    panels = _menu(window, "&Panels", [dock.toggleViewAction() for dock in window.docks])
    area = _menu(
        window,
        "&Area of Interest",
        [choices[AreaRectangleTool], choices[AreaPolygonTool], tools.whole_area],
    )
    scale = _menu(window, "Set S&cale", [tools.typed_scale, choices[ScaleTool], tools.own_scale])

    others = [window.folders.choose, *window.sources.file_entries]
    opens = [opening.choose, *others, opening.recent, opening.samples]
    pictures: list[Entry] = [*window.sources.image_entries, LINE, area, scale]
    research = window.research.entries
    saves: list[Entry] = [projects.save, projects.save_as, export]
    everyday = [choices[kind] for kind in EVERYDAY]
    selecting = [
        commands.keep,
        commands.keep_parts,
        tools.grow,
        tools.shrink,
        commands.similar,
        commands.pick_all,
        tools.cancel,
    ]
    correcting = [commands.merge, commands.fill, commands.smooth, commands.delete, editor.taking]
    objects: list[Entry] = [
        commands.find_objects,
        commands.take_classes,
        LINE,
        *selecting,
        LINE,
        *correcting,
        LINE,
        _menu(window, "&Category", commands.numbered),
    ]
    moves = [
        playback.play,
        playback.back,
        playback.forward,
        playback.first,
        playback.rest,
        playback.loop,
    ]
    presets = [form.preset.save, form.preset.forget]
    zooms = [image.fit, image.actual, image.zoom_in, image.zoom_out]
    looks: list[Entry] = [
        image.contrast_menu,
        image.changes,
        LINE,
        *toggles.values(),
        image.overlay_menu,
    ]
    comparing = [window.comparing.toggle, window.comparing.pin]
    for entry in (*everyday, *objects, *moves, *area.actions(), choices[ScaleTool], image.changes):
        if isinstance(entry, QAction):  # Nobody should change what they cannot see.
            entry.triggered.connect(window.comparing.leave)
    menus: dict[str, Sequence[Entry]] = {
        "&File": [*opens, LINE, *saves, *window.exporting.file_entries, LINE, leave],
        "&Edit": [
            editor.undo,
            editor.redo,
            LINE,
            *window.exporting.edit_entries,
            opening.paste,
            LINE,
            *everyday,
        ],
        "&Image": pictures,
        "&Segment": [form.run, form.stop, LINE, *presets, LINE, *moves, LINE, *research],
        "&Objects": objects,
        "Fol&der": window.folders.entries,
        "&View": [*zooms, LINE, *looks, LINE, *comparing, LINE, themes, panels],
        "&Learn": window.learning.entries,
        "&Help": [keys, about],
    }
    for title, entries in menus.items():
        window.menuBar().addMenu(_menu(window, title, entries))

    for menu, name, tip in (
        (opening.samples, "samples", "Open a sample image"),
        (image.contrast_menu, "contrast", "Contrast: which values are black and white"),
        (image.overlay_menu, "layers", "Overlays and their opacities"),
    ):
        menu.setIcon(icon(name))
        menu.menuAction().setIconVisibleInMenu(False)
        menu.menuAction().setToolTip(tip)
    viewing: list[QAction | QMenu] = [
        image.fit,
        image.actual,
        image.contrast_menu,
        image.changes,
        image.overlay_menu,
    ]
    for entry in (*everyday, *viewing):  # These show only their icon.
        if entry is not choices[SelectTool]:
            _as_action(entry).setPriority(QAction.Priority.LowPriority)
    left: list[Entry] = [
        opening.choose,
        opening.samples,
        LINE,
        *everyday,
        commands.find_objects,
        LINE,
    ]
    window.addToolBar(
        _toolbar(
            [*left, toggles["outlines"], toggles["graph"], comparing[0], *viewing],
            [window.exporting.choose],
        )
    )
    needy = (*saves, *everyday, *objects, *pictures, *research, *moves, *zooms, *looks, *comparing)
    return [_as_action(entry) for entry in needy if entry]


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
        if not button.defaultAction():  # It opens what does not fit. Qt's own arrow is black.
            button.setIcon(icon("forward"))
            button.setAccessibleName("More commands")
    return bar
