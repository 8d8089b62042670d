"""A window that drops the inside of each tile of the image, and rebuilds it."""

from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QDialog, QWidget

from mshi_desktop.core.fields.compression import Compression, compressed
from mshi_desktop.drawing.plots.panels import Plate
from mshi_desktop.drawing.research.compression import (
    compression_plates,
    compression_summary,
    overview_stride,
)
from mshi_desktop.gui.panels.board import Board
from mshi_desktop.gui.state.view import View
from mshi_desktop.gui.theme import Themes
from mshi_desktop.gui.widgets import ShortenedLabel, Slider, column, label, row
from mshi_desktop.gui.worker import Job, Worker

USUAL_K, MOST_K = 2, 15
OVERVIEWS = 3


class CompressionWindow(QDialog):
    def __init__(self, parent: QWidget, view: View, worker: Worker, themes: Themes) -> None:
        super().__init__(parent)
        self.setWindowTitle("Compression")
        self._view, self._worker = view, worker
        self._found: Compression | None = None
        self._asked: object = None
        self._wanted: object = None
        self._at = (0.5, 0.5)  # The close-up's middle, in shares of the height and the width.
        self.tile, self.size_text = Slider("Tile", MOST_K), label()
        self.tile.setMinimum(1)
        self.tile.setValue(USUAL_K)
        self.tile.setFixedWidth(180)
        self.tile.setToolTip("Only the last row and column of each tile are kept")
        self.size_text.setMinimumWidth(self.fontMetrics().horizontalAdvance("16×16 (k = 15)"))
        self.summary, self.board = ShortenedLabel("heading", right=True), Board(themes)
        controls = row(label("Tile"), self.tile, self.size_text, self.summary, gap=10)
        controls.setStretch(3, 1)
        hint = label("Click in the upper pictures to move the close-up.", "muted")
        layout = column(controls, self.board, hint, margins=(14, 12, 14, 10), gap=10)
        layout.setStretch(1, 1)
        self.setLayout(layout)
        self.resize(960, 620)
        self.tile.valueChanged.connect(self._follow)
        self.board.pressed.connect(self._move_close_up)
        view.changed.connect(self._follow)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._follow()

    def hideEvent(self, _event: QHideEvent) -> None:
        self._found = self._asked = self._wanted = None
        self._worker.drop()

    def _move_close_up(self, index: int, x: float, y: float) -> None:
        if self._found and index < OVERVIEWS:
            (rows, columns), stride = self._found.image.shape, overview_stride(self._found)
            self._at = y * stride / rows, x * stride / columns
            self._follow()

    def _follow(self) -> None:
        if not (self.isVisible() and (scene := self._view.scene)):
            return
        image, k, found = scene.image, self.tile.value(), self._found
        if (asked := (image, k, scene.tones, self._at)) == self._asked:
            return
        self._asked, at = asked, (self._at[0] * image.shape[0], self._at[1] * image.shape[1])
        self.size_text.setText(f"{k + 1}×{k + 1} (k = {k})")
        found = found if found and (found.image, found.k) == (image, k) else None

        def work(job: Job) -> tuple[Compression, list[Plate]]:
            now = found or compressed(image, k, job.hooks.stage("Rebuilding"))
            return now, compression_plates(now, scene.tones, at)

        if (image, k) == self._wanted:
            self._worker.follow(work, self._show)
        else:
            self._wanted = image, k
            self.summary.setText("Rebuilding…")
            self._worker.start(work, self._show)

    def _show(self, answer: tuple[Compression, list[Plate]]) -> None:
        self._found, plates = answer
        self.summary.setText(compression_summary(self._found))
        self.board.show_panels(plates)
