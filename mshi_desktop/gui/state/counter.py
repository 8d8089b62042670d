"""Keep the census of the objects up with the edits."""

from PySide6.QtCore import QObject, Signal

from mshi_desktop.core.objects.census import Census, take_census
from mshi_desktop.gui.state.editor import Editor
from mshi_desktop.gui.state.view import View
from mshi_desktop.gui.worker import Workers


class Counter(QObject):
    changed = Signal()

    def __init__(self, editor: Editor, view: View, workers: Workers) -> None:
        super().__init__(editor)
        self._editor, self._view = editor, view
        self._worker = workers.new("counter")
        self._asked: object = None
        self.census: Census | None = None
        """None while there is nothing to count."""
        editor.changed.connect(self._recount)

    def _recount(self) -> None:
        assert self._editor.work
        project = self._editor.work.project
        plane = project.plane
        asked = plane.image, plane.objects, project.categories, project.scale, project.recipe.rules
        if asked == self._asked:
            return
        self._asked = asked
        if self.census and self.census.project.plane.image is not plane.image:
            self._take(None)
        if plane.objects or project.categories:
            previous = self.census
            self._worker.start(
                lambda job: take_census(project, previous, job.hooks.stage("Measuring")), self._take
            )
        else:
            self._worker.drop()
            self._take(None)

    def _take(self, census: Census | None) -> None:
        self.census = census
        self._view.change(ruled=census.ruled if census else {})
        self.changed.emit()
