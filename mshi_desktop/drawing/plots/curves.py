"""The histogram and the entropy curves as charts that stand on their own, for figures."""

import numpy as np

from mshi_desktop.core.regions.cut import Cut
from mshi_desktop.core.result import Result
from mshi_desktop.core.timeline import Position, Timeline
from mshi_desktop.drawing import words
from mshi_desktop.drawing.palette import LIGHT, curve_colour
from mshi_desktop.drawing.plots.charts import (
    Bars,
    decline,
    entropy_at,
    histogram,
    round_numbers,
    value_histogram,
)
from mshi_desktop.drawing.plots.panels import Axis, Chart, Guide, Series
from mshi_desktop.drawing.plots.views import own_curve
from mshi_desktop.drawing.scene import shows_merges

BINS = 128
MOST_CHANNELS = 12
MOST_DOTS = 30
MOST_NAMED_THRESHOLDS = 6
LEAST_SHOWN = 1e-5  # A rule's axis is logarithmic, so 0 is drawn here.


def histogram_charts(result: Result, step: int, cut: Cut | None = None) -> list[Chart]:
    """Return a chart for each channel, with the original behind a step or a cut's means."""
    history, method = result.history, result.used.method
    if thresholds := result.steps[step].views().thresholds:
        bars = value_histogram(thresholds, 2 * BINS)
        named = len(thresholds.at) <= MOST_NAMED_THRESHOLDS
        ends = [end for each in thresholds.intervals for end in each[:2]] or thresholds.at
        guides = tuple(
            Guide(at, words.number(at) * named, colour="contrast")
            for at in ends
            if bars.edges[0] <= at <= bars.edges[-1]
        )
        series = tuple(Series(kind, bars.edges, bars.original) for kind in ("bars", "steps"))
        y = Axis("pixels (%)", (0, 1.15 * bars.original.max()))
        return [Chart("Histogram", Axis(f"{thresholds.name} value"), y, series, guides)]
    merged = cut and shows_merges(cut, result)
    counts = cut.counts if cut and merged else history.records[step].counts
    name = words.regions(cut.count) if cut and merged else f"{method.step_words[0]} {step}"
    channels = histogram(history.working, history.records[0].counts, counts, BINS)[:MOST_CHANNELS]
    unit = history.working.space.unit

    def chart(index: int, bars: Bars) -> Chart:
        colour, first = curve_colour(bars.name, index, LIGHT), index == 0
        series = [Series("bars", bars.edges, bars.original, colour, "original" * first)]
        if step or merged:
            series.append(Series("steps", bars.edges, bars.current, colour, name * first))
        return Chart(
            f"Histogram of {bars.name}" if len(channels) > 1 else "Histogram",
            Axis(f"value ({unit})" if unit else "value"),
            Axis("pixels (%)", (0, 1.15 * max(bars.original.max(), bars.current.max()))),
            tuple(series),
        )

    return [chart(index, bars) for index, bars in enumerate(channels)]


def decline_chart(result: Result, position: Position) -> Chart:
    """Return the image's entropy along the whole timeline, with a dot at one position."""
    curve, timeline = decline(result), Timeline.of(result)
    x = np.concatenate([curve.step_places, curve.merge_places])
    y = np.concatenate([curve.step_entropies, curve.merge_entropies])
    place, bits = timeline.place(position), entropy_at(result, position)
    left = timeline.base_count - (position.merges or 0)
    series = [Series("area", x, y)]
    if result.last < MOST_DOTS:
        series.append(Series("dots", curve.step_places, curve.step_entropies))
    series.append(Series("dots", np.array([place]), np.array([bits]), "text", size=1.6))
    steps, divide = result.used.method.step_words[1], timeline.start_of_merges
    return Chart(
        f"Entropy: {bits:.2f} bits"
        + f" with {words.regions(left)}" * (position.merges is not None),
        Axis(
            f"{steps}, then regions left" if timeline.merges else steps,
            (-0.02, 1.02),
            ticks=curve.ticks,
        ),
        Axis("entropy (bits a pixel)", (0, 1.15 * max(y.max(), 1))),
        tuple(series),
        (Guide(divide - timeline.step_length / 2),) * (timeline.merges > 0),
    )


def rule_chart(result: Result) -> Chart | None:
    """Return the quantity that stopped the run, or else the method's own curve, if it has one."""
    method = result.used.method
    if (gauge := method.gauge()) is None or result.last == 0:
        return own_curve(result, result.last)
    x = np.arange(1, result.last + 1)
    y = np.maximum([step.quantities[gauge.quantity.key] for step in result.steps[1:]], LEAST_SHOWN)
    level = max(gauge.threshold, LEAST_SHOWN)
    ticks = [(float(n), str(n)) for n in round_numbers(result.last, 8)]
    kinds = ("line", "dots") if result.last < MOST_DOTS else ("line",)
    return Chart(
        "Stopping rule",
        Axis(method.step_words[0], (0, 1.04 * result.last + 0.1), ticks=ticks),
        Axis(
            f"{gauge.quantity.title} ({gauge.quantity.unit})",
            (min(level, y.min()) / 2.5, max(level, y.max()) * 1.8),
            log=True,
        ),
        tuple(Series(kind, x, y, "contrast") for kind in kinds),  # type: ignore[arg-type]
        (Guide(level, f"stop at {gauge.threshold:g}", upright=False),),
    )
