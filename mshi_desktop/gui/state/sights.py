"""Keep the views of the current step, and the probe's path, up with the cursor."""

from dataclasses import replace

from PySide6.QtCore import QObject, Signal

from mshi_desktop.core.probe import Pixel, Probe, probe_of
from mshi_desktop.core.result import Result
from mshi_desktop.core.views import Views
from mshi_desktop.drawing.plots.panels import Panel
from mshi_desktop.drawing.plots.probe import probe_chart, probe_plate
from mshi_desktop.drawing.plots.views import view_panels
from mshi_desktop.gui.state.view import View
from mshi_desktop.gui.worker import Job, Workers

Found = tuple[Result | None, Views, Probe | None, list[Panel]]


class Sights(QObject):
    changed = Signal()

    def __init__(self, view: View, workers: Workers) -> None:
        super().__init__(view)
        self._view, self._worker = view, workers.new("viewer")
        self._asked: object = None
        self.pixel: Pixel | None = None
        """Where the probe is."""
        self.result: Result | None = None
        """What the views belong to."""
        self.views = Views()
        self.probe: Probe | None = None
        self.panels: list[Panel] = []
        view.changed.connect(self._request)

    def point_at(self, pixel: Pixel | None) -> None:
        self.pixel = pixel
        self._request()

    def _request(self) -> None:
        if (scene := self._view.scene) is None:
            return
        result, pixel = scene.result, self.pixel
        shown = 0 if scene.cut else scene.position.step  # Regions lie over the input.
        asked = result and (
            result.history,
            scene.position.step,
            scene.tones,
            pixel and (pixel, shown),
        )
        if asked == self._asked:
            return
        self._asked = asked
        if result is None:
            self._worker.drop()
            self._take((None, Views(), None, []))
            return

        def work(job: Job) -> Found:
            tick = job.hooks.stage("Looking")
            views = result.steps[scene.position.step].views(tick)
            panels = view_panels(views, result.history.working, scene.tones)
            if probe := pixel and probe_of(result, shown, pixel, tick):
                moves = probe.moves
                panels = [probe_chart(probe, moves), probe_plate(probe, moves, scene.tones)]
                panels = [
                    replace(p, title=t) for p, t in zip(panels, ("Path", "Window"), strict=True)
                ]
            return result, views, probe, panels

        self._worker.follow(work, self._take)

    def _take(self, found: Found) -> None:
        self.result, self.views, self.probe, self.panels = found
        self._view.change(edges=self.views.edges)
        self.changed.emit()
