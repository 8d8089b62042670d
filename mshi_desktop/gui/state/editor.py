"""Apply edits to the open project, one at a time and off the GUI thread, with undo."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtCore import QObject, Signal

from mshi_desktop.core.editing import categories
from mshi_desktop.core.editing.undo import Undo
from mshi_desktop.core.editing.work import Work
from mshi_desktop.core.objects.project import Project
from mshi_desktop.core.result import Result
from mshi_desktop.drawing.palette import CATEGORIES
from mshi_desktop.errors import MshiError
from mshi_desktop.gui.state.session import Session
from mshi_desktop.gui.widgets import action
from mshi_desktop.gui.worker import Job, Workers


@dataclass(frozen=True)
class _Request:
    title: str
    edit: Callable[[Work, Job], Work] | int
    """A function, or the direction of an undo or a redo."""
    run: object = None
    needs_regions: bool = False
    slow: bool = False


class Editor(QObject):
    """Each edit sees the work as the one before left it, however quickly they are asked for."""

    asked = Signal()
    changed = Signal()

    def __init__(self, session: Session, workers: Workers) -> None:
        super().__init__(session)
        self._session = session
        self._undo: Undo | None = None
        self._waiting: deque[_Request] = deque()
        self._recipe = session.recipe
        self._result: Result | None = None
        """As it was when the edit in hand began."""
        self._in_hand: _Request | None = None
        self.category = 0
        """The category that new objects get."""
        self.worker = workers.new("editor")
        self.undo = action(self, "&Undo", lambda: self._ask(_Request("", -1)), "Ctrl+Z")
        self.redo = action(
            self, "&Redo", lambda: self._ask(_Request("", 1)), ["Ctrl+Shift+Z", "Ctrl+Y"]
        )
        self.taking = action(self, "Take Pixels from &Other Objects", None, checkable=True)
        for signal in (self.worker.busy_changed, session.running_changed):
            signal.connect(self._take_next)
        session.recipe_changed.connect(self._record_recipe)
        self._name_commands()

    @property
    def work(self) -> Work | None:
        return self._undo.work if self._undo else None

    @property
    def pending(self) -> bool:
        """Whether `work` still lacks an edit that was asked for."""
        return bool(self._waiting) or (self._in_hand is not None and self.worker.busy)

    @property
    def slow(self) -> bool:
        """Whether the edit in hand is one that can be cancelled."""
        return self.worker.busy and self._in_hand is not None and self._in_hand.slow

    def when_done(self, then: Callable[[Work], object]) -> None:
        """Call `then` on the GUI thread once the edits asked for so far are done."""

        def report(work: Work, job: Job) -> Work:
            job.send(then, work)
            return work

        self._ask(_Request("", report))

    def begin(self, project: Project) -> None:
        """Take up a project, with nothing to undo."""
        self._waiting.clear()
        self.worker.drop()
        self._undo, self._recipe = Undo(Work(project)), project.recipe
        self._name_commands()
        if all(each.number != self.category for each in project.categories):
            self.category = 0

    def apply(self, title: str, edit: Callable[[Work], Work], run: object = None) -> None:
        """Queue an edit. Those of one `run` in a row, such as typed letters, are undone as one."""
        self._ask(_Request(title, lambda work, _job: edit(work), run))

    def apply_slow(self, title: str, edit: Callable[[Work, Job], Work]) -> None:
        """Queue an edit that reports its progress and can be cancelled."""
        self._ask(_Request(title, edit, slow=True))

    def apply_to_regions(self, title: str, edit: Callable[[Work, Result], Work]) -> None:
        """Queue an edit that needs the regions, to wait for them if they are on their way."""

        def with_result(work: Work, _job: Job) -> Work:
            if self._result is None or self._result.regions is None:
                raise MshiError("There are no regions yet; press Continue to build them.")
            return edit(work, self._result)

        self._ask(_Request(title, with_result, needs_regions=True))

    def _ask(self, request: _Request) -> None:
        if self._undo:
            self._waiting.append(request)
            self.asked.emit()
            self._take_next()

    def _take_next(self) -> None:
        while self._undo and self._waiting and not self.worker.busy:
            undo, request, self._result = self._undo, self._waiting[0], self._session.result
            ready = self._result and self._result.regions
            if request.needs_regions and not ready and self._session.running:
                return
            self._waiting.popleft()
            if isinstance(request.edit, int):
                undo.step(request.edit)
                self._announce()
            else:
                self._start(undo, request, request.edit)

    def _start(self, undo: Undo, request: _Request, edit: Callable[[Work, Job], Work]) -> None:
        def done(work: Work) -> None:
            self._in_hand = None
            undo.record(work, request.title, request.run)
            self._announce()

        before, self._in_hand = undo.work, request

        def work(job: Job) -> Work:
            with job.watch_compiling():
                return edit(before, job)

        self.worker.append(work, done)

    def _announce(self) -> None:
        assert self.work
        if not self._waiting and self.work.project.recipe != self._session.recipe:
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

    def _name_commands(self) -> None:
        titles = (self._undo.undo_title, self._undo.redo_title) if self._undo else ("", "")
        for command, verb, title in zip(
            (self.undo, self.redo), ("&Undo", "&Redo"), titles, strict=True
        ):
            command.setText(f"{verb} {title}".strip())
            command.setEnabled(bool(title))
