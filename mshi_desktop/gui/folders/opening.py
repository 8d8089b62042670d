"""Open a folder: where its results go, which recipe it has, and which image comes first."""

import json
import os
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QFileDialog

from mshi_desktop.batch.folder import Folder, source_of, stored_plan
from mshi_desktop.batch.items import Item
from mshi_desktop.errors import Cancelled, MshiError
from mshi_desktop.files.recipes.plan import Plan
from mshi_desktop.gui.documents.projects import Then
from mshi_desktop.gui.folders.keeping import Keeping
from mshi_desktop.gui.folders.shelf import Card, Shelf, cards_of
from mshi_desktop.gui.folders.visiting import Visiting
from mshi_desktop.gui.worker import Job
from mshi_desktop.methods import recipe_for
from mshi_desktop.methods.presets import guess_preset
lazy from mshi_desktop.gui.window import MainWindow

RESULTS = "mshi-results"
SETTING, MOST_REMEMBERED = "folders", 50


class FolderOpening(QObject):
    def __init__(
        self, window: MainWindow, shelf: Shelf, keeping: Keeping, visiting: Visiting
    ) -> None:
        super().__init__(window)
        self._window, self._shelf, self._keeping, self._visiting = window, shelf, keeping, visiting
        self._noted: Item | None = None
        shelf.changed.connect(self._remember)

    def ask(self, title: str, then: Callable[[Path], object]) -> None:
        folder, paths = self._shelf.folder, self._window.projects.source
        start = folder.source if folder else paths[0].parent if paths else ""
        dialog = QFileDialog(self._window, title, str(start))
        dialog.setFileMode(QFileDialog.FileMode.Directory)
        dialog.setOption(QFileDialog.Option.ShowDirsOnly)
        dialog.fileSelected.connect(lambda name: then(Path(name)))
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()

    def open(
        self, path: Path, plan: Plan | None, out: Path | None = None, then: Then | None = None
    ) -> None:
        """Open a folder of images or of results. `plan` serves if it has no recipe of its own."""
        remembered = self._remembered()

        def work(job: Job) -> tuple[Folder, list[Card], bool, str]:
            job.hooks.announce(f"Opening {path.name}")
            source, results = source_of(path) or path.resolve(), out
            last_out, last_image = remembered.get(str(source), ("", ""))
            if results is None and source_of(path):
                results = path
            elif results is None and last_out and source_of(Path(last_out)) == source:
                results = Path(last_out)
            elif results is None and source.is_dir() and not os.access(source, os.W_OK):
                title = f"{source.name} Is Read-Only: Choose a Folder for the Results"
                job.send(self.ask, title, lambda out: self.open(source, plan, out, then))
                raise Cancelled
            results = (results or source / RESULTS).resolve()
            folder = Folder(source, results, (known := stored_plan(results) or plan) or Plan())
            folder.check_owner()
            folder = folder if known else _with_guess(folder)
            return folder, cards_of(folder), folder.started, last_image

        def done(answer: tuple[Folder, list[Card], bool, str]) -> None:
            self._when_safe(lambda: show(*answer))

        def show(folder: Folder, cards: list[Card], started: bool, last_image: str) -> None:
            self._hold(folder, cards, started, last_image)
            self._window.opening.remember(folder.source)
            if then:
                then()

        self._keeping.save(lambda: self._window.opening.reader.start(work, done))

    def adopt(self, plan: Plan, tuned: Plan | None = None, then: Then | None = None) -> None:
        """Give the open folder another recipe, and show its image as that treats it.

        Args:
            tuned: the window's own recipe, if `plan` was made from that. The open image is then
                no correction for having those settings.
        """
        shelf = self._shelf

        def relist() -> None:
            assert shelf.folder
            folder, current = shelf.folder, shelf.current
            kept = folder.plan.categories if any(card.mark for card in shelf.cards) else ()
            folder = replace(folder, plan=plan.among(kept))

            def work(_job: Job) -> list[Card]:
                cards = cards_of(folder)
                folder.settle()
                return cards

            def done(cards: list[Card]) -> None:
                self._hold(folder, cards, shelf.started, current.title if current else "")
                if then:
                    then()

            self._keeping.saver.append(work, lambda cards: self._when_safe(lambda: done(cards)))

        self._window.editor.when_done(lambda: self._keeping.save(relist, tuned))

    def close(self) -> None:
        def close() -> None:
            self._keeping.release()
            self._shelf.hold(None, [], started=False)

        self._window.editor.when_done(lambda: self._keeping.save(close))

    def _when_safe(self, then: Then) -> None:
        def given_up() -> None:  # So that showing the folder's image does not ask again.
            work = self._window.editor.work
            self._window.projects.note_stored(work.project if work else None)
            then()

        self._window.projects.when_safe(given_up)

    def _hold(self, folder: Folder, cards: list[Card], started: bool, title: str) -> None:
        paths = () if self._shelf.current else self._window.projects.source
        self._keeping.release()
        self._shelf.hold(folder, cards, started)
        items = [card.item for card in cards]
        likely = [i for i in items if i.paths == paths] + [i for i in items if i.title == title]
        self._visiting.begin_at([*likely, *items][0])

    def _remembered(self) -> dict[str, list[str]]:
        """Return for each folder where its results are, and the image that was open."""
        return json.loads(str(self._window.settings.value(SETTING, "{}")))

    def _remember(self) -> None:
        folder, item = self._shelf.folder, self._shelf.current
        if folder and item and item != self._noted:
            self._noted, known = item, self._remembered()
            known.pop(str(folder.source), None)
            known[str(folder.source)] = [str(folder.out), item.title]
            latest = dict([*known.items()][-MOST_REMEMBERED:])
            self._window.settings.setValue(SETTING, json.dumps(latest))


def _with_guess(folder: Folder) -> Folder:
    """Start from the preset that the first image points to, as opening that alone would."""
    with suppress(MshiError):
        preset = guess_preset(folder.read(folder.items()[0]))
        return replace(folder, plan=Plan(recipe_for(preset=preset)))
    return folder
