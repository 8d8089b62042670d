"""The menu of methods, and the choice of what a sorting method runs on."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QStandardItemModel
from PySide6.QtWidgets import QComboBox, QWidget

from mshi_desktop.core.method import Method
from mshi_desktop.core.recipe import Recipe
from mshi_desktop.drawing.words import last_step
from mshi_desktop.gui.panels.settings.fields import CONTROL_WIDTH
from mshi_desktop.gui.state.cursor import Cursor
from mshi_desktop.gui.state.session import Session
from mshi_desktop.gui.widgets import column, label, make, row
from mshi_desktop.methods import METHODS
from mshi_desktop.methods.mshi import Mshi


class MethodChoice(QWidget):
    """Each method comes back with the settings that it was left with."""

    def __init__(self, session: Session, cursor: Cursor) -> None:
        super().__init__()
        self._session, self._cursor = session, cursor
        self._left: dict[str, Recipe] = {}
        self._smoothing: Method = Mshi()
        """MSHi, up to the pass that was in view when it was left."""
        self.box = make(QComboBox, accessibleName="Method", toolTip="How the image is segmented")
        self.source = make(QComboBox, accessibleName="Run on")
        self.source.setToolTip("The original, or the step of MSHi that was last in view")
        self.source.addItems(["Original", "MSHi"])
        for box in (self.box, self.source):
            box.setFixedWidth(CONTROL_WIDTH)
        self._list_methods()
        self._source_row = QWidget()
        self._source_row.setLayout(row(label("Run on"), self.source))
        self.setLayout(column(row(label("Method"), self.box), self._source_row))
        self.box.activated.connect(lambda: self.choose(self.box.currentData()))
        self.source.activated.connect(self._choose_source)
        session.opened.connect(self._forget)
        for signal in (session.recipe_changed, session.result_changed):
            signal.connect(self._refresh)
        self._refresh()

    def choose(self, name: str) -> None:
        recipe, position = self._session.recipe, self._cursor.position
        if name == recipe.method.name:
            return
        self._left[recipe.method.name] = recipe
        if isinstance(recipe.method, Mshi):
            early = 0 < position.step < self._cursor.timeline.last
            self._smoothing = recipe.method.changed(
                **{"max_passes": position.step} if early else {}
            )
        if old := self._left.get(name):
            recipe = recipe.with_method(old.method).model_copy(update={"regions": old.regions})
        else:
            recipe = recipe.with_method(METHODS[name]())
        self._cursor.rest()
        self._session.use(recipe, at_once=True)

    def _list_methods(self) -> None:
        for name, method in METHODS.items():
            if method.research and self.box.findText("More methods") < 0:
                self.box.insertSeparator(self.box.count())
                self.box.addItem("More methods")
                model = self.box.model()
                assert isinstance(model, QStandardItemModel)
                model.item(self.box.count() - 1).setFlags(Qt.ItemFlag.NoItemFlags)
            self.box.addItem(method.title, name)
        self.box.setMaxVisibleItems(self.box.count())
        self.box.view().setMinimumWidth(self.box.view().sizeHintForColumn(0) + 24)

    def _choose_source(self, smoothed: int) -> None:
        earlier = self._smoothing if smoothed else None
        self._session.use(self._session.recipe.model_copy(update={"earlier": earlier}), True)

    def _forget(self) -> None:
        """Values that suited one image may mean nothing in another."""
        self._left, self._smoothing = {}, Mshi()

    def _refresh(self) -> None:
        recipe, result = self._session.recipe, self._session.result
        self._smoothing = recipe.earlier or self._smoothing
        self.box.setCurrentIndex(self.box.findData(recipe.method.name))
        self._source_row.setVisible(recipe.method.sorts or recipe.earlier is not None)
        self.source.setCurrentIndex(recipe.earlier is not None)
        self.source.setItemText(
            1, last_step(result.earlier) if result and result.earlier else "MSHi"
        )
