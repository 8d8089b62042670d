"""The table of exports, which serves the window and the command alike."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from mshi_desktop.arrays import Array
from mshi_desktop.core.cut import Cut
from mshi_desktop.core.result import Result
from mshi_desktop.core.settings import unknown
from mshi_desktop.core.timeline import Position
from mshi_desktop.drawing.flatten import flattened
from mshi_desktop.drawing.scene import Scene
from mshi_desktop.drawing.tones import Tones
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
    def of(cls, result: Result) -> "Subject":
        """Return a result as it stands when its run ends."""
        scene = Scene(result.image, Tones.of(result.image), result, Position(result.last))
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
    cut = subject.regions
    dtype = np.uint16 if cut.count <= np.iinfo(np.uint16).max else np.uint32
    write_pixels(path, cut.labels().astype(dtype), colour=False)


def _write_overlay(subject: Subject, path: Path) -> None:
    scene = replace(
        subject.scene, cut=subject.regions, browsing=False, changes=False, hovered=0, chosen=None
    )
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
        Export("labels", "Labels", (".tif", ".tiff", ".png"), _write_labels),
        Export("overlay", "Picture with overlays", (".png", ".tif", ".tiff"), _write_overlay),
        Export("step", "Current step", (".tif", ".tiff", ".png"), _write_step),
    )
}


def export_named(name: str) -> Export:
    if name not in EXPORTS:
        raise unknown("export", name, EXPORTS)
    return EXPORTS[name]
