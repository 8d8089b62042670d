"""Gathers recipes, the folder view and batches for the window."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QUrl
from PySide6.QtGui import QDesktopServices

from mshi_desktop.batch.items import Item
from mshi_desktop.drawing.words import counted
from mshi_desktop.files.recipes.plan import Plan
from mshi_desktop.gui.documents.dialogs import Role, ask
from mshi_desktop.gui.folders.gallery import Gallery
from mshi_desktop.gui.folders.keeping import Keeping
from mshi_desktop.gui.folders.opening import FolderOpening
from mshi_desktop.gui.folders.running import Running
from mshi_desktop.gui.folders.shelf import Shelf
from mshi_desktop.gui.folders.strip import Strip
from mshi_desktop.gui.folders.thumbnails import Thumbnails
from mshi_desktop.gui.folders.visiting import Visiting
from mshi_desktop.gui.recipes.dialog import Offer, RecipeDialog
from mshi_desktop.gui.recipes.recipes import Recipes
from mshi_desktop.gui.widgets import LINE, Entry, action
lazy from mshi_desktop.gui.window import MainWindow


class Folders(QObject):
    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._window = window
        self.shelf = shelf = Shelf(self)
        self.keeping = keeping = Keeping(window, shelf)
        self.visiting = visiting = Visiting(window, shelf, keeping)
        self.opening = opening = FolderOpening(window, shelf, keeping, visiting)
        self.recipes = recipes = Recipes(window, shelf, opening.adopt)
        self.running = running = Running(window, shelf, keeping)
        self._make_actions()

        thumbnails, moves = Thumbnails(shelf, window.workers), (self.previous, self.next)
        row, grid = (Gallery(shelf, thumbnails, window.themes, grid) for grid in (False, True))
        self.strip = Strip(shelf, running, row, moves, [self.finished, self.show_all, self.run])
        """Lies under the timeline."""
        self.page = Strip(shelf, running, grid, moves, [self.show_all, running.export, self.run])
        self.page.setParent(window)
        self.page.hide()
        self.entries: list[Entry] = [
            *(self.choose, self.elsewhere, self.close, LINE),
            *(self.next, self.previous, self.show_all, LINE, self.finished, self.discard, LINE),
            *(recipes.load, recipes.save, LINE),
            *(self.run, running.stop, self.results, running.export),
        ]
        for gallery in (row, grid):
            gallery.chosen.connect(self._go)
        window.opening.other.connect(self.open)
        for signal in (shelf.changed, running.changed, window.session.opened, window.stage.changed):
            signal.connect(self._refresh)
        window.session.opened.connect(lambda: window.stage.give_back(self))
        self._refresh()

    def open(self, path: Path) -> None:
        """Open a folder, or a recipe's file."""
        if self.running.progress:  # A drop, unlike the menu's commands, cannot be disabled.
            self._window.banner.say(f"The folder is busy; press Stop to open {path.name}.")
        elif path.is_dir() and (home := self._window.home):  # Only one window may keep its results.
            self._window.learning.go_home(partial(home.folders.open, path))
        elif path.is_dir():
            self.opening.open(path, self._tuned(path))
        else:
            self.recipes.open(path)

    def _make_actions(self) -> None:
        opening, step = self.opening, self.visiting.step
        choose = partial(opening.ask, "Open Folder", self.open)
        self.choose = action(self, "Open &Folder…", choose, "Ctrl+Shift+O")
        elsewhere = partial(opening.ask, "Choose a Folder for the Results", self._use_results)
        self.elsewhere = action(self, "Use &Other Results…", elsewhere)
        self.close = action(self, "&Close Folder", opening.close)
        tip = "Save this image's work, and go to the next"
        self.next = action(self, "&Next Image", partial(step, 1), "PgDown", "forward", tip)
        self.previous = action(self, "&Previous Image", partial(step, -1), "PgUp", "back")
        tip = "Show every image of the folder"
        self.show_all = action(self, "Show &All", None, "Ctrl+G", tip=tip, checkable=True)
        self.show_all.triggered.connect(self._show_all)
        tip = "Mark this image as done, so that no run changes it"
        self.finished = action(self, "F&inished", None, "Ctrl+D", tip=tip, checkable=True)
        self.finished.triggered.connect(self.keeping.finish)
        self.discard = action(self, "&Discard Correction…", self._ask_to_discard)
        tip = "Run these settings on every image of a folder"
        self.run = action(self, "&Run on Folder…", self._ask_to_run, "Ctrl+B", tip=tip)
        self.run.setIconText("Run All…")
        self.running.export.setIconText("Export Data Set…")
        self.results = action(self, "Show Res&ults", self._show_results)

    def _tuned(self, folder: Path) -> Plan | None:
        """Return the window's recipe for a new folder, if the open image is one of its own."""
        paths = self._window.projects.source
        if not (paths and paths[0].is_relative_to(folder)):
            return None
        plan = self.recipes.current()
        return replace(plan, recipe=plan.recipe.changed(area=None))

    def _use_results(self, out: Path) -> None:
        if folder := self.shelf.folder:
            self.opening.open(folder.source, folder.plan, out)

    def _go(self, item: Item) -> None:
        self._window.stage.give_back(self)
        if item != self.shelf.current:
            self.visiting.go(item)

    def _show_all(self, shown: bool) -> None:
        if shown:
            self.keeping.save()
            self._window.stage.lend(self, self.page, ())
            self._window.banner.hide()  # It would cover the page's commands.
            self.page.gallery.setFocus()
        else:
            self._window.stage.give_back(self)

    def _ask_to_run(self) -> None:
        def offered(offer: Offer) -> None:
            def chosen(path: Path) -> None:
                self.opening.open(path, offer.plan, then=partial(self._confirm, offer))

            if self.shelf.folder:
                self._confirm(offer)
            else:
                self.opening.ask("Run on Folder", chosen)

        self.recipes.offer(offered)

    def _confirm(self, offer: Offer) -> None:
        def adopt(plan: Plan, run: bool) -> None:
            tuned = offer.plan if self._window.session.image is offer.image else None
            self.opening.adopt(plan, tuned, self.running.run if run else None)

        folder, cards = self.shelf.folder, self.shelf.cards
        assert folder
        note = f"The results of {counted(len(cards), 'image')} go to {folder.out}."
        note += " Corrected and finished images keep their work." * any(c.mark for c in cards)
        answers = {"&Run": partial(adopt, run=True), "&Apply Only": partial(adopt, run=False)}
        RecipeDialog(self._window, f"Run on {folder.source.name}", offer, answers, note).open()

    def _ask_to_discard(self) -> None:
        if item := self.shelf.current:
            discard = partial(self.keeping.discard, partial(self.visiting.go, item))
            answers = {
                "Cancel": (Role.RejectRole, None),
                "&Discard": (Role.DestructiveRole, partial(self._window.editor.when_done, discard)),
            }
            detail = "It goes back to what the folder's recipe gives. This cannot be undone."
            ask(self._window, f"Discard your work on {item.title}?", detail, answers)

    def _show_results(self) -> None:
        if folder := self.shelf.folder:
            place = folder.out if folder.out.is_dir() else folder.source
            QDesktopServices.openUrl(QUrl.fromLocalFile(place))

    def _refresh(self) -> None:
        shelf, window, busy = self.shelf, self._window, self.running.progress is not None
        opened, has_image = shelf.folder is not None, window.session.image is not None
        card, row = shelf.card_of(shelf.current), shelf.row_of(shelf.current)
        enabled = {
            self.choose: not busy,
            self.next: opened and row < len(shelf.cards) - 1,
            self.previous: row > 0,
            self.show_all: opened and has_image,
            self.finished: card is not None,
            self.discard: bool(card and card.mark),
            self.recipes.save: has_image,
            self.results: opened,
            self.running.stop: busy,
        }
        enabled |= dict.fromkeys((self.run, self.recipes.load), has_image and not busy)
        enabled[self.run] &= window.home is None
        idle = (self.close, self.elsewhere, self.running.export)
        for command, state in (enabled | dict.fromkeys(idle, opened and not busy)).items():
            command.setEnabled(state)
        self.finished.setChecked(self.keeping.finished)
        self.show_all.setChecked(window.stage.holder is self)
        self.strip.setVisible(opened)
        if not opened:
            window.stage.give_back(self)
