"""One row of a comparison: a picture, its regions and their scores."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from mshi_desktop.arrays import Array, Labels
from mshi_desktop.core.levels.working import Window
from mshi_desktop.core.result import Result


class Score(NamedTuple):
    key: str
    title: str
    unit: str
    format: str
    help: str


SCORES = (
    Score("regions", "Regions", "", ",.0f", "The original's are its zones of one value."),
    Score("time", "Time", "s", ".3f", "From the pixels to the regions, with nothing reused."),
    Score("image_entropy", "Image entropy", "bits", ".2f", "The entropy of the picture shown."),
    Score("ned", "NED", "bits", ".2f", "The entropy of its difference from the original."),
    Score("region_entropy", "Region entropy", "bits", ".2f", "What the regions lose of the image."),
    Score("layout_entropy", "Layout entropy", "bits", ".2f", "The cost of describing the regions."),
    Score(
        "entropy_sum",
        "Sum",
        "bits",
        ".2f",
        "Region and layout entropy together. Less is not better: nothing beats one region.",
    ),
    Score("dice", "Dice", "", ".3f", "Of the classes or regions that lie mostly on objects."),
    Score("jaccard", "Jaccard", "", ".3f", "Of the classes or regions that lie mostly on objects."),
    Score(
        "covering", "Covering", "", ".3f", "How well each reference region is matched: 1 is best."
    ),
    Score("rand", "Rand index", "", ".3f", "The share of pixel pairs that agree: 1 is best."),
    Score("variation", "Variation", "bits", ".3f", "The variation of information: 0 is best."),
)


@dataclass(frozen=True, eq=False)
class Contender:
    picture: Callable[[Window], Array]
    """Gives the file's values in a window."""
    labels: Labels = field(repr=False)
    """Regions from 1, and 0 where not valid."""
    scores: Mapping[str, float]
    """By the keys of `SCORES`. One that does not apply is absent."""
    outlined: bool = False
    """Whether it shows region means, which need outlines."""
    result: Result | None = field(default=None, repr=False)
    tree: Array | None = field(default=None, repr=False)
    """(2, cuts): the layout entropy and the region entropy along its merge tree."""

    @property
    def classes(self) -> Labels | None:
        """Each pixel's class, if its regions are the parts of classes."""
        return None if self.outlined or self.result is None else self.result.classes


Comparison = Mapping[str, Contender]
"""By name, in order."""


def scores_in(comparison: Comparison) -> list[Score]:
    """Return the scores that any contender has."""
    return [s for s in SCORES if any(s.key in each.scores for each in comparison.values())]
