"""The picked objects' category, and for a single one its name and note."""

from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPixmap
from PySide6.QtWidgets import (
    QComboBox,
    QLineEdit,
    QPlainTextEdit,
    QWidget,
)

from mshi_desktop.core.editing import correcting
from mshi_desktop.core.objects.project import Category
from mshi_desktop.drawing import words
from mshi_desktop.drawing.palette import UNSORTED
from mshi_desktop.gui.commands import Commands
from mshi_desktop.gui.state.counter import Counter
from mshi_desktop.gui.state.editor import Editor
from mshi_desktop.gui.widgets import column, label, make, row

NO_CATEGORY = Category(0, "No category", UNSORTED)


class ObjectForm(QWidget):
    def __init__(self, editor: Editor, counter: Counter, commands: Commands) -> None:
        super().__init__()
        self._editor, self._counter = editor, counter
        self._title = label(style="heading")
        self.category = make(QComboBox, accessibleName="Category", placeholderText="Various")
        self.name = make(QLineEdit, placeholderText="Name", accessibleName="Name")
        self.note = make(
            QPlainTextEdit, placeholderText="Note", accessibleName="Note", tabChangesFocus=True
        )
        self.note.setFixedHeight(2 * self.fontMetrics().height() + 14)
        self.setLayout(
            column(
                row(self._title, self.category), self.name, self.note, margins=(0, 4, 0, 0), gap=4
            )
        )
        self.category.activated.connect(lambda: self._give(commands))
        self.name.textEdited.connect(lambda text: self._describe("name", text))
        self.note.textChanged.connect(lambda: self._describe("note", self.note.toPlainText()))
        for signal in (editor.changed, counter.changed):
            signal.connect(self._refresh)
        self.hide()

    def _give(self, commands: Commands) -> None:
        if (number := self.category.currentData()) is None:
            self._editor.apply("Category", partial(correcting.describe, category=0))
        else:
            commands.assign(number)

    def _describe(self, part: str, text: str) -> None:
        self._editor.apply(
            part.capitalize(), partial(correcting.describe, **{part: text}), run=part
        )

    def _refresh(self) -> None:
        assert self._editor.work
        picked = self._editor.work.picked_objects
        self.setVisible(bool(picked))
        if not picked or self._editor.pending:  # Letters may still be on their way.
            return
        first, single = picked[0], len(picked) == 1
        self._title.setText(
            f"Object {first.number}" if single else words.counted(len(picked), "object")
        )
        self.category.clear()
        for each in (*self._editor.work.project.categories, NO_CATEGORY):
            self.category.addItem(swatch(each.colour), each.name, each.number)
        index = self.category.findData(max(first.category, 0))
        if self._editor.work.project.recipe.rules:
            ruled = (
                self._counter.census.categories.get(first.number, 0) if self._counter.census else 0
            )
            shown = max(self.category.findData(ruled), 0)
            by_rule = (
                f"Rule: {self.category.itemText(shown)}"
                if single and not first.category
                else "By rule"
            )
            self.category.addItem(by_rule, None)
            index = index if first.category else self.category.count() - 1
        alike = all(each.category == first.category for each in picked)
        self.category.setCurrentIndex(index if alike else -1)
        for field in (self.name, self.note):
            field.setVisible(single)
        if self.name.text() != first.name:
            self.name.setText(first.name)
        if self.note.toPlainText() != first.note:
            with QSignalBlocker(self.note):
                self.note.setPlainText(first.note)


def swatch(colour: str) -> QIcon:
    pixmap = QPixmap(48, 48)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(colour))
        painter.drawRoundedRect(6, 6, 36, 36, 9, 9)
    made = QIcon(pixmap)
    made.addPixmap(pixmap, QIcon.Mode.Selected)  # Untinted in a marked row too.
    return made
