"""A folder of images, its recipe, and where each thing lies among its results."""

import hashlib
import json
import os
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, cached_property
from importlib.metadata import version
from pathlib import Path
from typing import Any, NamedTuple

from mshi_desktop.batch.items import BOOKS, Item, list_items
from mshi_desktop.batch.records import Mark, Record, State, state_of
from mshi_desktop.core.image import Image
from mshi_desktop.core.objects.project import Project
from mshi_desktop.errors import MshiError
from mshi_desktop.files.projects import ENDING
from mshi_desktop.files.reading import read
from mshi_desktop.files.recipes.keys import plan_to_data
from mshi_desktop.files.recipes.plan import Plan
from mshi_desktop.files.recipes.text import load_plan, save_plan
from mshi_desktop.files.writing import make_folder, write_bytes

RECIPE, CORRECTIONS = "batch.recipe.toml", "corrections"
SOURCE, STARTED = f"{BOOKS}/source", f"{BOOKS}/started"
CORRECTED_PLANE = re.compile(rf"(.+)_plane(\d+)(_max)?\{ENDING}")


class Standing(NamedTuple):
    item: Item
    record: Record | None
    """None unless it is of the present file, recipe and correction."""
    mark: Mark | None
    """None unless it is corrected or finished."""

    @property
    def state(self) -> State:
        return state_of(self.record, self.mark)


@dataclass(frozen=True)
class Folder:
    """Both paths are absolute. Nothing is written before `settle`."""

    source: Path
    out: Path
    plan: Plan

    def items(self) -> list[Item]:
        if not self.source.is_dir():
            raise MshiError(f"There is no folder {self.source}; check the path.")
        if not (items := list_items(self.source, self.out, self.plan)):
            raise MshiError(f"There are no images in {self.source} or its subfolders.")
        return items

    def standings(self, items: list[Item]) -> Iterator[Standing]:
        """Yield how each plane of these files stands, as far as their planes are known."""
        corrected = defaultdict(set)
        for path in self.corrections():
            found = CORRECTED_PLANE.fullmatch(path.relative_to(self.out / CORRECTIONS).as_posix())
            if found and bool(found[3]) == self.plan.reading.projection:
                corrected[found[1]].add(int(found[2]))
        for item in items:
            first = Record.read(self.record_path(item))
            yield self._standing(item, first)
            if self.plan.every_plane:
                for plane in sorted(
                    {*(first.planes if first else ()), *corrected[item.name]} - {0}
                ):
                    yield self.standing(replace(item, plane=plane))

    def standing(self, item: Item) -> Standing:
        return self._standing(item, Record.read(self.record_path(item)))

    def _standing(self, item: Item, record: Record | None) -> Standing:
        mark = self.mark(item)
        current = record and record.basis == self.basis(item, mark)
        return Standing(item, record if current else None, mark)

    def mark(self, item: Item) -> Mark | None:
        path = self.project_path(item)
        return Mark.read(mark_beside(path)) or Mark() if os.path.exists(path) else None  # noqa: PTH110

    def corrections(self) -> list[Path]:
        return list((self.out / CORRECTIONS).rglob(f"[!.]*{ENDING}"))

    def read(self, item: Item) -> Image:
        """Read an image. The recipe's pixel size is left to its project."""
        if item.problem:
            raise MshiError(item.problem)
        return read(item.paths, self.plan.reading.changed(plane=item.plane, pixel_size=None))

    def project_path(self, item: Item) -> Path:
        return self.out / CORRECTIONS / (self._key(item) + ENDING)

    def record_path(self, item: Item) -> Path:
        return self.out / BOOKS / f"{_digest(self._key(item))}.record"

    def _key(self, item: Item) -> str:
        plane = f"_plane{item.plane}" * (item.plane > 0)
        return item.name + plane + "_max" * self.plan.reading.projection

    def basis(self, item: Item, mark: Mark | None) -> str:
        """Return a digest of what decides an image's measurements."""
        paths = (*item.paths, self.project_path(item)) if mark else item.paths
        stamps = _stamps(paths, "st_size", "st_mtime_ns")
        return _digest(stamps, item.problem, mark and dict(mark), self._bases[mark is not None])

    def form(self, item: Item) -> str:
        """Return a digest of what else should have its exports written again."""
        # Copying can set the time of modification back, but never that of the change.
        return _digest(item.stem, _stamps(item.paths, "st_ctime_ns"), self._form)

    @cached_property
    def _bases(self) -> tuple[str, str]:
        """The recipe's part of a basis: for an image as it was run, and for a corrected one."""
        data = plan_to_data(self.plan) | dict.fromkeys(("exports", "categories", "pair"))
        data |= {"rules": numbered_rules(self.plan), "find_category": self.plan.found_number}
        shared = "rules", "pixel_size", "pixel_unit", "channel_names", "find_objects"
        return _digest(data), _digest([data[key] for key in shared])

    @cached_property
    def taking(self) -> str:
        """A digest of what decides which images the files make."""
        data = plan_to_data(self.plan)
        return _digest(data["plane"], data["projection"], data["pair"])

    @cached_property
    def _form(self) -> str:
        data = plan_to_data(self.plan)
        return _digest(data["exports"], data["categories"], data["plane"], _version())

    @property
    def started(self) -> bool:
        """Whether a batch has ever been run on it."""
        return (self.out / STARTED).exists()

    def check_owner(self) -> None:
        """Refuse the results of another folder, whose corrections would be taken for ours."""
        other = source_of(self.out)
        if other and self.source.is_dir() and not other.samefile(self.source):
            raise MshiError(f"{self.out} holds the results of {other}; choose another place.")

    def settle(self) -> None:
        """Make the folder of results, and keep the recipe there."""
        self.check_owner()
        make_folder(self.out / BOOKS)
        if not source_of(self.out):
            places = [str(self.source)]
            with suppress(ValueError):  # On another drive.
                places.insert(0, os.path.relpath(self.source, self.out))
            write_bytes(self.out / SOURCE, json.dumps(places).encode())
        with suppress(MshiError):
            if stored_plan(self.out) == self.plan:  # It may have the user's comments.
                return
        save_plan(self.plan, self.out / RECIPE)


def stored_plan(out: Path) -> Plan | None:
    return load_plan(out / RECIPE) if (out / RECIPE).exists() else None


def source_of(out: Path) -> Path | None:
    """Return the folder whose results these are, if it is still there. Both may have moved."""
    with suppress(OSError, ValueError, TypeError):
        places = [(out / place).resolve() for place in json.loads((out / SOURCE).read_bytes())]
        return next(filter(Path.is_dir, places), None)
    return None


def mark_beside(project: Path) -> Path:
    return project.with_suffix(".json")


def numbered_rules(owner: Plan | Project) -> list[tuple[int, str]]:
    """Return the rules in a form that renaming a category leaves alone."""
    numbers = {category.name: category.number for category in owner.categories}
    return [(numbers[rule.category], rule.condition) for rule in owner.recipe.rules]


def _stamps(paths: tuple[Path, ...], *facts: str) -> list[Any]:
    try:
        return [[getattr(stat, fact) for fact in facts] for stat in map(Path.stat, paths)]
    except OSError:
        return []


def _digest(*parts: Any) -> str:
    return hashlib.blake2b(json.dumps(parts).encode(), digest_size=12).hexdigest()


@cache
def _version() -> str:
    return version("mshi-desktop")
