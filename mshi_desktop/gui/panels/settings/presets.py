"""The menu of presets: those that come with the application, and the user's own."""

import json
from functools import cache
from typing import Any

from PySide6.QtCore import QSettings, Qt
from PySide6.QtWidgets import QComboBox, QInputDialog

from mshi_desktop.core.recipe import Recipe
from mshi_desktop.errors import MshiError
from mshi_desktop.files.recipes import recipe_from_data, recipe_to_data
from mshi_desktop.gui.state.session import Session
from mshi_desktop.gui.widgets import action
from mshi_desktop.methods import recipe_for
from mshi_desktop.methods.presets import PRESETS

SETTING = "presets"


class PresetBox(QComboBox):
    """Shows the preset that the settings match, or Custom."""

    def __init__(self, session: Session, settings: QSettings) -> None:
        super().__init__(placeholderText="Custom")
        self.setAccessibleName("Preset")
        self.setToolTip("A set of settings to start from. Segment ▸ Save as Preset adds your own.")
        self._session, self._settings = session, settings
        self._own_recipes: list[Recipe] = []
        self.save = action(self, "Sa&ve as Preset…", self._ask_name)
        self.forget = action(
            self, "Forget &This Preset", lambda: self._store(self.currentText(), None)
        )
        self.activated.connect(self._choose)
        session.recipe_changed.connect(self._show_current)
        self._list()

    @property
    def _recipes(self) -> list[Recipe]:
        """The application's presets keep the method. The user's own bring theirs."""
        return [*_presets_for(self._session.recipe.method.name), *self._own_recipes]

    def _own(self) -> dict[str, Any]:
        return json.loads(str(self._settings.value(SETTING, "{}")))

    def _list(self) -> None:
        self.clear()
        self._own_recipes = []
        for index, preset in enumerate(PRESETS.values()):
            self.addItem(preset.title)
            self.setItemData(index, preset.help, Qt.ItemDataRole.ToolTipRole)
        for name, data in self._own().items():
            try:
                self._own_recipes.append(recipe_from_data(data))
            except MshiError:  # From a newer release: it stays stored, but cannot be offered.
                continue
            self.addItem(name)
        self._show_current()

    def _choose(self, index: int) -> None:
        """The area belongs to the image, and the rules stay unless the preset has its own."""
        now, chosen = self._session.recipe, self._recipes[index]
        chosen = chosen.model_copy(update={"rules": chosen.rules or now.rules})
        self._session.use(chosen.changed(area=now.preparation.area), at_once=True)

    def _show_current(self) -> None:
        now = self._session.recipe.changed(area=None)
        forms = (now, now.model_copy(update={"rules": ()}))
        found = [i for i, recipe in enumerate(self._recipes) if recipe in forms] or [-1]
        index = found[-1] if found[-1] >= len(PRESETS) else found[0]
        self.setCurrentIndex(index)
        self.forget.setEnabled(index >= len(PRESETS))

    def _ask_name(self) -> None:
        dialog = QInputDialog(self)
        dialog.setWindowTitle("Save as Preset")
        dialog.setLabelText("Name for these settings and rules:")
        dialog.textValueSelected.connect(self._keep)
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()

    def _keep(self, name: str) -> None:
        if not name.strip() or self.findText(name.strip()) >= 0:
            self._session.failed.emit("A preset needs a name that no other has; nothing was saved.")
        else:
            self._store(name.strip(), self._session.recipe.changed(area=None))

    def _store(self, name: str, recipe: Recipe | None) -> None:
        own = self._own() | {name: recipe and recipe_to_data(recipe)}
        self._settings.setValue(
            SETTING, json.dumps({key: data for key, data in own.items() if data})
        )
        self._list()


@cache
def _presets_for(method: str) -> list[Recipe]:
    return [recipe_for(method, name) for name in PRESETS]
