"""Run the open folder, and export it as a data set."""

import os
import threading
from dataclasses import replace
from itertools import count
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QFileDialog,
    QFormLayout,
)

from mshi_desktop.batch.datasets import FORMATS, DataSet
from mshi_desktop.batch.folder import Folder
from mshi_desktop.batch.items import Item
from mshi_desktop.batch.running import Batch, Means, Report
from mshi_desktop.batch.wording import in_words, time_left
from mshi_desktop.drawing.words import counted
from mshi_desktop.errors import Cancelled
from mshi_desktop.gui.folders.keeping import Keeping
from mshi_desktop.gui.folders.shelf import Card, Shelf
from mshi_desktop.gui.widgets import action, column, label, make
from mshi_desktop.gui.worker import Job
lazy from mshi_desktop.gui.window import MainWindow


class Running(QObject):
    changed = Signal()

    def __init__(self, window: MainWindow, shelf: Shelf, keeping: Keeping) -> None:
        super().__init__(window)
        self._window, self._shelf, self._keeping = window, shelf, keeping
        self._stopping: threading.Event | None = None
        self.progress: tuple[str, float] | None = None
        """What is being done, and the share that is; None if nothing is."""
        self.stop = action(self, "&Stop", self._stop, tip="Stop; running again resumes")
        self.export = action(self, "E&xport Data Set…", self._ask_format)

    def run(self) -> None:
        folder, stopping = self._begin("Starting")
        self._shelf.started = True

        def work(job: Job) -> None:
            def watch(report: Report, item: Item | None) -> None:
                text = f"{report.done:,} of {report.total:,}{time_left(report)}"
                job.send(self._show, (text, report.done / report.total))
                if item:
                    job.send(self._shelf.put, folder, Card.of(folder, folder.standing(item)))

            try:
                report = Batch(folder, watch, lambda: self._stops(stopping)).run(Means())
                job.send(self._tell, folder, report)
            finally:
                job.send(self._show, None)

        self._keeping.clerk.append(work, lambda _: None)

    def write_data_set(self, target: Path, kind: str, only_finished: bool) -> None:
        folder, stopping = self._begin("Exporting")

        def work(job: Job) -> str:
            def tick(done: float) -> None:
                if self._stops(stopping):
                    raise Cancelled
                job.send(self._show, ("Exporting", done))

            try:
                (made := DataSet(folder, only_finished)).write(target, kind, tick)
            finally:
                job.send(self._show, None)
            return f"Saved {made.in_words} to {target}"

        self._keeping.clerk.append(work, self._window.status.notify)

    def _begin(self, text: str) -> tuple[Folder, threading.Event]:
        assert self._shelf.folder
        self._stopping = threading.Event()
        self._show((text, 0.0))
        return replace(self._shelf.folder), self._stopping

    def _stops(self, stopping: threading.Event) -> bool:
        return stopping.is_set() or self._keeping.clerk.closed

    def _stop(self) -> None:
        if self._stopping:
            self._stopping.set()

    def _show(self, progress: tuple[str, float] | None) -> None:
        self.progress = progress
        self.changed.emit()

    def _tell(self, folder: Folder, report: Report) -> None:
        self._window.status.notify(f"{in_words(report)}. The tables are in {folder.out}")
        if troubles := [*report.failed.values(), *report.warnings.values()]:
            more = f" See summary.csv for {counted(len(troubles) - 1, 'other')}."
            self._window.banner.say(troubles[0] + more * (len(troubles) > 1))

    def _ask_format(self) -> None:
        dialog = make(QDialog, self._window, windowTitle="Export Data Set", minimumWidth=400)
        kinds, tally = QComboBox(), self._shelf.tally()
        for kind, title in FORMATS.items():
            kinds.addItem(title, kind)
        kinds.setCurrentIndex(max(0, kinds.findData(self._window.settings.value("data set"))))
        only = QCheckBox(f"Only the &finished images ({tally['finished']:,})")
        only.setEnabled(tally["finished"] > 0)
        form = QFormLayout()
        form.addRow("F&ormat", kinds)
        form.addRow("", only)
        note = label(
            "The objects are written with upright copies of their images. An image that is "
            "untouched is left out; mark it as finished to show that there is nothing in it.",
            "muted",
        )
        note.setWordWrap(True)
        box = QDialogButtonBox()
        box.addButton("Cancel", QDialogButtonBox.ButtonRole.RejectRole)
        box.addButton("&Export…", QDialogButtonBox.ButtonRole.AcceptRole).setObjectName("primary")
        box.accepted.connect(dialog.accept)
        box.rejected.connect(dialog.reject)
        dialog.setLayout(column(form, note, box, margins=(16, 14, 16, 14), gap=12))
        dialog.accepted.connect(lambda: self._ask_where(kinds.currentData(), only.isChecked()))
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()

    def _ask_where(self, kind: str, only_finished: bool) -> None:
        def chosen(name: str) -> None:
            def write() -> None:
                self.write_data_set(Path(name), kind, only_finished)

            self._window.editor.when_done(lambda: self._keeping.save(write))

        assert self._shelf.folder
        self._window.settings.setValue("data set", kind)
        source = self._shelf.folder.source
        dialog = QFileDialog(self._window, "Name the Data Set's Folder", str(source.parent))
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        # The dialog would only go into a folder that is there already.
        names = (f"{source.name}-{kind}" + f"-{n}" * (n > 1) for n in count(1))
        dialog.selectFile(next(name for name in names if not os.path.lexists(source.parent / name)))
        dialog.fileSelected.connect(chosen)
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()
