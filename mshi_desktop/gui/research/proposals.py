"""The tool that shows region proposals on the image, and keeps one with a click."""

import math

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtWidgets import QPushButton

from mshi_desktop.arrays import Array
from mshi_desktop.core.editing.work import Work
from mshi_desktop.core.fields.method import FieldMethod
from mshi_desktop.core.fields.proposals import Proposals, keep_proposals, propose, unclaimed
from mshi_desktop.core.objects.patch import Patch
from mshi_desktop.core.objects.shapes import Point, corners
from mshi_desktop.core.run import run
from mshi_desktop.drawing import words
from mshi_desktop.drawing.research.proposals import draw_proposals
from mshi_desktop.drawing.viewport import Raster
from mshi_desktop.gui.commands import for_new
from mshi_desktop.gui.tools.tool import Bench, Tool
from mshi_desktop.gui.widgets import label, make
from mshi_desktop.gui.worker import Job
from mshi_desktop.methods import recipe_for

USUAL_METHOD = "random-cluster"


class ProposalTool(Tool):
    """It uses the last step of a method that proposes. Under any other, it anneals by itself."""

    title = "Reg&ion Proposals"
    hint = "Click a proposal to keep it as an object."
    cursor = Qt.CursorShape.PointingHandCursor

    def __init__(self, bench: Bench) -> None:
        super().__init__(bench)
        self._active = False
        self._asked: object = None
        self._proposals: Proposals | None = None
        self._offered: Array = np.zeros(0, bool)
        self._counted: Work | None = None
        self._raster: Raster | None = None
        self.note = label(style="muted")
        self.keep_all = make(QPushButton, "Keep All", objectName="primary")
        self.keep_all.setToolTip("Make an object of every proposal that is not one yet")
        self.options = [self.note, self.keep_all]
        self.keep_all.clicked.connect(self._keep_all)
        bench.session.result_changed.connect(self._propose)
        bench.editor.changed.connect(self._draw)
        bench.canvas.viewport_changed.connect(self._draw)
        bench.previewer.progressed.connect(self._report)

    def set_active(self, active: bool) -> None:
        self._active, self._asked = active, None
        self._forget()
        self._propose()

    def use(self, points: list[Point], dragged: bool) -> None:
        if patch := self._patch_at(points[-1]):
            self._keep("Keep Proposal", [patch])

    def paint(self, painter: QPainter) -> None:
        if raster := self._raster:
            rows, columns, _ = raster.rgba.shape
            form = QImage.Format.Format_RGBA8888_Premultiplied
            far = raster.left + columns * raster.pitch, raster.top + rows * raster.pitch
            place = QRectF(self.placed((raster.left, raster.top)), self.placed(far))
            painter.drawImage(place, QImage(raster.rgba.data, columns, rows, form))
        if patch := self.pointer and self._patch_at(self.pointer):
            down, across = patch.box
            around = corners([(across.start, down.start), (across.stop, down.stop)])
            self.paint_line(painter, [*around, around[0]])

    def _forget(self) -> None:
        self._proposals = self._raster = self._counted = None
        self._offered = np.zeros(0, bool)
        self.keep_all.setEnabled(False)
        self.note.setText("Waiting for the run…")
        self.bench.previewer.drop()
        self.bench.canvas.viewport().update()

    def _propose(self) -> None:
        result = self.bench.session.result
        if not (self._active and result):
            return
        own = isinstance(result.used.method, FieldMethod)
        asked = (result.history, result.last) if own else (result.image, result.recipe.preparation)
        if asked == self._asked:
            return
        self._forget()
        self._asked = None if own and not result.ending else asked
        if self._asked is None:
            return
        usual = recipe_for(USUAL_METHOD, detail=1, min_size=1)  # So that nothing is merged.
        usual = usual.model_copy(update={"preparation": result.recipe.preparation})

        def work(job: Job) -> Proposals:
            with job.watch_compiling():
                smoothed = result if own else run(result.image, usual, job.hooks, tree=False)
                found = propose(smoothed, tick=job.hooks.stage("Proposing"))
            _ = found.boxes
            return found

        self.bench.previewer.start(work, self._take)

    def _report(self, stage: str, _done: float) -> None:
        if self._active and not self._proposals:
            self.note.setText(f"{stage}…")

    def _take(self, proposals: Proposals) -> None:
        self._proposals = proposals
        self._draw()

    def _draw(self) -> None:
        proposals, work = self._proposals, self.bench.editor.work
        if not (proposals and work and work.plane.image.shape == proposals.labels.shape):
            return
        viewport = self.bench.canvas.current_viewport()
        known = self._offered if work is self._counted else None

        def draw(_job: Job) -> tuple[Work, Array, Raster | None]:
            offered = known
            if offered is None:
                offered = np.array(list(map(bool, unclaimed(work, proposals.patches))), bool)
            return work, offered, draw_proposals(proposals, offered, viewport)

        self.bench.previewer.follow(draw, self._show)

    def _show(self, drawn: tuple[Work, Array, Raster | None]) -> None:
        self._counted, self._offered, self._raster = drawn
        count = int(self._offered.sum())
        nothing = "All are kept" if len(self._offered) else "No proposals: try another Margin"
        self.note.setText(words.counted(count, "proposal") if count else nothing)
        self.keep_all.setEnabled(count > 0)
        self.bench.canvas.viewport().update()

    def _patch_at(self, point: Point) -> Patch | None:
        """Return the proposal under a point, or else the one with the smallest box round it."""
        if not (self._proposals and self._offered.any()):
            return None
        left, top, width, height = self._proposals.boxes.T
        column, row = map(math.floor, point)
        inside = (left <= column) & (column < left + width) & (top <= row) & (row < top + height)
        if inside.any() and (number := self._proposals.labels[row, column]):
            inside = np.arange(len(inside)) == number - 1
        near = np.flatnonzero(inside & self._offered)
        return self._proposals.patches[near[(width * height)[near].argmin()]] if len(near) else None

    def _keep_all(self) -> None:
        assert self._proposals
        self._keep("Keep Proposals", self._proposals.patches)
        self.spent.emit()

    def _keep(self, title: str, patches: list[Patch]) -> None:
        marked = self.bench.editor.category
        self.bench.editor.apply(
            title, lambda work: keep_proposals(work, patches, for_new(work, marked))
        )
