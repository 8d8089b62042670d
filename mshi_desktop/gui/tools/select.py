"""Pan, Select and Box: the tools that point at things."""

import math
from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter

from mshi_desktop.core.editing import clicking
from mshi_desktop.core.editing.work import SELECTION, Work
from mshi_desktop.core.objects.patch import NOTHING, Patch
from mshi_desktop.core.objects.selection import Frame, Hint, Resize, Stroke
from mshi_desktop.core.objects.shapes import Point
from mshi_desktop.core.result import Result
from mshi_desktop.gui.tools.tool import Bench, Tool
from mshi_desktop.gui.worker import Job

NO_PREVIEW = (NOTHING, NOTHING)


class PanTool(Tool):
    """The canvas pans by itself, so this tool is given no gestures."""

    title, key, icon = "Pan", "H", "pan"
    hint = "Drag to move. Click a region or an object to see it in the table."
    cursor = Qt.CursorShape.OpenHandCursor


class SelectTool(Tool):
    title, key, icon = "Select", "S", "select"
    hint = "Click or stroke to add, right-click to cut. Enter keeps it."
    cursor = Qt.CursorShape.ArrowCursor

    def __init__(self, bench: Bench) -> None:
        super().__init__(bench)
        self._previewed: object = None
        bench.view.changed.connect(self._preview)

    def use(self, points: list[Point], dragged: bool) -> None:
        if pixels := self.pixels(points if dragged else points[:1]):
            on_object = self.mode != "subtract"
            self.apply(Stroke(tuple(pixels), on_object) if dragged else (*pixels[0], on_object))
        elif not dragged:
            self.bench.editor.apply("", lambda work: work.picking([]) if work.picked else work)

    def hover(self, point: Point | None, mode: clicking.Mode) -> None:
        super().hover(point, mode)
        self._preview()

    def resize(self, direction: int) -> None:
        self.bench.editor.apply_to_regions(
            "Grow" if direction > 0 else "Shrink", self._edit(Resize(direction))
        )

    def apply(self, hint: Hint) -> None:
        self.bench.editor.apply_to_regions("Select", self._edit(hint))

    def _edit(self, hint: Hint) -> Callable[[Work, Result], Work]:
        mode, taking = self.mode, self.taking
        return lambda work, result: clicking.click(work, result.selector, hint, mode, taking)

    def _preview(self) -> None:
        """Light up what a click would change. It is the click's own edit, tried and thrown away."""
        view, result = self.bench.view, self.bench.session.result
        scene, pixels = view.scene, self.pixels([self.pointer]) if self.pointer else []
        wanted = scene and scene.work and pixels and not (scene.browsing or scene.overlays.graph)
        asked = (
            (scene.work, result, pixels, self.mode)
            if scene and wanted and result and result.regions
            else None
        )
        if asked == self._previewed:
            return
        self._previewed = asked
        if asked is None:
            self.bench.previewer.drop()
            view.change(preview=NO_PREVIEW)
            return
        work, edit = asked[0], self._edit((*pixels[0], self.mode != "subtract"))

        def try_it(_job: Job) -> tuple[Patch, Patch]:
            assert work
            assert result
            after = edit(work, result)
            target = after.clicks.target if after.clicks else SELECTION
            old, new = work.patch_of(target), after.patch_of(target)
            return new - old, old - new

        def show(preview: tuple[Patch, Patch]) -> None:
            if view.scene and view.scene.work is work:
                view.change(preview=preview)

        self.bench.previewer.follow(try_it, show)


class BoxTool(SelectTool):
    title, key, icon = "Box", "R", "box"
    hint = "Drag a box round an object, then click to correct it. Enter keeps it."
    cursor = Qt.CursorShape.CrossCursor

    def use(self, points: list[Point], dragged: bool) -> None:
        if not dragged or self.mode == "subtract":
            super().use(points, dragged)
            return
        (left, right), (top, bottom) = (
            (max(0, math.floor(min(ends))), min(length, math.ceil(max(ends))))
            for ends, length in zip(
                zip(points[0], points[-1], strict=True), self.bench.canvas.shape[::-1], strict=True
            )
        )
        if top < bottom and left < right:
            self.apply(Frame(top, left, bottom, right))

    def paint(self, painter: QPainter) -> None:
        if self.mode == "subtract":
            super().paint(painter)
        else:
            self.paint_box(painter)
