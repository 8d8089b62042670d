"""Shows which values of a recipe are fixed and which automatic, before it is saved or run."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QTextDocumentFragment
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QHeaderView,
    QLineEdit,
    QPushButton,
    QTreeWidget,
    QTreeWidgetItem,
    QWidget,
)

from mshi_desktop.core.image import Image
from mshi_desktop.errors import MshiError
from mshi_desktop.files.exports import EXPORTS
from mshi_desktop.files.recipes.automatic import with_fixed
from mshi_desktop.files.recipes.plan import Plan
from mshi_desktop.gui.recipes.values import Value, values_of
from mshi_desktop.gui.widgets import STRETCH, column, label, make, row

CHECKED, UNCHECKED = Qt.CheckState.Checked, Qt.CheckState.Unchecked
EVERY, PROJECTION, ONE = range(3)
TEXT, HOW, FIX = 1, 2, 3
"""Columns of the values."""


@dataclass(frozen=True)
class Offer:
    """The window's recipe, and what its automatic values are for the open image."""

    plan: Plan
    image: Image
    unit: str
    """Of the values that the method sees, if they are not the file's."""
    chosen: Mapping[str, Any]


class RecipeDialog(QDialog):
    """The first of the `answers` is the default. Each gets the plan as it was left."""

    def __init__(
        self,
        parent: QWidget,
        title: str,
        offer: Offer,
        answers: Mapping[str, Callable[[Plan], object]],
        note: str = "",
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self._offer, plan = offer, offer.plan
        self.values, self.exports = _tree("Values", 4), _tree("Exports", 1)
        header = self.values.header()
        header.setStretchLastSection(False)
        header.setSectionResizeMode(TEXT, QHeaderView.ResizeMode.Stretch)
        header.setMinimumSectionSize(self.fontMetrics().horizontalAdvance("Automatic") + 16)
        self._rows = {
            self._row(value): value
            for value in values_of(plan, offer.chosen, offer.unit, offer.image.kind)
        }
        self.fix_all = make(QPushButton, "&Fix All", objectName="small", autoDefault=False)
        self.fix_all.setToolTip("Treat every image alike, with the values chosen for this one")
        self.planes = make(QComboBox, accessibleName="Stacks")
        self._plane = offer.image.plane if plan.every_plane else plan.reading.plane
        one = f"Only plane {self._plane + 1}" + ", projected" * plan.reading.projection
        self.planes.addItems(["Every plane", "The maximum projection", one])
        self.planes.setCurrentIndex(int(plan.reading.projection) if plan.every_plane else ONE)
        self.pair = QLineEdit(
            ", ".join(plan.handling.pair or ()), placeholderText="None, or _w1, _w2"
        )
        self.pair.setToolTip(
            "Files whose names differ only in these marks are channels of one image"
        )
        self.finding = make(QCheckBox, "Find &objects", checked=plan.handling.find_objects)
        self.finding.setToolTip("Count, measure and export objects instead of regions")
        offered = [name for name in EXPORTS if name != "classes" or plan.recipe.method.sorts]
        self._ticked = {n: QTreeWidgetItem(self.exports, [EXPORTS[n].title]) for n in offered}
        self._chose_exports = plan.handling.exports is not None
        for name, entry in self._ticked.items():
            entry.setToolTip(0, EXPORTS[name].summary)
            entry.setCheckState(0, CHECKED if name in (plan.handling.exports or ()) else UNCHECKED)
        self.note = label(note, "muted")
        self.note.setWordWrap(True)
        self._arrange(answers)

        self._refresh()
        self.fix_all.clicked.connect(self._fix_all)
        self.values.itemChanged.connect(self._refresh)
        self.finding.toggled.connect(self._refresh)
        self.exports.itemChanged.connect(lambda: setattr(self, "_chose_exports", True))
        self.finished.connect(self.deleteLater)

    def plan(self) -> Plan:
        plan, stacks, finding = (
            self._offer.plan,
            self.planes.currentIndex(),
            self.finding.isChecked(),
        )
        fixed = [
            v.name for entry, v in self._open_rows().items() if entry.checkState(FIX) == CHECKED
        ]
        ticked = [name for name, entry in self._ticked.items() if entry.checkState(0) == CHECKED]
        # An export keeps any ending that its recipe gave it.
        endings = {name.partition(".")[0]: name for name in plan.handling.exports or ()}
        handling = plan.handling.changed(
            pair=[mark.strip() for mark in self.pair.text().split(",") if mark.strip()],
            find_objects=finding,
            exports=[endings.get(name, name) for name in ticked] if self._chose_exports else None,
        )
        reading = plan.reading.changed(plane=self._plane * (stacks == ONE))
        reading = reading if stacks == ONE else reading.changed(projection=stacks == PROJECTION)
        recipe = with_fixed(plan.recipe, {name: self._offer.chosen[name] for name in fixed})
        return replace(
            plan, recipe=recipe, reading=reading, every_plane=stacks != ONE, handling=handling
        )

    def _row(self, value: Value) -> QTreeWidgetItem:
        entry = QTreeWidgetItem(self.values, [value.title, value.text, value.how])
        entry.setToolTip(0, value.help)
        entry.setToolTip(TEXT, QTextDocumentFragment.fromPlainText(value.text).toHtml())
        if value.name in self._offer.chosen:
            entry.setText(FIX, "Fix")
            entry.setCheckState(FIX, UNCHECKED)
        else:
            entry.setForeground(HOW, self.palette().placeholderText())
        return entry

    def _open_rows(self) -> dict[QTreeWidgetItem, Value]:
        """Return those that are the user's to fix."""
        rows = self._rows.items()
        return {e: v for e, v in rows if v.name in self._offer.chosen and not e.isHidden()}

    def _fix_all(self) -> None:
        for entry in self._open_rows():
            entry.setCheckState(FIX, CHECKED)

    def _refresh(self) -> None:
        finding = self.finding.isChecked()
        for entry, value in self._rows.items():
            entry.setHidden(value.of_objects and not finding)
        fixed = {entry: entry.checkState(FIX) == CHECKED for entry in self._open_rows()}
        for entry, is_fixed in fixed.items():
            entry.setText(HOW, "Fixed" if is_fixed else "Automatic")
        self.fix_all.setEnabled(not all(fixed.values()))
        if not self._chose_exports:
            usual = {"labels": True, "overlay": True, "classes": True, "objects": finding}
            for name, entry in self._ticked.items():
                entry.setCheckState(0, CHECKED if usual.get(name) else UNCHECKED)
            self._chose_exports = False

    def _arrange(self, answers: Mapping[str, Callable[[Plan], object]]) -> None:
        box = QDialogButtonBox()
        box.rejected.connect(self.reject)
        roles = QDialogButtonBox.ButtonRole
        box.addButton("Cancel", roles.RejectRole)
        for place, (text, then) in enumerate(answers.items()):
            button = box.addButton(text, roles.ApplyRole if place else roles.AcceptRole)
            button.setObjectName("" if place else "primary")
            button.setDefault(not place)
            button.clicked.connect(lambda _=False, then=then: self._answer(then))
        form = QFormLayout()
        form.addRow("&Stacks", self.planes)
        form.addRow("&Pair files", self.pair)
        form.addRow("", self.finding)
        told = "Automatic values are chosen for each image. These are the open one's."
        (lead := label(told, "muted")).setWordWrap(True)
        heading = row(label("Values", "heading"), STRETCH, self.fix_all)
        sides = row(
            column(heading, lead, self.values),
            column(form, label("Write for each image", "heading"), self.exports, gap=8),
            gap=20,
        )
        sides.setStretch(0, 3)
        sides.setStretch(1, 2)
        self.setLayout(column(sides, self.note, box, margins=(16, 14, 16, 14), gap=10))
        self.resize(820, 540)

    def _answer(self, then: Callable[[Plan], object]) -> None:
        try:
            plan = self.plan()
        except MshiError:
            self.note.setText("To pair files, give two or more different marks, such as _w1, _w2.")
            self.pair.setFocus()
            return
        self.accept()
        then(plan)


def _tree(name: str, columns: int) -> QTreeWidget:
    tree = make(QTreeWidget, accessibleName=name, columnCount=columns, rootIsDecorated=False)
    tree.setHeaderHidden(True)
    tree.setStyleSheet("QTreeView::item { height: 20px; padding-right: 14px; }")
    tree.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
    return tree
