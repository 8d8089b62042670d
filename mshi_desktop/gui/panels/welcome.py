"""What the window offers before there is an image."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QIcon, QImage, QPixmap
from PySide6.QtWidgets import QFrame, QPushButton, QToolButton, QWidget

from mshi_desktop.arrays import with_channels
from mshi_desktop.assets import samples
from mshi_desktop.drawing.tones import Tones, shade
from mshi_desktop.files.reading import read_image
from mshi_desktop.gui.documents.opening import Opening
from mshi_desktop.gui.widgets import STRETCH, column, label, make, row
from mshi_desktop.gui.worker import Job, Workers

THUMBNAIL = 110


class Welcome(QFrame):
    def __init__(self, opening: Opening, folder: QAction, learn: QAction, workers: Workers) -> None:
        super().__init__()
        self.setObjectName("welcome")
        choose = make(QPushButton, "Open an Image…", objectName="primary", minimumHeight=32)
        choose.clicked.connect(opening.choose.trigger)
        self.folder = make(QPushButton, "Open a Folder…", minimumHeight=32)
        self.folder.clicked.connect(folder.trigger)
        self.buttons: dict[str, QToolButton] = {}
        for name, sample in samples().items():
            button = self.buttons[name] = make(
                QToolButton, text=sample.title, toolTip=sample.credit
            )
            button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
            button.setIconSize(QSize(THUMBNAIL, THUMBNAIL))
            button.clicked.connect(lambda _=False, name=name: opening.open_sample(name))
        self._worker = workers.new("thumbnails")

        def centred(*parts: QWidget) -> QFrame:
            holder = QFrame()
            holder.setLayout(row(STRETCH, *parts, STRETCH))
            return holder

        target = make(QFrame, objectName="drop")
        lines = (
            centred(label("Drop an image here", "title")),
            centred(label("or a folder or a project, or paste a picture", "muted")),
            centred(choose, self.folder),
        )
        target.setLayout(column(*lines, margins=(40, 56, 40, 56), gap=12))
        self.learn = make(QPushButton, "Learn How Entropy Declines, in Nine Lessons")
        self.learn.clicked.connect(learn.trigger)
        pictures = centred(label("Or try a sample", "muted")), row(*self.buttons.values())
        offer = column(target, *pictures, centred(self.learn), gap=14)
        self.setLayout(column(STRETCH, row(STRETCH, offer, STRETCH), STRETCH))

    def add_thumbnails(self) -> None:
        for name, button in self.buttons.items():
            self._worker.append(partial(_thumbnail, samples()[name].path), partial(_show, button))


def _thumbnail(path: Path, _job: Job) -> QImage:
    """Return the middle square of an image, as the window would draw it."""
    image = read_image(path)
    side = min(image.shape)
    square = tuple(slice((length - side) // 2, (length + side) // 2) for length in image.shape)
    rgba = shade(with_channels(image.pixels)[square], image.valid[square], image, Tones.of(image))
    picture = QImage(rgba.data, side, side, QImage.Format.Format_RGBA8888)
    return picture.scaledToWidth(2 * THUMBNAIL, Qt.TransformationMode.SmoothTransformation)


def _show(button: QToolButton, picture: QImage) -> None:
    button.setIcon(QIcon(QPixmap.fromImage(picture)))
