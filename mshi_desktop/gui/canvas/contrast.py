"""The form that chooses which values are black and which are white."""

from dataclasses import replace

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QComboBox, QGridLayout, QPushButton, QWidget

from mshi_desktop.drawing import words
from mshi_desktop.drawing.tones import Range
from mshi_desktop.gui.state.view import View
from mshi_desktop.gui.widgets import Slider, column, label, make, row

STEPS = 1000


class ContrastForm(QWidget):
    """Contrast changes only what is shown, never what is segmented."""

    def __init__(self, view: View, chooser: bool = True) -> None:
        super().__init__(minimumWidth=300)
        self._view, self._chooser = view, chooser
        self.channel = make(QComboBox, accessibleName="Channel")
        self.sliders = [Slider(name, STEPS) for name in ("Black", "White")]
        self._values = [label(), label()]
        self.stretch = make(QPushButton, "Stretch", toolTip="Spread all but the rarest values")
        self.full = make(QPushButton, "Full Range", toolTip="Show every value")
        grid = QGridLayout()
        grid.setColumnMinimumWidth(2, 48)
        for end, slider in enumerate(self.sliders):
            for place, part in enumerate(
                [label(slider.accessibleName()), slider, self._values[end]]
            ):
                grid.addWidget(part, end, place)
            slider.valueChanged.connect(lambda step, end=end: self._move(end, step))
        self.setLayout(column(self.channel, grid, row(self.stretch, self.full), margins=(8,) * 4))
        self.stretch.clicked.connect(lambda: self._use("stretched"))
        self.full.clicked.connect(lambda: self._use("extremes"))
        self.channel.currentIndexChanged.connect(self._refresh)
        view.changed.connect(self._refresh)

    def _span(self) -> tuple[int, Range]:
        """Return the channel in hand, and the values that its sliders cover."""
        assert self._view.scene
        tones, index = self._view.scene.tones, max(0, self.channel.currentIndex())
        (low, high), (first, last) = tones.extremes[index], tones.stretched[index]
        # A hot pixel must not squeeze everything else into one notch.
        reach = 255 if high - low == 255 else 4 * (last - first)
        return index, (max(low, first - reach), min(high, last + reach))

    def _move(self, end: int, step: int) -> None:
        assert self._view.scene
        scene, (index, (least, most)) = self._view.scene, self._span()
        value, notch = least + (most - least) * step / STEPS, (most - least) / STEPS
        low, high = scene.tones.ranges[index]
        low, high = (min(low, value - notch), value) if end else (value, max(high, value + notch))
        channels = [0, 1, 2] if scene.image.kind == "colour" else [index]
        self._view.change(tones=scene.tones.with_range(channels, low, high))

    def _use(self, ranges: str) -> None:
        if scene := self._view.scene:
            self._view.change(tones=replace(scene.tones, ranges=getattr(scene.tones, ranges)))

    def _refresh(self) -> None:
        if (scene := self._view.scene) is None:
            return
        names = list(scene.image.channel_names) if scene.image.kind == "channels" else []
        if names != [self.channel.itemText(index) for index in range(self.channel.count())]:
            with QSignalBlocker(self.channel):
                index = self.channel.currentIndex()
                self.channel.clear()
                self.channel.addItems(names)
                self.channel.setCurrentIndex(index if 0 <= index < len(names) else 0)
        self.channel.setVisible(self._chooser and bool(names))
        index, (least, most) = self._span()
        whole = scene.image.pixels.dtype.kind != "f"
        for slider, text, value in zip(
            self.sliders, self._values, scene.tones.ranges[index], strict=True
        ):
            slider.show_value(round(min(max((value - least) / (most - least), 0), 1) * STEPS))
            text.setText(words.number(round(value) if whole else value))
