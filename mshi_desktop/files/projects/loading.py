"""Read a project file, trusting nothing in it.

Format 2 only added fields, so their defaults in `document.py` are the migration from format 1.
"""

import math
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path
from tokenize import TokenError

import numpy as np
from pydantic import ValidationError

from mshi_desktop.arrays import Array
from mshi_desktop.core.image import Georeference, Image, PixelSize
from mshi_desktop.core.memory import amount, free_bytes
from mshi_desktop.core.objects.patch import Patch
from mshi_desktop.core.objects.project import NEVER, Category, Object, Plane, Project, object_map
from mshi_desktop.errors import MshiError
from mshi_desktop.files.projects.document import (
    NAME,
    VERSION,
    Box,
    Document,
    Header,
    ImageEntry,
    PlaneEntry,
    SavedView,
)
from mshi_desktop.files.reading.refusals import MOST_SAMPLES
from mshi_desktop.files.recipes import recipe_from_data

MOST_DOCUMENT_BYTES = 256 << 20
# The bytes of memory for each that a member holds: a bit of a mask becomes a byte, and is copied.
GROWTH = {NAME: 16, "masks.npy": 8, "valid.npy": 32}
LONGEST_CAUSE = 300  # It may quote any text of the file.
# What the zip and JSON readers raise on damage.
DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, KeyError, ValueError, RuntimeError, OSError)
# numpy reads an array's header as Python.
BAD_HEADER = (SyntaxError, TokenError, TypeError, IndexError, OverflowError)


def load_project(path: Path) -> tuple[Project, SavedView]:
    """Return a project and how it was being looked at. The file is only read."""
    try:
        file = path.open("rb")
    except OSError as error:
        raise MshiError(f"Cannot open {path.name}: {str(error.strerror).lower()}.") from error
    version = VERSION
    try:
        with file, zipfile.ZipFile(file) as archive:
            _require(archive.getinfo(NAME).file_size <= MOST_DOCUMENT_BYTES, "it is too large")
            _check_room(archive)
            with archive.open(NAME) as member:  # Without a size, zipfile unpacks past the header's.
                text = member.read(archive.getinfo(NAME).file_size)
            version = Header.model_validate_json(text).version
            if version <= VERSION:
                document = Document.model_validate_json(text)
                return _project(document, archive), document.view
    except MemoryError:
        raise MshiError(
            f"{path.name} unpacks to more than the {amount(free_bytes())} of memory that is free; "
            "close other programs, or open it on a larger computer."
        ) from None
    except (*DAMAGE, *BAD_HEADER, MshiError) as error:
        cause = _cause(error)[:LONGEST_CAUSE]
        raise MshiError(
            f"{path.name} is damaged or is no project ({cause}); try an earlier copy."
        ) from error
    raise MshiError(
        f"{path.name} was saved by a newer MSHi Desktop (format {version}); update to open it."
    )


def _check_room(archive: zipfile.ZipFile) -> None:
    members = archive.infolist()
    # zipfile unpacks the other kinds without any bound.
    plain = all(m.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for m in members)
    _require(plain, "it is packed in an unknown way")
    needed = sum(m.file_size * GROWTH.get(m.filename.rpartition("/")[2], 1) for m in members)
    if needed > free_bytes():
        raise MemoryError


def _cause(error: Exception) -> str:
    if isinstance(error, ValidationError):
        return f"bad {'.'.join(map(str, error.errors()[0]['loc'])) or 'text'} in {NAME}"
    if isinstance(error, MshiError):
        return str(error).rstrip(".")
    return "a part is missing or cannot be unpacked"


def _require(condition: object, otherwise: str) -> None:
    if not condition:
        raise MshiError(otherwise)


def _project(document: Document, archive: zipfile.ZipFile) -> Project:
    recipe = recipe_from_data(document.recipe)
    categories = tuple(Category(**dict(entry)) for entry in document.categories)
    numbers, names = {each.number for each in categories}, {each.name for each in categories}
    _require(len(numbers) == len(names) == len(categories), "two categories are alike")
    _require(names >= {rule.category for rule in recipe.rules}, "a rule has no category")
    used = {each.category for plane in document.planes for each in plane.objects}
    _require(numbers | {0, NEVER} >= used, "an object's category is missing")
    _require(document.shown < len(document.planes), "the shown plane is missing")
    planes = tuple(
        _plane(entry, archive, f"planes/{i}/") for i, entry in enumerate(document.planes)
    )
    _require(len({each.image.place for each in planes}) == len(planes), "two planes are alike")
    scale = PixelSize(**dict(document.scale)) if document.scale else None
    return Project(recipe, planes, document.shown, categories, scale)


def _plane(entry: PlaneEntry, archive: zipfile.ZipFile, folder: str) -> Plane:
    pixels, valid, masks = (
        _array(archive, f"{folder}{name}.npy") for name in ("pixels", "valid", "masks")
    )
    _require(
        pixels.ndim in (2, 3) and valid.dtype == masks.dtype == np.uint8,
        "an array is of the wrong kind",
    )
    (whole,) = _unpacked(valid, [(0, 0, pixels.shape[0], pixels.shape[1])], pixels.shape)
    image = _image(entry.image, pixels, whole.whole(pixels.shape))
    boxes = [*(each.box for each in entry.objects), entry.selection]
    *patches, selection = _unpacked(masks, boxes, pixels.shape)
    objects = tuple(
        Object(each.number, patch, each.category, each.name, each.note, each.found)
        for each, patch in zip(entry.objects, patches, strict=True)
    )
    numbers = [*(each.number for each in objects), entry.next_number]
    _require(numbers == sorted(set(numbers)) and all(patches), "its objects are out of order")
    covered = np.count_nonzero(object_map(objects, image.shape)[image.valid]) if objects else 0
    _require(covered == sum(patch.area for patch in patches), "its objects overlap")
    return Plane(image, objects, selection, entry.next_number)


def _image(entry: ImageEntry, pixels: Array, valid: Array) -> Image:
    facts = dict(entry)
    facts["pixel_size"] = entry.pixel_size and PixelSize(**dict(entry.pixel_size))
    facts["georeference"] = entry.georeference and Georeference(**dict(entry.georeference))
    facts["joined"] = tuple(map(Path, entry.joined))
    nodata = facts.pop("nodata")
    image = Image.from_array(pixels, valid, **facts).with_nodata(nodata)
    counted = math.prod(length for _, length in image.stack)
    _require(image.reading.plane < image.planes == counted, "its planes are miscounted")
    _require(len(entry.channel_colours) in (0, len(entry.channel_names)), "a colour is missing")
    return image


def _array(archive: zipfile.ZipFile, name: str) -> Array:
    with archive.open(name) as member:
        # numpy would allocate whatever the header asks for, before it finds the data missing.
        _require(np.lib.format.read_magic(member) == (1, 0), "an array is of the wrong kind")
        shape, _, dtype = np.lib.format.read_array_header_1_0(member)
        expected = member.tell() + math.prod(shape) * dtype.itemsize
        _require(expected == archive.getinfo(name).file_size, "an array is cut short")
        _require(math.prod(shape) <= MOST_SAMPLES, "an array is too large")
        member.seek(0)
        return np.lib.format.read_array(member, allow_pickle=False)


def _unpacked(bits: Array, boxes: list[Box], shape: tuple[int, ...]) -> Iterator[Patch]:
    start = 0
    for top, left, rows, columns in boxes:
        end = start + -(-rows * columns // 8)
        _require(
            top + rows <= shape[0] and left + columns <= shape[1], "a mask is outside the image"
        )
        _require(bits.ndim == 1 and end <= len(bits), "a mask is cut short")
        mask = np.unpackbits(bits[start:end], count=rows * columns).view(bool)
        yield Patch.of(mask.reshape(rows, columns), top, left)
        start = end
