"""Every way to open an image or a project: dialog, drop, paste, recent files and samples."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtCore import QEvent, QMimeData, QObject, QSettings, Signal
from PySide6.QtGui import QDropEvent, QImage
from PySide6.QtWidgets import QApplication, QFileDialog, QMenu, QWidget

from mshi_desktop.arrays import Array
from mshi_desktop.assets import samples
from mshi_desktop.core.image import Image
from mshi_desktop.drawing.tones import Tones
from mshi_desktop.files.projects import ENDING
from mshi_desktop.files.projects.loading import load_project
from mshi_desktop.files.reading import ENDINGS, read_image
from mshi_desktop.gui.documents.projects import Projects, Then
from mshi_desktop.gui.state.session import Session
from mshi_desktop.gui.widgets import action
from mshi_desktop.gui.worker import Job, Workers
from mshi_desktop.methods.presets import guess_preset

MOST_RECENT = 10


class Opening(QObject):
    """Reads on its own worker, so that a bad file leaves the open image and its run alone."""

    failed = Signal(str)

    def __init__(
        self,
        window: QWidget,
        session: Session,
        projects: Projects,
        workers: Workers,
        settings: QSettings,
    ) -> None:
        super().__init__(window)
        self._window, self._session, self._projects, self._settings = (
            window,
            session,
            projects,
            settings,
        )
        self.reader = workers.new("reader")
        self.choose = action(
            self, "&Open…", self._ask, "Ctrl+O", "open", "Open an image or a project"
        )
        self.paste = action(self, "&Paste Image", self._paste, "Ctrl+V")
        self.samples = QMenu("&Samples", window, toolTipsVisible=True)
        for name, sample in samples().items():
            open_it = partial(self.open_sample, name)
            self.samples.addAction(action(self, sample.title, open_it, tip=sample.credit))
        self.recent = QMenu("Open &Recent", window, toolTipsVisible=True)
        self._list_recent()
        self._saves = 0
        projects.saved.connect(self._note_save)
        window.setAcceptDrops(True)
        window.installEventFilter(self)

    def open(self, path: Path) -> None:
        """Open an image or a project."""
        path = path.absolute()
        if path.suffix.lower() != ENDING:
            self._read_image(lambda: read_image(path), path.name, path=path)
            return

        def read() -> Then:
            project, view = load_project(path)
            return partial(self._projects.begin, project, Tones.of(project.plane.image), view, path)

        self._read(read, path.name, path)

    def open_sample(self, name: str) -> None:
        sample = samples()[name]
        self._read_image(lambda: read_image(sample.path), sample.path.name, sample.preset)

    def eventFilter(self, _watched: QObject, event: QEvent) -> bool:  # noqa: N802
        kind = event.type()
        if kind not in (QEvent.Type.DragEnter, QEvent.Type.Drop) or not isinstance(
            event, QDropEvent
        ):
            return False
        data = event.mimeData()
        if data.hasImage() or _files(data):
            event.acceptProposedAction()
            if kind == QEvent.Type.Drop:
                self._take(data)
        return True

    def _read_image(
        self, read: Callable[[], Image], name: str, preset: str = "", path: Path | None = None
    ) -> None:
        def read_all() -> Then:
            image = read()
            found = image, Tones.of(image), preset or guess_preset(image)
            return lambda: self._projects.begin_image(*found, self._session.recipe)

        self._read(read_all, name, path)

    def _read(self, read: Callable[[], Then], name: str, path: Path | None) -> None:
        """Read first, so that a file that cannot be opened never costs a question."""

        def work(job: Job) -> Then:
            job.hooks.announce(f"Opening {name}")
            return read()

        def done(begin: Then) -> None:
            saves = self._saves
            # Saving first may have written to this very file, so it is then read again.
            self._projects.when_safe(
                lambda: self.open(path) if path and self._saves != saves else begin()
            )
            if path:
                self._remember(path)

        self.reader.start(work, done)

    def _ask(self) -> None:
        patterns = " ".join(f"*{ending} *{ending.upper()}" for ending in (*ENDINGS, ENDING))
        folder = next((str(path.parent) for path in self._recent_paths()), "")
        dialog = QFileDialog(self._window, "Open", folder)
        dialog.setNameFilters([f"Images and projects ({patterns})", "All files (*)"])
        dialog.setOption(QFileDialog.Option.HideNameFilterDetails)
        dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
        dialog.fileSelected.connect(lambda name: self.open(Path(name)))
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()

    def _paste(self) -> None:
        self._take(QApplication.clipboard().mimeData())

    def _take(self, data: QMimeData | None) -> None:
        """Prefer a file to a picture of it, which has lost its depth and its scale."""
        if data and (files := _files(data)):
            self.open(files[0])
        elif data and data.hasImage() and not (picture := QImage(data.imageData())).isNull():
            self._read_image(lambda: _from_picture(picture), "the pasted image")
        else:
            self.failed.emit("The clipboard holds no image; copy a picture or an image file first.")

    def _note_save(self, path: Path) -> None:
        self._saves += 1
        self._remember(path)

    def _recent_paths(self) -> list[Path]:
        names = self._settings.value("recent", [], list)
        return [Path(name) for name in names] if isinstance(names, list) else []

    def _remember(self, path: Path) -> None:
        paths = [path, *(other for other in self._recent_paths() if other != path)]
        self._settings.setValue("recent", [str(each) for each in paths[:MOST_RECENT]])
        self._list_recent()

    def _list_recent(self) -> None:
        self.recent.clear()
        for path in self._recent_paths():
            title, open_it = path.name.replace("&", "&&"), partial(self.open, path)
            self.recent.addAction(action(self.recent, title, open_it, tip=str(path)))
        self.recent.setEnabled(not self.recent.isEmpty())


def _files(data: QMimeData) -> list[Path]:
    return [Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()]


def _from_picture(picture: QImage) -> Image:
    deep = picture.depth() > 32 or picture.format() == QImage.Format.Format_Grayscale16
    formats = QImage.Format
    plain = picture.convertToFormat(formats.Format_RGBA64 if deep else formats.Format_RGBA8888)
    rgba: Array = np.frombuffer(plain.constBits(), np.uint16 if deep else np.uint8)
    rgba = rgba.reshape(plain.height(), plain.width(), 4)
    pixels = rgba[..., 0] if plain.allGray() else rgba[..., :3]
    return Image.from_array(pixels.copy(), rgba[..., 3] > 0, name="pasted")
