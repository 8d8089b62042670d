"""Every way to open an image or a project: dialog, drop, paste, recent files and samples."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, QMimeData, QObject, QSettings, Signal
from PySide6.QtGui import QDropEvent, QImage
from PySide6.QtWidgets import QApplication, QFileDialog, QMenu, QWidget

from mshi_desktop.assets import samples
from mshi_desktop.core.image import Image, PixelSize
from mshi_desktop.core.reading import Reading
from mshi_desktop.drawing.tones import Tones
from mshi_desktop.errors import Cancelled
from mshi_desktop.files.projects import ENDING
from mshi_desktop.files.projects.loading import load_project
from mshi_desktop.files.reading import ENDINGS, read_first, read_image
from mshi_desktop.files.reading.pairing import in_order, joint_name, look_like_channels
from mshi_desktop.files.reading.refusals import ChoosePartError
from mshi_desktop.gui.documents.dialogs import Role, ask
from mshi_desktop.gui.documents.pasting import from_picture
from mshi_desktop.gui.documents.projects import Projects, Then
from mshi_desktop.gui.state.session import Session
from mshi_desktop.gui.widgets import action
from mshi_desktop.gui.worker import Job, Workers
from mshi_desktop.methods.presets import guess_preset

MOST_RECENT = 10

Paths = tuple[Path, ...]


class Opening(QObject):
    """Reads on its own worker, so that a bad file leaves the open image and its run alone."""

    failed = Signal(str)
    other = Signal(object)
    """A folder or a recipe's file, which others open."""
    too_large = Signal(object, object)
    """The paths and the `Reading`, of which a part would open."""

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
        choose = partial(self.ask_for_files, "Open", self.open_chosen)
        self.choose = action(self, "&Open…", choose, "Ctrl+O", "open", "Open an image or a project")
        self.paste = action(self, "&Paste Image", self._paste, "Ctrl+V")
        self.samples = QMenu("Sa&mples", window, toolTipsVisible=True)
        for name, sample in samples().items():
            open_it = partial(self.open_sample, name)
            self.samples.addAction(action(self, sample.title, open_it, tip=sample.credit))
        self.recent = QMenu("Open &Recent", window, toolTipsVisible=True)
        self._list_recent()
        self._saves = 0
        projects.saved.connect(self._note_save)
        window.setAcceptDrops(True)
        window.installEventFilter(self)

    def open(self, *paths: Path) -> None:
        """Open an image or a project, or several images as the channels of one."""
        paths = tuple(path.absolute() for path in paths)
        path = paths[0]
        if len(paths) == 1 and (path.is_dir() or path.suffix.lower() == ".toml"):
            self.other.emit(path)
            return
        if len(paths) > 1 or path.suffix.lower() != ENDING:
            self.open_part(paths, Reading())
            return

        def read(_job: Job) -> Then:
            project, view = load_project(path)
            return partial(self._projects.begin, project, Tones.of(project.plane.image), view, path)

        self._read(read, path.name, paths, again=partial(self.open, path))

    def open_part(self, paths: Paths, reading: Reading) -> None:
        """Open what `reading` says. If that is past the limit, have a part of it chosen."""
        name = joint_name(paths)

        def read(job: Job) -> Image:
            tick = job.hooks.stage(f"Opening {name}")
            try:
                return read_first(paths, reading.changed(pixel_size=None), tick)
            except ChoosePartError:
                job.send(self.too_large.emit, paths, reading)
                raise Cancelled from None

        scale = (size := reading.pixel_size) and PixelSize(size[0], size[1], reading.pixel_unit)
        self._read_image(read, name, paths=paths, scale=scale or None)

    def open_chosen(self, paths: list[Path]) -> None:
        """Open the files that were picked or dropped. Unless their names tell, ask how."""
        paths = in_order(paths)
        if len(paths) == 1 or look_like_channels(paths):
            self.open(*paths)
            return
        answers = {
            "As &Channels": (Role.AcceptRole, partial(self.open, *paths)),
            "Only the &First": (Role.ActionRole, partial(self.open, paths[0])),
            "Cancel": (Role.RejectRole, None),
        }
        question = f"Open these {len(paths)} files as the channels of one image?"
        ask(self._window, question, "They must all have the same size.", answers)

    def ask_for_files(self, title: str, then: Callable[[list[Path]], object]) -> None:
        patterns = " ".join(f"*{ending} *{ending.upper()}" for ending in (*ENDINGS, ENDING))
        folder = next((str(paths[0].parent) for paths in self._recent_paths()), "")
        dialog = QFileDialog(self._window, title, folder)
        dialog.setNameFilters([f"Images and projects ({patterns})", "All files (*)"])
        dialog.setOption(QFileDialog.Option.HideNameFilterDetails)
        dialog.setFileMode(QFileDialog.FileMode.ExistingFiles)
        dialog.filesSelected.connect(lambda names: names and then(in_order(map(Path, names))))
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()

    def open_sample(self, name: str) -> None:
        sample = samples()[name]
        self._read_image(lambda _job: read_image(sample.path), sample.path.name, sample.preset)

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
        self,
        read: Callable[[Job], Image],
        name: str,
        preset: str = "",
        paths: Paths = (),
        scale: PixelSize | None = None,
    ) -> None:
        def read_all(job: Job) -> Then:
            image = read(job)
            found = image, Tones.of(image), preset or guess_preset(image)
            return lambda: self._projects.begin_image(*found, self._session.recipe, scale)

        self._read(read_all, name, paths)

    def _read(
        self, read: Callable[[Job], Then], name: str, paths: Paths, again: Then | None = None
    ) -> None:
        """Read first, so that a file that cannot be opened never costs a question."""

        def work(job: Job) -> Then:
            job.hooks.announce(f"Opening {name}")
            return read(job)

        def done(begin: Then) -> None:
            saves = self._saves
            # Saving first may have written to this very file, so it is then read again.
            self._projects.when_safe(lambda: again() if again and self._saves != saves else begin())
            if paths:
                self.remember(*paths)

        self.reader.start(work, done)

    def _paste(self) -> None:
        self._take(QApplication.clipboard().mimeData())

    def _take(self, data: QMimeData | None) -> None:
        """Prefer a file to a picture of it, which has lost its depth and its scale."""
        if data and (files := _files(data)):
            self.open_chosen(files)
        elif data and data.hasImage() and not (picture := QImage(data.imageData())).isNull():
            self._read_image(lambda _job: from_picture(picture), "the pasted image")
        else:
            self.failed.emit("The clipboard holds no image; copy a picture or an image file first.")

    def _note_save(self, path: Path) -> None:
        self._saves += 1
        self.remember(path)

    def _recent_paths(self) -> list[Paths]:
        """Files that were opened together share an entry, one to a line."""
        names = self._settings.value("recent", [], list)
        names = names if isinstance(names, list) else []
        return [tuple(map(Path, name.split("\n"))) for name in names]

    def remember(self, *paths: Path) -> None:
        entries = [paths, *(other for other in self._recent_paths() if other != paths)]
        self._settings.setValue("recent", ["\n".join(map(str, e)) for e in entries[:MOST_RECENT]])
        self._list_recent()

    def _list_recent(self) -> None:
        self.recent.clear()
        for paths in self._recent_paths():
            title, open_it = joint_name(paths).replace("&", "&&"), partial(self.open, *paths)
            self.recent.addAction(action(self.recent, title, open_it, tip=str(paths[0])))
        self.recent.setEnabled(not self.recent.isEmpty())


def _files(data: QMimeData) -> list[Path]:
    return [Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()]
