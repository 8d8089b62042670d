"""A window beside the image that compares the values of the regions or objects that are picked."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QComboBox, QGridLayout, QWidget

from mshi_desktop.core.objects.patch import Patch
from mshi_desktop.core.regions.clouds import Graph, compare_clouds
from mshi_desktop.core.regions.cut import Cut
from mshi_desktop.drawing.plots.panels import Chart
from mshi_desktop.drawing.research.clouds import cloud_chart, figures
from mshi_desktop.drawing.scene import Scene
from mshi_desktop.gui.panels.chart import ChartView
from mshi_desktop.gui.state.view import View
from mshi_desktop.gui.theme import Themes
from mshi_desktop.gui.widgets import STRETCH, SideWindow, column, label, make, row
from mshi_desktop.gui.worker import Job, Worker

GRAPHS: dict[str, Graph] = {"Spanning tree": "tree", "Nearest neighbours": "neighbours"}
HINTS = (
    "Click a region or an object, and Shift-click another.\nOr choose two rows of the table.",
    "Shift-click another region or object to compare the two.",
    "",
    "More than two are picked, so the first two are compared.",
)

Picked = Patch | tuple[Cut, int]


class CloudWindow(SideWindow):
    def __init__(self, parent: QWidget, view: View, worker: Worker, themes: Themes) -> None:
        super().__init__(parent)
        self.setWindowTitle("Graph Entropy")
        self._view, self._worker = view, worker
        self._asked: object = None
        self.graph = make(QComboBox, accessibleName="Graph", toolTip="The graph that is measured")
        self.graph.addItems(list(GRAPHS))
        self.hint, self.chart, grid = label(style="muted"), ChartView(themes), QGridLayout()
        self.hint.setWordWrap(True)
        self.figures = [[label(style=s) for s in ("heading", "", "muted")] for _ in range(3)]
        for place, texts in enumerate(self.figures):
            grid.setColumnStretch(place, 1)
            for line, text in enumerate(texts):
                text.setMinimumWidth(1)
                grid.addWidget(text, line, place)
        grid.setVerticalSpacing(1)
        choice = row(label("Graph"), self.graph, STRETCH)
        layout = column(choice, self.hint, self.chart, grid, margins=(14, 12, 14, 12), gap=10)
        layout.setStretch(2, 1)
        self.setLayout(layout)
        self.resize(500, 460)
        self.graph.currentIndexChanged.connect(self._follow)
        view.changed.connect(self._follow)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._follow()

    def hideEvent(self, _event: QHideEvent) -> None:
        self._asked = None
        self._worker.drop()

    def _follow(self) -> None:
        if not (self.isVisible() and (scene := self._view.scene)):
            return
        picked, graph = _picked(scene), GRAPHS[self.graph.currentText()]
        if (asked := (scene.image, picked, graph)) == self._asked:
            return
        self._asked, hint = asked, HINTS[len(picked)]
        if not picked:
            self._worker.drop()
            self._show(hint, (None, []))
            return

        def work(job: Job) -> tuple[Chart, list[tuple[str, str, str]]]:
            patches = {name: _patch(each) for name, each in list(picked.items())[:2]}
            found = compare_clouds(scene.image, patches, graph, job.hooks.stage("Measuring"))
            return cloud_chart(found), figures(found)

        self._worker.start(work, partial(self._show, hint))

    def _show(self, hint: str, found: tuple[Chart | None, list[tuple[str, str, str]]]) -> None:
        chart, rows = found
        self.hint.setText(hint)
        self.hint.setVisible(bool(hint))
        self.hint.setAlignment(
            Qt.AlignmentFlag.AlignLeft if chart else Qt.AlignmentFlag.AlignCenter
        )
        self.chart.show_chart(chart)
        self.chart.setVisible(chart is not None)
        for labels, texts in zip(self.figures, [*rows, *[("",) * 3] * 3], strict=False):
            for each, text in zip(labels, texts, strict=True):
                each.setText(text)


def _picked(scene: Scene) -> dict[str, Picked]:
    """Return by name the first three of the selection, the picked objects and chosen regions."""
    found: dict[str, Picked] = {}
    for number, patch in list(scene.work.in_hand.items())[:3] if scene.work else ():
        found[f"Object {number}" if number else "Selection"] = patch
    if scene.chosen:
        cut, numbers = scene.chosen
        found |= {f"Region {number}": (cut, number) for number in numbers[: 3 - len(found)]}
    return found


def _patch(picked: Picked) -> Patch:
    return picked if isinstance(picked, Patch) else Patch.of(picked[0].labels() == picked[1])
