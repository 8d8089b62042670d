"""The settings form, built from the recipe's declaration."""

from itertools import groupby

from PySide6.QtCore import QSettings, Qt
from PySide6.QtWidgets import QPushButton, QToolButton, QWidget

from mshi_desktop.gui.panels.settings.fields import CONTROL_WIDTH, Field, field_for
from mshi_desktop.gui.panels.settings.methods import MethodChoice
from mshi_desktop.gui.panels.settings.presets import PresetBox
from mshi_desktop.gui.state.cursor import Cursor
from mshi_desktop.gui.state.session import Session
from mshi_desktop.gui.theme import icon
from mshi_desktop.gui.widgets import STRETCH, ScrollingPanel, action, column, label, make, row


class Form(ScrollingPanel):
    def __init__(self, session: Session, cursor: Cursor, settings: QSettings) -> None:
        super().__init__()
        self._session, self._cursor = session, cursor
        self._built_for = ""
        self.fields: dict[str, Field] = {}
        self.folds: dict[str, Fold] = {}
        self.run = action(self, "&Run", self._run, "Ctrl+R", tip="Run again, or go on after a stop")
        self.stop = action(
            self, "&Stop", session.stop, "Esc", tip="Stop, and keep the steps so far"
        )

        self.method = MethodChoice(session, cursor)
        self.preset = PresetBox(session, settings)
        self.preset.setFixedWidth(CONTROL_WIDTH)
        self.button = make(QPushButton, objectName="primary", minimumWidth=88)
        self.button.clicked.connect(lambda: (self.stop if session.running else self.run).trigger())
        self._settings = QWidget()
        choices = column(self.method, row(label("Preset"), self.preset))
        self._column = column(choices, self._settings, STRETCH, margins=(12, 4, 12, 8), gap=12)
        self.hold(self._column)

        for signal in (session.recipe_changed, session.result_changed):
            signal.connect(self._refresh)
        session.running_changed.connect(self._show_running)
        self._refresh()
        self._show_running()

    def _run(self) -> None:
        result = self._session.result
        self._cursor.rest()
        self._session.rerun(afresh=bool(result and result.regions and not result.cancelled))

    def _build(self) -> None:
        """Lay out the few settings that are always in view, and then each group in a fold."""
        options = [option for option in self._session.recipe.options() if option.look.kinds]
        options.sort(key=lambda option: bool(option.look.group))
        self.fields = {option.name: field_for(option) for option in options}
        self.folds, parts = {}, list[QWidget]()
        for group, fields in groupby(self.fields.values(), lambda field: field.option.look.group):
            if group:
                self.folds[group] = Fold(group, list(fields))
            else:
                parts += fields
        for name, field in self.fields.items():
            field.edited.connect(lambda value, name=name: self._session.change(**{name: value}))
        old, self._settings = self._settings, QWidget()
        self._settings.setLayout(column(*parts, column(*self.folds.values(), gap=0), gap=8))
        self._column.replaceWidget(old, self._settings)
        old.hide()
        old.deleteLater()
        self.guard_wheel()

    def _refresh(self) -> None:
        session = self._session
        recipe, image, result = session.recipe, session.image, session.result
        if self._built_for != recipe.method.name:
            self._built_for = recipe.method.name
            self._build()
        alike = result and result.recipe.method.name == recipe.method.name
        values, used = recipe.values(), result.used.values() if result and alike else {}
        space = result.history.working.space if result else None
        for name, field in self.fields.items():
            field.setVisible(image is None or image.kind in field.option.look.kinds)
            field.display(values[name], used.get(name), image, space)
        for fold in self.folds.values():
            fold.setVisible(not all(field.isHidden() for field in fold.fields))

    def _show_running(self) -> None:
        session = self._session
        self.run.setEnabled(session.image is not None and not session.running)
        self.stop.setEnabled(session.running)
        shown = self.stop if session.running else self.run
        stopped = session.result and (session.result.cancelled or not session.result.regions)
        self.button.setText("Continue" if stopped and not session.running else shown.iconText())
        self.button.setToolTip(shown.toolTip())
        self.button.setEnabled(shown.isEnabled())


class Fold(QWidget):
    """A heading that opens to show its fields."""

    def __init__(self, title: str, fields: list[Field]) -> None:
        super().__init__()
        self.fields = fields
        self.heading = make(QToolButton, text=title, checkable=True, objectName="fold")
        self.heading.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.heading.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._body = QWidget()
        self._body.setLayout(column(*fields, margins=(0, 2, 0, 8)))
        self.setLayout(column(self.heading, self._body, gap=0))
        self.heading.toggled.connect(self._open)
        self._open(False)

    def _open(self, opened: bool) -> None:
        self.heading.setIcon(icon("down" if opened else "forward"))
        self._body.setVisible(opened)
