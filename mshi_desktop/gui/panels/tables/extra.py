"""The column of graph entropies, which is slow enough to be measured only while it is shown."""

from PySide6.QtCore import QObject, Signal

from mshi_desktop.core.image import Image
from mshi_desktop.core.objects import shapes
from mshi_desktop.core.objects.census import Census
from mshi_desktop.core.regions.clouds import graph_entropies
from mshi_desktop.core.regions.cut import Cut
from mshi_desktop.core.regions.measurements import Column
from mshi_desktop.gui.worker import Job, Worker


class ExtraColumn(QObject):
    arrived = Signal()

    def __init__(self, worker: Worker) -> None:
        super().__init__(worker)
        self._worker = worker
        self._asked: object = None
        self._columns: tuple[Column, ...] = ()

    def of(self, image: Image, rows: Cut | Census) -> tuple[Column, ...]:
        """Return the column if it is ready, and otherwise have it measured."""
        asked = rows if isinstance(rows, Cut) else rows.measured

        def work(job: Job) -> Column:
            tick = job.hooks.stage("Measuring")
            if isinstance(rows, Cut):
                return graph_entropies(image, shapes.patches_of(rows.labels()), tick)
            plane = rows.project.plane
            return graph_entropies(plane.image, [each.patch for each in plane.objects], tick)

        if asked is not self._asked:
            self._asked, self._columns = asked, ()
            self._worker.start(work, self._take)
        return self._columns

    def drop(self) -> None:
        self._asked, self._columns = None, ()
        self._worker.drop()

    def _take(self, column: Column) -> None:
        self._columns = (column,)
        self.arrived.emit()
