"""Small pictures of a folder's images, made only for those that come into view."""

from collections import OrderedDict

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QImage, QPixmap

from mshi_desktop.arrays import with_channels
from mshi_desktop.batch.folder import Folder
from mshi_desktop.batch.items import Item
from mshi_desktop.batch.task import planes_of
from mshi_desktop.drawing.tones import Tones, shade
from mshi_desktop.errors import MshiError
from mshi_desktop.files.reading import read_overview
from mshi_desktop.gui.folders.shelf import Card, Shelf
from mshi_desktop.gui.worker import Workers

SIDE = 320  # The largest that is drawn, on a dense screen.
MOST_KEPT = 400
MOST_WAITING = 150


class Thumbnails(QObject):
    made = Signal()

    def __init__(self, shelf: Shelf, workers: Workers) -> None:
        super().__init__(shelf)
        self._shelf, self._worker = shelf, workers.new("thumbnails")
        self._kept: OrderedDict[Item, tuple[str, QPixmap]] = OrderedDict()
        self._waiting: OrderedDict[Item, None] = OrderedDict()
        self._for: object = None
        self._worker.busy_changed.connect(self._make_next)
        shelf.modelReset.connect(self._check_folder)

    def of(self, card: Card) -> QPixmap | None:
        """Return the latest picture, and have a newer one made. That of a bad file is empty."""
        version, picture = self._kept.get(card.item, (None, None))
        if version == card.version:
            self._kept.move_to_end(card.item)
        else:
            self._waiting[card.item] = None
            if len(self._waiting) > MOST_WAITING:  # Those were scrolled past.
                self._waiting.popitem(last=False)
            self._make_next()
        return picture

    def _check_folder(self) -> None:
        folder = self._shelf.folder
        if (now := folder and (folder.out, folder.plan.reading)) != self._for:
            self._for = now
            self._kept.clear()
            self._waiting.clear()
            self._worker.drop()

    def _make_next(self) -> None:
        folder = self._shelf.folder
        while folder and self._waiting and not self._worker.busy and not self._worker.closed:
            card = self._shelf.card_of(self._waiting.popitem(last=False)[0])
            if card and self._kept.get(card.item, (None,))[0] != card.version:
                self._start(folder, card)

    def _start(self, folder: Folder, card: Card) -> None:
        def done(answer: tuple[QImage, list[int]]) -> None:
            self._kept[card.item] = card.version, QPixmap.fromImage(answer[0])
            if len(self._kept) > MOST_KEPT:
                self._kept.popitem(last=False)
            self._shelf.add_planes(card.item, answer[1])
            self.made.emit()

        self._worker.append(lambda _job: _thumbnail(folder, card), done)


def _thumbnail(folder: Folder, card: Card) -> tuple[QImage, list[int]]:
    """Return a picture, of the overlay if there is one, and any other planes of the file."""
    if card.overlay and not (picture := QImage(str(card.overlay))).isNull():
        return _small(picture.copy(0, 0, picture.width(), card.height or picture.height())), []
    item, reading = card.item, folder.plan.reading
    whole = not (reading.projection or reading.crop or reading.read_channels or item.problem)
    try:
        image = read_overview(item.paths, item.plane).image if whole else folder.read(item)
    except MshiError:
        return QImage(), []
    stride = max(1, max(image.shape) // (2 * SIDE))
    some = slice(None, None, stride), slice(None, None, stride)
    rgba = shade(with_channels(image.pixels)[some], image.valid[some], image, Tones.of(image))
    picture = QImage(rgba.data, rgba.shape[1], rgba.shape[0], QImage.Format.Format_RGBA8888)
    return _small(picture.copy()), planes_of(folder, image)


def _small(picture: QImage) -> QImage:
    smoothly = Qt.TransformationMode.SmoothTransformation
    return picture.scaled(SIDE, SIDE, Qt.AspectRatioMode.KeepAspectRatio, smoothly)
