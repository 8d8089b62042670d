"""Carry out a recipe's file on one image, for Python, the commands and the batches alike."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from mshi_desktop.api.sources import Source, as_image
from mshi_desktop.arrays import Labels
from mshi_desktop.core.editing.gathering import take_found
from mshi_desktop.core.editing.work import Work
from mshi_desktop.core.image import Image
from mshi_desktop.core.objects.census import take_census
from mshi_desktop.core.objects.finding import Found, find
from mshi_desktop.core.objects.project import Plane, Project
from mshi_desktop.core.result import Result
from mshi_desktop.core.run import run
from mshi_desktop.errors import Cancelled, MshiError
from mshi_desktop.files.exports import EXPORTS, Export, Subject, export_named, usual_exports
from mshi_desktop.files.exports.sheets import Table, table_of
from mshi_desktop.files.exports.subject import LACKING
from mshi_desktop.files.reading import PathLike, pair_files, read
from mshi_desktop.files.recipes.plan import Plan
from mshi_desktop.files.recipes.text import load_plan
from mshi_desktop.files.writing import make_folder
from mshi_desktop.hooks import NO_HOOKS, Hooks


@dataclass(frozen=True, eq=False)
class Outcome:
    """What a recipe makes of one image."""

    plan: Plan
    subject: Subject
    """It is about the objects if any are looked for or kept, and otherwise about the regions."""
    found: Found | None

    @property
    def result(self) -> Result:
        return self.subject.result

    @property
    def labels(self) -> Labels:
        """The regions, as `segment` gives them."""
        return self.result.labels

    @property
    def objects(self) -> Labels:
        """Each pixel's object from 1, and 0 for the background."""
        return self.subject.about("objects").things.numbered()

    @property
    def table(self) -> Table:
        """A list for each heading, with an entry for each object or region."""
        return table_of(self.subject.things)

    def save(self, folder: PathLike, stem: str = "") -> list[Path]:
        """Write the recipe's exports into a folder, and return their paths."""
        make_folder(Path(folder))
        written = []
        for export in self._exports():
            if export.name == "cutout" and not self.subject.project.plane.objects:
                continue  # An empty image is no failure.
            if export.name == "classes" and not self.subject.has("classes"):
                continue  # Nor is one that was corrected with another method.
            path = Path(folder, export.file_name(self.subject, stem))
            # The labels are the same in every recipe, and the objects have a file of their own.
            content = "regions" if export.name == "labels" else self.subject.content
            export.save(self.subject.about(content), path)
            written += export.paths(path)
        return written

    def _exports(self) -> list[Export]:
        if (names := self.plan.handling.exports) is not None:
            return [export_named(name) for name in names]
        objects = self.subject.content == "objects"
        return usual_exports(self.result) + [EXPORTS["objects"]] * objects


def run_recipe(
    source: Source,
    recipe: PathLike,
    *,
    progress: Callable[[str, float], None] | None = None,
    **changes: Any,
) -> Outcome:
    """Run a recipe's file on one image, just as a batch does.

    Args:
        source: a path, an `Image` or an array. If the recipe pairs files, any one of them will do.
        recipe: the TOML file.
        progress: as for `segment`.
        changes: any of the file's keys, such as `detail=0.7` or `plane=3`.

    Returns:
        An outcome with `.labels`, `.objects`, `.table`, `.result` and `.save(folder)`.

    Raises:
        MshiError: for an unreadable image, or a mistake in the recipe.
    """
    check_exports(plan := load_plan(Path(recipe), changes))
    if isinstance(source, str | Path):
        image = read_paired([Path(source)], plan)
    else:
        image = as_image(source, **dict(plan.reading))
    return carry_out(plan, image, Hooks(progress))


def read_paired(paths: Sequence[Path], plan: Plan) -> Image:
    """Read files as the plan says. Where it pairs files, one alone brings its partners."""
    if (marks := plan.handling.pair) and len(paths) == 1 and (path := paths[0]).is_file():
        siblings = (each for each in path.parent.iterdir() if not each.name.startswith("."))
        if not (sets := [files for files in pair_files(siblings, marks).sets if path in files]):
            raise MshiError(lacks_partner(path, marks))
        paths = sets[0]
    return read(paths, plan.reading)


def lacks_partner(path: Path, marks: Sequence[str]) -> str:
    return (
        f"{path.name} is not in a set with one file each for {', '.join(marks)}; check the names."
    )


def first_project(
    plan: Plan, image: Image, hooks: Hooks = NO_HOOKS
) -> tuple[Project, Found | None]:
    """Return what the plan gives before any correction, with objects if it finds them."""
    recipe, handling = plan.recipe, plan.handling
    project = Project(recipe, (Plane(image),), categories=plan.categories, scale=plan.scale)
    if not handling.find_objects:
        return project, None
    found = find(recipe.preparation.limit(image), recipe.finding, hooks.stage("Finding objects"))
    return take_found(Work(project), found.labels, plan.found_number).project, found


def carry_out(plan: Plan, image: Image, hooks: Hooks = NO_HOOKS) -> Outcome:
    project, found = first_project(plan, image, hooks)
    return replace(outcome_of(plan, project, hooks), found=found)


def outcome_of(
    plan: Plan, project: Project, hooks: Hooks = NO_HOOKS, previous: Result | None = None
) -> Outcome:
    """Run the project's own recipe, and take its objects as they are."""
    plane = project.plane
    result = run(plane.image, project.recipe, hooks, previous, tree=False)
    if hooks.cancel and hooks.cancel():
        raise Cancelled  # The run has kept its steps so far, which are no outcome.
    objects = plan.handling.find_objects or plane.objects or plane.selection
    if objects:
        check_rules(project)
    return Outcome(plan, Subject.of(result, "objects" if objects else "regions", project), None)


def check_exports(plan: Plan) -> None:
    """Refuse before the first image what none of them could give."""
    names = {export_named(name).name for name in plan.handling.exports or ()}
    if "classes" in names and not plan.recipe.method.sorts:
        raise MshiError(LACKING["classes"])


def check_rules(project: Project) -> None:
    """Refuse a rule that this image cannot answer, or its category would quietly count none."""
    if project.recipe.rules:
        for name, match in take_census(project.with_plane(objects=())).matches.items():
            if isinstance(match, str):
                image = project.plane.image.name
                raise MshiError(f"The rule for {name!r} does not fit {image}: {match}")
