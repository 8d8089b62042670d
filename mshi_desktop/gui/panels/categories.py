"""The categories, with their keys, counts, areas and rules."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import (
    QColorDialog,
    QHeaderView,
    QLineEdit,
    QTreeWidget,
    QTreeWidgetItem,
)

from mshi_desktop.core.editing import categories
from mshi_desktop.core.editing.work import Work
from mshi_desktop.core.objects.project import Category
from mshi_desktop.core.regions.measurements import area_unit, usable_size
from mshi_desktop.drawing import words
from mshi_desktop.drawing.palette import CATEGORIES
from mshi_desktop.gui.commands import Commands
from mshi_desktop.gui.panels.object_form import NO_CATEGORY, ObjectForm, swatch
from mshi_desktop.gui.state.counter import Counter
from mshi_desktop.gui.state.editor import Editor
from mshi_desktop.gui.widgets import (
    STRETCH,
    ScrollingPanel,
    action,
    column,
    label,
    make,
    row,
    tool_button,
)

KEY, NAME, COUNT, AREA = range(4)


class CategoryPanel(ScrollingPanel):
    def __init__(self, editor: Editor, counter: Counter, commands: Commands) -> None:
        super().__init__()
        self._editor, self._counter = editor, counter
        self._listed: tuple[Category, ...] = ()
        self._naming = False
        self.list = make(QTreeWidget, rootIsDecorated=False, accessibleName="Categories")
        self.list.setToolTip(
            "New objects get the marked category. Its number key gives it to the picked ones."
        )
        self.list.setHeaderLabels(["", "category", "count", "area"])
        self.list.setEditTriggers(QTreeWidget.EditTrigger.NoEditTriggers)
        header = self.list.header()
        header.setStretchLastSection(False)
        header.setMinimumSectionSize(20)
        header.setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        header.setSectionResizeMode(NAME, QHeaderView.ResizeMode.Stretch)
        self.rule = make(QLineEdit, accessibleName="Rule")
        self.rule.setToolTip(
            "<p>Objects that meet it get this category, unless given one by hand.</p>"
        )
        self.note = label(style="muted")
        self.note.setWordWrap(True)
        self.add = action(self, "Add a category", self._add, icon_name="add")
        self.recolour = action(self, "Choose its colour", self._ask_colour, icon_name="colour")
        self.remove = action(
            self,
            "Remove the category",
            lambda: self._edit("Remove Category", categories.remove),
            icon_name="remove",
        )
        self.controls = row(
            STRETCH, *map(tool_button, (self.add, self.recolour, self.remove)), gap=0
        )
        self.details = ObjectForm(editor, counter, commands)
        below = column(self.rule, self.note, self.details, margins=(12, 4, 12, 8), gap=4)
        self.hold(column(row(self.list, margins=(6, 0, 8, 0)), below, STRETCH, gap=0))

        self.list.currentItemChanged.connect(self._choose)
        self.list.itemActivated.connect(lambda item: self.list.editItem(item, NAME))
        self.list.itemChanged.connect(self._rename)
        self.rule.textEdited.connect(
            lambda text: self._edit("Rule", categories.set_rule, text, typing=True)
        )
        for signal in (editor.changed, counter.changed):
            signal.connect(self._refresh)

    @property
    def _current(self) -> Category:
        return next(
            (each for each in self._listed if each.number == self._editor.category), NO_CATEGORY
        )

    def _edit(
        self, title: str, edit: Callable[..., Work], *values: str, typing: bool = False
    ) -> None:
        number = self._current.number
        self._editor.apply(
            title, lambda work: edit(work, number, *values), (title, number) if typing else None
        )

    def _add(self) -> None:
        self.list.setFocus()  # Ends, and so keeps, a name that is being typed.
        taken = {each.number for each in self._listed}
        self._editor.category = number = min(set(range(len(taken) + 1)) - taken)
        self._editor.apply(
            "Add Category", partial(categories.add, colours=CATEGORIES, number=number)
        )
        self._naming = True

    def _choose(self, item: QTreeWidgetItem | None) -> None:
        if item:
            self._editor.category = self._listed[self.list.indexOfTopLevelItem(item)].number
            self._refresh()

    def _rename(self, item: QTreeWidgetItem) -> None:
        self._edit("Rename Category", categories.rename, item.text(NAME))
        with QSignalBlocker(self.list):  # The edit may be refused.
            item.setText(NAME, self._current.name)

    def _ask_colour(self) -> None:
        dialog = QColorDialog(QColor(self._current.colour), self)
        dialog.colorSelected.connect(
            lambda colour: self._edit("Colour", categories.recolour, colour.name())
        )
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()

    def _refresh(self) -> None:
        if (work := self._editor.work) is None:
            return
        listed, census = (*work.project.categories, NO_CATEGORY), self._counter.census
        size = usable_size(work.project.pixel_size)
        with QSignalBlocker(self.list):
            if listed != self._listed:
                self._listed = listed
                self.list.clear()
                self.list.addTopLevelItems([_item(each) for each in listed])
                height = self.list.sizeHintForRow(0) * len(listed)
                self.list.setFixedHeight(height + self.list.header().sizeHint().height() + 2)
            self.list.headerItem().setText(AREA, area_unit(size))
            for index, each in enumerate(listed):
                count, pixels = census.totals.get(each.number, (0, 0)) if census else (0, 0)
                item = self.list.topLevelItem(index)
                assert item
                item.setText(COUNT, f"{count:,}")
                item.setText(AREA, words.number(pixels * size.x * size.y))
                if each == self._current:
                    self.list.setCurrentItem(item)
        settled = self._naming and self._current.number and not self._editor.pending
        if settled and (item := self.list.currentItem()):
            self._naming = False
            self.list.editItem(item, NAME)
        self._show_rule(work)

    def _show_rule(self, work: Work) -> None:
        current, census = self._current, self._counter.census
        condition = dict(work.project.recipe.rules).get(current.name, "")
        if condition != self.rule.text().strip() and not (
            self.rule.hasFocus() and self._editor.pending
        ):
            self.rule.setText(condition)
        matches = census.matches.get(current.name, "") if census else ""
        self.note.setText(
            matches
            if isinstance(matches, str)
            else f"{matches:,} of {len(work.plane.objects):,} meet the rule"
        )
        self.note.setVisible(bool(condition))
        self.rule.setVisible(current.number > 0)
        image = work.plane.image
        channel = "" if image.kind == "grey" else f"{image.channel_names[-1]} "
        self.rule.setPlaceholderText(f"Rule: {channel}mean above 100")
        for command in (self.recolour, self.remove):
            command.setEnabled(current.number > 0)


def _item(category: Category) -> QTreeWidgetItem:
    item = QTreeWidgetItem([str(category.number) if category.number < 10 else "", category.name])
    item.setIcon(NAME, swatch(category.colour))
    for section in (KEY, COUNT, AREA):
        item.setTextAlignment(section, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
    if category.number:
        item.setFlags(item.flags() | Qt.ItemFlag.ItemIsEditable)
    return item
