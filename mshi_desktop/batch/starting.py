"""Batches and data sets from paths and names, for Python and the commands."""

import shutil
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from mshi_desktop.api.recipes import check_exports
from mshi_desktop.batch.datasets import DataSet
from mshi_desktop.batch.folder import RECIPE, Folder, source_of, stored_plan
from mshi_desktop.batch.items import BOOKS
from mshi_desktop.batch.running import Batch, Means, Report
from mshi_desktop.errors import MshiError
from mshi_desktop.files.reading import PathLike
from mshi_desktop.files.recipes.plan import Plan
from mshi_desktop.files.recipes.text import load_plan
from mshi_desktop.hooks import Tick, no_tick


def run_batch(
    folder: PathLike,
    out: PathLike,
    recipe: PathLike | None = None,
    *,
    workers: int | None = None,
    processes: bool = False,
    scheduler: str | None = None,
    progress: Callable[[Report], object] | None = None,
    cancel: Callable[[], bool] | None = None,
    **changes: Any,
) -> Report:
    """Run a recipe on a folder and its subfolders, as `mshi batch` does. A second call resumes.

    Args:
        out: the folder for each image's exports, `regions.csv` and `summary.csv`.
        recipe: its TOML file. Without one, the defaults are used.
        workers: the most images to work on at once. The cores and the memory limit it too.
        processes: use processes, not threads. That is quicker on many cores, but a script must
            then call this under `if __name__ == "__main__":`.
        scheduler: the address of a Dask scheduler, whose workers then do the work.
        progress: called after each image, with the report so far.
        cancel: asked often. Once it answers True, the tables are written for what is done.
        changes: any of a recipe's keys, such as `detail=0.7` or `exports=["rois"]`.

    Returns:
        A report with `.total`, `.run`, `.kept` and `.cancelled`, and in `.failed` the reason for
        each file that was skipped.

    Raises:
        MshiError: for a mistake in the recipe, or a folder with no images.
    """
    plan = load_plan(None if recipe is None else Path(recipe), changes)
    batch = Batch(
        folder_for(Path(folder), Path(out), plan),
        lambda report, _item: progress and progress(report),
        cancel or (lambda: False),
    )
    return batch.run(Means(workers, scheduler, processes))


def export_data_set(
    results: PathLike,
    out: PathLike,
    format: str = "coco",
    only_finished: bool = False,
    progress: Tick = no_tick,
) -> DataSet:
    """Write the objects of a batch, or of a folder that was labelled in the window.

    Args:
        results: the folder of results.
        out: a new or empty folder, or that of an earlier data set.
        format: "coco", "coco-polygons" or "yolo".
        only_finished: leave out the images that are not marked as finished.
        progress: called with the share that is done.

    Returns:
        The data set, with its counts of `.images` and `.objects`.
    """
    results = Path(results).resolve()
    source, plan = source_of(results), stored_plan(results)
    if not (source and plan):
        raise MshiError(f"{results} holds no results of a batch, or their images have gone.")
    data_set = DataSet(Folder(source, results, plan), only_finished)
    data_set.write(Path(out), format, progress)
    return data_set


def folder_for(source: Path, out: Path, plan: Plan) -> Folder:
    """Return a folder with another recipe. The categories of its corrections keep their numbers."""
    check_exports(plan)
    folder = Folder(source.resolve(), out.resolve(), plan)
    folder.check_owner()
    if folder.corrections() and (stored := stored_plan(folder.out)):
        folder = replace(folder, plan=plan.among(stored.categories))
    with suppress(OSError, MshiError):  # One that was tuned in the window is in no other file.
        if stored_plan(folder.out) not in (None, folder.plan):
            shutil.copyfile(folder.out / RECIPE, folder.out / BOOKS / "earlier.recipe.toml")
    return folder
