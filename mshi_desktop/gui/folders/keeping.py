"""Save the work on a folder's image unasked, and keep its exports and the tables up with it."""

from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QObject, Signal

from mshi_desktop.batch.corrections import discard_correction, save_correction
from mshi_desktop.batch.folder import Folder
from mshi_desktop.batch.items import Item
from mshi_desktop.batch.reviewing import bring_up_to_date, rewrite_tables
from mshi_desktop.core.objects.project import Project
from mshi_desktop.core.recipe import Recipe
from mshi_desktop.core.result import Result
from mshi_desktop.drawing.tones import Tones
from mshi_desktop.errors import MshiError
from mshi_desktop.files.projects.document import SavedView
from mshi_desktop.files.recipes.plan import Handling, Plan
from mshi_desktop.gui.documents.projects import Then
from mshi_desktop.gui.folders.following import tuned
from mshi_desktop.gui.folders.shelf import Card, Shelf
from mshi_desktop.gui.widgets import timer
from mshi_desktop.gui.worker import Job
lazy from mshi_desktop.gui.window import MainWindow

PAUSE_MS = 1500  # After the last edit.


@dataclass
class _Held:
    """The image in the window."""

    item: Item
    first: Project
    at_first: Handling
    project: Project
    found_by: Recipe
    finished: bool
    sent: tuple[Project, bool]
    """The project and its being finished, as they were opened or last sent to be saved."""
    brought_back: bool = False


class Keeping(QObject):
    turned = Signal(object)
    """The window has gone to another plane of this item's file."""

    def __init__(self, window: MainWindow, shelf: Shelf) -> None:
        super().__init__(window)
        self._window, self._shelf, self._projects = window, shelf, window.projects
        self._held: _Held | None = None
        self._begun = 0
        self.saver = window.workers.new("corrections", finish=True)
        self.clerk = window.workers.new("results", finish=True)
        """It alone writes exports and tables, so a batch and a correction take turns."""
        self.unwritten: list[Item] = []
        self._updates = 0
        self._pause = timer(self, PAUSE_MS, self.save)
        window.editor.changed.connect(self._follow)

    @property
    def finished(self) -> bool:
        return bool(self._held and self._held.finished)

    def take(self, item: Item, project: Project, finished: bool) -> None:
        """Look after the project that the window has just begun."""
        assert self._shelf.folder
        handling, sent = self._shelf.folder.plan.handling, (project, finished)
        self._held = _Held(item, project, handling, project, project.recipe, finished, sent)
        self._begun, self._projects.keeper = self._projects.begun, self.save
        self._shelf.make_current(item)
        self._tell_stored()

    def release(self) -> None:
        """Leave the window's project to be saved as any other is."""
        if self._held:
            self._pause.stop()
            self._held, self._projects.keeper = None, None
            self._shelf.make_current(None)

    def finish(self, finished: bool) -> None:
        if self._held:
            self._held.finished = finished
            self._window.editor.when_done(self.save)

    def save(self, then: Then | None = None, against: Plan | None = None) -> None:
        """Call `then` once all is on disk. What differs from the plan `against` is a correction."""
        held, folder = self._held, self._shelf.folder
        self._pause.stop()
        if held and folder and (against or (held.project, held.finished) != held.sent):
            held.sent = held.project, held.finished
            shown = self._window.session.image is held.project.plane.image
            view = self._window.bookmark.read() if shown else None
            self._send(
                Folder(folder.source, folder.out, against or folder.plan),
                held,
                view,
                then,
                not against,
            )
        elif then:
            self.saver.append(lambda _job: None, lambda _: then())

    def discard(self, then: Then) -> None:
        """Drop the open image's correction."""
        held, folder = self._held, self._shelf.folder
        if held and folder:

            def done(_: None) -> None:
                self._update(folder, held.item, None)
                then()

            self.release()
            self._projects.note_stored(held.project)
            self.saver.append(lambda _job: discard_correction(folder, held.item), done)

    def _send(
        self, folder: Folder, held: _Held, view: SavedView | None, then: Then | None, update: bool
    ) -> None:
        item, (project, finished), found_by = held.item, held.sent, held.found_by
        result = None if self._window.session.running else self._window.session.result

        def work(job: Job) -> None:
            try:
                save_correction(folder, item, project, finished, view, found_by)
            except Exception:
                job.send(self._bring_back, held, Tones.of(project.plane.image))
                raise
            job.send(done, Card.of(folder, folder.standing(item)))

        def done(card: Card) -> None:
            self.unwritten.remove(item)
            self._tell_stored()
            if update:
                self._shelf.put(folder, card)
                self._update(folder, item, result)
            if then:
                then()

        self.unwritten.append(item)
        self._tell_stored()
        self.saver.append(work, lambda _: None)

    def _bring_back(self, held: _Held, tones: Tones) -> None:
        """Work that could not be saved is shown as unsaved, to be put somewhere else."""
        self.unwritten.remove(held.item)
        if held is self._held:
            self.release()
            self._projects.note_stored(None)
        elif not held.brought_back:
            begin = partial(self._projects.begin, held.project, tones, recovered=True)
            self._tell_stored()
            self._projects.when_safe(begin)
        held.brought_back = True

    def _update(self, folder: Folder, item: Item, known: Result | None) -> None:
        self._updates = number = self._updates + 1

        def work(job: Job) -> None:
            bring_up_to_date(folder, item, known)
            job.send(self._shelf.put, folder, card := Card.of(folder, folder.standing(item)))
            if number == self._updates:  # Otherwise a later job will.
                rewrite_tables(folder)
            if card.state == "failed":
                raise MshiError(card.note)

        self.clerk.append(work, lambda _: None)

    def _tell_stored(self) -> None:
        """Closing waits for as long as any image's work is not yet written."""
        if self._held:
            self._projects.note_stored(None if self.unwritten else self._held.sent[0])

    def _follow(self) -> None:
        held, work, folder = self._held, self._window.editor.work, self._shelf.folder
        if not (held and work and folder):
            return
        old, new = held.project, work.project
        if self._projects.begun != self._begun:
            self.release()
        elif new.plane.image.place != old.plane.image.place:
            self.save()
            self.release()
            self._projects.note_stored(new)
            self.turned.emit(held.item)
        elif new is not old and not self._refuses(folder.plan, held.item, new):
            plan = folder.plan.renamed(new.categories)
            if not self._shelf.started:
                plan = tuned(plan, held.first, old, new, held.at_first)
            if new.plane.objects != old.plane.objects:
                held.found_by = new.recipe
            held.project = new
            self._shelf.use(plan)
            self._pause.start()

    def _refuses(self, plan: Plan, item: Item, new: Project) -> bool:
        """A category's number must never pass to another while any image still uses it."""
        numbers = {each.number for each in new.categories}
        for gone in (each for each in plan.categories if each.number not in numbers):
            others = (card for card in self._shelf.cards if card.mark and card.item != item)
            users = [c.item.title for c in others if c.mark and gone.number in c.mark.categories]
            named = gone.name in (plan.handling.find_category, *dict(plan.recipe.rules))
            if users or (named and self._shelf.started):
                self._window.editor.undo.trigger()
                user = users[0] if users else "the recipe that the folder was run with"
                self._window.banner.say(f"{gone.name} stays, because {user} uses it too.")
                return True
        return False
