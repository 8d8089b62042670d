"""What a page of a lesson sets up, and what it finds. Its words are in resources/lessons."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from mshi_desktop.core.image import Image
from mshi_desktop.core.probe import Pixel
from mshi_desktop.core.regions.cut import Cut
from mshi_desktop.core.result import Result
from mshi_desktop.drawing.plots.panels import Panel
from mshi_desktop.drawing.scene import Scene

Knobs = Mapping[str, Any]
Place = Literal["original", "last step", "base regions", "means", "result"]


class Knob(NamedTuple):
    """A whole number that the learner changes. The page's words may name each of its values."""

    low: int
    high: int
    start: int
    revealed: int | None = None
    """Its value once the question is answered, if that is another."""


@dataclass(frozen=True)
class Situation:
    """Everything that a page's numbers depend on."""

    image: Image
    """The sample or the learner's own, as the page has prepared it."""
    source: Image
    """The same before that."""
    knobs: Knobs
    answered: bool
    scene: Scene
    """What the window shows."""
    pixel: Pixel | None = None
    """Where the probe is."""

    @property
    def result(self) -> Result:
        assert self.scene.result
        return self.scene.result

    @property
    def cut(self) -> Cut:
        """The regions in view or, among the steps, those at Detail."""
        return self.scene.cut or self.result.cut_at()


@dataclass(frozen=True)
class Findings:
    numbers: Mapping[str, Any]
    """By the names that the page's words use."""
    panels: Sequence[Panel] = ()
    right: int = 0
    """Which of the choices is right for this image."""
    pixel: Pixel | None = None
    """Where the probe should be."""


@dataclass(frozen=True)
class Live:
    """How a page sets up the image panel, the timeline and the docks."""

    settings: Callable[[Image, Knobs], Mapping[str, Any]] = lambda _image, _knobs: {}
    """The arguments of `recipe_for`."""
    docks: tuple[str, ...] = ()
    overlays: Mapping[str, float] = field(default_factory=dict)
    start: Place = "result"
    revealed: Place | Literal["play"] | None = None
    probing: bool = False
    prepare: Callable[[Image], Image] = lambda image: image


@dataclass(frozen=True)
class Page:
    study: Callable[[Situation], Findings]
    """It runs on a worker whenever the situation changes. Its name is the key of the words."""
    sample: str = "camera"
    knobs: Mapping[str, Knob] = field(default_factory=dict)
    """An animation turns the first, or plays the timeline of a live page that has none."""
    live: Live | None = None
    """Without it, the page's panels take the middle of the window."""
    press: Callable[[Knobs, int, float, float], Knobs] | None = None
    """Gives the knobs that a press changes, from the panel's index and x and y."""

    @property
    def key(self) -> str:
        return self.study.__name__
