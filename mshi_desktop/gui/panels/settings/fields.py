"""A control for each kind of setting. None of them checks a value: the recipe does."""

import html
import math
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QLineEdit,
    QMenu,
    QPushButton,
    QToolButton,
    QWidget,
)

from mshi_desktop.core.image import Image
from mshi_desktop.core.levels.spaces import Space
from mshi_desktop.core.settings import AUTOMATIC, SEED, VALUE_UNIT, Option
from mshi_desktop.gui.widgets import STRETCH, Slider, column, label, make, row

SLIDER_STEPS = 200
CONTROL_WIDTH = 168


class Field(QWidget):
    edited = Signal(object)

    def __init__(self, option: Option) -> None:
        super().__init__(toolTip=f"<p>{html.escape(option.look.help)}</p>")  # Markup wraps.
        self.option = option

    def display(self, value: Any, used: Any, image: Image | None, space: Space | None) -> None:
        """Show the recipe's value, and where that is automatic the one that was `used`."""
        raise NotImplementedError


def field_for(option: Option) -> Field:
    if option.choices:
        return ChoiceField(option)
    if option.look is SEED:
        return SeedField(option)
    if option.name.endswith("channel"):
        return ChannelField(option)
    kinds: dict[type, type[Field]] = {bool: FlagField, str: TextField, tuple: ChannelsField}
    return kinds.get(option.kind, NumberField)(option)


class NumberField(Field):
    """A typed number, with a slider if it has a useful range and Auto if it can be automatic."""

    def __init__(self, option: Option) -> None:
        super().__init__(option)
        look = option.look
        self._used: Any = None
        self._natural = 1.0
        self._title = label()
        self.text = make(
            QLineEdit, accessibleName=look.title, alignment=Qt.AlignmentFlag.AlignRight
        )
        self.text.setFixedWidth(58)
        self.text.editingFinished.connect(self._typed)
        self.automatic = make(
            QToolButton, self, text="Auto", checkable=True, objectName="automatic"
        )
        self.automatic.setAccessibleName(f"Automatic {look.title}")
        self.automatic.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.automatic.setVisible(option.automatic)
        self.automatic.clicked.connect(lambda on: self.edited.emit(None if on else self._used))
        low, high = look.slider or (0, 1)
        self.slider = Slider(look.title, int(high - low) if option.kind is int else SLIDER_STEPS)
        self.slider.valueChanged.connect(self._slid)
        self._line = row(self._title, STRETCH, self.automatic, self.text, gap=3)
        self._lines = column(self._line, self.slider, gap=2)
        self.setLayout(self._lines)
        self.slider.setVisible(look.slider is not None)

    def display(self, value: Any, used: Any, image: Image | None, space: Space | None) -> None:
        look = self.option.look
        unit = (space.unit if space else "") if look.unit == VALUE_UNIT else look.unit
        self._title.setText(f"{look.title} ({unit})" if unit else look.title)
        self._used = used if value is None else value
        self._natural = space.natural_radius if space else self._natural
        self.automatic.setChecked(value is None)
        if not self.text.isModified():  # The user may be typing while a run reports.
            self.text.setText(_spelt(self._used))
            self.text.setCursorPosition(0)
        if look.slider and self._used is not None:
            low, high = look.slider
            if look.unit == VALUE_UNIT:
                share = math.log(self._used / self._natural / low, high / low)
            else:
                share = (self._used - low) / (high - low)
            self.slider.show_value(round(min(max(share, 0), 1) * self.slider.maximum()))

    def _typed(self) -> None:
        if self.text.isModified():
            self.text.setModified(False)
            self.edited.emit(self.text.text().strip() or AUTOMATIC)

    def _slid(self, step: int) -> None:
        assert self.option.look.slider
        (low, high), share = self.option.look.slider, step / self.slider.maximum()
        if self.option.look.unit == VALUE_UNIT:
            value = self._natural * low * (high / low) ** share
        else:
            value = low + (high - low) * share
        self.edited.emit(round(value) if self.option.kind is int else float(f"{value:.3g}"))


def _spelt(value: float | str | None) -> str:
    return "" if value is None else value if isinstance(value, str) else f"{value:.10g}"


class TextField(NumberField):
    """Text needs a line to itself."""

    def __init__(self, option: Option) -> None:
        super().__init__(option)
        self.text.setMaximumWidth(1 << 16)
        self.text.setAlignment(Qt.AlignmentFlag.AlignLeft)
        self._lines.addWidget(self.text)


class SeedField(NumberField):
    def __init__(self, option: Option) -> None:
        super().__init__(option)
        self.another = make(QPushButton, "Try Another", objectName="small")
        self.another.clicked.connect(lambda: self.edited.emit((self._used + 1) % 2**32))
        self._line.insertWidget(2, self.another)


class ChannelField(Field):
    """One channel, chosen by its name."""

    def __init__(self, option: Option) -> None:
        super().__init__(option)
        self.box = make(QComboBox, accessibleName=option.look.title)
        self.box.setFixedWidth(CONTROL_WIDTH)
        self.box.activated.connect(lambda number: self.edited.emit(number or None))
        self.setLayout(row(label(option.look.title), self.box))

    def display(self, value: Any, used: Any, image: Image | None, space: Space | None) -> None:
        names = [self.option.look.titles.get(None, "Automatic")]
        names += image.channel_names if image else ()
        if names != [self.box.itemText(index) for index in range(self.box.count())]:
            self.box.clear()
            self.box.addItems(names)
        self.box.setCurrentIndex(min(value or 0, len(names)))  # Past the last, it is blank.


class ChoiceField(Field):
    def __init__(self, option: Option) -> None:
        super().__init__(option)
        self.box = make(QComboBox, accessibleName=option.look.title)
        self.box.setFixedWidth(CONTROL_WIDTH)
        self._choices = (*[None] * option.automatic, *option.choices)
        titles = {None: "Automatic", **option.look.titles}
        self.box.addItems([titles.get(choice, str(choice)) for choice in self._choices])
        self.box.activated.connect(lambda index: self.edited.emit(self._choices[index]))
        self.setLayout(row(label(option.look.title), self.box))

    def display(self, value: Any, used: Any, image: Image | None, space: Space | None) -> None:
        self.box.setCurrentIndex(self._choices.index(value))


class FlagField(Field):
    def __init__(self, option: Option) -> None:
        super().__init__(option)
        self.box = QCheckBox(option.look.title)
        self.box.clicked.connect(lambda: self.edited.emit(self.box.isChecked()))
        self.setLayout(row(self.box))

    def display(self, value: Any, used: Any, image: Image | None, space: Space | None) -> None:
        self.box.setChecked(value)


class ChannelsField(Field):
    def __init__(self, option: Option) -> None:
        super().__init__(option)
        self._names: tuple[str, ...] = ()
        self.menu = QMenu(self)
        self.menu.triggered.connect(self._ticked)
        self.button = make(QPushButton, accessibleName=option.look.title)
        self.button.setFixedWidth(CONTROL_WIDTH)
        self.button.setMenu(self.menu)
        self.setLayout(row(label(option.look.title), self.button))

    def display(self, value: Any, used: Any, image: Image | None, space: Space | None) -> None:
        names = image.channel_names if image else ()
        if names != self._names:
            self._names = names
            self.menu.clear()
            for name in names:
                self.menu.addAction(name.replace("&", "&&")).setCheckable(True)
        for number, entry in enumerate(self.menu.actions(), 1):
            entry.setChecked(value is None or number in value)
        self.button.setText(f"{len(value)} of {len(names)}" if value else "All")

    def _ticked(self) -> None:
        ticked = tuple(n for n, entry in enumerate(self.menu.actions(), 1) if entry.isChecked())
        self.edited.emit(None if len(ticked) == len(self._names) else ticked)
