"""Go from image to image of a folder, with the next one segmented ahead of time."""

from contextlib import suppress
from dataclasses import dataclass, replace

from PySide6.QtCore import QObject, Qt

from mshi_desktop.api.recipes import first_project
from mshi_desktop.batch.corrections import load_correction, same_image
from mshi_desktop.batch.folder import Folder
from mshi_desktop.batch.items import Item
from mshi_desktop.batch.task import planes_of
from mshi_desktop.core.memory import free_bytes, needed_bytes
from mshi_desktop.core.objects.project import Project
from mshi_desktop.core.result import Result
from mshi_desktop.core.run import run
from mshi_desktop.drawing.tones import Tones
from mshi_desktop.errors import MshiError
from mshi_desktop.files.projects.document import SavedView
from mshi_desktop.gui.documents.projects import Then
from mshi_desktop.gui.folders.keeping import Keeping
from mshi_desktop.gui.folders.shelf import Card, Shelf
from mshi_desktop.gui.state.session import ready
from mshi_desktop.gui.widgets import timer
from mshi_desktop.gui.worker import Job
lazy from mshi_desktop.gui.window import MainWindow

CALM_MS = 60  # The image in view is drawn before the next is begun.


@dataclass(frozen=True)
class Visit:
    """An image, ready to be shown."""

    project: Project
    tones: Tones
    view: SavedView | None
    finished: bool
    of: object
    """All that it was made from."""
    result: Result | None = None


class Visiting(QObject):
    def __init__(self, window: MainWindow, shelf: Shelf, keeping: Keeping) -> None:
        super().__init__(window)
        self._window, self._shelf, self._keeping = window, shelf, keeping
        self._visits: dict[Item, Visit] = {}
        """The open image and its neighbours."""
        self._wanted: Item | None = None
        self._direction = 1
        self._passed = ""
        """What was wrong with a file on the way."""
        self._ahead = window.workers.new("ahead")
        self.calm = timer(self, CALM_MS, self._look_ahead)
        for signal in (window.session.running_changed, shelf.plan_changed):
            signal.connect(self.calm.start)
        shelf.modelReset.connect(self._forget)
        self._left: tuple[int, Item] | None = None
        """The project and the image from which the window turned to a plane that is not listed."""
        keeping.turned.connect(self._follow_plane)
        window.session.opened.connect(self._come_back, Qt.ConnectionType.QueuedConnection)

    def step(self, direction: int, passed: str = "") -> None:
        """Go to the next image, or with −1 to the previous. A bad file is named and passed."""
        row = self._shelf.row_of(self._wanted) + direction
        if 0 <= row < len(self._shelf.cards):
            self._direction = direction
            self.go(self._shelf.cards[row].item, onwards=True)
            self._passed = passed

    def begin_at(self, item: Item) -> None:
        """Show this image of a folder that has just been opened, or the next that can be read."""
        self._direction = 1
        self.go(item, onwards=True)

    def go(self, item: Item, onwards: bool = False, view: SavedView | None = None) -> None:
        self._wanted, self._passed = item, ""
        self._when_saved(lambda: self._fetch(item, onwards, view))

    def _when_saved(self, then: Then) -> None:
        """A folder's image is saved in the background. Any other work is asked about."""
        if not self._shelf.current:
            self._window.projects.when_safe(then)
        elif self._window.editor.pending:
            self._window.editor.when_done(lambda: self._when_saved(then))
        else:
            self._keeping.save()
            then()

    def _fetch(self, item: Item, onwards: bool, view: SavedView | None) -> None:
        folder, old, editor = self._shelf.folder, self._visits.get(item), self._window.editor
        if not folder or item != self._wanted:
            return
        seen, current = editor.work and editor.work.project, self._shelf.current
        begun = self._window.projects.begun

        def work(job: Job) -> Visit | str:
            job.hooks.announce(f"Opening {item.title}")
            try:
                return _visit(folder, item, old, job)
            except MshiError as error:
                return str(error)

        def done(visit: Visit | str) -> None:
            if item != self._wanted:
                return
            if self._window.projects.begun != begun or self._shelf.current != current:
                self._wanted = current  # Something else was opened, or saving has failed.
            elif editor.pending or (editor.work and editor.work.project) is not seen:
                self.go(item, onwards, view)  # More was done meanwhile.
            elif isinstance(visit, Visit):
                self._show(folder, item, replace(visit, view=view or visit.view))
            else:
                card = self._shelf.card_of(item) or Card(item)
                self._shelf.put(folder, replace(card, state="failed", note=visit))
                self._window.banner.say(visit)
                if onwards:
                    self.step(self._direction, visit)
                if self._wanted == item:
                    self._wanted = current or item

        if not (old and old.result):
            self._ahead.drop()
        if item in self._keeping.unwritten:
            self._keeping.saver.append(work, done)
        else:
            self._window.opening.reader.start(work, done)

    def _show(self, folder: Folder, item: Item, visit: Visit) -> None:
        window, shelf, session = self._window, self._shelf, self._window.session
        if shelf.current and (left := self._visits.get(shelf.current)):
            result = None if session.running else session.result
            self._visits[shelf.current] = replace(left, result=result)
        shelf.add_planes(item, planes_of(folder, visit.project.plane.image))
        row = shelf.row_of(item)
        near = {near: v for near, v in self._visits.items() if abs(shelf.row_of(near) - row) <= 1}
        self._visits = near | {item: replace(visit, result=None)}
        self._keeping.release()
        session.ahead = visit.result
        window.projects.begin(visit.project, visit.tones, visit.view)
        shelf.use(folder.plan.renamed(visit.project.categories))
        self._keeping.take(item, visit.project, visit.finished)
        if self._passed:
            window.banner.say(self._passed)

    def _look_ahead(self) -> None:
        shelf, session = self._shelf, self._window.session
        row = shelf.row_of(shelf.current) + self._direction
        if not (shelf.current and (folder := shelf.folder) and 0 <= row < len(shelf.cards)):
            return
        if session.running or (item := shelf.cards[row].item) in self._keeping.unwritten:
            self._ahead.drop()
            return
        old = self._visits.get(item)

        def work(job: Job) -> None:
            with suppress(MshiError):  # It is named if the user goes there.
                visit = _visit(folder, item, old, job)
                job.send(self._visits_take, item, visit)
                image, recipe = visit.project.plane.image, visit.project.recipe
                if 3 * needed_bytes(image.shape, len(image.channel_names)) < free_bytes():
                    result = ready(run(image, recipe, job.hooks, visit.result))
                    job.send(self._visits_take, item, replace(visit, result=result))

        self._ahead.start(work, lambda _: None)

    def _visits_take(self, item: Item, visit: Visit) -> None:
        if item != self._shelf.current:
            self._visits[item] = visit

    def _follow_plane(self, item: Item) -> None:
        """Each plane is an image of the folder, with a correction of its own."""
        folder, image = self._shelf.folder, self._window.session.image
        alike = folder and image and image.projected == folder.plan.reading.projection
        if image and alike and self._shelf.card_of(other := replace(item, plane=image.plane)):
            self._left = None
            self.go(other, view=self._window.bookmark.read())
        else:
            self._left = self._window.projects.begun, item

    def _come_back(self) -> None:
        """After a look at the projection, work on a slice is the folder's again."""
        if self._left and self._left[0] == self._window.projects.begun:
            self._follow_plane(self._left[1])

    def _forget(self) -> None:
        self._visits.clear()
        self._ahead.drop()
        if not self._shelf.card_of(self._wanted):
            self._wanted = None


def _visit(folder: Folder, item: Item, old: Visit | None, job: Job) -> Visit:
    """Return an image's correction, or what the recipe gives. `old` may save the work."""
    mark = folder.mark(item)
    of = folder.basis(item, mark), folder.form(item)
    if old and old.of == of:
        return old
    with job.watch_compiling():
        if mark:
            project, view = load_correction(folder, item, mark)
        else:
            project, view = first_project(folder.plan, folder.read(item), job.hooks)[0], None
    result = old and old.result
    if result and same_image(result.image, project.plane.image):
        project = project.with_plane(image=result.image)
    else:
        result = None
    finished = bool(mark and mark.finished)
    return Visit(project, Tones.of(project.plane.image), view, finished, of, result)
