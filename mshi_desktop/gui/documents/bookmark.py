"""How the project is being looked at, to save with it and to bring back."""

from PySide6.QtCore import QObject, QPointF

from mshi_desktop.core.timeline import Position
from mshi_desktop.files.projects.document import SavedView
from mshi_desktop.files.projects.views import saved_tones
from mshi_desktop.gui.canvas.panel import ImagePanel
from mshi_desktop.gui.state.cursor import Cursor
from mshi_desktop.gui.state.session import Session
from mshi_desktop.gui.state.view import View


class Bookmark(QObject):
    def __init__(self, session: Session, cursor: Cursor, view: View, panel: ImagePanel) -> None:
        super().__init__(session)
        self._cursor, self._view, self._panel = cursor, view, panel
        self._position: Position | None = None
        session.opened.connect(lambda: setattr(self, "_position", None))
        session.result_changed.connect(self._go_when_there)

    def read(self) -> SavedView:
        assert self._view.scene
        scene, canvas = self._view.scene, self._panel.canvas
        position = self._position or (scene.position if scene.browsing else None)
        middle = canvas.box.viewRect().center()
        return SavedView(
            centre=None if canvas.fitted else (middle.x(), middle.y()),
            zoom=canvas.zoom,
            ranges=scene.tones.ranges,
            colours=scene.tones.colours,
            hidden=tuple(sorted(scene.tones.hidden)),
            overlays=scene.overlays._asdict(),
            changes=scene.changes,
            step=position.step if position else None,
            merges=position.merges if position else None,
        )

    def restore(self, saved: SavedView) -> None:
        assert self._view.scene
        tones, canvas = self._view.scene.tones, self._panel.canvas
        self._view.change(tones=saved_tones(tones, saved))
        self._panel.overlays.show_opacities(saved.overlays)
        self._panel.changes.setChecked(saved.changes)
        if saved.centre:
            canvas.zoom_by(saved.zoom / canvas.zoom)
            canvas.centre_on(QPointF(*saved.centre))
        self._position = None if saved.step is None else Position(saved.step, saved.merges)

    def _go_when_there(self) -> None:
        """A position exists only once the project's run has been done again."""
        timeline = self._cursor.timeline
        if self._position and timeline.base_count:
            (step, merges), self._position = (self._position.step, self._position.merges), None
            self._cursor.go(
                Position(step)
                if merges is None
                else Position(timeline.last, min(merges, timeline.merges))
            )
