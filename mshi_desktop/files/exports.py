"""The table of exports, which serves the window and the command alike."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from mshi_desktop.arrays import Array, with_channels
from mshi_desktop.core.editing.correcting import keep, let_go
from mshi_desktop.core.editing.gathering import take_found
from mshi_desktop.core.editing.work import Work
from mshi_desktop.core.objects.finding import find
from mshi_desktop.core.objects.patch import NOTHING, Patch
from mshi_desktop.core.objects.project import Plane, Project, object_map
from mshi_desktop.core.regions.cut import Cut
from mshi_desktop.core.result import Result
from mshi_desktop.core.settings import unknown
from mshi_desktop.core.timeline import Position
from mshi_desktop.drawing.flatten import flattened
from mshi_desktop.drawing.scene import Scene
from mshi_desktop.drawing.tones import Tones, shade
from mshi_desktop.errors import MshiError
from mshi_desktop.files.writing import write_pixels


@dataclass(frozen=True)
class Subject:
    """What is exported."""

    result: Result
    cut: Cut | None
    """The regions at the chosen Detail; None for those of the result's own recipe."""
    scene: Scene
    """How things are drawn, and which step is the current one."""

    @classmethod
    def of(cls, result: Result, with_objects: bool = False) -> "Subject":
        """Return a result as it stands when its run ends, and after Find objects if asked."""
        image, recipe = result.image, result.recipe
        work = Work(Project(recipe, (Plane(image),)))
        if with_objects:
            work = take_found(work, find(recipe.preparation.limit(image), recipe.finding).labels)
        scene = Scene(image, Tones.of(image), result, Position(result.last), work=work)
        return cls(result, None, scene)

    @property
    def regions(self) -> Cut:
        return self.cut or self.result.cut_at()


@dataclass(frozen=True)
class Export:
    name: str
    title: str
    endings: tuple[str, ...]
    """The first is the default."""
    write: Callable[[Subject, Path], None]
    of_objects: bool = False

    def file_name(self, subject: Subject) -> str:
        return f"{subject.result.image.stem}.{self.name}{self.endings[0]}"

    def save(self, subject: Subject, path: Path) -> None:
        """Write the export to `path`, or raise `MshiError` and leave what was there."""
        if path.suffix.lower() not in self.endings:
            raise MshiError(f"{path.name} must end in {' or '.join(self.endings)}.")
        source = subject.result.image.path
        if source and source.exists() and path.exists() and path.samefile(source):
            raise MshiError(f"{path.name} is the image being segmented; choose another name.")
        self.write(subject, path)


def _write_labels(subject: Subject, path: Path) -> None:
    _write_numbers(subject.regions.labels(), path)


def _write_objects(subject: Subject, path: Path) -> None:
    """Write each object under its own number, and the selection under the next."""
    work = subject.scene.work
    assert work
    objects = (keep(work) if work.plane.selection else work).plane.objects
    numbers = np.array([0, *(each.number for each in objects)], np.int32)
    _write_numbers(numbers[object_map(objects, subject.result.image.shape)], path)


def _write_numbers(labels: Array, path: Path) -> None:
    dtype = np.uint16 if labels.max() <= np.iinfo(np.uint16).max else np.uint32
    write_pixels(path, labels.astype(dtype), colour=False)


def _write_cutout(subject: Subject, path: Path) -> None:
    """Write what is in hand, or else every object, on a clear ground."""
    scene, work = subject.scene, subject.scene.work
    patches = (work.in_hand.values() or [o.patch for o in work.plane.objects]) if work else []
    if not (patch := Patch.union(patches)):
        raise MshiError("There is nothing to cut out; select an object first.")
    pixels = with_channels(scene.image.pixels)[patch.box]
    # Pixels outside are blanked as well as clear, so that nothing hidden goes out with the file.
    write_pixels(path, shade(pixels, patch.mask, scene.image, scene.tones), colour=True, alpha=True)


def _write_overlay(subject: Subject, path: Path) -> None:
    scene = replace(
        subject.scene, cut=subject.regions, browsing=False, changes=False, hovered=0, chosen=None
    )
    scene = replace(scene, work=scene.work and let_go(scene.work), preview=(NOTHING, NOTHING))
    pixels = flattened(scene)
    write_pixels(path, pixels, colour=True, alpha=pixels.shape[2] == 4)


def _write_step(subject: Subject, path: Path) -> None:
    image, pixels = subject.result.image, _current_pixels(subject)
    alpha = not image.valid.all()
    if alpha and pixels.dtype.kind == "f":
        pixels[~image.valid], alpha = np.nan, False
    elif alpha:
        pixels = np.dstack([pixels, image.valid * pixels.dtype.type(np.iinfo(pixels.dtype).max)])
    write_pixels(path, pixels, image.kind == "colour", alpha)


def _current_pixels(subject: Subject) -> Array:
    """Return the image whose entropy is at the timeline's cursor, in the file's units."""
    if cut := subject.scene.cut:
        return cut.regions.working.pixels(cut.means[cut.labels()])
    return subject.result.steps[subject.scene.position.step].pixels


EXPORTS = {
    export.name: export
    for export in (
        Export("cutout", "Cut-out", (".png", ".tif", ".tiff"), _write_cutout, of_objects=True),
        Export(
            "objects",
            "Objects as labels",
            (".tif", ".tiff", ".png"),
            _write_objects,
            of_objects=True,
        ),
        Export("labels", "Regions as labels", (".tif", ".tiff", ".png"), _write_labels),
        Export("overlay", "Picture with overlays", (".png", ".tif", ".tiff"), _write_overlay),
        Export("step", "Current step", (".tif", ".tiff", ".png"), _write_step),
    )
}


def export_named(name: str) -> Export:
    if name not in EXPORTS:
        raise unknown("export", name, EXPORTS)
    return EXPORTS[name]
