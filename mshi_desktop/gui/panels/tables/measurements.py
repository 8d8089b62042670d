"""The table of the regions at Detail's cut, or of the objects, linked both ways with the image."""

from PySide6.QtCore import QPointF, Signal
from PySide6.QtWidgets import QPushButton, QToolButton

from mshi_desktop.core.image import PixelSize
from mshi_desktop.core.objects.census import Census
from mshi_desktop.core.regions.clouds import GRAPH_ENTROPY
from mshi_desktop.core.regions.cut import Cut
from mshi_desktop.core.regions.measurements import Column, Measurements, measure
from mshi_desktop.drawing import words
from mshi_desktop.gui.panels.tables.extra import ExtraColumn
from mshi_desktop.gui.panels.tables.table import Table
from mshi_desktop.gui.state.counter import Counter
from mshi_desktop.gui.state.cursor import Cursor
from mshi_desktop.gui.state.editor import Editor
from mshi_desktop.gui.state.view import View
from mshi_desktop.gui.widgets import make, row, timer
from mshi_desktop.gui.worker import Workers

PAUSE_MS = 100
ENTROPIES = (
    "<p>Region entropy is the information that is lost inside the regions. "
    "Layout entropy is the cost of describing them.</p>"
)


class MeasurementPanel(Table):
    located = Signal(QPointF)
    """The centroid of what was chosen here."""

    def __init__(
        self, cursor: Cursor, view: View, editor: Editor, counter: Counter, workers: Workers
    ) -> None:
        super().__init__(workers)
        self._cursor, self._view, self._editor, self._counter = cursor, view, editor, counter
        self._measurer = workers.new("measurer")
        self._asked: tuple[Cut | None, PixelSize | None] = (None, None)
        self._regions: Measurements | None = None
        self._had_objects = False
        self._extra = ExtraColumn(workers.new("extra"))
        self.pause = timer(self, PAUSE_MS, self._measure)

        self.regions_tab, self.objects_tab = (
            make(QToolButton, text=text, checkable=True, autoExclusive=True, objectName="tab")
            for text in ("Regions", "Objects")
        )
        self.regions_tab.setChecked(True)
        chooser = make(QPushButton, "Columns   ", objectName="quiet")
        chooser.setMenu(self.groups)
        self.controls = row(self.regions_tab, self.objects_tab, self.filter, chooser, gap=3)

        self.objects_tab.toggled.connect(self._switch)
        self._extra.arrived.connect(self._present)
        self._entries[GRAPH_ENTROPY].toggled.connect(self._present)
        self.chosen.connect(self._choose_in_image)
        view.changed.connect(self._follow_view)
        counter.changed.connect(self._follow_census)

    def _switch(self) -> None:
        self.filter.clear()
        self.present((), "")
        self._present()
        self._follow_view()

    def _present(self) -> None:
        census, regions, objects = self._counter.census, self._regions, self.objects_tab.isChecked()
        self.summary.setToolTip("" if objects else ENTROPIES)
        if objects and census and census.categories:
            self._present_all(
                census, census.columns, words.counted(len(census.categories), "object")
            )
        elif objects:
            self.present((), "No objects yet: click one, and press Enter.")
        elif regions:
            bits = regions.region_entropy, regions.layout_entropy
            assert self._asked[0]
            self._present_all(
                self._asked[0],
                regions.columns,
                "Region entropy {:.2f} bits · layout entropy {:.2f} bits".format(*bits),
            )
        elif self._view.scene and self._view.scene.result:
            self.grey_out()
        else:
            self.present((), "")

    def _present_all(self, rows: Cut | Census, columns: tuple[Column, ...], summary: str) -> None:
        """Present the columns, and graph entropy after them if the user wants it."""
        if self._entries[GRAPH_ENTROPY].isChecked():
            assert self._view.scene
            extra = self._extra.of(self._view.scene.image, rows)
            columns, summary = columns + extra, summary if extra else "Measuring graph entropy…"
        else:
            self._extra.drop()
        self.present(columns, summary)

    def _follow_census(self) -> None:
        """The first object brings its table forward, and the last takes it away."""
        has_objects = bool(self._counter.census and self._counter.census.categories)
        if has_objects != self._had_objects:
            self._had_objects = has_objects
            (self.objects_tab if has_objects else self.regions_tab).setChecked(True)
        if self.objects_tab.isChecked():
            self._present()

    def _follow_view(self) -> None:
        scene = self._view.scene
        if scene is None or scene.work is None:
            return
        asked = (self._cursor.detail_cut, scene.work.project.scale)
        if asked != self._asked:
            self._asked, self._regions = asked, None
            self._measurer.drop()
            self.pause.start()
            if self.regions_tab.isChecked():
                self._present()
        self.select(
            scene.work.picked
            if self.objects_tab.isChecked()
            else scene.chosen[1]
            if scene.chosen
            else ()
        )

    def _measure(self) -> None:
        (cut, scale), scene = self._asked, self._view.scene
        if cut and scene:
            self._measurer.start(
                lambda job: measure(scene.image, cut, scale, job.hooks.stage("Measuring")),
                self._take,
            )

    def _take(self, regions: Measurements) -> None:
        self._regions = regions
        if self.regions_tab.isChecked():
            self._present()

    def _choose_in_image(self, numbers: tuple[int, ...]) -> None:
        if self.objects_tab.isChecked():
            self._editor.apply(
                "", lambda work: work if work.plane.selection else work.picking(numbers)
            )
        elif cut := self._cursor.detail_cut:
            self._view.change(chosen=(cut, numbers) if numbers else None)
            if self._cursor.cut is None:
                self._cursor.rest()
        columns = {each.name: each.values for each in self._columns}
        if len(numbers) == 1 and columns:
            index = self._columns[0].values.searchsorted(numbers[0])
            self.located.emit(QPointF(columns["x"][index], columns["y"][index]))
