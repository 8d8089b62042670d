"""The panel of facts about the image, where its nodata value is declared."""

import math

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFormLayout, QLabel, QLayout, QLineEdit, QWidget

from mshi_desktop.drawing.facts import facts_of
from mshi_desktop.gui.sources.planes import Planes
from mshi_desktop.gui.state.editor import Editor
from mshi_desktop.gui.widgets import SideWindow, label, make
from mshi_desktop.gui.worker import Workers

TEXT_WIDTH = 330
HINT = "Pixels of this value are hatched, and left out of every region and measurement."


class FactsPanel(SideWindow):
    """Follows whichever image the window shows."""

    def __init__(self, window: QWidget, editor: Editor, planes: Planes, workers: Workers) -> None:
        super().__init__(window)
        self.setWindowTitle("Facts")
        self._editor, self._planes, self._worker = editor, planes, workers.new("facts")
        self._asked: object = None
        self.texts: dict[str, QLabel] = {}
        self.nodata = make(QLineEdit, placeholderText="none declared", accessibleName="Nodata")
        self.nodata.setFixedWidth(130)
        self.hint = _text(HINT, "muted")
        self._form = form = QFormLayout(self, horizontalSpacing=16, verticalSpacing=8)
        form.setContentsMargins(16, 14, 16, 14)
        form.setSizeConstraint(QLayout.SizeConstraint.SetFixedSize)
        form.addRow(label("Nodata", "muted"), self.nodata)
        form.addRow("", self.hint)
        self.nodata.editingFinished.connect(self._declare)
        for signal in (editor.changed, editor.worker.busy_changed):
            signal.connect(self._refresh)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._refresh()

    def _declare(self) -> None:
        if not self.nodata.isModified():
            return
        text = self.nodata.text().strip().replace("\N{MINUS SIGN}", "-")
        try:
            value = float(text) if text else None
        except ValueError:
            self.hint.setText("Type a number such as 0 or -9999, or nothing.")
            return
        self.nodata.setModified(False)
        self.hint.setText(HINT)
        # NaN and infinity are never valid anyway.
        self._planes.declare_nodata(value if value is None or math.isfinite(value) else None)

    def _refresh(self) -> None:
        if not (self.isVisible() and (work := self._editor.work)):
            return
        image, scale = work.plane.image, work.project.scale
        if not (self.nodata.isModified() or self._editor.pending):
            self.nodata.setText(
                "" if image.nodata is None else repr(image.nodata).removesuffix(".0")
            )
        if self._asked != (image, scale):
            self._asked = image, scale
            self._worker.follow(lambda _job: facts_of(image, scale), self._show)

    def _show(self, facts: dict[str, str]) -> None:
        for _ in self.texts:
            self._form.removeRow(0)
        self.texts = {title: _text(text) for title, text in facts.items()}
        for place, (title, text) in enumerate(self.texts.items()):
            self._form.insertRow(place, label(title, "muted"), text)


def _text(text: str, style: str = "") -> QLabel:
    made = label(text, style)
    made.setWordWrap(True)
    made.setFixedWidth(TEXT_WIDTH)
    made.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    return made
