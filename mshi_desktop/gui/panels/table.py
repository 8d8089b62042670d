"""The table of the regions at Detail's cut, linked both ways with the image."""

import numpy as np
from PySide6.QtCore import QItemSelectionModel, QPointF, Signal
from PySide6.QtWidgets import QHeaderView, QLineEdit, QMenu, QPushButton, QTableView, QWidget

from mshi_desktop.arrays import Array
from mshi_desktop.core.conditions import matching
from mshi_desktop.core.cut import Cut
from mshi_desktop.core.measurements import GROUPS, Column, Measurements, measure
from mshi_desktop.errors import MshiError
from mshi_desktop.gui.cursor import Cursor
from mshi_desktop.gui.panels.table_model import TableModel
from mshi_desktop.gui.session import Session
from mshi_desktop.gui.view import View
from mshi_desktop.gui.widgets import ShortenedLabel, column, make, row, timer
from mshi_desktop.gui.worker import Job, Workers

FIRST_GROUPS = ("area", "roundness", "mean")
PAUSE_MS = 100


class TablePanel(QWidget):
    located = Signal(QPointF)
    """The centroid of a region that was chosen here."""

    def __init__(self, session: Session, cursor: Cursor, view: View, workers: Workers) -> None:
        super().__init__()
        self._session, self._cursor, self._view = session, cursor, view
        self._measurer, self._sorter = workers.new("measurer"), workers.new("sorter")
        self._cut: Cut | None = None
        self.measurements: Measurements | None = None
        self._sorting = ("area", True)  # The column, and whether it descends.
        self._selected: tuple[int, ...] = ()
        self._following = False
        self.pause = timer(self, PAUSE_MS, self._measure)

        self.model = TableModel()
        self.table = self._make_table()
        self.filter = QLineEdit(placeholderText="Filter, as in area > 100", clearButtonEnabled=True)
        self.filter.setAccessibleName("Filter")
        self.filter.setToolTip(
            "Conditions on any columns, with commas between, or a region's number"
        )
        self.groups = QMenu(self)
        for group in GROUPS:
            entry = self.groups.addAction(group.capitalize())
            entry.setCheckable(True)
            entry.setChecked(group in FIRST_GROUPS)
        chooser = make(QPushButton, "Columns   ", objectName="quiet")
        chooser.setMenu(self.groups)
        self.controls = row(self.filter, chooser, margins=(6, 0, 0, 0), gap=2)
        self.summary = ShortenedLabel("muted")
        self.summary.setToolTip(
            "<p>Region entropy is the information that is lost inside the regions. "
            "Layout entropy is the cost of describing them.</p>"
        )
        self.setLayout(column(self.table, row(self.summary, margins=(12, 2, 8, 4)), gap=0))

        session.opened.connect(lambda: self._take(None, None))
        cursor.detail_cut_changed.connect(self._go_stale)
        view.changed.connect(self._follow_view)
        self.filter.textChanged.connect(self._arrange)
        self.groups.triggered.connect(self._arrange)

    def _make_table(self) -> QTableView:
        table = make(QTableView, showGrid=False, wordWrap=False, tabKeyNavigation=False)
        table.setAccessibleName("Regions")
        table.setModel(self.model)
        table.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        table.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        table.selectionModel().selectionChanged.connect(self._choose)
        rows, header = table.verticalHeader(), table.horizontalHeader()
        rows.hide()
        rows.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        rows.setMinimumSectionSize(1)
        rows.setDefaultSectionSize(table.fontMetrics().height() + 6)
        header.setHighlightSections(False)
        header.sectionClicked.connect(self._sort_by)
        return table

    def _go_stale(self) -> None:
        """The rows stay, greyed, until the new ones come: an empty table would flicker."""
        self._measurer.drop()
        self.table.setEnabled(False)
        self.summary.clear()
        self.pause.start()

    def _measure(self) -> None:
        image, cut = self._session.image, self._cursor.detail_cut
        if image and cut:
            self._measurer.start(
                lambda job: measure(image, cut, job.hooks.stage("Measuring")),
                lambda measurements: self._take(cut, measurements),
            )

    def _take(self, cut: Cut | None, measurements: Measurements | None) -> None:
        self._cut, self.measurements = cut, measurements
        if measurements is None:
            self._sorter.drop()
            self.model.show((), np.zeros(0, np.intp), {})
        self._arrange()

    def _sort_by(self, section: int) -> None:
        name = self.model.columns[section].name
        self._sorting = (name, self._sorting != (name, True))
        self._arrange()

    def _arrange(self) -> None:
        if (measured := self.measurements) is None:
            return
        groups = {"region"} | {
            g for g, e in zip(GROUPS, self.groups.actions(), strict=True) if e.isChecked()
        }
        columns = [each for each in measured.columns if each.group in groups]
        name, descending = self._sorting
        keys = next((each for each in columns if each.name == name), columns[0]).values
        text = self.filter.text()

        def work(_job: Job) -> tuple[Array, str]:
            order = np.argsort(keys, kind="stable")
            order = order[::-1] if descending else order
            try:
                order = order[matching(measured.columns, text)[order]]
            except MshiError as error:  # Usually a filter that is still being typed.
                return order, str(error)
            if text.strip():
                return order, f"{len(order):,} of {len(keys):,} regions match"
            bits = measured.region_entropy, measured.layout_entropy
            return order, "Region entropy {:.2f} bits · layout entropy {:.2f} bits".format(*bits)

        self._sorter.start(work, lambda answer: self._show(columns, *answer))

    def _show(self, columns: list[Column], order: Array, summary: str) -> None:
        name, descending = self._sorting
        self.model.show(columns, order, {name: "▾ " if descending else "▴ "})
        for section, title in enumerate(self.model.titles):
            texts = (title, "0" * 6, self.model.index(0, section).data() or "")
            width = max(map(self.table.fontMetrics().horizontalAdvance, texts))
            self.table.setColumnWidth(section, width + 14)
        current = self._cut is self._cursor.detail_cut
        self.table.setEnabled(current)
        self.summary.setText(summary if current else "")
        self._selected = ()
        self._follow_view()

    def _choose(self) -> None:
        if self._cut is None or self.measurements is None or self._following:
            return
        self._selected = labels = self.model.labels_in(self.table.selectionModel().selection())
        self._view.change(chosen=(self._cut, labels) if labels else None)
        if self._cursor.cut is None:
            self._cursor.rest()
        if len(labels) == 1:
            self.located.emit(QPointF(*(self.measurements[axis][labels[0] - 1] for axis in "xy")))

    def _follow_view(self) -> None:
        chosen = self._view.scene.chosen if self._view.scene else None
        labels = chosen[1] if chosen and chosen[0] is self._cut else ()
        if labels != self._selected:
            self._selected, selection = labels, self.model.selection_of(labels)
            self._following = True
            self.table.selectionModel().select(
                selection, QItemSelectionModel.SelectionFlag.ClearAndSelect
            )
            self._following = False
            if not selection.isEmpty():
                self.table.scrollTo(self.model.index(selection.first().top(), 0))
