"""An action for each export."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QSettings, Signal
from PySide6.QtWidgets import QMenu, QWidget

from mshi_desktop.files.exports import EXPORTS, Export, Subject
from mshi_desktop.gui.documents.dialogs import ask_where
from mshi_desktop.gui.state.cursor import Cursor
from mshi_desktop.gui.state.session import Session
from mshi_desktop.gui.state.view import View
from mshi_desktop.gui.widgets import Entry, action
from mshi_desktop.gui.worker import Job, Worker

KEYS = {"labels": "Ctrl+E", "step": "Ctrl+Shift+E", "cutout": "Ctrl+K"}
FORMATS = {".tif": "TIFF (*.tif *.tiff)", ".png": "PNG (*.png)"}


class Exporting(QObject):
    saved = Signal(object)
    """The path."""
    failed = Signal(str)

    def __init__(
        self,
        window: QWidget,
        session: Session,
        cursor: Cursor,
        view: View,
        writer: Worker,
        settings: QSettings,
    ) -> None:
        super().__init__(window)
        self._window, self._settings, self._writer = window, settings, writer
        self._session, self._cursor, self._view = session, cursor, view
        self.file_entries: list[Entry] = []
        self.edit_entries: list[Entry] = []
        self.menu = QMenu("&Export", window)
        for name in ("cutout", "objects", "labels", "overlay", "step"):
            export = EXPORTS[name]
            self.menu.addAction(
                action(self, f"{export.title}…", partial(self._ask, export), KEYS.get(name, ""))
            )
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
        if export.contents[0] == "objects" and not (
            scene.work and (scene.work.plane.objects or scene.work.plane.selection)
        ):
            self.failed.emit("There are no objects to export; select one, or use Find Objects.")
            return
        subject = Subject(result, self._cursor.detail_cut, scene)
        filters = {FORMATS[ending]: ending for ending in export.endings if ending in FORMATS}
        title, save = f"Export {export.title}", partial(self._save, export, subject)
        ask_where(
            self._window,
            self._settings,
            title,
            result.image,
            export.file_name(subject),
            filters,
            save,
        )

    def _save(self, export: Export, subject: Subject, path: Path) -> None:
        def work(job: Job) -> None:
            job.hooks.announce(f"Writing {path.name}")
            export.save(subject, path)

        self._writer.append(work, lambda _: self.saved.emit(path))
