"""An action for each export."""

from pathlib import Path

from PySide6.QtCore import QObject, QSettings, Signal
from PySide6.QtWidgets import QFileDialog, QMenu, QWidget

from mshi_desktop.assets import RESOURCES
from mshi_desktop.files.exports import EXPORTS, Export, Subject
from mshi_desktop.gui.cursor import Cursor
from mshi_desktop.gui.session import Session
from mshi_desktop.gui.view import View
from mshi_desktop.gui.widgets import action
from mshi_desktop.gui.worker import Job, Workers

KEYS = {"labels": "Ctrl+E", "step": "Ctrl+Shift+E"}
FORMATS = {"TIFF": (".tif", ".tiff"), "PNG": (".png",)}


class Saving(QObject):
    saved = Signal(str)

    def __init__(
        self,
        window: QWidget,
        session: Session,
        cursor: Cursor,
        view: View,
        workers: Workers,
        settings: QSettings,
    ) -> None:
        super().__init__(window)
        self._window, self._settings = window, settings
        self._session, self._cursor, self._view = session, cursor, view
        self.writer = workers.new("writer", finish=True)
        self.menu = QMenu("&Export", window)
        for name, export in EXPORTS.items():
            ask = lambda export=export: self._ask(export)  # noqa: E731
            self.menu.addAction(action(self, f"{export.title}…", ask, KEYS.get(name, "")))
        session.running_changed.connect(self._enable)
        self._enable()

    def _enable(self) -> None:
        """What is still being computed is provisional, and is never exported."""
        for command in self.menu.actions():
            command.setEnabled(self._session.result is not None and not self._session.running)

    def _ask(self, export: Export) -> None:
        result, scene = self._session.result, self._view.scene
        if result is None or scene is None:
            return
        subject = Subject(result, self._cursor.detail_cut, scene)
        dialog = QFileDialog(self._window, f"Export {export.title}", str(self._folder(subject)))
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        filters = {
            f"{title} ({' '.join('*' + each for each in endings)})": ending
            for ending in export.endings
            for title, endings in FORMATS.items()
            if ending == endings[0]
        }
        dialog.setNameFilters(list(filters))
        dialog.setDefaultSuffix(export.endings[0])
        dialog.filterSelected.connect(lambda chosen: dialog.setDefaultSuffix(filters[chosen]))
        dialog.selectFile(export.file_name(subject))
        dialog.fileSelected.connect(lambda name: self._save(export, subject, Path(name)))
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()

    def _folder(self, subject: Subject) -> Path:
        source = subject.result.image.path
        beside = source.parent if source and not source.is_relative_to(RESOURCES) else Path.home()
        return Path(str(self._settings.value("export folder", str(beside))))

    def _save(self, export: Export, subject: Subject, path: Path) -> None:
        def work(job: Job) -> None:
            job.hooks.announce(f"Writing {path.name}")
            export.save(subject, path)

        self._settings.setValue("export folder", str(path.parent))
        self.writer.append(work, lambda _: self.saved.emit(f"Saved {path}"))
