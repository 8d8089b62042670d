"""A table of measurements that sorts and filters. Rows are known by their first column's number."""

from collections.abc import Iterable, Sequence

import numpy as np
from PySide6.QtCore import QItemSelectionModel, Signal
from PySide6.QtWidgets import QHeaderView, QLineEdit, QMenu, QTableView, QWidget

from mshi_desktop.arrays import Array
from mshi_desktop.core.objects.census import TEXT_GROUPS
from mshi_desktop.core.regions.clouds import GRAPH_ENTROPY
from mshi_desktop.core.regions.conditions import matching
from mshi_desktop.core.regions.measurements import GRAPH_GROUPS, GROUPS, Column
from mshi_desktop.errors import MshiError
from mshi_desktop.gui.panels.tables.table_model import TableModel
from mshi_desktop.gui.widgets import KeyClaim, ShortenedLabel, column, make, row
from mshi_desktop.gui.worker import Job, Workers

FIRST_GROUPS = ("category", "area", "roundness", "mean")
MOST_WIDTH = 200


class Table(QWidget):
    chosen = Signal(object)
    """The numbers of the rows that the user selected."""

    def __init__(self, workers: Workers) -> None:
        super().__init__()
        self._sorter = workers.new("sorter")
        self._columns: Sequence[Column] = ()
        self._summary = ""
        self._sorting = ("area", True)  # The column, and whether it descends.
        self._selected: tuple[int, ...] = ()
        self._following = False
        self.model = TableModel()
        self.view = self._make_view()
        self.filter = make(
            QLineEdit,
            placeholderText="Filter",
            clearButtonEnabled=True,
            accessibleName="Filter",
        )
        self.filter.setToolTip("Conditions such as area > 100, with commas between; or a number")
        self.groups = QMenu(self)
        self._entries = {
            name: self.groups.addAction(name.capitalize())
            for name in (*TEXT_GROUPS, *GROUPS, GRAPH_ENTROPY, *GRAPH_GROUPS)
        }
        for name, entry in self._entries.items():
            entry.setCheckable(True)
            entry.setChecked(name in FIRST_GROUPS)
        self.summary = ShortenedLabel("muted")
        self.setLayout(column(self.view, row(self.summary, margins=(12, 2, 8, 4)), gap=0))
        self.filter.textChanged.connect(self._arrange)
        self.groups.triggered.connect(self._arrange)

    def present(self, columns: Sequence[Column], summary: str) -> None:
        self._columns, self._summary = columns, summary
        for name, entry in self._entries.items():
            entry.setVisible(any(name in (each.group, GRAPH_ENTROPY) for each in columns))
        if columns:
            self._arrange()
        else:
            self._sorter.drop()
            self._show([], np.zeros(0, np.intp), summary)

    def grey_out(self) -> None:
        """Keep the rows until new ones come, since an empty table would flicker."""
        self._sorter.drop()
        self._columns = ()
        self.view.setEnabled(False)
        self.summary.clear()

    def select(self, numbers: tuple[int, ...]) -> None:
        """Mark rows without a signal, and scroll to the first."""
        if numbers != self._selected:
            self._selected = numbers
            self._mark()

    def _make_view(self) -> QTableView:
        view = make(
            QTableView,
            showGrid=False,
            wordWrap=False,
            tabKeyNavigation=False,
            accessibleName="Measurements",
        )
        view.setModel(self.model)
        KeyClaim(view, "Ctrl+A", "Left", "Right", "Home", "End")
        view.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        view.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        view.selectionModel().selectionChanged.connect(self._choose)
        rows, header = view.verticalHeader(), view.horizontalHeader()
        rows.hide()
        rows.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        rows.setMinimumSectionSize(1)
        rows.setDefaultSectionSize(view.fontMetrics().height() + 6)
        # With the table's own, each repaint would ask every selected row if it is selected.
        header.setSelectionModel(QItemSelectionModel(self.model, header))
        header.sectionClicked.connect(self._sort_by)
        return view

    def _sort_by(self, section: int) -> None:
        name = self.model.columns[section].name
        self._sorting = (name, self._sorting != (name, True))
        self._arrange()

    def _arrange(self) -> None:
        if not (every := self._columns):
            return
        columns = [
            each
            for each in every
            if each.group == "number" or self._entries[each.group].isChecked()
        ]
        (name, descending), text, summary = self._sorting, self.filter.text(), self._summary
        keys = next((each for each in columns if each.name == name), columns[0]).values

        def work(_job: Job) -> tuple[Array, str]:
            order = np.argsort(keys, kind="stable")[:: -1 if descending else 1]
            order = order[np.argsort(keys[order] != keys[order], kind="stable")]  # Blanks go last.
            try:
                order = order[matching(every, text)[order]]
            except MshiError as error:  # Usually a filter that is still being typed.
                return order, str(error)
            return order, f"{len(order):,} of {len(keys):,} match" if text.strip() else summary

        self._sorter.start(work, lambda answer: self._show(columns, *answer))

    def _show(self, columns: list[Column], order: Array, summary: str) -> None:
        name, descending = self._sorting
        self.model.show(columns, order, {name: "▾ " if descending else "▴ "})
        for section, title in enumerate(self.model.titles):
            cells: Iterable[str] = (
                self.model.index(row, section).data() for row in range(min(20, len(order)))
            )
            if columns[section].values.dtype == object:
                cells = [max(columns[section].values, key=len)]
            width = max(map(self.view.fontMetrics().horizontalAdvance, (title, "0" * 5, *cells)))
            self.view.setColumnWidth(section, min(width, MOST_WIDTH) + 18)
        self.view.setEnabled(True)
        self.summary.setText(summary)
        self._mark()

    def _mark(self) -> None:
        selection, self._following = self.model.selection_of(self._selected), True
        self.view.selectionModel().select(
            selection, QItemSelectionModel.SelectionFlag.ClearAndSelect
        )
        self._following = False
        if not selection.isEmpty():
            self.view.scrollTo(self.model.index(selection.first().top(), 0))

    def _choose(self) -> None:
        if not self._following:
            self._selected = self.model.numbers_in(self.view.selectionModel().selection())
            self.chosen.emit(self._selected)
