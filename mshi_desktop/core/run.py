"""The one loop that runs any method, for the window, the command and the API alike."""

from collections.abc import Callable
from dataclasses import replace

from mshi_desktop.core.history import History
from mshi_desktop.core.image import Image
from mshi_desktop.core.method import Ending
from mshi_desktop.core.recipe import Recipe
from mshi_desktop.core.result import Result
from mshi_desktop.core.spaces import space_for
from mshi_desktop.core.working import Working
from mshi_desktop.errors import Cancelled
from mshi_desktop.hooks import NO_HOOKS, Hooks


def run(
    image: Image,
    recipe: Recipe,
    hooks: Hooks = NO_HOOKS,
    previous: Result | None = None,
    watch: Callable[[Result], None] | None = None,
) -> Result:
    """Take steps until the method ends the run or `hooks` cancel it, which keeps the steps so far.

    Args:
        previous: a result whose steps are reused, if only the stopping differs.
        watch: gets the unfinished result before each step that has to be computed.
    """
    if previous and previous.image is image and _course(previous.recipe) == _course(recipe):
        method = recipe.method.resolved(previous.history.working.space)
        used = recipe.model_copy(update={"method": method, "earlier": previous.used.earlier})
        result = Result(image, recipe, used, previous.history, last=0, ending=None)
    else:
        result = _begin(image, recipe, hooks)

    method, history = result.used.method, result.history
    numbers = [history.records[0].quantities]
    while (ending := method.ending(numbers)) is None:
        if len(numbers) == len(history.records):
            if watch:
                watch(replace(result, last=len(numbers) - 1))
            try:
                history.extend(hooks.stage(f"{method.step_words[0].title()} {len(numbers)}"))
            except Cancelled:
                ending = Ending(
                    "cancelled", f"Stopped by hand after {method.counted(len(numbers) - 1)}"
                )
                break
        numbers.append(history.records[len(numbers)].quantities)
    return replace(result, last=len(numbers) - 1, ending=ending)


def _begin(image: Image, recipe: Recipe, hooks: Hooks) -> Result:
    """Return the result that holds only the input."""
    hooks.announce("Preparing")
    source, earlier, preparation = image, None, recipe.preparation
    if recipe.earlier:
        first = run(image, Recipe(preparation=preparation, method=recipe.earlier), hooks)
        if first.ending and first.ending.reason == "cancelled":
            raise Cancelled  # Half of the earlier method is no input for this one.
        source, earlier = replace(image, pixels=first.steps[-1].pixels), first.used.method
    lab = preparation.colour_space == "lab"
    space = space_for(source, preparation.channels, lab, preparation.balance_channels)
    method = recipe.method.resolved(space)
    used = recipe.model_copy(update={"method": method, "earlier": earlier})
    history = History(Working.of(space, method.grid_step()), method)
    return Result(image, recipe, used, history, last=0, ending=None)


def _course(recipe: Recipe) -> tuple[object, ...]:
    return recipe.preparation, recipe.earlier, recipe.method.course()
