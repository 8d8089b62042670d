"""Choose a rectangle and some channels of a file, on an overview of it."""

import math
from collections.abc import Callable

from PySide6.QtCore import QObject, QRect, QSignalBlocker, Qt
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QListWidget,
    QListWidgetItem,
    QPushButton,
    QSpinBox,
    QWidget,
)

from mshi_desktop.arrays import with_channels
from mshi_desktop.core.memory import amount, free_bytes, needed_bytes
from mshi_desktop.core.reading import Reading
from mshi_desktop.drawing import words
from mshi_desktop.drawing.tones import Tones, shade
from mshi_desktop.files.reading import Overview, read_overview, refusals
from mshi_desktop.gui.documents.opening import Opening, Paths
from mshi_desktop.gui.sources.overview import OverviewPicture
from mshi_desktop.gui.sources.planes import Planes
from mshi_desktop.gui.state.editor import Editor
from mshi_desktop.gui.widgets import STRETCH, action, column, label, make, row
from mshi_desktop.gui.worker import Job, Worker, Workers
from mshi_desktop.hooks import Tick

FIRST_SIDE = 2048  # Of the rectangle that is offered in a plane too large to open whole.


class Parts(QObject):
    def __init__(
        self, window: QWidget, editor: Editor, planes: Planes, opening: Opening, workers: Workers
    ) -> None:
        super().__init__(window)
        self._window, self._editor, self._planes, self._opening = window, editor, planes, opening
        self._shader = workers.new("overview")
        self.choose = action(self, "Open a Pa&rt…", self._offer_open_image)
        opening.too_large.connect(lambda paths, reading: self._offer(lambda _: paths, reading))

    def _offer_open_image(self) -> None:
        assert self._editor.work
        self._offer(self._planes.source(), self._editor.work.project.reading)

    def _offer(self, source: Callable[[Tick], Paths], reading: Reading) -> None:
        def work(job: Job) -> tuple[Paths, Overview, Tones]:
            paths = source(tick := job.hooks.stage("Reading an overview"))
            overview = read_overview(paths, reading.plane, tick)
            return paths, overview, Tones.of(overview.image)

        def done(found: tuple[Paths, Overview, Tones]) -> None:
            paths, overview, tones = found
            dialog = PartDialog(self._window, overview, tones, reading, self._shader)
            dialog.accepted.connect(lambda: self._opening.open_part(paths, dialog.reading))
            dialog.finished.connect(self._shader.drop)
            dialog.finished.connect(dialog.deleteLater)
            dialog.open()

        self._opening.reader.start(work, done)


class PartDialog(QDialog):
    def __init__(
        self, window: QWidget, overview: Overview, tones: Tones, reading: Reading, shader: Worker
    ) -> None:
        super().__init__(window)
        self.setWindowTitle(f"Open a Part of {overview.image.name}")
        self._overview, self._tones, self._first, self._shader = overview, tones, reading, shader
        (rows, columns), names = overview.shape, overview.image.channel_names
        self._whole = QRect(0, 0, columns, rows)
        self.picture = OverviewPicture(overview.shape)
        self.boxes, form = [QSpinBox() for _ in range(4)], QFormLayout()
        for box, title in zip(self.boxes, ("&Left", "&Top", "&Width", "&Height"), strict=True):
            box.setRange(0, max(rows, columns))
            box.setKeyboardTracking(False)
            box.setButtonSymbols(QSpinBox.ButtonSymbols.NoButtons)
            box.setAlignment(Qt.AlignmentFlag.AlignRight)
            box.valueChanged.connect(lambda: self._take(QRect(*(b.value() for b in self.boxes))))
            form.addRow(title, box)
        self.everything = make(QPushButton, "Whole &Image", autoDefault=False)
        self.channels = make(QListWidget, accessibleName="Channels", spacing=2)
        for number, name in enumerate(names, 1):
            ticked = number in (reading.read_channels or [number])
            item = QListWidgetItem(name, self.channels)
            item.setCheckState(Qt.CheckState.Checked if ticked else Qt.CheckState.Unchecked)
        self.verdict, heading = label(), label("Channels", "heading")
        self.verdict.setWordWrap(True)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.confirm = buttons.addButton("&Open", QDialogButtonBox.ButtonRole.AcceptRole)
        self.confirm.setObjectName("primary")
        self.confirm.setDefault(True)
        side = make(QWidget, maximumWidth=190)
        below = [heading, self.channels] if len(names) > 1 else [STRETCH]
        side.setLayout(column(label("Rectangle", "heading"), form, self.everything, *below, gap=8))
        size = f"{columns:,} × {rows:,} pixels, {words.counted(len(names), 'channel')}"
        top = label(f"The file has {size}. Drag out the part to open.", "muted")
        middle, bottom = row(self.picture, side, gap=16), row(self.verdict, buttons, gap=16)
        middle.setStretch(0, 1)
        bottom.setStretch(0, 1)
        layout = column(top, middle, bottom, margins=(16, 14, 16, 14), gap=12)
        layout.setStretch(1, 1)
        self.setLayout(layout)
        self.resize(740, 600)

        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        self.picture.dragged.connect(self._take)
        self.everything.clicked.connect(lambda: self._take(self._whole))
        self.channels.itemChanged.connect(self._shade)
        self._take(self._first_rectangle())
        self._shade()

    @property
    def reading(self) -> Reading:
        chosen, ticked = self.picture.chosen, self._ticked
        crop = chosen.left(), chosen.top(), chosen.right() + 1, chosen.bottom() + 1
        numbers = None if len(ticked) == self.channels.count() else tuple(c + 1 for c in ticked)
        return self._first.changed(
            crop=None if chosen == self._whole else crop,
            read_channels=numbers,
            channel_names=self._first.channel_names
            if numbers == self._first.read_channels
            else None,
        )

    @property
    def _ticked(self) -> list[int]:
        states = (self.channels.item(c).checkState() for c in range(self.channels.count()))
        return [channel for channel, state in enumerate(states) if state == Qt.CheckState.Checked]

    def _first_rectangle(self) -> QRect:
        if crop := self._first.crop:
            return QRect(crop[0], crop[1], crop[2] - crop[0], crop[3] - crop[1])
        side = min(FIRST_SIDE, math.isqrt(refusals.MOST_SAMPLES // len(self._ticked)))
        width, height = (min(side, max(1, length // 2)) for length in self._overview.shape[::-1])
        x, y = (self._whole.width() - width) // 2, (self._whole.height() - height) // 2
        return QRect(x, y, width, height)

    def _take(self, wanted: QRect) -> None:
        """Take up as much of a rectangle as lies in the plane."""
        chosen = self.picture.chosen = (wanted & self._whole) or self.picture.chosen
        self.picture.update()
        values = chosen.x(), chosen.y(), chosen.width(), chosen.height()
        for box, value in zip(self.boxes, values, strict=True):
            with QSignalBlocker(box):
                box.setValue(value)
        self._judge()

    def _judge(self) -> None:
        shape, count = (
            (self.picture.chosen.height(), self.picture.chosen.width()),
            len(self._ticked),
        )
        samples, limit = math.prod(shape) * count, refusals.MOST_SAMPLES
        needed, free = needed_bytes(shape, count), free_bytes()
        if not count:
            text = "Tick one channel or more."
        elif samples > limit:
            text = f"{samples:,} samples are past the limit of {limit:,}; choose less."
        else:
            beyond = f", and only {amount(free)} is free" * (needed > free)
            text = f"{samples:,} samples. Segmenting them needs about {amount(needed)}{beyond}."
        self.verdict.setText(text)
        self.confirm.setEnabled(0 < samples <= limit)

    def _shade(self) -> None:
        """Show the ticked channels, or those of them that make true colour."""
        image, ticked, tones = self._overview.image, set(self._ticked), self._tones
        usual = set(range(self.channels.count())) - tones.hidden
        tones = tones if usual <= ticked else tones.with_only(ticked)
        self._shader.follow(
            lambda _job: shade(with_channels(image.pixels), image.valid, image, tones),
            self.picture.show_picture,
        )
        self._judge()
