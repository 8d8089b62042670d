"""What a method must provide. Nothing outside `methods/` asks which one ran."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, Literal, Self

import numpy as np

from mshi_desktop import algorithms
from mshi_desktop.arrays import Array, Labels, Levels
from mshi_desktop.core.levels.spaces import Space
from mshi_desktop.core.levels.working import WHOLE, Working
from mshi_desktop.core.settings import Settings
from mshi_desktop.core.sorting.palette import Palette
from mshi_desktop.core.views import Views
from mshi_desktop.hooks import Tick, no_tick

STOPPING = "Stopping"
"""The group of the settings that decide where a run ends, but not what its steps are."""


@dataclass(frozen=True)
class Quantity:
    """A number that a method records at its steps."""

    key: str
    title: str
    unit: str


ENTROPY = Quantity("entropy", "Image entropy", "bits")
"""The run loop records this one, whatever the method."""


@dataclass(frozen=True)
class Gauge:
    """The quantity that a run watches, and the setting that holds its threshold."""

    quantity: Quantity
    threshold: float
    setting: str


@dataclass(frozen=True)
class Ending:
    """Why a run ended."""

    reason: Literal["converged", "limit", "cancelled"]
    message: str


@dataclass(frozen=True)
class State:
    """A method's whole state after a step: enough to compute the next one."""

    picture: Levels | Palette
    """The step's picture, or how to paint it."""
    memory: Any = None
    """Whatever else the next step needs. It is kept for every step, so it must be small."""
    quantities: Mapping[str, float] = field(default_factory=dict)
    counts: Array | None = None
    """The picture's histogram, if the method has counted it anyway."""
    carried: Any = None
    """What only makes the next step faster. It may be large, since it is handed on and not kept."""

    @property
    def palette(self) -> Palette | None:
        return self.picture if isinstance(self.picture, Palette) else None

    @property
    def levels(self) -> Levels:
        return self.picture.levels() if isinstance(self.picture, Palette) else self.picture


class Method(Settings):
    """A method's parameters, and how it gets from one step to the next. It is deterministic."""

    name: ClassVar[str]
    title: ClassVar[str]
    step_words: ClassVar[tuple[str, str]] = ("step", "steps")
    quantities: ClassVar[tuple[Quantity, ...]] = ()
    """Unless there is a gauge, the first is the method's own curve."""
    rank: ClassVar[int] = 0
    """Its place in the menu."""
    research: ClassVar[bool] = False
    """Whether it is listed under More methods."""
    sorts: ClassVar[bool] = False
    """Whether its steps have classes."""
    colour_space: ClassVar[str] = "lab"
    """Where it compares a photograph's colours, unless the recipe says."""
    starts: ClassVar[Mapping[str, object]] = {}
    """Its own defaults for the region settings."""

    def resolved(self, space: Space) -> Self:
        """Return a copy whose automatic values are chosen for this image."""
        return self

    def grid_step(self, space: Space) -> float:
        """Return the coarsest working level that this method can accept, in the space's unit."""
        return 0.0

    @abstractmethod
    def advance(self, working: Working, state: State, tick: Tick) -> State:
        """Compute the next step. `state.quantities` include the entropy."""

    @abstractmethod
    def ending(self, history: Sequence[Mapping[str, float]]) -> Ending | None:
        """Tell from the quantities alone, the input's first, whether the last step ends the run."""

    def gauge(self) -> Gauge | None:
        """Return the threshold that `ending` tests, if there is one to draw and drag."""
        return None

    def zones(self, working: Working, state: State) -> Labels:
        """Return the connected zones that regions are built from."""
        if state.palette:  # Two classes may round to the same levels.
            classes = state.palette.sort(WHOLE, no_tick).astype(np.uint16)
            return algorithms.flat_zones(classes[..., np.newaxis], working.image.valid)
        return algorithms.flat_zones(state.levels, working.image.valid)

    def views(self, working: Working, state: State) -> Views:
        """Return what else there is to show of a step, the input included. Only viewers ask."""
        return Views()

    def draft(self, working: Working) -> Palette | None:
        """Return the outcome, if it takes no pass over the image: it then follows a drag live."""
        return None

    def course(self) -> tuple[Any, ...]:
        """Return what decides the steps. Runs of one course share them, wherever they stop."""
        names = [option.name for option in self.options() if option.look.group != STOPPING]
        return (self.name, *(getattr(self, name) for name in names))

    def stage(self, step: int) -> str:
        """Return what the progress says while this step, from 1, is computed."""
        return f"{self.step_words[0].title()} {step}"

    def counted(self, steps: int) -> str:
        """Return "1 pass" or "6 passes", in this method's words."""
        return f"{steps} {self.step_words[steps != 1]}"
