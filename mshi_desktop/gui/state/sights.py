"""Keep the views of the current step up with the cursor."""

from PySide6.QtCore import QObject, Signal

from mshi_desktop.core.result import Result
from mshi_desktop.core.views import Views
from mshi_desktop.drawing.panels import Panel
from mshi_desktop.drawing.views import view_panels
from mshi_desktop.gui.state.view import View
from mshi_desktop.gui.worker import Job, Workers


class Sights(QObject):
    changed = Signal()

    def __init__(self, view: View, workers: Workers) -> None:
        super().__init__(view)
        self._view, self._worker = view, workers.new("viewer")
        self._asked: object = None
        self.result: Result | None = None
        """What the views belong to."""
        self.views = Views()
        self.panels: list[Panel] = []
        view.changed.connect(self._request)

    def _request(self) -> None:
        assert self._view.scene
        scene, result = self._view.scene, self._view.scene.result
        asked = result and (result.history, scene.position.step, scene.tones)
        if asked == self._asked:
            return
        self._asked = asked
        if result is None:
            self._worker.drop()
            self._take((None, Views(), []))
            return

        def work(job: Job) -> tuple[Result, Views, list[Panel]]:
            views = result.steps[scene.position.step].views(job.hooks.stage("Looking"))
            return result, views, view_panels(views, result.history.working, scene.tones)

        self._worker.follow(work, self._take)

    def _take(self, found: tuple[Result | None, Views, list[Panel]]) -> None:
        self.result, self.views, self.panels = found
        self._view.change(edges=self.views.edges)
        self.changed.emit()
