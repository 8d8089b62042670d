"""The channels' names, colours and contrast; which are shown, and which decide the outlines."""

from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QIcon, QShowEvent
from PySide6.QtWidgets import (
    QHeaderView,
    QPushButton,
    QTreeWidget,
    QTreeWidgetItem,
    QWidget,
)

from mshi_desktop.core.editing import declaring
from mshi_desktop.core.editing.work import Work
from mshi_desktop.gui.canvas.contrast import ContrastForm
from mshi_desktop.gui.sources.swatches import colour_menu, swatch
from mshi_desktop.gui.state.editor import Editor
from mshi_desktop.gui.state.session import Session
from mshi_desktop.gui.state.view import View
from mshi_desktop.gui.widgets import STRETCH, SideWindow, column, label, make, row

NAME, SHOWN, OUTLINES = range(3)
STATES = {True: Qt.CheckState.Checked, False: Qt.CheckState.Unchecked}


class ChannelPanel(SideWindow):
    """Follows whichever image the window shows."""

    def __init__(self, window: QWidget, session: Session, editor: Editor, view: View) -> None:
        super().__init__(window)
        self.setWindowTitle("Channels")
        self._session, self._editor, self._view = session, editor, view
        self._shown: object = None
        self.table = table = make(QTreeWidget, rootIsDecorated=False, accessibleName="Channels")
        table.setHeaderLabels(["Channel", "Shown", "Outlines"])
        table.headerItem().setToolTip(OUTLINES, "Whether the channel decides the outlines")
        table.header().setStretchLastSection(False)
        table.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        table.header().setSectionResizeMode(NAME, QHeaderView.ResizeMode.Stretch)
        table.setEditTriggers(QTreeWidget.EditTrigger.NoEditTriggers)
        self.contrast = ContrastForm(view, chooser=False)
        self.rename, self.colour, self.alone, self.all = buttons = [
            make(QPushButton, title, objectName="small")
            for title in ("&Rename", "&Colour", "Show &Alone", "Show A&ll")
        ]
        self.note = label("Every channel is measured, shown or not.", "muted")
        commands = row(*buttons[:2], STRETCH, *buttons[2:], margins=(8, 0, 8, 0))
        note = row(self.note, margins=(8, 0, 8, 0))
        self.setLayout(column(table, commands, self.contrast, note, margins=(4, 4, 4, 10)))
        for button in self.findChildren(QPushButton):
            button.setAutoDefault(False)  # Enter ends a name, and nothing else.
        self.resize(350, 370)

        table.itemChanged.connect(self._edited)
        table.itemDoubleClicked.connect(lambda _item, place: self._rename(place))
        table.currentItemChanged.connect(
            lambda: self.contrast.channel.setCurrentIndex(self._channel)
        )
        self.rename.clicked.connect(lambda: self._rename(NAME))
        self.colour.clicked.connect(self._offer_colours)
        self.alone.clicked.connect(lambda: self._show_only({self._channel}))
        self.all.clicked.connect(lambda: self._show_only(set(range(table.topLevelItemCount()))))
        for signal in (view.changed, session.recipe_changed):
            signal.connect(self._refresh)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._refresh()

    @property
    def _channel(self) -> int:
        return max(0, self.table.currentIndex().row())

    def _rename(self, place: int) -> None:
        if place == NAME and self.rename.isEnabled():
            self.table.edit(self.table.model().index(self._channel, NAME))

    def _edited(self, item: QTreeWidgetItem, place: int) -> None:
        assert self._view.scene
        channel, count = self.table.indexOfTopLevelItem(item), self.table.topLevelItemCount()
        ticked, name = item.checkState(place) == STATES[True], item.text(NAME)
        if place == NAME:
            self._editor.apply("Rename Channel", partial(self._renamed, channel, name))
        elif place == SHOWN:
            self._view.change(tones=self._view.scene.tones.with_shown(channel, ticked))
        else:
            chosen = {*(self._session.recipe.preparation.channels or range(1, count + 1))}
            chosen = chosen | {channel + 1} if ticked else chosen - {channel + 1}
            if chosen:
                self._session.change(channels=None if len(chosen) == count else sorted(chosen))
            else:
                self._session.failed.emit("One channel at least must decide the outlines.")
        self._shown = None  # Whatever is refused goes back.
        self._refresh()

    def _renamed(self, channel: int, name: str, work: Work) -> Work:
        work = declaring.rename_channel(work, channel, name)
        self._view.prepare(work.plane.image)
        return work

    def _offer_colours(self) -> None:
        assert self._view.scene
        channel = self._channel

        def choose(colour: str) -> None:
            assert self._view.scene
            self._view.change(tones=self._view.scene.tones.with_colour(channel, colour))

        menu = colour_menu(self, self._view.scene.tones.colours[channel], choose)
        menu.popup(self.colour.mapToGlobal(self.colour.rect().bottomLeft()))

    def _show_only(self, channels: set[int]) -> None:
        assert self._view.scene
        self._view.change(tones=self._view.scene.tones.with_only(channels))

    def _refresh(self) -> None:
        if not (self.isVisible() and (scene := self._view.scene)):
            return
        names, tones, table = scene.image.channel_names, scene.tones, self.table
        deciding, composite = (
            self._session.recipe.preparation.channels,
            scene.image.kind == "channels",
        )
        shown = names, tones.colours, tones.hidden, deciding, composite
        if shown == self._shown:
            return
        self._shown = shown
        with QSignalBlocker(table):
            if table.topLevelItemCount() != len(names):
                table.clear()
                table.addTopLevelItems([QTreeWidgetItem() for _ in names])
                table.setCurrentIndex(table.model().index(0, NAME))
            for channel, name in enumerate(names):
                item = table.topLevelItem(channel)
                assert item
                item.setFlags(item.flags() | Qt.ItemFlag.ItemIsEditable)
                item.setText(NAME, name)
                item.setIcon(NAME, swatch(tones.colours[channel]) if composite else QIcon())
                item.setCheckState(SHOWN, STATES[channel not in tones.hidden])
                item.setCheckState(OUTLINES, STATES[not deciding or channel + 1 in deciding])
        table.setColumnHidden(SHOWN, not composite)
        self.contrast.channel.setCurrentIndex(self._channel)
        for button in (self.colour, self.alone, self.all):
            button.setVisible(composite)
        self.rename.setEnabled(composite)
