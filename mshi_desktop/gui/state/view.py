"""The scene that the image panel shows, kept up with the session and the cursor."""

from dataclasses import replace
from typing import Any
from weakref import WeakKeyDictionary

from PySide6.QtCore import QObject, Signal

from mshi_desktop.core.editing.work import Work
from mshi_desktop.core.image import Image
from mshi_desktop.core.objects.patch import NOTHING
from mshi_desktop.drawing.scene import Overlays, Scene
from mshi_desktop.drawing.tones import Tones
from mshi_desktop.gui.state.cursor import Cursor
from mshi_desktop.gui.state.editor import Editor
from mshi_desktop.gui.state.session import Session


class View(QObject):
    changed = Signal()

    def __init__(self, session: Session, cursor: Cursor, editor: Editor) -> None:
        super().__init__(session)
        self._session, self._cursor, self._editor = session, cursor, editor
        self.scene: Scene | None = None
        self.turning = False
        """True while the session opens another plane of the same size, which keeps the zoom."""
        self._tones: WeakKeyDictionary[Image, Tones] = WeakKeyDictionary()
        cursor.moved.connect(self._follow_cursor)
        cursor.detail_cut_changed.connect(lambda: self.change(chosen=None))
        editor.changed.connect(self._follow_editor)

    def open(self, tones: Tones) -> None:
        """Show the editor's new project, with the same overlays, and have it segmented."""
        work, overlays = self._editor.work, self.scene.overlays if self.scene else Overlays()
        assert work
        self._tones[work.plane.image] = tones
        self.scene = Scene(work.plane.image, tones, overlays=overlays, work=work)
        self._session.open(work.plane.image, work.project.recipe)
        self._editor.changed.emit()

    def prepare(self, image: Image) -> Image:
        """Find the tones of a plane that is about to be shown. Call it on a worker."""
        if image not in self._tones:
            self._tones[image] = Tones.of(image)
        return image

    def change(self, **parts: Any) -> None:
        """Replace parts of the scene."""
        if self.scene and any(getattr(self.scene, name) != new for name, new in parts.items()):
            self.scene = replace(self.scene, **parts)
            self.changed.emit()

    def _follow_editor(self) -> None:
        scene, work = self.scene, self._editor.work
        if scene and work and work.plane.image is not scene.image:
            self._turn(scene, work)
        elif scene and scene.work is not work:
            self.scene = replace(scene, work=work, preview=(NOTHING, NOTHING))
            self.changed.emit()

    def _turn(self, old: Scene, work: Work) -> None:
        image = self.prepare(work.plane.image)
        tones = self._tones[image].chosen_like(old.tones)
        self.scene = Scene(image, tones, overlays=old.overlays, work=work)
        self.turning = image.shape == old.image.shape
        self._session.open(image, self._session.recipe)
        self.turning = False

    def _follow_cursor(self) -> None:
        if self.scene:
            cursor = self._cursor
            self.scene = replace(
                self.scene,
                result=self._session.result,
                position=cursor.position,
                cut=cursor.cut,
                browsing=cursor.browsing,
                filling=None,
                hovered=self.scene.hovered if cursor.cut is self.scene.cut else 0,
            )
            self.changed.emit()
