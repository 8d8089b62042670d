"""MSHi: repeat the mean shift filter until a pass changes little."""

from collections.abc import Mapping, Sequence
from typing import Literal, Self

from mshi_desktop import algorithms
from mshi_desktop.core.gradual import canvas
from mshi_desktop.core.levels.spaces import Space
from mshi_desktop.core.levels.working import Working
from mshi_desktop.core.method import ENTROPY, STOPPING, Ending, Gauge, Method, Quantity, State
from mshi_desktop.core.settings import VALUE_UNIT, Look, setting
from mshi_desktop.hooks import Tick

# Finer levels would keep a run going for many passes, over changes too small to see.
LEVELS_A_RADIUS = 8

NED = Quantity("ned", "NED", "bits")
ABSOLUTE_DIFFERENCE = Quantity("absolute-difference", "Absolute difference", "bits")
ENTROPY_CHANGE = Quantity("entropy-change", "Entropy change", "bits")
PUBLISHED_THRESHOLDS = {NED: 0.9, ABSOLUTE_DIFFERENCE: 0.75, ENTROPY_CHANGE: 0.0175}
RULES = {rule.key: rule for rule in PUBLISHED_THRESHOLDS}


class Mshi(Method):
    """The mean shift iterative algorithm."""

    name = "mshi"
    title = "MSHi"
    step_words = ("pass", "passes")
    quantities = tuple(RULES.values())

    spatial_radius: int = setting(
        6,
        Look(
            "Spatial radius",
            "How far each pixel looks for similar ones. Larger gives broader patches, more slowly.",
            unit="px",
            slider=(1, 30),
        ),
        ge=1,
    )
    range_radius: float | None = setting(
        None,
        Look(
            "Range radius",
            "How different two values may be and still blend. Edges weaker than this fade away. "
            "Automatic takes it from the image's noise and contrast.",
            unit=VALUE_UNIT,
            slider=(1 / 8, 8),
        ),
        gt=0,
    )
    stop_rule: Literal["ned", "absolute-difference", "entropy-change"] = setting(
        "ned",
        Look(
            "Rule",
            "What is measured after each pass: the entropy of what it changed (the natural entropy "
            "distance, NED), the same without signs, or how much the image's entropy moved.",
            group=STOPPING,
            titles={key: rule.title for key, rule in RULES.items()},
            resets=("stop_threshold",),
        ),
    )
    stop_threshold: float | None = setting(
        None,
        Look(
            "Threshold",
            "The run stops once the rule is at or below this. Automatic is the published value.",
            unit="bits",
            group=STOPPING,
        ),
        ge=0,
    )
    max_passes: int = setting(
        100,
        Look("Limit", "The run stops here even if the rule is not met.", "passes", STOPPING),
        ge=1,
    )

    def resolved(self, space: Space) -> Self:
        radius = self.range_radius or space.natural_radius
        return self.changed(range_radius=radius, stop_threshold=self.gauge().threshold)

    def grid_step(self, space: Space) -> float:
        assert self.range_radius
        return self.range_radius / LEVELS_A_RADIUS

    def advance(self, working: Working, state: State, tick: Tick) -> State:
        assert self.range_radius
        valid, radius = working.image.valid, working.in_levels(self.range_radius)
        out, trail = canvas(state, tick), state.carried or algorithms.Trail()
        algorithms.filter_levels(state.levels, valid, self.spatial_radius, radius, tick, out, trail)
        size, ending = working.grid.size, algorithms.held(tick, 1.0)
        changes, gains = algorithms.change_counts(
            out, state.levels, valid, size, ending, trail.changed
        )
        counts = working.counts(out) if state.counts is None else state.counts + gains
        entropy = algorithms.entropy_of_counts
        quantities = {
            NED.key: entropy(algorithms.fold_ring(changes)),
            ABSOLUTE_DIFFERENCE.key: entropy(algorithms.fold_absolute(changes)),
            ENTROPY_CHANGE.key: abs(entropy(counts) - state.quantities[ENTROPY.key]),
        }
        return State(out, quantities=quantities, counts=counts, carried=trail)

    def gauge(self) -> Gauge:
        rule = RULES[self.stop_rule]
        fixed = self.stop_threshold
        return Gauge(rule, PUBLISHED_THRESHOLDS[rule] if fixed is None else fixed, "stop_threshold")

    def ending(self, history: Sequence[Mapping[str, float]]) -> Ending | None:
        passes, gauge = len(history) - 1, self.gauge()
        if passes == 0:
            return None
        value = history[-1][gauge.quantity.key]
        reading = f"{gauge.quantity.title} {value:.3g}"
        if value <= gauge.threshold:
            message = f"Stopped after {self.counted(passes)}: {reading} ≤ {gauge.threshold:g}"
            return Ending("converged", message)
        if passes >= self.max_passes:
            message = (
                f"Reached the limit of {self.counted(passes)}: {reading} > {gauge.threshold:g}"
            )
            return Ending("limit", message)
        return None
