"""The canvas with its caption, and the commands that change how the image is shown."""

from PySide6.QtWidgets import QWidget

from mshi_desktop.drawing import words
from mshi_desktop.gui.canvas.canvas import Canvas
from mshi_desktop.gui.canvas.contrast import ContrastForm
from mshi_desktop.gui.canvas.overlays import OverlayForm
from mshi_desktop.gui.canvas.painter import Painter
from mshi_desktop.gui.canvas.pointer import Pointer
from mshi_desktop.gui.state.cursor import Cursor
from mshi_desktop.gui.state.session import Session
from mshi_desktop.gui.state.view import View
from mshi_desktop.gui.theme import Themes
from mshi_desktop.gui.widgets import action, column, label, popup
from mshi_desktop.gui.worker import Workers

ZOOM_STEP = 2**0.5


class ImagePanel(QWidget):
    def __init__(
        self, session: Session, cursor: Cursor, view: View, workers: Workers, themes: Themes
    ) -> None:
        super().__init__()
        self.canvas = canvas = Canvas()
        self.painter = Painter(canvas, view, workers)
        self.pointer = Pointer(canvas, self.painter, view, cursor)
        self.setLayout(column(canvas))
        self.caption = label(style="caption")
        self.caption.setParent(self)
        self.caption.move(10, 10)

        self.zoomed = canvas
        """The canvas that the zoom commands act on."""
        self.fit = action(
            self, "&Fit", lambda: self.zoomed.fit(), ["F", "Ctrl+0"], "fit", "Show the whole image"
        )
        self.actual = action(
            self, "&Actual Size", lambda: self._zoom(1 / self.zoomed.zoom), "Ctrl+1", "actual"
        )
        self.zoom_in = action(self, "Zoom &In", lambda: self._zoom(ZOOM_STEP), ["+", "=", "Ctrl++"])
        self.zoom_out = action(
            self, "Zoom O&ut", lambda: self._zoom(1 / ZOOM_STEP), ["-", "Ctrl+-"]
        )
        self.changes = action(
            self,
            "&Changes",
            lambda on: view.change(changes=on),
            "C",
            "changes",
            "Show what this step changed",
            checkable=True,
        )
        self.contrast = ContrastForm(view)
        self.contrast_menu = popup(self, "Con&trast", self.contrast)
        self.overlays = OverlayForm(view, cursor)
        self.overlay_menu = popup(self, "O&verlays", self.overlays)

        session.opened.connect(self.painter.begin)
        session.opened.connect(lambda: self.changes.setChecked(False))
        self.painter.painted.connect(self._write_caption)
        themes.changed.connect(lambda: canvas.set_theme(themes.current))

    def _zoom(self, factor: float) -> None:
        self.zoomed.zoom_by(factor)

    def _write_caption(self) -> None:
        if frame := self.painter.frame:
            note = " (preview)" if frame.picture.provisional else ""
            self.caption.setText(words.caption(frame.scene) + note)
            self.caption.adjustSize()
        self.caption.setVisible(frame is not None)
