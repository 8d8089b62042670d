"""A whole folder's objects as one COCO or YOLO data set."""

import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import Any

from mshi_desktop import algorithms
from mshi_desktop.api.recipes import check_rules, first_project
from mshi_desktop.batch.corrections import load_correction
from mshi_desktop.batch.folder import Folder, Standing
from mshi_desktop.batch.items import DATA_SET
from mshi_desktop.batch.task import output_stem
from mshi_desktop.core.editing.correcting import keep
from mshi_desktop.core.editing.work import Work
from mshi_desktop.core.settings import unknown
from mshi_desktop.drawing.words import counted
from mshi_desktop.errors import MshiError
from mshi_desktop.files.exports import training
from mshi_desktop.files.exports.things import Things, objects_of
from mshi_desktop.hooks import Tick, no_tick

FORMATS = {"coco": "COCO run lengths", "coco-polygons": "COCO polygons", "yolo": "YOLO"}
PARTS = ("images", "labels", "annotations.json", "data.yaml")
AT_ONCE = 4  # Images in memory.


class DataSet:
    """It holds the images that are finished, or whose objects were made or looked for.

    One that nobody has labelled is left out, or it would teach that there is nothing in it.
    """

    def __init__(self, folder: Folder, only_finished: bool = False) -> None:
        self._folder, self.images, self.objects, self._spare = folder, 0, 0, False
        states = {"finished"} if only_finished else {"finished", "corrected"}
        if folder.plan.handling.find_objects and not only_finished:
            states.add("run")
        standings = list(folder.standings(folder.items()))
        self.offered = len(standings)
        self._chosen = [s._replace(record=None) for s in standings if s.state in states]

    @property
    def in_words(self) -> str:
        images = f"{self.images:,} of {counted(self.offered, 'image')}"
        return f"{counted(self.objects, 'object')} in {images}"

    def write(self, target: Path, kind: str, tick: Tick = no_tick) -> None:
        """Write into a new folder, or in place of an earlier data set once this one is whole."""
        if kind not in FORMATS:
            raise unknown("format", kind, FORMATS)
        try:
            if not (target / DATA_SET).exists() and any(target.glob("[!.]*")):
                raise MshiError(f"{target} holds other files; choose a new or empty folder.")
            target.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(prefix=".", dir=target) as name:
                self._fill(draft := Path(name), kind, tick)
                if not self.objects:
                    raise MshiError("No image has objects to export; select or find some first.")
                (target / DATA_SET).touch()
                for part in PARTS:
                    if (target / part).exists():
                        shutil.move(target / part, draft / f"earlier {part}")
                    if (draft / part).exists():
                        shutil.move(draft / part, target / part)
        except OSError as error:
            cause = str(error.strerror).lower()
            raise MshiError(f"Cannot write {target}: {cause}; choose another place.") from error

    def _fill(self, draft: Path, kind: str, tick: Tick) -> None:
        categories, images = self._folder.plan.categories, self._images(draft, kind, tick)
        if kind != "yolo":
            training.write_coco_set(draft / "annotations.json", images, categories)
            return
        for name, _, text in images:
            _put(draft / "labels" / PurePosixPath(name).with_suffix(".txt"), text.encode())
        _put(draft / "data.yaml", training.yolo_yaml(categories, self._spare).encode())

    def _images(self, draft: Path, kind: str, tick: Tick) -> Iterator[tuple[str, Any, Any]]:
        """Write each picture, and yield its name, its shape and its annotations."""

        def prepare(standing: Standing) -> tuple[str, Things, Any] | None:
            if (things := self._things(standing)) is None:
                return None
            stem = output_stem(standing.item, things.image)
            name = str(PurePosixPath(standing.item.name).with_name(f"{stem}.png"))
            _put(draft / "images" / name, training.upright_png(things.image))
            if kind == "yolo":
                return name, things, training.yolo_text(things)
            return name, things, list(training.coco_annotations(things, kind == "coco-polygons"))

        for start in range(0, len(self._chosen), AT_ONCE):
            tick(start / len(self._chosen))
            some = algorithms.spread(prepare, self._chosen[start : start + AT_ONCE])
            for name, things, annotations in filter(None, some):
                self.images, self.objects = self.images + 1, self.objects + len(things)
                self._spare |= not all(thing.category for thing in things.each)
                yield name, things.image.shape, annotations

    def _things(self, standing: Standing) -> Things | None:
        folder, (item, _, mark) = self._folder, standing
        if mark:
            work = Work(load_correction(folder, item, mark)[0])
            free = work.permit(taking=False)(work.plane.selection)
            project = (keep(work) if free else work).project
        else:
            project = first_project(folder.plan, folder.read(item))[0]
        if project.categories != folder.plan.categories:
            raise MshiError(
                f"{item.title} has a category that the folder lacks; open it to add it."
            )
        looked = folder.plan.handling.find_objects or standing.state == "finished"
        check_rules(project)
        return objects_of(project) if looked or project.plane.objects else None


def _put(path: Path, data: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data)
