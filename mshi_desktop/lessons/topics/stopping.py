"""When to stop."""

from functools import lru_cache
from typing import Any

import numpy as np

from mshi_desktop.arrays import Array, with_channels
from mshi_desktop.core.image import Image
from mshi_desktop.core.result import Result
from mshi_desktop.core.run import run
from mshi_desktop.drawing.palette import GREEN
from mshi_desktop.drawing.plots.panels import Axis, Chart, Guide, Panel, Plate, Series
from mshi_desktop.drawing.tones import Tones, shade
from mshi_desktop.lessons.materials import Grey, dot, eight_bit, reduced, whole_ticks
from mshi_desktop.lessons.page import Findings, Knob, Page, Situation
from mshi_desktop.methods import recipe_for
from mshi_desktop.methods.mshi import PUBLISHED_THRESHOLDS

MOST_PASSES, FEW_PASSES = 60, 8
THRESHOLDS = (0.9, 0.5, 0.1, 0.05, 0.01)
LEAST_SHOWN = 1e-4
COLOURS = ("accent", "contrast", GREEN)
GAP_RADIUS = 12


def _run(image: Image, passes: int, **settings: Any) -> Result:
    recipe = recipe_for("mshi", "published", stop_threshold=0, max_passes=passes, **settings)
    return run(image, recipe, tree=False)


@lru_cache(maxsize=1)
def _long_run(image: Image) -> Result:
    return _run(eight_bit(reduced(image, 256)), MOST_PASSES, range_radius=15)


def _stop(result: Result, rule: str, threshold: float) -> int:
    """Return the pass at which the rule would have ended the run."""
    method = result.used.method.changed(stop_rule=rule, stop_threshold=threshold)
    history = [step.quantities for step in result.steps]
    return next(last for last in range(len(history)) if method.ending(history[: last + 1]))


def _curve(result: Result, key: str) -> tuple[Array, Array]:
    values = [step.quantities[key] for step in result.steps[1:]]
    return np.arange(1, len(values) + 1), np.maximum(values, LEAST_SHOWN)


def _chart(title: str, result: Result, series: list[Series], guides: list[Guide]) -> Chart:
    bits = Axis("change (bits)", (LEAST_SHOWN / 1.5, 10), log=True)
    return Chart(
        title, whole_ticks("pass (number)", result.last), bits, tuple(series), tuple(guides)
    )


def rules(now: Situation) -> Findings:
    result, series, stops = _long_run(now.image), [], []
    for (rule, threshold), colour in zip(PUBLISHED_THRESHOLDS.items(), COLOURS, strict=True):
        (x, y), stop = _curve(result, rule.key), _stop(result, rule.key, threshold)
        shown = slice(now.knobs["passes"])
        series += [Series("line", x[shown], y[shown], colour, f"{rule.title}, to {threshold:g}")]
        series += [dot(stop, y[stop - 1], colour)] * (stop <= now.knobs["passes"])
        stops.append(stop)
    last = min(now.knobs["passes"], result.last)
    panels = _chart("The three rules", result, series, []), _picture(result, last, f"Pass {last}")
    numbers = dict(zip(("ned", "absolute", "change"), stops, strict=True))
    return Findings(numbers, panels, 3 if stops.count(min(stops)) > 1 else int(np.argmin(stops)))


def _picture(result: Result, last: int, title: str, caption: str = "") -> Plate:
    image, pixels = result.image, with_channels(result.steps[last].pixels)
    return Plate(title, shade(pixels, image.valid, image, Tones.of(image)), caption)


def sweep(now: Situation) -> Findings:
    result, rule = _long_run(now.image), list(PUBLISHED_THRESHOLDS)[now.knobs["rule"]]
    stops = [_stop(result, rule.key, threshold) for threshold in THRESHOLDS]
    x, y = _curve(result, rule.key)
    panels: list[Panel] = []
    for threshold, stop in zip(THRESHOLDS, stops, strict=True):
        passes = "over " * int(y[stop - 1] > threshold) + result.used.method.counted(stop)
        caption = f"{passes}, {result.steps[stop].entropy:.2f} bits" * now.answered
        panels.append(_picture(result, stop, f"Threshold {threshold:g}", caption))
    guides = [Guide(threshold, upright=False, colour="faint") for threshold in THRESHOLDS]
    panels.append(_chart(rule.title, result, [Series("line", x, y)] * now.answered, guides))
    loose, strict = (_stop(result, "ned", threshold) for threshold in (0.9, 0.1))
    first, second = result.steps[loose].entropy, result.steps[strict].entropy
    numbers = {
        "loose": loose,
        "strict": strict,
        "limit": MOST_PASSES,
        "first": first,
        "second": second,
    }
    return Findings(numbers, panels, int(strict > 2 * loose))


def rising(now: Situation) -> Findings:
    radius = now.knobs["radius"]
    result = _run(eight_bit(now.image), FEW_PASSES, spatial_radius=4, range_radius=radius)
    bits = np.array([step.entropy for step in result.steps])
    x, rises = np.arange(len(bits)), np.flatnonzero(np.diff(bits) > 0) + 1
    series = (
        Series("line", x, bits),
        Series("dots", x[rises], bits[rises], "contrast", "a rise" * bool(len(rises)), 1.7),
    )
    axes = whole_ticks("pass (number)", FEW_PASSES), Axis("image entropy (bits)")
    chart = Chart("Entropy", *axes, series if now.answered else (dot(0, bits[0]),))
    numbers = {"before": bits[0], "after": bits[1], "trend": 1 + np.sign(bits[1] - bits[0])}
    return Findings(numbers, (_picture(result, 1, "After one pass"), chart), right=1)


def stuck(now: Situation) -> Findings:
    gap = now.knobs["gap"]
    halves = np.repeat([[110] * 24 + [110 + gap] * 24], 32, axis=0).astype(np.uint8)
    result = _run(Image.from_array(halves), 1000, range_radius=GAP_RADIUS)
    end, columns = result.steps[-1].pixels, np.arange(halves.shape[1] + 1)
    series = (
        Series("steps", columns, halves[0], "faint", "at first", 4),
        *[Series("steps", columns, end[0], "accent", "at the end", 2)] * now.answered,
    )
    panels = (
        Grey.whole(end if now.answered else halves).plate("Two halves"),
        Chart("Along a row", Axis("column (px)"), Axis("grey (level)", (105, 155)), series),
    )
    numbers = {
        "radius": GAP_RADIUS,
        "changed": int((end != halves).sum()),
        "bits": result.steps[-1].entropy,
    }
    return Findings(numbers, panels, right=2)


PAGES = (
    Page(rules, "astronaut", {"passes": Knob(1, MOST_PASSES, 1, revealed=MOST_PASSES)}),
    Page(sweep, "astronaut", {"rule": Knob(0, 2, 0)}),
    Page(rising, "astronaut", {"radius": Knob(2, 60, 40)}),
    Page(stuck, knobs={"gap": Knob(1, 40, 20)}),
)
