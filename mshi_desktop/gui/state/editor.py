"""Apply edits to the open project, one at a time and off the GUI thread, with undo."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from PySide6.QtCore import QObject, Signal

from mshi_desktop.core.editing import categories
from mshi_desktop.core.editing.undo import Undo
from mshi_desktop.core.editing.work import Work
from mshi_desktop.core.image import Image
from mshi_desktop.core.objects.project import Project
from mshi_desktop.core.recipe import Recipe
from mshi_desktop.core.result import Result
from mshi_desktop.drawing.palette import CATEGORIES
from mshi_desktop.gui.state.session import Session
from mshi_desktop.gui.widgets import action
from mshi_desktop.gui.worker import Job, Workers


@dataclass(frozen=True)
class _Edit:
    title: str
    change: Callable[[Work, Job], Work]
    run: object = None
    slow: bool = False


_Request = _Edit | Callable[[Undo], object]
"""An edit for the worker, or something quick that must only wait its turn."""


class Editor(QObject):
    """Each edit sees the work as the one before left it, however quickly they are asked for."""

    asked = Signal()
    changed = Signal()

    def __init__(self, session: Session, workers: Workers) -> None:
        super().__init__(session)
        self._session = session
        self._undo: Undo | None = None
        self._waiting: deque[_Request] = deque()
        self._parked: deque[tuple[str, Callable[[Work, Result], Work]]] = deque()
        self._recipe = session.recipe
        self._in_hand: _Edit | None = None
        self.category = 0
        """The category that new objects get."""
        self.worker = workers.new("editor")
        self.undo = action(self, "&Undo", partial(self._step, -1), "Ctrl+Z")
        self.redo = action(self, "&Redo", partial(self._step, 1), ["Ctrl+Shift+Z", "Ctrl+Y"])
        self.taking = action(self, "Take Pixels from &Other Objects", None, checkable=True)
        self.worker.busy_changed.connect(self._take_next)
        session.running_changed.connect(self._release_parked)
        session.refused.connect(self._forget_recipe)
        session.recipe_changed.connect(self._record_recipe)
        self._name_commands()

    @property
    def work(self) -> Work | None:
        return self._undo.work if self._undo else None

    @property
    def pending(self) -> bool:
        """Whether `work` still lacks an edit that was asked for."""
        waiting = any(isinstance(request, _Edit) for request in self._waiting)
        return waiting or (self._in_hand is not None and self.worker.busy)

    @property
    def slow(self) -> bool:
        """Whether the edit in hand is one that can be cancelled."""
        return self.worker.busy and self._in_hand is not None and self._in_hand.slow

    def when_done(self, then: Callable[[], object]) -> None:
        """Call `then` once the edits asked for so far are done."""
        self._ask(lambda _undo: then())

    def begin(self, project: Project) -> None:
        """Take up a project, with nothing to undo."""
        self._waiting.clear()
        self._parked.clear()
        self._in_hand = None
        self.worker.drop()
        self._undo, self._recipe = Undo(Work(project)), project.recipe
        self._name_commands()
        if all(each.number != self.category for each in project.categories):
            self.category = 0

    def turn(self, image: Image) -> None:
        """Show another plane, once every edit that was meant for this one is done."""

        def turn(undo: Undo) -> None:
            if any(isinstance(request, _Edit) for request in self._waiting):
                self._waiting.append(turn)
                return
            undo.turn(image)
            self._announce()

        self._ask(turn)

    def apply(self, title: str, edit: Callable[[Work], Work], run: object = None) -> None:
        """Queue an edit. Those of one `run` in a row, such as typed letters, are undone as one."""
        self._ask(_Edit(title, lambda work, _job: edit(work), run))

    def apply_slow(self, title: str, edit: Callable[[Work, Job], Work]) -> None:
        """Queue an edit that reports its progress and can be cancelled."""
        self._ask(_Edit(title, edit, slow=True))

    def apply_to_regions(self, title: str, edit: Callable[[Work, Result], Work]) -> None:
        """Queue an edit that needs the regions. While it waits for them, others go ahead."""
        self._parked.append((title, edit))
        self._release_parked()

    def _release_parked(self) -> None:
        result = self._session.result
        while self._parked and result and result.regions:
            title, edit = self._parked.popleft()
            self.apply(title, partial(_on_its_plane, edit, result))
        if self._parked and not self._session.running:
            self._parked.clear()
            self._session.failed.emit("There are no regions yet; press Continue to build them.")

    def _step(self, direction: int) -> None:
        def step(undo: Undo) -> None:
            undo.step(direction)
            self._announce()

        self._ask(step)

    def _ask(self, request: _Request) -> None:
        if self._undo:
            self._waiting.append(request)
            self.asked.emit()
            self._take_next()

    def _take_next(self) -> None:
        if self._in_hand and not self.worker.busy:  # It failed, and those before it waited for it.
            self._in_hand = None
            self._announce()
        while self._undo and self._waiting and not self.worker.busy:
            request = self._waiting.popleft()
            if isinstance(request, _Edit):
                self._start(self._undo, request)
            else:
                request(self._undo)

    def _start(self, undo: Undo, request: _Edit) -> None:
        def done(work: Work) -> None:
            self._in_hand = None
            undo.record(work, request.title, request.run)
            self._announce()

        before, self._in_hand = undo.work, request

        def work(job: Job) -> Work:
            with job.watch_compiling():
                return request.change(before, job)

        self.worker.append(work, done)

    def _announce(self) -> None:
        assert self.work
        if self.work.plane.image is not self._session.image:
            self._parked.clear()  # Those clicks were on another plane.
        if not self.pending and self.work.project.recipe != self._session.recipe:
            self._recipe = self.work.project.recipe
            self._session.use(self._recipe, at_once=True)
        self._name_commands()
        self.changed.emit()

    def _record_recipe(self) -> None:
        """The form changes the session's recipe at once. The project follows, for undo."""
        old, new = self._recipe, self._session.recipe
        if new == old:
            return
        self._recipe, values = new, old.values()
        names = [name for name, value in new.values().items() if value != values.get(name)]

        def edit(work: Work) -> Work:
            rules = work.project.recipe.rules if new.rules == old.rules else new.rules
            return categories.use_recipe(work, new.model_copy(update={"rules": rules}), CATEGORIES)

        titles = [option.look.title for option in new.options() if option.name in names]
        self.apply(
            titles[0] if len(titles) == 1 else "Settings",
            edit,
            run=names if names != ["area"] else None,
        )

    def _forget_recipe(self, bad: Recipe) -> None:
        """A recipe that cannot run leaves no step, or undo would never get past it."""
        self._recipe = good = self._session.recipe

        def mended(work: Work) -> Work:
            recipe = work.project.recipe
            recipe = recipe.with_run_of(good) if recipe.runs_like(bad) else recipe
            return replace(work, project=replace(work.project, recipe=recipe))

        def forget(undo: Undo) -> None:
            undo.amend(mended)
            self._announce()

        self._ask(forget)

    def _name_commands(self) -> None:
        titles = (self._undo.undo_title, self._undo.redo_title) if self._undo else ("", "")
        for command, verb, title in zip(
            (self.undo, self.redo), ("&Undo", "&Redo"), titles, strict=True
        ):
            command.setText(f"{verb} {title}".strip())
            command.setEnabled(bool(title))


def _on_its_plane(edit: Callable[[Work, Result], Work], result: Result, work: Work) -> Work:
    return edit(work, result) if result.image is work.plane.image else work
