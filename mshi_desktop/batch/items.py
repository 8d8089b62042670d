"""The images of a folder and its subfolders, and the names that their outputs take."""

import os
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from mshi_desktop.api.recipes import lacks_partner
from mshi_desktop.files.exports import EXPORTS
from mshi_desktop.files.reading import ENDINGS, pair_files
from mshi_desktop.files.reading.formats import format_of
from mshi_desktop.files.reading.pairing import joint_name
from mshi_desktop.files.reading.refusals import Refusal
from mshi_desktop.files.recipes.plan import Plan

BOOKS = ".mshi-batch"
"""The hidden folder that marks a batch's results, and holds its records."""
DATA_SET = ".mshi-data-set"
"""The hidden file that marks an exported data set."""

WORDS = "|".join(re.escape(export.word or export.name) for export in EXPORTS.values())
OUTPUT = re.compile(rf"(.+)\.(?:{WORDS})(?:\.image)?\.\w+")
PLACE = re.compile(r"(_plane\d+)?(_max)?(_crop[\d-]+)?$")
"""What an image adds to its file's stem."""


@dataclass(frozen=True)
class Item:
    """One plane of a file, or of several that are its channels."""

    paths: tuple[Path, ...]
    name: str
    """Its path from the folder, with forward slashes."""
    stem: str
    """What the names of its outputs start with. No other file's do."""
    plane: int = 0
    problem: str = ""
    """Why it cannot be read, if its name already tells."""

    @property
    def title(self) -> str:
        return f"{self.name}, plane {self.plane}" if self.plane else self.name


def list_items(source: Path, out: Path, plan: Plan) -> list[Item]:
    """Return each file's first plane, in the order that people count: 2 comes before 10."""
    items, marks = [], plan.handling.pair
    for folder, paths in _folders(source, out):
        place = PurePosixPath(folder.relative_to(source))
        if isinstance(paths, OSError):
            problem = f"The folder {folder.name} cannot be read: {str(paths.strerror).lower()}."
            items.append(Item((folder,), str(place), folder.name, problem=problem))
            continue
        sets, alone = pair_files(paths, marks) if marks else ([(path,) for path in paths], [])
        problems: dict[tuple[Path, ...], str] = {
            (path,): lacks_partner(path, marks or ()) for path in alone
        }
        names = _unlike({files: joint_name(files) for files in (*sets, *problems)})
        stems = _stems(list(names.values()))
        items += [
            Item(files, str(place / name), stem, plan.reading.plane, problems.get(files, ""))
            for (files, name), stem in zip(names.items(), stems, strict=True)
        ]
    return sorted(items, key=lambda item: _counting_order(item.name))


def _folders(source: Path, out: Path) -> Iterator[tuple[Path, list[Path] | OSError]]:
    """Yield each folder once, however links lead to it, with the files that are inputs."""
    waiting, seen = [source], set()
    while waiting:
        folder = waiting.pop()
        if (real := folder.resolve()) in seen:
            continue
        seen.add(real)
        try:
            with os.scandir(folder) as scan:
                entries = {entry.name: entry.is_dir() for entry in scan}
        except OSError as error:
            yield folder, error
            continue
        if DATA_SET in entries and folder != source:
            continue
        shown = sorted(name for name in entries if not name.startswith((".", "__MACOSX")))
        # A folder comes before any link to it.
        folders = [folder / name for name in reversed(shown) if entries[name]]
        waiting = [*filter(Path.is_symlink, folders), *waiting]
        waiting += [each for each in folders if not each.is_symlink()]
        files = [folder / name for name in shown if not entries[name] and _is_image(folder / name)]
        results = any(each == out or (each / BOOKS).is_dir() for each in (real, *real.parents))
        yield folder, _inputs(files, results)


def _is_image(path: Path) -> bool:
    """Scanners write DICOM files with no ending, or with numbers for one."""
    if path.suffix[1:].strip("0123456789"):
        return path.suffix.lower() in ENDINGS
    try:
        return path.name != "DICOMDIR" and bool(format_of(path))
    except Refusal:
        return False


def _inputs(files: list[Path], among_results: bool) -> list[Path]:
    """Leave out what is named as an export is, and lies among results or beside its image."""
    stems = {stem for path in files for stem in (path.stem, path.name)}

    def is_output(path: Path) -> bool:
        found = OUTPUT.fullmatch(path.name)
        return bool(found and (among_results or stems & {found[1], PLACE.sub("", found[1])}))

    return [path for path in files if not is_output(path)]


def _unlike(names: dict[tuple[Path, ...], str]) -> dict[tuple[Path, ...], str]:
    """Where two sets have one joint name, each goes by its first file's."""
    counts = Counter(names.values())
    return {files: name if counts[name] == 1 else files[0].name for files, name in names.items()}


def _stems(names: Sequence[str]) -> list[str]:
    """Return each name without its ending, or whole where its outputs could be another's."""
    stems = [Path(name).stem for name in names]
    taken = Counter(text.casefold() for pair in zip(names, stems, strict=True) for text in {*pair})

    def clashes(stem: str) -> bool:
        bare = PLACE.sub("", stem)
        return taken[stem] > 1 or (bare != stem and bare in taken)

    return [name if clashes(s.casefold()) else s for name, s in zip(names, stems, strict=True)]


def _counting_order(name: str) -> tuple[object, ...]:
    *folders, file = (
        [int(part) if odd % 2 else part for odd, part in enumerate(re.split("([0-9]+)", each))]
        for each in name.casefold().split("/")
    )
    return folders, file, name
