"""Measurements as a Qt table. Sorting and filtering are an order of rows, made by numpy."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from PySide6.QtCore import (
    QAbstractTableModel,
    QItemSelection,
    QModelIndex,
    QPersistentModelIndex,
    Qt,
)

from mshi_desktop.arrays import Array
from mshi_desktop.core.regions.measurements import Column
from mshi_desktop.drawing import words

Index = QModelIndex | QPersistentModelIndex
ROOT = QModelIndex()
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
DISPLAY, ALIGNMENT = Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.TextAlignmentRole
# With more separate stretches of selected rows than this, Qt takes seconds to paint them.
MOST_STRETCHES = 500


class TableModel(QAbstractTableModel):
    def __init__(self) -> None:
        super().__init__()
        self.columns: Sequence[Column] = ()
        self.titles: list[str] = []
        self._formats: list[str] = []
        self.order: Array = np.zeros(0, np.intp)
        """For each row, its index in the columns."""

    def show(self, columns: Sequence[Column], order: Array, marks: Mapping[str, str]) -> None:
        """Show these rows of these columns. `marks` go before the titles of the named ones."""
        self.beginResetModel()
        self.columns, self.order = columns, order
        self.titles = [marks.get(column.name, "") + column.title for column in columns]
        self._formats = [words.column_format(_known(column.values)) for column in columns]
        self.endResetModel()

    def numbers_in(self, selection: QItemSelection) -> tuple[int, ...]:
        ranges = (selection.at(index) for index in range(selection.count()))
        parts = [
            self.columns[0].values[self.order[part.top() : part.bottom() + 1]] for part in ranges
        ]
        return tuple(np.unique(np.concatenate(parts)).tolist()) if parts else ()

    def selection_of(self, numbers: Sequence[int]) -> QItemSelection:
        if not (numbers and self.columns):
            return QItemSelection()
        chosen = np.isin(self.columns[0].values[self.order], numbers)
        stretches = np.flatnonzero(np.diff(chosen, prepend=False, append=False)).reshape(-1, 2)
        selection = QItemSelection()
        for first, after in stretches[:MOST_STRETCHES].tolist():
            selection.select(self.index(first, 0), self.index(after - 1, len(self.columns) - 1))
        return selection

    def rowCount(self, parent: Index = ROOT) -> int:  # noqa: N802
        return 0 if parent.isValid() else len(self.order)

    def columnCount(self, parent: Index = ROOT) -> int:  # noqa: N802
        return 0 if parent.isValid() else len(self.columns)

    def data(self, index: Index, role: int = DISPLAY) -> Any:
        if role != DISPLAY:
            return self._alignment(index.column()) if role == ALIGNMENT else None
        column = self.columns[index.column()]
        value = column.values[self.order[index.row()]]
        if column.group in ("number", "container"):
            return str(value or "")
        return format(value, self._formats[index.column()]) if value == value else ""

    def _alignment(self, section: int) -> Qt.AlignmentFlag:
        return LEFT if self.columns[section].values.dtype == object else RIGHT

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = DISPLAY) -> Any:  # noqa: N802
        if orientation == Qt.Orientation.Horizontal and role == DISPLAY:
            return self.titles[section]
        return (
            self._alignment(section)
            if role == ALIGNMENT and orientation == Qt.Orientation.Horizontal
            else None
        )


def _known(values: Array) -> Array:
    return values[~np.isnan(values)] if values.dtype.kind == "f" else values
