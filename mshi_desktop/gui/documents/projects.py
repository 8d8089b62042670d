"""The open project's file: beginning, saving, and never dropping work without asking."""

import os
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QObject, QSettings, Signal
from PySide6.QtWidgets import QWidget

from mshi_desktop.core.editing.categories import use_recipe
from mshi_desktop.core.editing.work import Work
from mshi_desktop.core.image import Image, PixelSize
from mshi_desktop.core.objects.project import Plane, Project, handiwork, same_work
from mshi_desktop.core.recipe import Recipe
from mshi_desktop.drawing.palette import CATEGORIES
from mshi_desktop.drawing.tones import Tones
from mshi_desktop.errors import MshiError
from mshi_desktop.files.projects import ENDING
from mshi_desktop.files.projects.document import SavedView
from mshi_desktop.files.projects.saving import save_project
from mshi_desktop.gui.documents.bookmark import Bookmark
from mshi_desktop.gui.documents.dialogs import Role, ask, ask_where
from mshi_desktop.gui.state.editor import Editor
from mshi_desktop.gui.state.view import View
from mshi_desktop.gui.widgets import action
from mshi_desktop.gui.worker import Job, Worker
from mshi_desktop.methods import recipe_for

Then = Callable[[], object]


class Projects(QObject):
    state_changed = Signal()
    """The name, or whether there is unsaved work."""
    saved = Signal(object)
    """The path."""

    def __init__(
        self,
        window: QWidget,
        editor: Editor,
        view: View,
        bookmark: Bookmark,
        writer: Worker,
        settings: QSettings,
    ) -> None:
        super().__init__(window)
        self._window, self._editor, self._view = window, editor, view
        self._bookmark, self._writer, self._settings = bookmark, writer, settings
        self.path: Path | None = None
        self.recovered_path: Path | None = None
        """Where recovered work came from. It is only suggested: the file may have moved on."""
        self._stored: Project | None = None
        """The project as it was opened or last saved; None if that is in no file of the user's."""
        self.keeper: Callable[[Then | None], object] | None = None
        """Saves unasked, in a place of its own, and then calls back. `begin` clears it."""
        self.begun = 0
        """Counts the projects taken up, so that a late answer can tell that it is for another."""
        self.source: tuple[Path, ...] = ()
        """The files to read other planes from. A project's file does not say where they are."""
        self._guessed: Recipe = recipe_for()
        self.save = action(self, "&Save Project", self._save, "Ctrl+S")
        self.save_as = action(self, "Save Project &As…", self._ask_where, "Ctrl+Shift+S")
        editor.changed.connect(self.state_changed)

    @property
    def name(self) -> str:
        work, path = self._editor.work, self.path or self.recovered_path
        return path.name if path else work.plane.image.name if work else ""

    @property
    def unsaved(self) -> bool:
        """Whether there is work to lose. Trying settings on a bare image is none."""
        if (work := self._editor.work) is None:
            return False
        if self._stored is None:
            return True
        if self.path or self.keeper:
            return not same_work(work.project, self._stored)
        return handiwork(work.project) != handiwork(self._stored)

    def begin_image(
        self,
        image: Image,
        tones: Tones,
        preset: str,
        recipe: Recipe,
        scale: PixelSize | None = None,
    ) -> None:
        """Start a project on an image. Categories stay, and so do settings chosen by hand."""
        old = self._editor.work.project if self._editor.work else None
        recipe = recipe.changed(area=None)
        if recipe.model_copy(update={"rules": ()}) == self._guessed:
            self._guessed = recipe_for(preset=preset)
            recipe = self._guessed.model_copy(update={"rules": recipe.rules})
        elif old and _units(old.plane.image) != _units(image):
            recipe = recipe.for_other_values()
        self.begin(
            Project(recipe, (Plane(image),), categories=old.categories if old else (), scale=scale),
            tones,
        )

    def begin(
        self,
        project: Project,
        tones: Tones,
        view: SavedView | None = None,
        path: Path | None = None,
        recovered: bool = False,
    ) -> None:
        """Take up a project. A recovered one counts as unsaved."""
        # A recipe that is carried over may have rules for categories that are not.
        project = use_recipe(Work(project), project.recipe, CATEGORIES).project
        self.path, self.recovered_path = (None, path) if recovered else (path, None)
        self._stored = None if recovered else project
        self.begun, self.source = self.begun + 1, project.plane.image.paths
        self.keeper = None
        self._editor.begin(project)
        self._view.open(tones)
        if view:
            self._bookmark.restore(view)

    def note_stored(self, project: Project | None) -> None:
        """Take this as the project that is safely in a file; None if the work is in none."""
        self._stored = project
        self.state_changed.emit()

    def look_for_file(self) -> None:
        """Count the work as unsaved if its file has gone: this may be the last copy."""
        if self.path and self._stored and not os.path.lexists(self.path):
            self.note_stored(None)

    def when_safe(self, then: Then) -> None:
        """Call `then` now if no work would be lost, or else once it is saved or given up."""
        if self._editor.pending:
            self._editor.when_done(lambda: self.when_safe(then))
            return
        self.look_for_file()
        if not self.unsaved:
            then()
            return
        if self.keeper:
            self.keeper(lambda: self.when_safe(then))
            return
        answers = {
            "&Save": (Role.AcceptRole, lambda: self._save(then)),
            "&Discard": (Role.DestructiveRole, then),
            "Cancel": (Role.RejectRole, None),
        }
        ask(self._window, f"Save your work on {self.name}?", "It is lost if you do not.", answers)

    def _save(self, then: Then | None = None) -> None:
        if self.keeper:
            self.keeper(then)
        elif self.path:
            self._write(self.path, then)
        else:
            self._ask_where(then)

    def _ask_where(self, then: Then | None = None) -> None:
        assert self._editor.work
        image, filters = self._editor.work.plane.image, {f"Projects (*{ENDING})": ENDING}
        name = str(self.path or self.recovered_path or Path(image.name).stem + ENDING)
        ask_where(
            self._window,
            self._settings,
            "Save Project",
            image,
            name,
            filters,
            lambda p: self._write(p, then),
        )

    def _write(self, path: Path, then: Then | None) -> None:
        """Save once the edits that were asked for before are done."""

        def start() -> None:
            assert self._editor.work
            project, view, begun = self._editor.work.project, self._bookmark.read(), self.begun

            def work(job: Job) -> None:
                if path.suffix.lower() != ENDING:  # It could be the image itself.
                    raise MshiError(f"{path.name} must end in {ENDING}; nothing was saved.")
                job.hooks.announce(f"Saving {path.name}")
                save_project(project, path, view)

            self._writer.append(work, lambda _: done(project, begun))

        def done(project: Project, begun: int) -> None:
            if self.begun == begun and not self.keeper:  # Later saves would not reach this copy.
                self.path, self._stored = path, project
                self.state_changed.emit()
            self.saved.emit(path)
            if then:
                self.when_safe(then)  # More may have been done while it was saving.

        self._editor.when_done(start)


def _units(image: Image) -> tuple[object, ...]:
    return image.channel_names, image.pixels.dtype
