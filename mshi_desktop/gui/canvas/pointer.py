"""What is under the pointer: its value, its region, and a click to mark that in the table."""

from PySide6.QtCore import QObject, Qt, Signal

from mshi_desktop.core.editing.clicking import Mode
from mshi_desktop.core.regions.cut import Cut
from mshi_desktop.drawing import words
from mshi_desktop.gui.canvas.canvas import Canvas
from mshi_desktop.gui.canvas.painter import Painter
from mshi_desktop.gui.state.cursor import Cursor
from mshi_desktop.gui.state.view import View

Pixel = tuple[int, int]


class Pointer(QObject):
    read = Signal(str)

    def __init__(self, canvas: Canvas, painter: Painter, view: View, cursor: Cursor) -> None:
        super().__init__(canvas)
        self._painter, self._view, self._cursor = painter, view, cursor
        self._pixel: Pixel | None = None
        self.pointing = True
        """Whether regions light up under the pointer even without the graph."""
        canvas.pointed.connect(self._point)
        canvas.clicked.connect(self._click)
        painter.painted.connect(lambda: self._point(self._pixel))

    def _point(self, pixel: Pixel | None) -> None:
        self._pixel, frame, scene = pixel, self._painter.frame, self._view.scene
        if frame is None or scene is None:
            self._pixel = None
            self.read.emit("")
            return
        if frame.scene.cut is scene.cut:  # Drawn already, so its tables cost nothing to read.
            lit = self.pointing or scene.overlays.graph
            self._view.change(hovered=_label_at(scene.cut, pixel) if lit else 0)
        self.read.emit("  ·  ".join(filter(None, [pixel and frame.note, self._reading()])))

    def _reading(self) -> str:
        """Return the place and the value of the nearest pixel that is drawn."""
        frame = self._painter.frame
        if self._pixel is None or frame is None:
            return ""
        raster, values = frame.picture.raster, frame.picture.values
        down = int((self._pixel[0] - raster.top) // raster.pitch)
        across = int((self._pixel[1] - raster.left) // raster.pitch)
        if not (0 <= down < values.shape[0] and 0 <= across < values.shape[1]):
            return ""
        row, column = (
            int(raster.top + down * raster.pitch),
            int(raster.left + across * raster.pitch),
        )
        valid = frame.scene.image.valid[row, column]
        value = f"value {words.numbers(values[down, across].tolist())}" if valid else "no value"
        return f"x {column}  y {row}  {value}"

    def _click(self, pixel: Pixel | None, modifiers: Qt.KeyboardModifier) -> None:
        cut, scene = self._cursor.detail_cut, self._view.scene
        if not (cut and scene and scene.cut and scene.work):
            return
        if pixel and scene.overlays.objects and scene.work.plane.object_at(*pixel):
            pixel = None  # The click picks the object, not the region under it.
        chosen, clicked = (
            set(scene.chosen[1] if scene.chosen else ()),
            {_label_at(cut, pixel)} - {0},
        )
        if mode_of(modifiers) == "subtract":
            chosen -= clicked
        else:
            chosen = chosen | clicked if mode_of(modifiers) == "add" else clicked - chosen
        self._view.change(chosen=(cut, tuple(sorted(chosen))) if chosen else None)


def mode_of(modifiers: Qt.KeyboardModifier, button: Qt.MouseButton | None = None) -> Mode:
    """Shift adds; Ctrl, Alt and the right button subtract."""
    keys = Qt.KeyboardModifier
    if button == Qt.MouseButton.RightButton or modifiers & (
        keys.ControlModifier | keys.AltModifier
    ):
        return "subtract"
    return "add" if modifiers & keys.ShiftModifier else "plain"


def _label_at(cut: Cut | None, pixel: Pixel | None) -> int:
    return int(cut.lookup[cut.regions.hierarchy.base[pixel]]) if cut and pixel else 0
