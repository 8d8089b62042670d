"""The strip under the image: a slider for each axis of a stack, and a switch for each channel."""

from functools import partial

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QAction, QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QFrame, QLabel, QSizePolicy, QToolButton, QWidget

from mshi_desktop.core.image import Image
from mshi_desktop.core.stack import Axes, depth_axis, position_of
from mshi_desktop.drawing.palette import ORANGE
from mshi_desktop.gui.sources.planes import Planes
from mshi_desktop.gui.sources.swatches import swatch
from mshi_desktop.gui.state.view import View
from mshi_desktop.gui.widgets import STRETCH, Slider, column, label, make, row, tool_button

MOST_SWITCHES = 6
SWITCH_POINTS = 340  # For all of their names together.
HANDLE = 14  # As wide as the style sheet makes it.


class AxisSlider(Slider):
    """Has a dot under each place with objects."""

    def __init__(self, name: str, length: int) -> None:
        super().__init__(name, length - 1)
        self.setSingleStep(1)
        self.setMinimumHeight(24)
        self.marked: set[int] = set()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(ORANGE))
            for index in self.marked:
                x = HANDLE / 2 + (self.width() - HANDLE) * index / self.maximum()
                painter.drawEllipse(QPointF(x, self.height() - 2), 2, 2)


class SourceBar(QFrame):
    def __init__(self, view: View, planes: Planes, show_channels: QAction) -> None:
        super().__init__()
        self.setObjectName("timeline")
        self._view, self._planes, self._show_channels = view, planes, show_channels
        self._built_for: tuple[Axes, tuple[str, ...]] | None = None
        self._shown: object = None
        self.sliders: dict[int, AxisSlider] = {}
        self.counts: dict[int, QLabel] = {}
        self.switches: list[QToolButton] = []
        self.summary = label(style="muted")
        self._content = QWidget()
        self._layout = column(self._content)
        self.setLayout(self._layout)
        self.hide()
        view.changed.connect(self._refresh)
        planes.changed.connect(self._refresh)

    def _build(self, axes: Axes, names: tuple[str, ...]) -> None:
        self.sliders, self.counts, self.switches = {}, {}, []
        stack, channels = row(gap=8), row(gap=4)
        for axis, (name, length) in enumerate(axes):
            if length > 1:
                self.sliders[axis] = slider = AxisSlider(name.capitalize(), length)
                slider.valueChanged.connect(partial(self._planes.move, axis))
                self.counts[axis] = count = label(style="muted")
                count.setFixedWidth(
                    self.fontMetrics().horizontalAdvance(f"{length} / {length}") + 10
                )
                for part in (label(name.capitalize()), slider, count):
                    stack.addWidget(part)
        if self.sliders:
            self._planes.projection.setIconText("Max")
            stack.addWidget(tool_button(self._planes.projection))
        for channel, name in enumerate(names if len(names) <= MOST_SWITCHES else ()):
            self.switches.append(self._switch(channel, name, SWITCH_POINTS // len(names)))
            channels.addWidget(self.switches[-1])
        if names:
            self.summary = label(style="muted")
            self._show_channels.setIconText("Channels…")
            channels.addLayout(row(self.summary, STRETCH, tool_button(self._show_channels)), 1)
        old, self._content = self._content, QWidget()
        self._content.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        rows = (each for each in (stack, channels) if each.count())
        self._content.setLayout(column(*rows, margins=(12, 4, 8, 3), gap=2))
        self._layout.replaceWidget(old, self._content)
        old.hide()
        old.deleteLater()
        self.setVisible(bool(self.sliders or names))

    def _switch(self, channel: int, name: str, width: int) -> QToolButton:
        text = self.fontMetrics().elidedText(name, Qt.TextElideMode.ElideMiddle, width)
        switch = make(
            QToolButton, text=text.replace("&", "&&"), checkable=True, accessibleName=name
        )
        switch.setToolTip("Show or hide this channel")
        switch.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        switch.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        switch.clicked.connect(lambda shown: self._show(channel, shown))
        return switch

    def _show(self, channel: int, shown: bool) -> None:
        assert self._view.scene
        self._view.change(tones=self._view.scene.tones.with_shown(channel, shown))

    def _refresh(self) -> None:
        if not (scene := self._view.scene) or not scene.work:
            return
        image, tones = scene.image, scene.tones
        worked = [each.image for each in scene.work.project.planes if each.objects]
        shown = image.stack, image.channel_names, image.kind, tones, self._planes.place, worked
        if shown == self._shown:
            return
        self._shown, names = shown, image.channel_names if image.kind == "channels" else ()
        if self._built_for != (image.stack, names):
            self._built_for = image.stack, names
            self._build(*self._built_for)
        self._show_place(image, worked)
        for channel, switch in enumerate(self.switches):
            switch.setChecked(channel not in tones.hidden)
            switch.setIcon(swatch(tones.colours[channel], filled=channel not in tones.hidden))
        if names and not self.switches:
            self.summary.setText(f"{len(names) - len(tones.hidden)} of {len(names)} channels shown")

    def _show_place(self, image: Image, worked: list[Image]) -> None:
        axes, (plane, projected) = image.stack, self._planes.place
        position, depth = position_of(axes, min(plane, image.planes - 1)), depth_axis(axes)
        for axis, slider in self.sliders.items():
            slider.show_value(position[axis])
            slider.marked = {
                position_of(axes, each.plane)[axis]
                for each in worked
                if not (each.projected and axis == depth)
            }
            slider.update()
            index = "all" if projected and axis == depth else f"{position[axis] + 1} /"
            self.counts[axis].setText(f"{index} {axes[axis][1]}")
