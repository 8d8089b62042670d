"""Write a result, or a saved project, through the table of exports."""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from numpy.typing import ArrayLike

from mshi_desktop.api.sources import as_image
from mshi_desktop.core.objects.project import Project
from mshi_desktop.core.result import Result
from mshi_desktop.core.run import run
from mshi_desktop.core.settings import unknown
from mshi_desktop.errors import MshiError
from mshi_desktop.files.exports import (
    CONTENTS,
    Content,
    Export,
    Looks,
    Subject,
    export_named,
    usual_exports,
)
from mshi_desktop.files.exports.subject import LACKING
from mshi_desktop.files.importing import labels_in, take_labels
from mshi_desktop.files.projects.document import SavedView
from mshi_desktop.files.projects.loading import load_project
from mshi_desktop.files.reading import ENDINGS, PathLike
from mshi_desktop.files.writing import make_folder
from mshi_desktop.hooks import NO_HOOKS, Hooks


def export(
    source: Result | PathLike,
    out: PathLike,
    names: str | Iterable[str] = (),
    *,
    of: Content | None = None,
    objects: PathLike | ArrayLike | None = None,
    show: str | Iterable[str] | None = None,
    step: int | None = None,
) -> list[Path]:
    """Write exports into a folder as `STEM.NAME.ENDING`, and return their paths.

    Args:
        source: a result, or the path of a saved project, which is run again.
        out: the folder. It is made if need be, and files of the same names are replaced.
        names: such as "csv,rois" or ["overlay.svg"]. Unless told, the labels and the overlay.
        of: "regions", "classes" or "objects". Unless told, the objects if any were given or
            saved, and else the regions. With no others, objects are found automatically.
        objects: a label image or a mask, as a path or an array, to take as a result's objects.
        show: what the picture shows, such as "outlines,numbers,scale-bar".
        step: the step of the `step` and `histogram` exports, from 0. Unless told, the last.

    Raises:
        MshiError: for an unknown name, or a file that cannot be read or written.
    """
    exports, looks = exports_named(names), None if show is None else looks_named(show)
    if of not in (None, *CONTENTS):
        raise unknown("content", of, CONTENTS)
    if isinstance(source, Result):
        subjects: Iterable[Subject] = [subject_of(source, objects)]
    elif isinstance(source, str | os.PathLike) and Path(source).suffix.lower() in ENDINGS:
        raise MshiError(f"{Path(source).name} is an image; give what segment returns for it.")
    elif objects is None and isinstance(source, str | os.PathLike):
        subjects = project_subjects(*load_project(Path(source)), of)
    else:
        raise MshiError("Give what segment returns, or the path of a project without objects=.")
    labels = Path(objects) if isinstance(objects, str | os.PathLike) else None
    written = (write_all(s.at_step(step), Path(out), exports, of, looks, labels) for s in subjects)
    return [path for paths in written for path in paths]


def exports_named(names: str | Iterable[str]) -> list[Export]:
    return [export_named(name) for name in _listed(names)]


def looks_named(names: str | Iterable[str]) -> Looks:
    known, wanted = [name.replace("_", "-") for name in Looks._fields], _listed(names)
    for name in wanted:
        if name not in known:
            raise unknown("part of the picture", name, known)
    return Looks(*(name in wanted for name in known))


def _listed(names: str | Iterable[str]) -> list[str]:
    given = names.split(",") if isinstance(names, str) else names
    return list(dict.fromkeys(filter(None, (n.strip().lower().replace("_", "-") for n in given))))


def subject_of(result: Result, objects: PathLike | ArrayLike | None = None) -> Subject:
    subject = Subject.of(result)
    if objects is None:
        return subject
    labels = labels_in(as_image(objects), result.image.shape)
    return Subject.of(result, "objects", take_labels(subject.blank_work, labels).project)


def project_subjects(
    project: Project, view: SavedView, of: Content | None = None, hooks: Hooks = NO_HOOKS
) -> Iterator[Subject]:
    """Run each plane that the project holds, and yield it as it was being looked at.

    The plane in view is left out if only others have the objects that are to be exported.
    """
    worked = [n for n, plane in enumerate(project.planes) if plane.objects or plane.selection]
    for index in worked if worked and of in (None, "objects") else range(len(project.planes)):
        result = run(project.planes[index].image, project.recipe, hooks)
        content: Content = "objects" if worked else "regions"
        subject = Subject.of(result, content, replace(project, shown=index))
        yield subject.seen_as(view)


def write_all(
    subject: Subject,
    out: Path,
    exports: Sequence[Export],
    of: Content | None,
    looks: Looks | None,
    labels: Path | None = None,
) -> Iterator[Path]:
    """Write the exports, or else the usual ones, and yield each file's path.

    Args:
        labels: the file that the objects came from. It may be work by hand, so it is not replaced.
    """
    subject = replace(subject, content=of or subject.content, looks=looks or subject.looks)
    exports = exports or usual_exports(subject.result)
    for each in exports:
        each.check(subject.image)
        if each.fitted(subject).content == "classes" and not subject.has("classes"):
            raise MshiError(LACKING["classes"])
        if labels and (path := out / each.file_name(subject)).exists() and path.samefile(labels):
            raise MshiError(f"{labels.name} holds the objects; choose another folder to write to.")
    make_folder(out)
    for each in exports:
        path = out / each.file_name(subject)
        each.save(subject, path)
        yield from each.paths(path)
