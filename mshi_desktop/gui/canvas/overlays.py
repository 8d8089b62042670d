"""An action and an opacity for each overlay."""

from collections.abc import Mapping

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QCheckBox, QGridLayout, QWidget

from mshi_desktop.core.objects.project import Plane
from mshi_desktop.drawing.scene import Overlays
from mshi_desktop.gui.state.cursor import Cursor
from mshi_desktop.gui.state.view import View
from mshi_desktop.gui.widgets import Slider, action, make

# Name: title, key, first opacity in per cent, and tip.
OVERLAYS = {
    "outlines": ("&Outlines", "O", 90, "Draw the regions' outlines"),
    "means": ("&Mean Colours", "M", 100, "Fill each region with its mean colour"),
    "distinct": ("&Distinct Colours", "D", 55, "Fill the regions so that no neighbours are alike"),
    "numbers": ("&Numbers", "N", 100, "Number the regions that have room for it"),
    "graph": (
        "&Graph",
        "G",
        100,
        "Join neighbouring regions, from blue (alike) to red (unlike); "
        "a hollow node lies inside another region",
    ),
    "objects": ("O&bjects", "V", 100, "Draw the objects, with their names and notes"),
}


class OverlayForm(QWidget):
    def __init__(self, view: View, cursor: Cursor) -> None:
        super().__init__(minimumWidth=300)
        self._view, self._cursor = view, cursor
        self.toggles: dict[str, QAction] = {}
        self.sliders: dict[str, Slider] = {}
        grid = QGridLayout(self)
        for line, (name, (title, key, opacity, tip)) in enumerate(OVERLAYS.items()):
            icon_name = name if name in ("outlines", "graph") else ""
            toggle = self.toggles[name] = action(self, title, None, key, icon_name, tip, True)
            toggle.setChecked(getattr(Overlays(), name) > 0)
            box = make(
                QCheckBox, toggle.iconText(), checked=toggle.isChecked(), toolTip=toggle.toolTip()
            )
            slider = self.sliders[name] = Slider(f"Opacity of {toggle.iconText()}", 100)
            slider.setToolTip("Opacity")
            slider.setValue(opacity)
            slider.setEnabled(toggle.isChecked())
            box.toggled.connect(toggle.setChecked)
            for slot in (box.setChecked, slider.setEnabled, self._apply):
                toggle.toggled.connect(slot)
            slider.valueChanged.connect(self._apply)
            grid.addWidget(box, line, 0)
            grid.addWidget(slider, line, 1)
        self._plane: Plane | None = None
        view.changed.connect(self._reveal_edits)

    def _reveal_edits(self) -> None:
        """Nobody should change objects that they cannot see."""
        work = self._view.scene.work if self._view.scene else None
        old, self._plane = self._plane, work.plane if work else None
        if work and old and old.objects is not work.plane.objects:
            self.toggles["objects"].setChecked(True)

    def show_opacities(self, opacities: Mapping[str, float]) -> None:
        for name in opacities.keys() & self.toggles.keys():
            if opacities[name]:
                self.sliders[name].setValue(round(100 * opacities[name]))
            self.toggles[name].setChecked(opacities[name] > 0)

    def _apply(self) -> None:
        opacities = {
            n: s.value() / 100 * self.toggles[n].isChecked() for n, s in self.sliders.items()
        }
        self._view.change(overlays=Overlays(**opacities))
        if self._cursor.cut is None and self.sender() is not self.toggles["objects"]:
            # The steps have no regions to show it on.
            self._cursor.rest()
