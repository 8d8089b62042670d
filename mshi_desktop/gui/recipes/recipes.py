"""Save the window's recipe as a file, and load one."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject

from mshi_desktop.api.recipes import check_rules, first_project, read_paired
from mshi_desktop.batch.corrections import same_image
from mshi_desktop.core.editing.gathering import take_found
from mshi_desktop.core.editing.work import Work
from mshi_desktop.core.objects.finding import find
from mshi_desktop.core.run import run
from mshi_desktop.drawing.tones import Tones
from mshi_desktop.errors import MshiError
from mshi_desktop.files.recipes.automatic import chosen_values
from mshi_desktop.files.recipes.plan import Handling, Plan
from mshi_desktop.files.recipes.text import ENDING, load_plan, save_plan
from mshi_desktop.gui.documents.dialogs import ask_where, ask_which
from mshi_desktop.gui.folders.following import plan_of
from mshi_desktop.gui.folders.shelf import Shelf
from mshi_desktop.gui.recipes.dialog import Offer, RecipeDialog
from mshi_desktop.gui.widgets import action
from mshi_desktop.gui.worker import Job
lazy from mshi_desktop.gui.window import MainWindow

FILTER = f"Recipes (*{ENDING})"


class Recipes(QObject):
    def __init__(self, window: MainWindow, shelf: Shelf, adopt: Callable[[Plan], object]) -> None:
        super().__init__(window)
        self._window, self._shelf, self._adopt = window, shelf, adopt
        self._latest = Plan()
        """As last saved or loaded. It holds what no project does, such as the exports."""
        self._worker = window.workers.new("recipes")
        self.save = action(self, "Save Recip&e…", lambda: self.offer(self._ask_what))
        self.load = action(self, "&Load Recipe…", self._ask_which)

    def current(self) -> Plan:
        """Return the plan that treats other files as the open one is treated."""
        folder, work = self._shelf.folder, self._window.editor.work
        base = folder.plan if folder and (self._shelf.current or not work) else self._latest
        return plan_of(work.project, base) if work else base

    def offer(self, then: Callable[[Offer], object]) -> None:
        """Find out the automatic values for the open image, once its edits are done."""
        session = self._window.session

        def start() -> None:
            plan, image, known = (
                self.current(),
                session.image,
                not session.running and session.result,
            )
            assert image

            def work(job: Job) -> Offer:
                recipe = plan.recipe
                check_rules(first_project(replace(plan, handling=Handling()), image)[0])
                result = run(image, recipe, job.hooks, known or None, tree=False)
                found = find(
                    recipe.preparation.limit(image), recipe.finding, job.hooks.stage("Finding")
                )
                unit = result.history.working.space.unit
                return Offer(plan, image, unit, chosen_values(result, found))

            self._worker.start(work, then)

        self._window.editor.when_done(start)

    def open(self, path: Path) -> None:
        """Use a recipe's file on the open folder, or else on the open image."""

        def done(plan: Plan) -> None:
            if self._shelf.current:
                self._adopt(plan)
            elif self._window.editor.work:
                self._use(plan)
            else:
                self._window.banner.say(f"Open an image or a folder first, and then {path.name}.")

        self._worker.start(lambda _job: load_plan(path), done)

    def _ask_what(self, offer: Offer) -> None:
        def write(plan: Plan, path: Path) -> None:
            self._latest = plan
            self._window.writer.append(
                lambda _job: save_plan(plan, path),
                lambda _: self._window.status.notify(f"Saved {path}"),
            )

        def where(plan: Plan) -> None:
            window, name, filters = self._window, f"recipe{ENDING}", {FILTER: ENDING}
            then = partial(write, plan)
            ask_where(window, window.settings, "Save Recipe", offer.image, name, filters, then)

        RecipeDialog(self._window, "Save Recipe", offer, {"Sa&ve…": where}).open()

    def _ask_which(self) -> None:
        start = str(self._window.settings.value("folder", ""))
        ask_which(self._window, "Load Recipe", start, FILTER, self.open)

    def _use(self, plan: Plan) -> None:
        """Take a recipe up as an edit. One that reads the file in another way begins afresh."""
        window, image = self._window, self._window.session.image
        assert image
        reading = plan.scaled(None).reading
        reading = reading.changed(plane=image.plane) if plan.every_plane else reading
        paths, begun = window.projects.source, window.projects.begun

        def work(job: Job) -> Callable[[], object]:
            alike = reading == image.reading and (image.joined or not plan.handling.pair)
            if not alike and not paths:
                raise MshiError(
                    f"This recipe reads a file in its own way; open {image.name} itself."
                )
            other = image if alike else read_paired(paths, replace(plan, reading=reading))
            if alike or same_image(other, image):
                return partial(window.editor.apply_slow, "Load Recipe", partial(_with_plan, plan))
            begin = partial(
                window.projects.begin, first_project(plan, other, job.hooks)[0], Tones.of(other)
            )
            return partial(window.projects.when_safe, begin)

        self._latest = plan
        self._worker.start(work, lambda then: window.projects.begun == begun and then())


def _with_plan(plan: Plan, work: Work, job: Job) -> Work:
    """The image's categories keep their numbers, and objects made by hand stay."""
    project = work.project
    plan = plan.among(project.categories)
    scale = plan.scale or project.scale
    work = Work(replace(project, recipe=plan.recipe, categories=plan.categories, scale=scale))
    found = first_project(plan, project.plane.image, job.hooks)[1]
    return take_found(work, found.labels, plan.found_number) if found else work
