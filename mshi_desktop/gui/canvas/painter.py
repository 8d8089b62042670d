"""Draw the scene for the canvas's viewport, on a worker."""

from dataclasses import dataclass, replace

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QPainter

from mshi_desktop.drawing import words
from mshi_desktop.drawing.overlays.marks import draw_marks, marks_key
from mshi_desktop.drawing.overlays.overlay import draw_overlay, overlay_key
from mshi_desktop.drawing.overlays.sheet import Overlay
from mshi_desktop.drawing.picture import Picture, draw_picture, picture_key
from mshi_desktop.drawing.scene import Scene
from mshi_desktop.drawing.viewport import Viewport
from mshi_desktop.gui.canvas.canvas import Canvas
from mshi_desktop.gui.canvas.captions import paint_scale_bar, paint_tags
from mshi_desktop.gui.state.view import View
from mshi_desktop.gui.widgets import timer
from mshi_desktop.gui.worker import Job, Workers

WHOLE_DOTS = 2_000_000  # An image that is drawn smaller than this is drawn whole, to pan at once.
SHARPEN_MS = 250


@dataclass(frozen=True, eq=False)
class Frame:
    """What is on the canvas."""

    scene: Scene
    keys: tuple[object, ...]
    """What decided the picture and each overlay."""
    picture: Picture
    overlays: tuple[Overlay | None, ...]
    """The regions, and the user's marks."""
    note: str


class Painter(QObject):
    painted = Signal()

    def __init__(self, canvas: Canvas, view: View, workers: Workers) -> None:
        super().__init__(canvas)
        self._canvas, self._view = canvas, view
        self.frame: Frame | None = None
        self._worker, self._sharpener = workers.new("painter"), workers.new("sharpener")
        self._request_soon = timer(self, 0, self._request)  # One frame for a burst of signals.
        self._sharpen_soon = timer(self, SHARPEN_MS, self._sharpen)
        canvas.decorations.append(self._write)
        view.changed.connect(self._request_soon.start)
        canvas.viewport_changed.connect(self._request_soon.start)

    @property
    def busy(self) -> bool:
        return self._request_soon.isActive() or self._sharpen_soon.isActive()

    def begin(self) -> None:
        """Forget the old image, and whatever is still being drawn of it."""
        assert self._view.scene
        self._worker.drop()
        self._sharpener.drop()
        if self._view.turning:  # Keep the zoom, and the last plane until the next is drawn.
            return
        self.frame = None
        self._canvas.begin(self._view.scene.image.shape)
        self.painted.emit()

    def _request(self) -> None:
        scene, viewport, shown = self._view.scene, self._canvas.current_viewport(), self.frame
        if scene is None:
            return
        wide = widened(viewport, scene.image.shape)
        keys = picture_key(scene, wide), overlay_key(scene, viewport), marks_key(scene, viewport)

        def work(_job: Job) -> Frame:
            picture = (
                shown.picture if shown and shown.keys[0] == keys[0] else draw_picture(scene, wide)
            )
            overlays = tuple(
                shown.overlays[layer]
                if shown and shown.keys[1 + layer] == keys[1 + layer]
                else draw(scene, viewport)
                for layer, draw in enumerate((draw_overlay, draw_marks))
            )
            return Frame(scene, keys, picture, overlays, words.hover_note(scene))

        self._worker.follow(work, self._show)

    def _show(self, frame: Frame) -> None:
        shown, self.frame, canvas = self.frame, frame, self._canvas
        if not shown or shown.picture is not frame.picture:
            canvas.show_picture(frame.picture.raster)
            self._sharpener.drop()
            if frame.picture.provisional:
                self._sharpen_soon.start()
        for layer, overlay in enumerate(frame.overlays):
            if not shown or shown.overlays[layer] is not overlay:
                canvas.show_overlay(layer, overlay.raster if overlay else None)
        canvas.viewport().update()
        self.painted.emit()

    def _write(self, painter: QPainter) -> None:
        if not (frame := self.frame):
            return
        opacities = frame.scene.overlays.numbers, frame.scene.overlays.objects
        for overlay, opacity in zip(frame.overlays, opacities, strict=True):
            paint_tags(painter, self._canvas, overlay.tags if overlay else [], opacity)
        if frame.scene.work:
            paint_scale_bar(painter, self._canvas, frame.scene.work.project.pixel_size)

    def _sharpen(self) -> None:
        """Replace a preview by computing its step again, once the user has paused on it."""
        if not (frame := self.frame) or not frame.picture.provisional:
            return
        wide = widened(self._canvas.current_viewport(), frame.scene.image.shape)

        def done(picture: Picture) -> None:
            assert self.frame
            self._show(replace(self.frame, picture=picture))

        self._sharpener.start(
            lambda job: draw_picture(frame.scene, wide, job.hooks.stage("Sharpening")), done
        )


def widened(viewport: Viewport, shape: tuple[int, int]) -> Viewport:
    """Return a viewport with a margin, so that panning uncovers no blank."""
    if shape[0] * shape[1] * min(viewport.scale, 1) ** 2 < WHOLE_DOTS:
        return Viewport.whole(shape, viewport.scale)
    x, y = (viewport.right - viewport.left) / 8, (viewport.bottom - viewport.top) / 8
    return Viewport(
        viewport.left - x, viewport.top - y, viewport.right + x, viewport.bottom + y, viewport.scale
    )
