"""The scene that the image panel shows, kept up with the session and the cursor."""

from dataclasses import replace
from typing import Any

from PySide6.QtCore import QObject, Signal

from mshi_desktop.core.image import Image
from mshi_desktop.drawing.scene import Overlays, Scene
from mshi_desktop.drawing.tones import Tones
from mshi_desktop.gui.cursor import Cursor
from mshi_desktop.gui.session import Session


class View(QObject):
    changed = Signal()

    def __init__(self, session: Session, cursor: Cursor) -> None:
        super().__init__(session)
        self._session, self._cursor = session, cursor
        self.scene: Scene | None = None
        cursor.moved.connect(self._follow_cursor)
        cursor.detail_cut_changed.connect(lambda: self.change(chosen=None))

    def open(self, image: Image, tones: Tones) -> None:
        """Show another image, with the same overlays, and have it segmented."""
        self.scene = Scene(image, tones, overlays=self.scene.overlays if self.scene else Overlays())
        self._session.open(image)

    def change(self, **parts: Any) -> None:
        """Replace parts of the scene."""
        if self.scene and any(getattr(self.scene, name) != new for name, new in parts.items()):
            self.scene = replace(self.scene, **parts)
            self.changed.emit()

    def _follow_cursor(self) -> None:
        if self.scene:
            cursor = self._cursor
            self.scene = replace(
                self.scene,
                result=self._session.result,
                position=cursor.position,
                cut=cursor.cut,
                browsing=cursor.browsing,
                hovered=self.scene.hovered if cursor.cut is self.scene.cut else 0,
            )
            self.changed.emit()
