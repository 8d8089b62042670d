"""What a segmentation loses."""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from mshi_desktop.arrays import with_channels
from mshi_desktop.core.comparing.contender import Contender
from mshi_desktop.core.comparing.judge import Judge
from mshi_desktop.core.image import Image
from mshi_desktop.core.levels.working import WHOLE
from mshi_desktop.drawing.plots.comparison import plane_chart, plate
from mshi_desktop.drawing.plots.panels import Axis, Chart, Plate, Series
from mshi_desktop.drawing.tones import Tones
from mshi_desktop.lessons.materials import eight_bit, reduced
from mshi_desktop.lessons.page import Findings, Knob, Page, Situation
from mshi_desktop.methods import COMPARED, METHODS, recipe_for

SIDE = 320
MOST_REGIONS = 1000


@lru_cache(maxsize=1)
def _judge(image: Image) -> tuple[Judge, Contender]:
    judge = Judge(eight_bit(reduced(image, SIDE)))
    return judge, judge.original()


@lru_cache(maxsize=8)
def _contender(image: Image, method: str, classes: int = 0) -> Contender:
    recipe = recipe_for(method)
    return _judge(image)[0].run(recipe.changed(classes=classes) if classes else recipe)


def _cut(now: Situation) -> Contender:
    """Return MSHi's regions, at a count that the knob sets on a logarithmic scale."""
    whole = _contender(now.image, "mshi")
    assert whole.result
    labels = whole.result.cut(regions=round(MOST_REGIONS ** (now.knobs["fineness"] / 100)))
    return replace(_judge(now.image)[0].of_labels(labels), tree=whole.tree)


def _plate(name: str, contender: Contender, now: Situation) -> Plate:
    image = _judge(now.image)[0].image
    return plate(name, contender, image, Tones.of(image), 2 * SIDE)


def channel(now: Situation) -> Findings:
    (judge, original), cut = _judge(now.image), _cut(now)
    sent, lost = original.scores["image_entropy"], cut.scores["region_entropy"]
    error = with_channels(original.picture(WHOLE)).astype(int) - cut.picture(WHOLE)
    rgba = np.dstack([np.broadcast_to(128 + error, (*error.shape[:2], 3)), 255 * judge.valid])
    parts = {
        "sent": (sent, "muted"),
        "through": (sent - lost, "accent"),
        "lost": (lost, "contrast"),
    }
    bars = tuple(
        Series("bars", np.array([place - 0.35, place + 0.35]), np.array([bits]), colour)
        for place, (bits, colour) in enumerate(parts.values())
    )
    axes = (
        Axis("the message (one pixel)", (-0.6, 2.6), ticks=list(enumerate(parts))),
        Axis("information (bits)", (0, 8.3)),
    )
    panels = (
        replace(_plate("Sent", original, now), caption=""),
        replace(_plate("Received", cut, now), caption=""),
        Plate("The difference", rgba.clip(0, 255).astype(np.uint8)),
        Chart("The channel", *axes, bars),
    )
    numbers = {
        "regions": cut.scores["regions"],
        "sent": sent,
        "lost": lost,
        "kept": max(0, sent - lost),
    }
    return Findings(numbers, panels, right=1)


def trade(now: Situation) -> Findings:
    cut = _cut(now)
    assert cut.tree is not None
    chart = plane_chart({"": cut}, named=False, first=1)
    least, layout = float(cut.tree[:, -1].sum()), cut.tree[0]
    level = Series(
        "line",
        np.array([0, least]),
        np.array([least, 0]),
        "faint",
        "the sum of one region",
        dashed=True,
    )
    x, y = Axis(chart.x.name, (-0.3, layout.max() + 1)), Axis(chart.y.name, (0, 8.3))
    chart = replace(chart, x=x, y=y, series=(*[level] * now.answered, *chart.series))
    numbers = {**cut.scores, "one": _judge(now.image)[1].scores["image_entropy"]}
    return Findings(numbers, (_plate("The regions", cut, now), chart), right=0)


def methods(now: Situation) -> Findings:
    classes = now.knobs["classes"]
    found = {
        METHODS[name].title: _contender(now.image, name, classes * (name != "mshi"))
        for name in COMPARED
    }
    plates = [_plate(name, each, now) for name, each in found.items()]
    chart = plane_chart(found, first=1)
    chart = chart if now.answered else replace(chart, series=chart.series[:1])
    numbers = {
        f"{name}_{key}": each.scores[f"{key}_entropy"]
        for name, each in zip(COMPARED, found.values(), strict=True)
        for key in ("region", "layout")
    }
    beaten = min(numbers["otsu_region"], numbers["kmeans_region"]) < numbers["mshi_region"] - 0.005
    return Findings(numbers, (*plates, chart), int(beaten))


PAGES = (
    Page(channel, "coffee", {"fineness": Knob(0, 100, 70, revealed=35)}),
    Page(trade, "coffee", {"fineness": Knob(0, 100, 50)}),
    Page(methods, "coffee", {"classes": Knob(2, 8, 4)}),
)
