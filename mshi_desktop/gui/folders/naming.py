"""Short names for thumbnails. A microscope's files differ only somewhere in the middle."""

import re
from collections import Counter
from collections.abc import Collection
from pathlib import PurePosixPath

WORD = re.compile(r"[^\W_]+")
USUAL_SHARE = 0.8


def usual_words(names: Collection[str]) -> set[str]:
    """Return the words that nearly all of these files have in their names."""
    counts = Counter(word for name in names for word in {*WORD.findall(PurePosixPath(name).stem)})
    return {word for word, count in counts.items() if count >= USUAL_SHARE * len(names)}


def telling_part(name: str, usual: set[str]) -> str:
    """Return a file's stem without the usual words at its ends.

    >>> telling_part("day 2/HeLa_well_B07_w1.tif", {"HeLa", "well", "w1"})
    '…B07…'
    """
    stem = PurePosixPath(name).stem
    if not (own := [found for found in WORD.finditer(stem) if found[0] not in usual]):
        return stem
    start, stop = own[0].start(), own[-1].end()
    return "…" * (start > 0) + stem[start:stop] + "…" * (stop < len(stem))
