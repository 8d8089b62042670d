"""The actions that export, copy the picture and import labels."""

import os
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QSettings, Signal
from PySide6.QtGui import QAction, QImage
from PySide6.QtWidgets import QApplication, QMenu, QWidget

from mshi_desktop.core.editing.work import Work
from mshi_desktop.drawing import words
from mshi_desktop.files.exports import EXPORTS, Content, Export, Subject
from mshi_desktop.files.exports.export import check_not_source
from mshi_desktop.files.importing import read_labels, take_labels
from mshi_desktop.files.reading import ENDINGS
from mshi_desktop.gui.documents.dialogs import ask_to_replace, ask_where, ask_which, starting_folder
from mshi_desktop.gui.exporting.chooser import Chooser, remembered_looks
from mshi_desktop.gui.exporting.previews import image_of
from mshi_desktop.gui.exporting.purposes import kinds_of
from mshi_desktop.gui.state.cursor import Cursor
from mshi_desktop.gui.state.session import Session
from mshi_desktop.gui.state.view import View
from mshi_desktop.gui.widgets import Entry, action
from mshi_desktop.gui.worker import Job, Worker
from mshi_desktop.hooks import Tick
lazy from mshi_desktop.gui.window import MainWindow

# The exports that skip the dialog: title, keys, and what they are of unless it is what is in view.
DIRECT: dict[str, tuple[str, str, Content | None]] = {
    "overlay": ("Annotated &Picture…", "", None),
    "csv": ("&Measurements…", "", None),
    "cutout": ("&Cut-out…", "Ctrl+K", "objects"),
    "objects": ("&Objects as Labels…", "", "objects"),
    "labels": ("&Regions as Labels…", "Ctrl+E", "regions"),
    "step": ("Current &Step…", "Ctrl+Shift+E", "regions"),
}


class Exporting(QObject):
    saved = Signal(object)
    """The path."""
    failed = Signal(str)

    def __init__(
        self,
        window: MainWindow,
        session: Session,
        cursor: Cursor,
        view: View,
        writer: Worker,
        settings: QSettings,
    ) -> None:
        super().__init__(window)
        self._window, self._settings, self._writer = window, settings, writer
        self._session, self._cursor, self._view = session, cursor, view
        self._previewer = window.workers.new("export previewer")
        tip = "Export for a figure, Fiji, QuPath, a map, training or a spreadsheet"
        self.choose = self._action("&Export For…", self._choose, "Ctrl+Shift+X", "save", tip)
        self.choose.setIconText("Export")
        copy = partial(self._copy, EXPORTS["overlay"])
        self.copy = self._action("&Copy Picture", copy, "Ctrl+Shift+C")
        self.take_in = action(self, "&Import Labels as Objects…", self._ask_for_labels)
        self.file_entries: list[Entry] = [self.take_in]
        self.edit_entries: list[Entry] = [self.copy]
        self.menu = QMenu("&Export", window)
        self.menu.addAction(self.choose)
        self.menu.addSeparator()
        for name, (title, keys, content) in DIRECT.items():
            self.menu.addAction(self._action(title, partial(self._direct, name, content), keys))
        for signal in (session.running_changed, session.opened):
            signal.connect(self._enable)
        self._enable()

    def save_as(
        self,
        title: str,
        name: str,
        endings: Sequence[str],
        write: Callable[[Path, Tick], object],
        parent: QWidget | None = None,
        beside: Callable[[Path], Path] | None = None,
    ) -> None:
        """Ask where, confirm any overwriting, call `write` off the GUI thread, and report.

        Args:
            beside: gives the path of a second file that `write` makes.
        """
        image, parent = self._session.image, parent or self._window

        def work(path: Path, job: Job) -> None:
            if image:
                check_not_source(path, image)
            write(path, job.hooks.stage(f"Writing {path.name}"))

        def chosen(path: Path) -> None:
            start = partial(
                self._writer.append, partial(work, path), lambda _: self.saved.emit(path)
            )
            if beside and not os.path.lexists(path):  # Replacing a file replaces its partner too.
                ask_to_replace(parent, beside(path), start)
            else:
                start()

        filters = {f"{kind} (*{end})": end for end, kind in kinds_of(tuple(endings)).items()}
        ask_where(parent, self._settings, title, image, name, filters, chosen, endings)

    def _action(self, title: str, use: Callable[[Subject], object], *more: str) -> QAction:
        """Make an action that gets the subject once the edits asked for before are done."""

        def with_subject() -> None:
            result, scene = self._session.result, self._view.scene
            if result and scene and not self._session.running:
                looks = remembered_looks(self._settings).following(scene.overlays)
                subject = Subject(result, self._cursor.detail_cut, scene, looks=looks)
                marked = scene.overlays.objects and subject.has("objects")
                use(subject.about("objects" if marked else "regions"))

        return action(self, title, lambda: self._window.editor.when_done(with_subject), *more)  # type: ignore[arg-type]

    def _enable(self) -> None:
        """What is still being computed is provisional, and is never exported."""
        for command in (*self.menu.actions(), self.copy):
            command.setEnabled(self._session.result is not None and not self._session.running)
        self.take_in.setEnabled(self._session.image is not None)

    def _choose(self, subject: Subject) -> None:
        chooser = Chooser(self._window, subject, self._settings, self._previewer)
        chooser.chosen.connect(self._save)
        chooser.copy_asked.connect(self._copy)
        chooser.open()

    def _direct(self, name: str, content: Content | None, subject: Subject) -> None:
        self._save(EXPORTS[name], subject.about(content or subject.content))

    def _save(self, export: Export, subject: Subject) -> None:
        def write(path: Path, tick: Tick) -> None:
            export.save(replace(subject, tick=tick), path)

        if refusal := export.refusal(subject):
            self.failed.emit(refusal)
        else:
            title, name = f"Export {export.title}", export.file_name(subject)
            self.save_as(title, name, export.endings, write, beside=export.beside)

    def _copy(self, export: Export, subject: Subject) -> None:
        def work(job: Job) -> QImage:
            job.hooks.announce("Copying")
            return image_of(export, subject, full=True)

        def done(image: QImage) -> None:
            QApplication.clipboard().setImage(image)
            self._window.status.notify(f"Copied {image.width():,} × {image.height():,} pixels")

        self._writer.append(work, done)

    def _ask_for_labels(self) -> None:
        folder = starting_folder(self._settings, self._session.image)
        kinds = f"Label images and masks ({' '.join(f'*{end}' for end in ENDINGS)});;All files (*)"
        ask_which(self._window, "Import Labels as Objects", folder, kinds, self._import)

    def _import(self, path: Path) -> None:
        def edit(work: Work, job: Job) -> Work:
            job.hooks.announce(f"Reading {path.name}")
            after = take_labels(work, read_labels(path, work.plane.image.shape))
            added = words.counted(len(after.plane.objects) - len(work.plane.objects), "object")
            job.send(self._window.status.notify, f"Imported {added} from {path.name}")
            return after

        self._window.editor.apply_slow("Import Labels", edit)
