"""A page as a figure, or as the frames of an animation."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from mshi_desktop.core.regions.cut import Cut
from mshi_desktop.core.run import run
from mshi_desktop.core.timeline import Position, Timeline
from mshi_desktop.drawing import words
from mshi_desktop.drawing.flatten import flattened
from mshi_desktop.drawing.plots.curves import decline_chart, histogram_charts
from mshi_desktop.drawing.plots.panels import Panel, Plate
from mshi_desktop.lessons.page import Page, Situation
from mshi_desktop.methods import recipe_for

MOST_FRAMES = 32


def figure_of(page: Page, now: Situation) -> list[Panel]:
    """Return the page's own panels, after those of the window that it shows."""
    own, scene = list(page.study(now).panels), replace(now.scene, hovered=0, chosen=None)
    if page.live is None or page.live.probing:
        return own
    pixels = flattened(scene)
    opaque = np.full((*pixels.shape[:2], 4 - pixels.shape[2]), 255, np.uint8)
    panels: list[Panel] = [Plate(words.caption(scene), np.dstack([pixels, opaque]))]
    if "Histogram" in page.live.docks:
        panels += histogram_charts(now.result, scene.position.step, scene.cut)[:1]
    if "Entropy" in page.live.docks:
        panels.append(decline_chart(now.result, scene.position))
    return panels + own


def frames_of(page: Page, now: Situation) -> Iterator[list[Panel]]:
    """Turn the page's knob or, if it has none, play its timeline."""
    for name, knob in page.knobs.items():
        for value in np.unique(np.linspace(knob.low, knob.high, MOST_FRAMES).round()):
            yield figure_of(
                page, _turned(page, replace(now, knobs={**now.knobs, name: int(value)}))
            )
        return
    timeline, regions = Timeline.of(now.result), now.result.regions
    positions = [Position(step) for step in range(timeline.last + 1)]
    positions += map(timeline.position, np.linspace(timeline.start_of_merges, 1, MOST_FRAMES))
    for position in dict.fromkeys(positions):
        cut = Cut(regions, position.merges) if regions and position.merges is not None else None
        edges = now.result.steps[position.step].views().edges
        scene = replace(now.scene, position=position, cut=cut, browsing=True, edges=edges)
        yield figure_of(page, replace(now, scene=scene))


def _turned(page: Page, now: Situation) -> Situation:
    """Run again if the knobs decide the settings, as the window would."""
    if page.live is None:
        return now
    recipe = recipe_for(**page.live.settings(now.image, now.knobs))
    if recipe == now.result.recipe:
        return now
    result = run(now.image, recipe, previous=now.result)
    cut = result.cut_at()
    scene = replace(now.scene, result=result, cut=cut, position=Position(result.last, cut.merges))
    return replace(now, scene=scene)
