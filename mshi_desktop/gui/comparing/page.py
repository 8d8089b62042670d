"""The page of a comparison: a strip of choices, the pictures and the table. Its chart is docked."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QComboBox, QFrame, QSplitter, QWidget

from mshi_desktop.arrays import Array
from mshi_desktop.core.comparing.contender import Contender
from mshi_desktop.drawing import words
from mshi_desktop.drawing.overlays.sheet import Sheet
from mshi_desktop.drawing.plots.comparison import (
    draw_contender,
    draw_disagreement,
    draw_outlines,
    plane_chart,
)
from mshi_desktop.drawing.scene import Scene
from mshi_desktop.drawing.viewport import Raster, Viewport
from mshi_desktop.gui.comparing.field import Entrant, Field
from mshi_desktop.gui.comparing.scores import ScoreTable
from mshi_desktop.gui.comparing.tiles import Exhibit, Tiles
from mshi_desktop.gui.panels.chart import ChartView
from mshi_desktop.gui.state.view import View
from mshi_desktop.gui.theme import Themes
from mshi_desktop.gui.widgets import STRETCH, Tabs, column, label, make, row, timer
from mshi_desktop.gui.worker import Job, Workers

GRID, SWIPE, DISAGREEMENT = range(3)
Pair = tuple[Contender, Contender]


class ComparePage(QWidget):
    read = Signal(str)
    """What is under the pointer."""

    def __init__(
        self, field: Field, view: View, buttons: list[QWidget], workers: Workers, themes: Themes
    ) -> None:
        super().__init__()
        self._field, self._view, self._worker = field, view, workers.new("differ")
        self._map: tuple[Pair, Array | None, float] | None = None
        self._image: object = None
        self.modes = Tabs(["Grid", "Swipe", "Disagreement"])
        self.sides = [make(QComboBox, accessibleName=name) for name in ("First", "Second")]
        self._pair = QWidget()
        self._pair.setLayout(row(self.sides[0], label("and", "muted"), self.sides[1]))
        for side in self.sides:
            side.setFixedWidth(140)
            side.activated.connect(self._choose_pair)
        self.tiles, self.table = Tiles(workers, themes), ScoreTable(field, themes)
        self.chart = ChartView(themes)
        self.chart.setToolTip("Lower left is better. Each merge costs less, and loses more.")

        strip = make(QFrame, objectName="strip")
        strip.setLayout(row(self.modes, self._pair, STRETCH, *buttons, margins=(8, 3, 8, 3), gap=8))
        body = make(QSplitter, Qt.Orientation.Vertical, childrenCollapsible=False, handleWidth=1)
        for part in (self.tiles, self.table):
            body.addWidget(part)
        body.setStretchFactor(0, 1)
        body.setSizes([10_000, 1])  # The table keeps its least height, which follows its rows.
        self.setLayout(column(strip, body, gap=0))
        self._soon = timer(self, 0, self._refresh)
        for signal in (field.changed, view.changed, themes.changed, self.modes.chosen):
            signal.connect(self._soon.start)
        self.tiles.pointed.connect(self._read)

    def _refresh(self) -> None:
        field, scene, mode = self._field, self._view.scene, self.modes.current
        if scene is None or not self.isVisible():
            self._map = None
            return
        if scene.image is not self._image:
            self._image = scene.image
            self.tiles.begin(scene.image.shape)
        self.table.refresh()
        self.chart.show_chart(plane_chart(field.comparison, False) if field.comparison else None)
        self._pair.setVisible(mode != GRID)
        for side, entrant in zip(self.sides, field.pair, strict=True):
            side.clear()
            side.addItems([each.name for each in field.entrants])
            side.setCurrentIndex(field.entrants.index(entrant))
        if mode == DISAGREEMENT:
            self.tiles.exhibit([self._disagreement(scene)])
        else:
            self.tiles.exhibit([_exhibit(each, scene) for each in self._in_view], mode == SWIPE)

    @property
    def _in_view(self) -> list[Entrant]:
        field = self._field
        if self.modes.current == GRID:
            return [each for each in field.entrants if each in field.shown]
        return list(field.pair)

    def _choose_pair(self) -> None:
        first, second = (self._field.entrants[side.currentIndex()] for side in self.sides)
        self._field.pair = first, second
        self._soon.start()

    def _disagreement(self, scene: Scene) -> Exhibit:
        (first, second), judge = (each.contender for each in self._field.pair), self._field.judge
        if not (first and second and judge):
            return Exhibit("Working…")

        def work(_job: Job) -> tuple[Pair, Array, float]:
            shares = judge.disagreement(first, second)
            return (first, second), shares, float(shares.mean(where=judge.valid, dtype=float))

        def done(found: tuple[Pair, Array, float]) -> None:
            self._map = found
            self._soon.start()

        if not self._map or self._map[0] != (first, second):
            self._map = (first, second), None, 0
            self._worker.start(work, done)
        pair, shares, mean = self._map
        if shares is None:
            return Exhibit("Working…")
        image, tones = judge.working.image, scene.tones
        return Exhibit(
            f"Dark where their regions coincide, bright where they share little: {mean:.0%} in all",
            (pair, tones),
            lambda wide, _exact: (draw_disagreement(shares, image, tones, wide), None),
        )

    def _read(self, pixel: tuple[int, int] | None) -> None:
        shown = [each.contender for each in self._in_view]
        if pixel is None or not all(shown):
            self.read.emit("")
            return
        labels = " | ".join(words.number(int(each.labels[pixel])) for each in shown if each)
        self.read.emit(f"x {pixel[1]}  y {pixel[0]}  region {labels}")


def _exhibit(entrant: Entrant, scene: Scene) -> Exhibit:
    if not (contender := entrant.contender):
        return Exhibit(f"{entrant.name}: working…")
    key = contender, scene.tones, scene.overlays.outlines
    caption = entrant.name + " (updating)" * entrant.stale
    return Exhibit(caption, key, partial(_draw, contender, scene))


def _draw(
    contender: Contender, scene: Scene, wide: Viewport, exact: Viewport
) -> tuple[Raster, Raster | None]:
    outlines = draw_outlines(contender, Sheet(exact, scene.image.shape), scene.overlays.outlines)
    return draw_contender(contender, scene.image, scene.tones, wide), outlines
