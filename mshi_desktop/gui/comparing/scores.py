"""The table of a comparison. Its check boxes choose what the grid shows."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor, QPainter, QPixmap, QResizeEvent
from PySide6.QtWidgets import QHeaderView, QTableWidget, QTableWidgetItem

from mshi_desktop.core.comparing.contender import scores_in
from mshi_desktop.drawing.plots.comparison import colour_of, settings_of
from mshi_desktop.drawing.plots.panels import colour_in
from mshi_desktop.gui.comparing.field import Entrant, Field
from mshi_desktop.gui.panels.tables.table_model import LEFT, RIGHT
from mshi_desktop.gui.theme import Themes
from mshi_desktop.gui.widgets import KeyClaim

CHECKS = Qt.CheckState.Unchecked, Qt.CheckState.Checked
NAME_WIDTHS, MOST_ROWS = (160, 300), 7


class ScoreTable(QTableWidget):
    taken = Signal(object)
    """The recipe of a row that was double-clicked."""

    def __init__(self, field: Field, themes: Themes) -> None:
        super().__init__()
        self._field, self._themes = field, themes
        self._rows: list[Entrant] = []
        self.setAccessibleName("Scores")
        self.horizontalHeader().setMinimumSectionSize(64)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.setEditTriggers(self.EditTrigger.NoEditTriggers)
        self.setSelectionBehavior(self.SelectionBehavior.SelectRows)
        self.setSelectionMode(self.SelectionMode.SingleSelection)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 9)
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.horizontalHeader().setHighlightSections(False)
        KeyClaim(self, "Left", "Right", "Home", "End")
        self.itemChanged.connect(self._check)
        self.itemDoubleClicked.connect(self._take)

    @property
    def chosen(self) -> Entrant | None:
        rows = self.selectionModel().selectedRows()
        return self._rows[rows[0].row()] if rows else None

    def refresh(self) -> None:
        field, theme, chosen = self._field, self._themes.current, self.chosen
        scores, self._rows = scores_in(field.comparison), field.entrants[:]
        self.blockSignals(True)
        self.setRowCount(len(self._rows))
        self.setColumnCount(1 + len(scores))
        self.setHorizontalHeaderItem(0, _item("Result", LEFT, "Tick two to four for the grid."))
        for place, score in enumerate(scores, 1):
            title = score.title.replace(" ", "\n") + f" ({score.unit})" * (score.unit == "s")
            tip = score.help + f" In {score.unit}." * (score.unit == "bits")
            self.setHorizontalHeaderItem(place, _item(title, RIGHT, tip))
        scored = [each for each in self._rows if each.contender]
        for row, entrant in enumerate(self._rows):
            name = self.item(row, 0) or _item("", LEFT)
            name.setText(entrant.name)
            name.setToolTip(_tip(entrant))
            name.setCheckState(CHECKS[entrant in field.shown])
            colour = colour_of(scored.index(entrant)) if entrant in scored else "panel"
            name.setIcon(self._dot(colour_in(theme, colour)))
            if name.row() < 0:
                self.setItem(row, 0, name)
            values = entrant.contender.scores if entrant.contender else {}
            for place, score in enumerate(scores, 1):
                value = values.get(score.key)
                cell = _item("" if value is None else format(value, score.format), RIGHT)
                cell.setForeground(QColor(theme.faint if entrant.stale else theme.text))
                self.setItem(row, place, cell)
        if chosen not in self._rows:
            self.clearSelection()
        elif chosen:
            self.selectRow(self._rows.index(chosen))
        self.blockSignals(False)
        rows = min(self.rowCount(), MOST_ROWS) * self.verticalHeader().defaultSectionSize()
        self.setMinimumHeight(self.horizontalHeader().sizeHint().height() + rows + 12)
        self._share_width()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._share_width()

    def _share_width(self) -> None:
        """The names get what the numbers leave."""
        if self.columnCount():
            numbers = sum(map(self.columnWidth, range(1, self.columnCount())))
            self.horizontalHeader().setSectionResizeMode(0, QHeaderView.ResizeMode.Fixed)
            least, most = NAME_WIDTHS
            self.setColumnWidth(0, min(max(least, self.viewport().width() - numbers), most))

    def _dot(self, colour: str) -> QPixmap:
        dot = QPixmap(24, 24)
        dot.setDevicePixelRatio(2)
        dot.fill(Qt.GlobalColor.transparent)
        with QPainter(dot) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(colour))
            painter.drawEllipse(1, 1, 10, 10)
        return dot

    def _check(self, item: QTableWidgetItem) -> None:
        self._field.show(self._rows[item.row()], item.checkState() == CHECKS[True])

    def _take(self, item: QTableWidgetItem) -> None:
        if recipe := self._rows[item.row()].recipe:
            self.taken.emit(recipe)


def _tip(entrant: Entrant) -> str:
    if entrant.recipe is None:
        return ""
    return f"With {settings_of(entrant.recipe) or 'the defaults'}. Double-click to change them."


def _item(text: str, alignment: Qt.AlignmentFlag, tip: str = "") -> QTableWidgetItem:
    item = QTableWidgetItem(text)
    item.setTextAlignment(alignment)
    item.setToolTip(tip)
    return item
