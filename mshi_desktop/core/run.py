"""The one loop that runs any method, for the window, the command and the API alike."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from mshi_desktop.core.history import History
from mshi_desktop.core.image import Image
from mshi_desktop.core.levels.spaces import space_for
from mshi_desktop.core.levels.working import Working
from mshi_desktop.core.method import Ending, Method
from mshi_desktop.core.recipe import Recipe
from mshi_desktop.core.regions.hierarchy import automatic_min_size
from mshi_desktop.core.result import Result
from mshi_desktop.errors import Cancelled
from mshi_desktop.hooks import NO_HOOKS, Hooks

Watch = Callable[[Result], None]


def run(
    image: Image,
    recipe: Recipe,
    hooks: Hooks = NO_HOOKS,
    previous: Result | None = None,
    watch: Watch | None = None,
) -> Result:
    """Take the method's steps, and build the regions. Cancelling keeps the steps so far.

    Args:
        previous: a result whose steps and regions are reused, where the recipe allows.
        watch: gets the unfinished result before each piece of work.
    """
    if previous and previous.image is image and _course(previous.recipe) == _course(recipe):
        result = _unstarted(image, recipe, previous.history, previous.used.earlier)
    else:
        result = _begin(image, recipe, hooks)
    result = _take_steps(result, hooks, watch)

    if previous and previous.regions and _zones(previous) == _zones(result):
        regions, connectivity = previous.regions, recipe.regions.connectivity
        if regions.connectivity != connectivity:
            regions = replace(regions, connectivity=connectivity)
        return replace(result, regions=regions)
    if not result.cancelled:
        if watch:
            watch(result)
        with suppress(Cancelled):
            result = result.with_regions(hooks.stage("Merging"))
    return result


def _begin(image: Image, recipe: Recipe, hooks: Hooks) -> Result:
    hooks.announce("Preparing")
    earlier, preparation = None, recipe.preparation
    source = preparation.limit(image)
    if recipe.earlier:
        first = _begin(image, Recipe(preparation=preparation, method=recipe.earlier), hooks)
        first = _take_steps(first, hooks, None)
        if first.cancelled:
            raise Cancelled  # Half of the earlier method is no input for this one.
        source, earlier = replace(source, pixels=first.steps[-1].pixels), first.used.method
    lab = preparation.colour_space == "lab"
    space = space_for(source, preparation.channels, lab, preparation.balance_channels)
    method = recipe.method.resolved(space)
    return _unstarted(
        image, recipe, History(Working.of(space, method.grid_step(space)), method), earlier
    )


def _unstarted(image: Image, recipe: Recipe, history: History, earlier: Method | None) -> Result:
    """Return the result that holds only the input, with every automatic value chosen."""
    min_size = recipe.regions.min_size or automatic_min_size(history.working)
    chosen = {
        "earlier": earlier,
        "method": recipe.method.resolved(history.working.space),
        "regions": recipe.regions.changed(min_size=min_size),
    }
    used = recipe.model_copy(update=chosen)
    return Result(image, recipe, used, history)


def _take_steps(result: Result, hooks: Hooks, watch: Watch | None) -> Result:
    method, history = result.used.method, result.history
    numbers = [history.records[0].quantities]
    while (ending := method.ending(numbers)) is None:
        last = len(numbers) - 1
        if last + 1 == len(history.records):
            if watch:
                watch(replace(result, last=last))
            try:
                history.extend(hooks.stage(f"{method.step_words[0].title()} {last + 1}"))
            except Cancelled:
                ending = Ending("cancelled", f"Stopped on request after {method.counted(last)}")
                break
        numbers.append(history.records[last + 1].quantities)
    return replace(result, last=len(numbers) - 1, ending=ending)


def _course(recipe: Recipe) -> tuple[object, ...]:
    """What decides the steps."""
    return recipe.preparation, recipe.earlier, recipe.method.course()


def _zones(result: Result) -> tuple[object, ...]:
    """What decides the base regions and their tree."""
    settings = result.used.regions
    return result.history, result.last, settings.min_size, settings.keep_spots
