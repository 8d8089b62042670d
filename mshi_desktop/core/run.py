"""The one loop that runs any method, for the window, the command and the API alike."""

import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial

from mshi_desktop import algorithms
from mshi_desktop.core.deferred import Deferred
from mshi_desktop.core.history import History
from mshi_desktop.core.image import Image
from mshi_desktop.core.levels.spaces import Space, space_for
from mshi_desktop.core.levels.working import Working
from mshi_desktop.core.memory import require_room
from mshi_desktop.core.method import Ending, Method
from mshi_desktop.core.recipe import Recipe
from mshi_desktop.core.regions.hierarchy import automatic_min_size
from mshi_desktop.core.result import Result, Start
from mshi_desktop.errors import Cancelled
from mshi_desktop.hooks import NO_HOOKS, Hooks, Tick

Watch = Callable[[Result], None]


def run(
    image: Image,
    recipe: Recipe,
    hooks: Hooks = NO_HOOKS,
    previous: Result | None = None,
    watch: Watch | None = None,
    tree: bool = True,
) -> Result:
    """Take the method's steps, and build the regions. Cancelling keeps the steps so far.

    Args:
        previous: a result whose steps and regions are reused, where the recipe allows.
        watch: gets the unfinished result before each piece of work.
        tree: whether to build the merge tree even if the recipe's labels do not need it.
    """
    previous = previous if previous and previous.image is image and previous.start.known else None
    try:
        result = _begin(image, recipe, hooks, previous)
    except Cancelled:  # Half of an earlier method is no input for this one, which leaves the image.
        alone = recipe.model_copy(update={"earlier": None})
        start = Deferred(lambda: _begin(image, alone, NO_HOOKS, previous).start.get())
        return Result(image, alone, start, ending=_stopped(recipe.method, 0))
    result = _take_steps(result, hooks, watch)

    if previous and previous.regions and _zones(previous) == _zones(result):
        regions, connectivity = previous.regions, recipe.regions.connectivity
        if regions.connectivity != connectivity:
            regions = replace(regions, connectivity=connectivity)
        return replace(result, regions=regions)
    if not result.cancelled and (tree or not recipe.regions.keep_zones):
        if watch:
            watch(result)
        with suppress(Cancelled):
            result = result.with_regions(hooks.stage("Merging"))
    return result


def _begin(image: Image, recipe: Recipe, hooks: Hooks, previous: Result | None) -> Result:
    """Return the result that holds only the input, with every automatic value chosen."""
    if previous and _course(previous.recipe) == _course(recipe):
        history, earlier = previous.history, previous.earlier
    else:
        history, earlier = _new_history(image, recipe, hooks, previous)
    min_size = recipe.regions.min_size or automatic_min_size(history.working)
    chosen = {
        "preparation": recipe.preparation.changed(colour_space=_colour_space(recipe)),
        "earlier": earlier and earlier.used.method,
        "method": recipe.method.resolved(history.working.space),
        "regions": recipe.regions.changed(min_size=min_size),
    }
    if earlier:  # The two methods may each have chosen their own.
        chosen["preparation"] = recipe.preparation
    start = Start(recipe.model_copy(update=chosen), history, earlier)
    return Result(image, recipe, Deferred.of(start))


def _new_history(
    image: Image, recipe: Recipe, hooks: Hooks, previous: Result | None
) -> tuple[History, Result | None]:
    """Return a history of no steps, and the earlier method's run that it starts from."""
    if previous and _input(previous.recipe) == _input(recipe):
        before, earlier = previous.history, previous.earlier
    else:
        require_room(image, recipe.preparation.channels)
        before, earlier = None, _run_earlier(image, recipe, hooks, previous)

    def prepare(tick: Tick) -> History:
        space = before.working.space if before else _space(image, recipe, earlier, tick)
        method = recipe.method.resolved(space)
        step = method.grid_step(space)
        if before and step == before.method.grid_step(space):
            return History(before.working, method)
        return History(Working.of(space, step, tick), method)

    return algorithms.stoppable(prepare, math.prod(image.shape), hooks.stage("Preparing")), earlier


def _space(image: Image, recipe: Recipe, earlier: Result | None, tick: Tick) -> Space:
    preparation, lab = recipe.preparation, _colour_space(recipe) == "lab"
    source = preparation.limit(image)
    if earlier:
        source = replace(source, pixels=earlier.steps[-1].pixels)
    tick(0.0)
    return space_for(source, preparation.channels, lab, preparation.balance_channels)


def _run_earlier(
    image: Image, recipe: Recipe, hooks: Hooks, previous: Result | None
) -> Result | None:
    if recipe.earlier is None:
        return None
    first = Recipe(preparation=recipe.preparation, method=recipe.earlier)
    begun = _begin(image, first, hooks, previous and (previous.earlier or previous))
    result = _take_steps(begun, hooks, None)
    if result.cancelled:
        raise Cancelled
    return result


def _take_steps(result: Result, hooks: Hooks, watch: Watch | None) -> Result:
    method, history = result.used.method, result.history
    numbers, carried = [history.records[0].quantities], None
    while (ending := method.ending(numbers)) is None:
        last = len(numbers) - 1
        if last + 1 == len(history.records):
            if watch:
                watch(replace(result, last=last))
            try:
                tick = hooks.stage(method.stage(last + 1))
                step = partial(history.extend, carried=carried)
                carried = algorithms.stoppable(step, history.working.levels.size, tick)
            except Cancelled:
                ending = _stopped(method, last)
                break
        numbers.append(history.records[last + 1].quantities)
    return replace(result, last=len(numbers) - 1, ending=ending)


def _stopped(method: Method, steps: int) -> Ending:
    return Ending("cancelled", f"Stopped on request after {method.counted(steps)}")


def _colour_space(recipe: Recipe) -> str:
    return recipe.preparation.colour_space or recipe.method.colour_space


def _input(recipe: Recipe) -> tuple[object, ...]:
    """What decides the values that the method sees."""
    return recipe.preparation, recipe.earlier, _colour_space(recipe)


def _course(recipe: Recipe) -> tuple[object, ...]:
    """What decides the steps."""
    return _input(recipe), recipe.method.course()


def _zones(result: Result) -> tuple[object, ...]:
    """What decides the base regions and their tree."""
    settings = result.used.regions
    return result.history, result.last, settings.min_size, settings.keep_spots
