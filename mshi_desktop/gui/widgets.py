"""Small makers for the pieces that every panel uses."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QEvent, QObject, Qt, QTimer, Signal
from PySide6.QtGui import QAction, QKeyEvent, QKeySequence, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QButtonGroup,
    QComboBox,
    QDialog,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QMenu,
    QScrollArea,
    QSizePolicy,
    QSlider,
    QToolButton,
    QVBoxLayout,
    QWidget,
    QWidgetAction,
)

from mshi_desktop.gui.theme import icon

STRETCH = None
"""In `row` and `column`: a gap that takes the spare room."""

LINE = None
"""In a menu: a separator."""

LEFT, RIGHT = Qt.DockWidgetArea.LeftDockWidgetArea, Qt.DockWidgetArea.RightDockWidgetArea

Entry = QAction | QMenu | None
Part = QWidget | QLayout | None


def make[Made: QObject](kind: Callable[..., Made], *arguments: Any, **properties: Any) -> Made:
    """Make a Qt object with any of its properties. The type stubs lack the inherited ones."""
    return kind(*arguments, **properties)


def action(
    parent: QObject,
    title: str,
    slot: Callable[..., Any] | None,
    keys: str | list[str] = "",
    icon_name: str = "",
    tip: str = "",
    checkable: bool = False,
) -> QAction:
    """Make an action. The slot of a checkable one gets its state, and any other gets nothing."""
    made = QAction(title, parent, checkable=checkable)
    made.setShortcuts([QKeySequence(key) for key in ([keys] if isinstance(keys, str) else keys)])
    if icon_name:
        made.setIcon(icon(icon_name))
        made.setIconVisibleInMenu(False)
    shortcut = made.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
    made.setToolTip(f"{tip or made.iconText()} ({shortcut})" if shortcut else tip)
    if slot and checkable:
        made.toggled.connect(slot)
    elif slot:
        made.triggered.connect(lambda: slot())
    return made


def timer(parent: QObject, milliseconds: int, slot: Callable[[], Any]) -> QTimer:
    """Make a timer that fires once after each start."""
    made = QTimer(parent, singleShot=True, interval=milliseconds)
    made.timeout.connect(slot)
    return made


def label(text: str = "", style: str = "") -> QLabel:
    """Make a label for plain text: a file's name is never taken for markup."""
    made = QLabel(text, textFormat=Qt.TextFormat.PlainText)
    made.setObjectName(style)
    return made


def tool_button(command: QAction) -> QToolButton:
    button = QToolButton()
    button.setDefaultAction(command)
    button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    return button


def popup(parent: QWidget, title: str, content: QWidget) -> QMenu:
    """Make a menu that holds a small form."""
    menu = QMenu(title, parent)
    holder = QWidgetAction(menu)
    holder.setDefaultWidget(content)
    menu.addAction(holder)
    menu.aboutToShow.connect(lambda: QTimer.singleShot(0, content, content.focusNextChild))
    return menu


def row(*parts: Part, margins: tuple[int, ...] = (0, 0, 0, 0), gap: int = 6) -> QBoxLayout:
    return _filled(QHBoxLayout(), parts, margins, gap)


def column(*parts: Part, margins: tuple[int, ...] = (0, 0, 0, 0), gap: int = 6) -> QBoxLayout:
    return _filled(QVBoxLayout(), parts, margins, gap)


def _filled(
    box: QBoxLayout, parts: tuple[Part, ...], margins: tuple[int, ...], gap: int
) -> QBoxLayout:
    box.setContentsMargins(*margins)
    box.setSpacing(gap)
    for part in parts:
        if part is None:
            box.addStretch()
        elif isinstance(part, QLayout):
            box.addLayout(part)
        else:
            box.addWidget(part)
    return box


class Slider(QSlider):
    """A slider that takes the arrow keys from the timeline, but only when reached by Tab."""

    def __init__(self, name: str, steps: int) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.setMaximum(steps)
        self.setPageStep(max(1, steps // 10))
        self.setSingleStep(max(1, steps // 100))
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        KeyClaim(self, "Left", "Right", "Home", "End")

    def show_value(self, value: int) -> None:
        """Move the handle without a signal, unless the user holds it."""
        if not self.isSliderDown():
            self.blockSignals(True)
            self.setValue(value)
            self.blockSignals(False)


class Tabs(QWidget):
    """A row of headings, of which one is chosen. A lone one looks like any other heading."""

    chosen = Signal()

    def __init__(self, titles: list[str]) -> None:
        super().__init__()
        self._row, self.group = row(gap=2), QButtonGroup(self)
        self.setLayout(self._row)
        self.group.idClicked.connect(self.chosen)
        self.set_titles(titles)

    @property
    def current(self) -> int:
        return self.group.checkedId()

    def set_titles(self, titles: list[str], current: int = 0) -> None:
        self.titles = titles
        for button in self.group.buttons():
            self.group.removeButton(button)
            button.hide()
            button.deleteLater()
        for index, title in enumerate(titles):
            style = "tab" if len(titles) > 1 else "heading"
            tab = make(QToolButton, text=title, checkable=True, objectName=style)
            tab.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            tab.setChecked(index == current)
            self.group.addButton(tab, index)
            self._row.addWidget(tab)


class KeyClaim(QObject):
    """Lets a widget that has the focus keep keys that are otherwise the window's shortcuts."""

    def __init__(self, widget: QWidget, *keys: str) -> None:
        super().__init__(widget)
        self._keys = [QKeySequence(key) for key in keys]
        widget.installEventFilter(self)

    def eventFilter(self, _watched: QObject, event: QEvent) -> bool:  # noqa: N802
        if event.type() != QEvent.Type.ShortcutOverride or not isinstance(event, QKeyEvent):
            return False
        event.setAccepted(QKeySequence(event.keyCombination()) in self._keys)
        return event.isAccepted()


class ScrollingPanel(QScrollArea):
    """A form that scrolls rather than push its neighbours aside."""

    def __init__(self) -> None:
        super().__init__(widgetResizable=True)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setMinimumWidth(256)

    def hold(self, layout: QLayout) -> None:
        content = QWidget()
        content.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        content.setLayout(layout)
        self.setWidget(content)
        self.guard_wheel()

    def guard_wheel(self) -> None:
        """Have sliders and choices pass the wheel on, so that scrolling changes no setting."""
        for control in (*self.findChildren(QSlider), *self.findChildren(QComboBox)):
            control.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:  # noqa: N802
        if event.type() == QEvent.Type.Wheel and isinstance(watched, QSlider | QComboBox):
            event.ignore()
            return True
        return super().eventFilter(watched, event)


class ShortenedLabel(QLabel):
    """One line of plain text that ends in an ellipsis rather than widen its window."""

    def __init__(self, style: str = "", right: bool = False) -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        self.setObjectName(style)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        if right:
            self.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)

    def paintEvent(self, _event: QPaintEvent) -> None:
        rect = self.contentsRect()
        text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, rect.width())
        with QPainter(self) as painter:
            painter.drawText(rect, self.alignment(), text)


class SideWindow(QDialog):
    """Stays open beside the window, whose keys go on working. Only Esc is its own."""

    def __init__(self, window: QWidget) -> None:
        super().__init__(window, Qt.WindowType.Tool)

    def event(self, event: QEvent) -> bool:
        asking = event.type() == QEvent.Type.ShortcutOverride
        if asking and isinstance(event, QKeyEvent) and event.key() == Qt.Key.Key_Escape:
            event.accept()
            return True
        return super().event(event)
