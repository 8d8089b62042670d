"""Several files as the channels of one image."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from mshi_desktop.errors import MshiError
from mshi_desktop.files.reading.decoded import Decoded, copy_channels
from mshi_desktop.files.reading.formats import format_of
from mshi_desktop.files.reading.pairing import channel_titles
from mshi_desktop.files.reading.parts import Part
from mshi_desktop.files.reading.planes import naming, read_plane
from mshi_desktop.files.reading.refusals import check_size

CORNER = Part(crop=(0, 0, 1, 1))

Finish = Callable[[Path, Decoded, Part], Decoded]
"""What is still done to each file's plane, such as projecting it."""


def join(paths: Sequence[Path], plane: int, part: Part, finish: Finish) -> Decoded:
    """Read and join the files. Of a TIFF, one pixel is read before the size is checked."""
    glimpses: list[Decoded] = []
    in_parts = [_is_read_in_parts(path) for path in paths]
    for path, partly in zip(paths, in_parts, strict=True):
        glimpses.append(read_plane(path, plane, CORNER if partly else Part()))
        _check_alike(paths[0], glimpses[0], path, glimpses[-1])
        check_size(1, sum(each.pixels.size for each in glimpses))
    names = [
        f"{title} {name}" if each.channels > 1 else title
        for title, each in zip(channel_titles(paths), glimpses, strict=True)
        for name in each.names
    ]
    owners = [(n, c) for n, each in enumerate(glimpses) for c in range(1, each.channels + 1)]
    chosen = part.chosen(len(names)) or range(len(names))
    window = part.window(glimpses[0].whole_shape, len(names))
    if not part.overview:
        check_size(*(s.stop - s.start for s in window), len(chosen), in_parts=all(in_parts))

    read: dict[int, Decoded] = {}
    for file in dict.fromkeys(owners[each][0] for each in chosen):
        own = replace(part, channels=tuple(owners[c][1] for c in chosen if owners[c][0] == file))
        decoded = read_plane(paths[file], plane, own) if in_parts[file] else glimpses[file].cut(own)
        read[file] = finish(paths[file], decoded, own)
    first = next(iter(read.values()))
    # Overviews differ in size where only some of the files hold their own.
    shape = min(each.pixels.shape[:2] for each in read.values())
    pixels = np.empty((*shape, len(chosen)), np.result_type(*(d.pixels for d in read.values())))
    valid = np.ones(shape, bool)
    for file, each in read.items():
        fitted = _fitted(each.pixels, shape).reshape(*shape, -1)
        places = [place for place, c in enumerate(chosen) if owners[c][0] == file]
        for channel, place in enumerate(places):
            copy_channels(fitted[..., channel], pixels[..., place])
        valid &= True if each.valid is None else _fitted(each.valid, shape)
    return replace(
        first,
        pixels=pixels,
        valid=valid,
        kind="channels",
        channel_names=tuple(names[each] for each in chosen),
        channel_colours=(),
        inverted=False,
        pixel_size=next((each.pixel_size for each in glimpses if each.pixel_size), None),
        georeference=next((d.georeference for d in read.values() if d.georeference), None),
    )


def _is_read_in_parts(path: Path) -> bool:
    with naming(path.name):
        return format_of(path).in_parts


def _fitted(array: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
    if array.shape[:2] == shape:
        return array
    return array[np.ix_(*(np.arange(n) * array.shape[axis] // n for axis, n in enumerate(shape)))]


def _check_alike(first_path: Path, first: Decoded, path: Path, other: Decoded) -> None:
    sizes = [f"{each.whole_shape[1]:,} × {each.whole_shape[0]:,} pixels" for each in (first, other)]
    places = [each.georeference and each.georeference.transform for each in (first, other)]
    if sizes[0] != sizes[1]:
        difference = f"has {sizes[1]} and {first_path.name} has {sizes[0]}"
    elif first.planes != other.planes:
        difference = f"and {first_path.name} have {other.planes} and {first.planes} planes"
    elif places[0] and places[1] and not np.allclose(places[0], places[1], rtol=1e-9, atol=1e-12):
        difference = f"lies elsewhere on the map than {first_path.name}"
    else:
        return
    raise MshiError(f"{path.name} {difference}; as channels, choose files that cover each other.")
