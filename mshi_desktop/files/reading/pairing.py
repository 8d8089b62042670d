"""Which files are the channels of one image, told from their names."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

# Screening microscopes end each name with a number of its own.
SERIAL = re.compile(r"[_-]?[0-9A-F]{8}(-[0-9A-F]{4}){3}-[0-9A-F]{12}", re.IGNORECASE)
USUAL_MARK = re.compile(r"[\W_]?(w\d[a-z\d ]*|(ch?|b|band)\d\d?a?)", re.IGNORECASE)
WORD = re.compile(r"[\W_]?[^\W_]+|[\W_]")


class Pairing(NamedTuple):
    sets: list[tuple[Path, ...]]
    """Each has a file for every mark, in the marks' order."""
    unpaired: list[Path]
    """The files that have no mark, lack a partner, or have a rival for their place."""


def pair_files(paths: Iterable[Path], marks: Sequence[str]) -> Pairing:
    """Gather the files of a folder whose names differ only in a mark, such as "_w1" and "_w2"."""
    patterns = [re.escape(mark) + r"(?!\d)" * mark[-1:].isdigit() for mark in marks]
    longest_first = sorted(range(len(marks)), key=lambda place: -len(marks[place]))
    groups: dict[object, list[tuple[int, Path]]] = defaultdict(list)
    unpaired = []
    for path in sorted(paths):
        name = SERIAL.sub("", path.name).casefold()
        for place in longest_first:
            if match := re.fullmatch(f"(.*){patterns[place]}(.*)", name, re.IGNORECASE):
                groups[path.parent, match.groups()].append((place, path))
                break
        else:
            unpaired.append(path)
    sets = []
    for group in groups.values():
        places, files = zip(*sorted(group), strict=True)
        if places == tuple(range(len(marks))):
            sets.append(files)
        else:
            unpaired += files
    return Pairing(sets, sorted(unpaired))


def marks_of(paths: Sequence[Path]) -> tuple[str, ...]:
    """Return the words in which the names differ: "_w1" and "_w2" for a_w1.tif and a_w2.tif."""
    return _split(paths)[1]


def in_order(paths: Iterable[Path]) -> list[Path]:
    """Sort by name, with _w2 before _w10."""
    return sorted(paths, key=lambda path: re.sub(r"\d+", lambda n: n[0].zfill(12), path.name))


def look_like_channels(paths: Sequence[Path]) -> bool:
    """Whether the names differ only in the marks that microscopes and satellites use."""
    return len(paths) > 1 and all(USUAL_MARK.fullmatch(mark) for mark in marks_of(paths))


def channel_titles(paths: Sequence[Path]) -> tuple[str, ...]:
    """Return a short name for each file, unlike the others'."""
    marks = tuple(re.sub(r"^[\W_]+", "", mark) for mark in marks_of(paths))
    for titles in (marks, tuple(path.parent.name for path in paths)):
        if all(titles) and len(set(titles)) == len(titles):
            return titles
    return tuple(f"file {number}" for number in range(1, len(paths) + 1))


def joint_name(paths: Sequence[Path]) -> str:
    """Return a name for the files together, such as a_w1+w2.tif."""
    if len(paths) == 1:
        return paths[0].name
    (start, marks, end), titles = _split(paths), channel_titles(paths)
    link = marks[0].removesuffix(titles[0]) if marks[0].endswith(titles[0]) else "_"
    middle = "+".join(titles) if len(titles) <= 4 else f"{titles[0]}+{len(titles) - 1}"
    return f"{start}{link}{middle}{end}{paths[0].suffix}"


def _split(paths: Sequence[Path]) -> tuple[str, tuple[str, ...], str]:
    """Return the start that the names share, what is each one's own, and the shared end."""
    names = [WORD.findall(SERIAL.sub("", path.stem)) for path in paths]
    start = _shared_words(names)
    end = _shared_words([words[start:][::-1] for words in names])
    marks = tuple("".join(words[start : len(words) - end]) for words in names)
    return "".join(names[0][:start]), marks, "".join(names[0][len(names[0]) - end :])


def _shared_words(names: list[list[str]]) -> int:
    """Return with how many words they all start."""
    return len(list(takewhile(lambda words: len(set(words)) == 1, zip(*names, strict=False))))
