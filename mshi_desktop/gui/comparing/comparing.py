"""The commands of Compare, and its turn on the stage."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Qt
from PySide6.QtWidgets import QMenu, QPushButton

from mshi_desktop.core.recipe import Recipe
from mshi_desktop.files.comparisons import save_comparison, save_scores
from mshi_desktop.files.figures import FIGURE_ENDINGS
from mshi_desktop.gui.comparing.field import Field
from mshi_desktop.gui.comparing.page import ComparePage
from mshi_desktop.gui.documents.dialogs import ask_which, starting_folder
from mshi_desktop.gui.widgets import LEFT, STRETCH, action, make, row
lazy from mshi_desktop.gui.window import MainWindow


class Comparing(QObject):
    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._window = window
        self.field = Field(window.session, window.workers)
        self.page: ComparePage | None = None
        """It is made when first wanted, which keeps the start quick."""
        tip = "Show several results side by side, with their scores"
        self.toggle = action(self, "Compa&re", self._show, "Ctrl+M", "compare", tip, True)
        tip = "Keep this result in Compare, whatever becomes of the settings"
        self.pin = action(self, "Pin for Compar&e", self._pin, "Ctrl+Shift+M", tip=tip)
        self.references = QMenu("Reference", window)
        self.references.addAction("From a File…", self._ask_reference)
        self.references.addAction("My Objects", self._refer_to_objects)
        self.references.addAction("None", lambda: self.field.set_reference(None))
        self.exports = QMenu("Export", window)
        self.exports.addAction("Figure…", self._export_figure)
        self.exports.addAction("Table…", self._export_table)
        self._pin_button = make(QPushButton, "Pin", objectName="small", toolTip=self.pin.toolTip())
        self._pin_button.clicked.connect(self.pin.trigger)
        window.stage.changed.connect(self._follow_stage)
        self.field.changed.connect(self._name_commands)

    def leave(self) -> None:
        self.toggle.setChecked(False)

    def _show(self, wanted: bool) -> None:
        window = self._window
        if wanted:
            self.page = self.page or self._make_page()
            docks = [window.docks[0], self._dock]
            window.stage.lend(self, self.page, docks)
            window.resizeDocks(docks, [600, 400], Qt.Orientation.Vertical)
            self.page.tiles.canvases[0].setFocus()
        else:
            window.stage.give_back(self)

    def _follow_stage(self) -> None:
        image, active = self._window.image, self._window.stage.holder is self
        self.toggle.setChecked(active)
        image.zoomed = self.page.tiles.canvases[0] if active and self.page else image.canvas
        self.field.set_active(active)

    def _make_page(self) -> ComparePage:
        window, buttons = self._window, [self._pin_button]
        for menu in (self.references, self.exports):
            buttons.append(make(QPushButton, menu.title(), objectName="menu"))
            buttons[-1].setMenu(menu)
        page = ComparePage(self.field, window.view, [*buttons], window.workers, window.themes)
        page.chart.getPlotItem().layout.setContentsMargins(6, 7, 12, 6)  # It ends at the edge.
        self._dock = window.add_dock("Cost and Loss", page.chart, LEFT, row(STRETCH))
        page.read.connect(window.status.reading.setText)
        page.table.taken.connect(self._take_settings)
        page.table.itemSelectionChanged.connect(self._name_commands)
        return page

    def _name_commands(self) -> None:
        chosen = self.page and self.page.table.chosen
        self._pin_button.setText("Unpin" if chosen and chosen.pinned else "Pin")
        for command in self.exports.actions():  # Nothing provisional is exported.
            command.setEnabled(not any(each.stale for each in self.field.entrants))

    def _pin(self) -> None:
        chosen = self.page.table.chosen if self.page and self.toggle.isChecked() else None
        if chosen and chosen.pinned and chosen in self.field.entrants:
            self.field.remove(chosen)
        else:
            self.field.pin(chosen)
            self._window.status.notify("Pinned. Change the settings, and Compare shows both.")

    def _take_settings(self, recipe: Recipe) -> None:
        session = self._window.session
        kept = {"finding": session.recipe.finding, "rules": session.recipe.rules}
        recipe = recipe.changed(area=session.recipe.preparation.area).model_copy(update=kept)
        session.use(recipe, at_once=True)

    def _ask_reference(self) -> None:
        window, read = self._window, self.field.read_reference
        folder = starting_folder(window.settings, window.session.image)
        ask_which(window, "Reference Labels or Mask", folder, "All files (*)", read)

    def _refer_to_objects(self) -> None:
        assert self._window.editor.work
        self.field.refer_to(self._window.editor.work.plane.objects)

    def _export_figure(self) -> None:
        scene, shown = self._window.view.scene, {each.name for each in self.field.shown}
        assert scene
        comparison = {name: each for name, each in self.field.comparison.items() if name in shown}
        self._export(FIGURE_ENDINGS, partial(save_comparison, comparison, scene.image, scene.tones))

    def _export_table(self) -> None:
        self._export((".csv",), partial(save_scores, self.field.comparison))

    def _export(self, endings: tuple[str, ...], save: Callable[[Path], None]) -> None:
        assert self._window.session.image
        name = f"{self._window.session.image.stem}.compare{endings[0]}"
        self._window.exporting.save_as("Export Comparison", name, endings, lambda to, _: save(to))
