"""The commands of the Objects menu."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QAction, QKeySequence, QShortcut
from PySide6.QtWidgets import QWidget

from mshi_desktop.core.editing import categories, correcting, gathering
from mshi_desktop.core.editing.work import Work
from mshi_desktop.core.objects.finding import find
from mshi_desktop.core.objects.project import NEVER
from mshi_desktop.core.result import Result
from mshi_desktop.drawing import words
from mshi_desktop.drawing.palette import CATEGORIES
from mshi_desktop.errors import MshiError
from mshi_desktop.gui.state.editor import Editor
from mshi_desktop.gui.state.view import View
from mshi_desktop.gui.widgets import action
from mshi_desktop.gui.worker import Job


class Commands(QObject):
    found = Signal(str)
    """What Find Objects found, and in which channel."""

    def __init__(self, editor: Editor, view: View) -> None:
        super().__init__(editor)
        self._editor, self._view = editor, view
        tip = "Find every separate object, and split those that touch"
        self.find_objects = action(self, "&Find Objects", self._find, "Ctrl+F", "find", tip)
        tip = "Make a category of each class, and an object of each of its parts"
        self.take_classes = action(
            self, "C&lasses to Objects", self._take_classes, "Ctrl+Shift+F", tip=tip
        )
        self.keep = action(self, "&Keep as Object\tEnter", self.keep_selection)
        self.keep.setToolTip("Keep the selection as an object (Enter)")
        self.keep_parts = action(
            self, "Keep Each &Part\tShift+Enter", partial(self.keep_selection, separately=True)
        )
        self.similar = action(self, "Select S&imilar", self._select_similar, "Ctrl+Shift+A")
        self.pick_all = self._command("Pick &All", _all_picked, "Ctrl+A")
        self.merge = self._command("&Merge", correcting.merge, "J")
        self.fill = self._command("Fill &Holes", correcting.fill_holes, "Shift+F", may_take=True)
        self.smooth = self._command("&Smooth", correcting.smooth, "Shift+S", may_take=True)
        self.delete = self._command("&Delete", correcting.delete, ["Del", "Backspace"])
        self.numbered = [
            action(self, f"Category &{n}" if n else "&No Category", partial(self.assign, n), str(n))
            for n in (*range(1, 10), 0)
        ]

    def take_enter_in(self, panel: QWidget) -> None:
        """Enter also ends typing in a field, so it keeps the selection only where that is shown."""
        for held, command in (("", self.keep), ("Shift+", self.keep_parts)):
            shortcut = QShortcut(panel)
            shortcut.setKeys([QKeySequence(held + key) for key in ("Return", "Enter")])
            shortcut.setContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
            shortcut.activated.connect(command.trigger)

    def keep_selection(self, separately: bool = False) -> None:
        """Without a selection, keep the regions that are marked: that needs no mouse."""
        number, taking = self._editor.category, self._editor.taking.isChecked()
        marked = self._view.scene.chosen if self._view.scene else None

        def edit(work: Work) -> Work:
            if marked and not work.plane.selection:
                work = gathering.select_regions(work, *marked, taking)
            return correcting.keep(work, for_new(work, number), separately, taking)

        self._editor.apply("Keep", edit)
        self._view.change(chosen=None)

    def assign(self, number: int) -> None:
        """Make a category the current one, and give it to what is in hand. It may be a new one."""
        taking = self._editor.taking.isChecked()

        def edit(work: Work) -> Work:
            if number and all(each.number != number for each in work.project.categories):
                work = categories.add(work, CATEGORIES, number=number)
            given = number or (NEVER if work.project.recipe.rules else 0)
            if work.plane.selection:
                return correcting.keep(work, given, taking=taking)
            return correcting.describe(work, category=given)

        self._editor.category = number
        self._editor.apply("Category", edit)

    def _command(
        self, title: str, edit: Callable[..., Work], keys: str | list[str], may_take: bool = False
    ) -> QAction:
        def apply() -> None:
            options = {"taking": self._editor.taking.isChecked()} if may_take else {}
            self._editor.apply(title.replace("&", ""), partial(edit, **options))

        return action(self, title, apply, keys)

    def _select_similar(self) -> None:
        def edit(work: Work, result: Result) -> Work:
            assert result.regions
            return gathering.select_similar(work, result.regions)

        self._editor.apply_to_regions("Select Similar", edit)

    def _take_classes(self) -> None:
        self._editor.apply_to_regions(
            "Classes to Objects",
            lambda work, result: gathering.take_classes(work, result, CATEGORIES),
        )

    def _find(self) -> None:
        number = self._editor.category

        def edit(work: Work, job: Job) -> Work:
            recipe, tick = work.project.recipe, job.hooks.stage("Finding objects")
            found = find(recipe.preparation.limit(work.plane.image), recipe.finding, tick)
            what = words.counted(found.count, "bright object" if found.bright else "dark object")
            after = gathering.take_found(work, found.labels, for_new(work, number))
            new = after.plane.next_number - work.plane.next_number
            sentence = f"Found {what if found.count else 'nothing'} in {found.channel}"
            job.send(self.found.emit, sentence if new == found.count else f"{sentence}; {new} new")
            return after

        self._editor.apply_slow("Find Objects", edit)


def for_new(work: Work, marked: int) -> int:
    """Return the category of new objects. One with a rule is the rule's to give."""
    ruled = {rule.category for rule in work.project.recipe.rules}
    return marked * any(c.number == marked and c.name not in ruled for c in work.project.categories)


def _all_picked(work: Work) -> Work:
    if work.plane.selection:
        raise MshiError(
            "Keep the selection with Enter, or drop it with Esc, before picking objects."
        )
    return work.picking(each.number for each in work.plane.objects)
