"""The bar of a folder's commands, with its thumbnails below: under the image, or as a page."""

from collections.abc import Sequence

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFrame, QProgressBar, QToolButton

from mshi_desktop.batch.records import State
from mshi_desktop.gui.folders.gallery import Gallery
from mshi_desktop.gui.folders.running import Running
from mshi_desktop.gui.folders.shelf import Shelf
from mshi_desktop.gui.widgets import ShortenedLabel, column, label, make, row, tool_button

TOLD: tuple[State, ...] = ("run", "corrected", "finished", "failed")


class Strip(QFrame):
    def __init__(
        self,
        shelf: Shelf,
        running: Running,
        gallery: Gallery,
        moves: Sequence[QAction],
        commands: Sequence[QAction],
    ) -> None:
        super().__init__()
        self.setObjectName("" if gallery.isWrapping() else "timeline")
        self._shelf, self._running, self.gallery = shelf, running, gallery
        self.place, self.summary = label(), ShortenedLabel("muted")
        self.bar = make(QProgressBar, textVisible=False, maximumWidth=90, accessibleName="Batch")
        self._stop = tool_button(running.stop)
        self._buttons: list[QToolButton] = [tool_button(command) for command in commands]
        back, forward = map(tool_button, moves)
        top = row(
            back, self.place, forward, self.bar, self.summary, *self._buttons, self._stop, gap=4
        )
        top.setStretchFactor(self.summary, 1)
        self.setLayout(column(top, gallery, margins=(6, 3, 6, 0), gap=1))
        for signal in (shelf.changed, running.changed):
            signal.connect(self._refresh)

    def _refresh(self) -> None:
        shelf, progress = self._shelf, self._running.progress
        if not shelf.folder:
            return
        row, tally = shelf.row_of(shelf.current), shelf.tally()
        self.place.setText(f"{f'{row + 1:,}' if row >= 0 else '–'} of {len(shelf.cards):,}")
        states = ", ".join(f"{tally[state]:,} {state}" for state in TOLD if tally[state])
        text = progress[0] if progress else states
        self.summary.setText(f"  {text or shelf.folder.source.name}")
        self.bar.setVisible(progress is not None)
        self._stop.setVisible(progress is not None)
        self._buttons[-1].setVisible(progress is None)
        if progress:
            self.bar.setMaximum(1000 if progress[1] else 0)
            self.bar.setValue(round(1000 * progress[1]))
