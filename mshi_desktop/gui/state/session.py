"""The open image, its recipe and its result, and the runs that keep them in step."""

from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import QObject, Signal

from mshi_desktop.core.image import Image
from mshi_desktop.core.recipe import Recipe
from mshi_desktop.core.result import Result
from mshi_desktop.core.run import run
from mshi_desktop.errors import MshiError
from mshi_desktop.gui.widgets import timer
from mshi_desktop.gui.worker import Job, Workers
from mshi_desktop.methods import recipe_for

PATIENCE_MS = 150  # For a stopped run that has not begun its steps.
PAUSE_MS = 200  # Before a changed setting reruns.
LIVE_MS = 120  # A run that is quicker than this shows only its end, rather than flicker.


class Session(QObject):
    opened = Signal()
    recipe_changed = Signal()
    result_changed = Signal()
    running_changed = Signal()
    failed = Signal(str)
    refused = Signal(object)
    """A recipe that could not run. The session has gone back to the last one that did."""

    def __init__(self, parent: QObject, workers: Workers) -> None:
        super().__init__(parent)
        self.image: Image | None = None
        self.recipe = recipe_for()
        self.result: Result | None = None
        self.ahead: Result | None = None
        """A run made beforehand, which the next `open` reuses if it is of that image."""
        self.engine = workers.new("engine")
        self.engine.busy_changed.connect(self.running_changed)
        self.engine.failed.connect(self._take_back_recipe)
        self._unshown: Result | None = None
        self._pause = timer(self, PAUSE_MS, self.rerun)
        self._warmer, self._preparing = workers.new("warmer"), False
        self._impatience = timer(self, PATIENCE_MS, self._give_up)
        self._live = timer(self, LIVE_MS, self._show_unfinished)

    @property
    def running(self) -> bool:
        return self.engine.busy or self._pause.isActive()

    def open(self, image: Image, recipe: Recipe) -> None:
        self.image, self.recipe, self.result = image, recipe, None
        ahead, self.ahead = self.ahead, None
        self._unshown = ahead if ahead and ahead.image is image else None
        self.rerun()
        self.opened.emit()
        self.recipe_changed.emit()
        self.result_changed.emit()

    def change(self, at_once: bool = False, **values: Any) -> None:
        """Change settings by name. A bad value is reported, and changes nothing."""
        looks = {option.name: option.look for option in self.recipe.options()}
        resets = {other: None for name in values for other in looks[name].resets}
        resets = {name: None for name in resets if name in looks}  # Some are another method's.
        try:
            self.use(self.recipe.changed(**resets | values), at_once)
        except MshiError as error:
            self.recipe_changed.emit()  # So that the form shows the old value again.
            self.failed.emit(str(error))

    def use(self, recipe: Recipe, at_once: bool = False) -> None:
        """Take up a recipe, drop the run that it makes stale, and run again after a pause."""
        stale = not recipe.runs_like(self.recipe)
        self.recipe = recipe
        if stale and self.image:
            self._pause.start(0 if at_once else PAUSE_MS)
            self.engine.drop()
        self.recipe_changed.emit()

    def rerun(self, afresh: bool = False) -> None:
        """Run the recipe, reusing the steps that it shares with the last run unless `afresh`."""
        image, recipe, previous = self.image, self.recipe, self._unshown or self.result
        if image is None:
            return

        def work(job: Job) -> Result:
            job.hooks.announce("Preparing")
            with job.watch_compiling():
                watch = partial(job.send, self._hold)
                return ready(run(image, recipe, job.hooks, None if afresh else previous, watch))

        self._pause.stop()
        self._impatience.stop()
        self._preparing = True
        self.engine.start(work, self._finish)

    def stop(self) -> None:
        """End the run, and keep its steps so far."""
        if self._pause.isActive():
            self.rerun()  # So that what is shown never belongs to other settings than the form's.
        self.engine.stop()
        self._impatience.start()

    def warm_up(self) -> None:
        """Load the usual kernels, or compile them, while the user is still choosing an image."""
        ramp = np.arange(32 * 32 * 3).reshape(32, 32, 3).astype(np.uint8)
        self._warmer.start(
            lambda job: ready(run(Image.from_array(ramp), self.recipe, job.hooks)), lambda _: None
        )

    def _give_up(self) -> None:
        """Preparing and compiling cannot be cut short, so their run is left to end unheard."""
        if self._preparing and self.engine.busy:
            self.result = None
            self.engine.drop()
            self.result_changed.emit()

    def _hold(self, unfinished: Result) -> None:
        self._unshown, self._preparing = unfinished, False
        if not self._live.isActive():
            self._live.start()

    def _show_unfinished(self) -> None:
        if self._unshown:
            self._show(self._unshown)

    def _finish(self, result: Result) -> None:
        self._preparing = False
        if result.cancelled and not result.regions:
            self.engine.append(
                lambda job: ready(result.with_regions(job.hooks.stage("Merging"))), self._show
            )
        self._show(result)

    def _show(self, result: Result) -> None:
        self.result, self._unshown = result, None
        self._live.stop()
        self.result_changed.emit()

    def _take_back_recipe(self, sentence: str) -> None:
        self._unshown = None
        if self.result:
            bad, self.recipe = self.recipe, self.recipe.with_run_of(self.result.recipe)
            self.refused.emit(bad)
            self.recipe_changed.emit()
        self.failed.emit(sentence)


def ready(result: Result) -> Result:
    """Compute, while still on the worker, what the panels read as soon as a result arrives."""
    _ = result.history.working.space.natural_radius, result.regions and result.regions.entropies
    return result
