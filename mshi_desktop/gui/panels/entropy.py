"""The entropy panel: its curves, and its tabs."""

from PySide6.QtWidgets import QStackedWidget, QWidget

from mshi_desktop.core.timeline import Position
from mshi_desktop.drawing.plots.charts import entropy_at
from mshi_desktop.drawing.plots.views import own_curve
from mshi_desktop.gui.panels.board import Board
from mshi_desktop.gui.panels.chart import ChartView
from mshi_desktop.gui.panels.entropy_plots import DeclinePlot, RulePlot
from mshi_desktop.gui.state.cursor import Cursor
from mshi_desktop.gui.state.session import Session
from mshi_desktop.gui.state.sights import Sights
from mshi_desktop.gui.theme import Themes
from mshi_desktop.gui.widgets import ShortenedLabel, Tabs, column, row


class EntropyPanel(QStackedWidget):
    """The curves, and on tabs of their own whatever else the method shows."""

    def __init__(self, session: Session, cursor: Cursor, sights: Sights, themes: Themes) -> None:
        super().__init__()
        self._session, self._cursor, self._sights = session, cursor, sights
        self.decline = DeclinePlot(session, cursor, themes)
        self.rule = RulePlot(session, cursor, themes)
        self.own, self.board = ChartView(themes), Board(themes, titled=False)
        self.own.hide()
        self.reading = ShortenedLabel("muted", right=True)
        self.tabs = Tabs(["Entropy"])
        self.controls = row(self.tabs, self.reading)
        self.controls.setStretch(1, 1)
        layout = column(self.decline, self.rule, self.own, margins=(0, 0, 0, 4), gap=0)
        for place, share in enumerate((5, 4, 4)):
            layout.setStretch(place, share)
        curves = QWidget()
        curves.setLayout(layout)
        self.addWidget(curves)
        self.addWidget(self.board)
        cursor.moved.connect(self._read)
        sights.changed.connect(self._list_views)
        self.tabs.chosen.connect(self._show_tab)
        self.own.pressed.connect(
            lambda x, _y: cursor.go(Position(min(max(round(x), 0), cursor.timeline.last)))
        )

    def _read(self) -> None:
        result, position = self._session.result, self._cursor.position
        self.own.show_chart(own_curve(result, position.step) if result else None)
        self.own.setVisible(self.own.chart is not None)
        if result is None:
            self.reading.clear()
            return
        bits = entropy_at(result, position)
        self.reading.setText(f"{bits:.2f} bits on {result.history.working.description}")

    def _list_views(self) -> None:
        """A view that is new comes to the front."""
        titles = ["Entropy", *(panel.title for panel in self._sights.panels)]
        if titles != self.tabs.titles:
            self.tabs.set_titles(titles, min(1, len(titles) - 1))
        self._show_tab()

    def _show_tab(self) -> None:
        if index := self.tabs.current:
            self.board.show_panels([self._sights.panels[index - 1]])
        self.setCurrentIndex(min(index, 1))
