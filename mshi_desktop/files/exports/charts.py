"""The histogram, the entropy curves and the playback."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from mshi_desktop.core.regions.cut import Cut
from mshi_desktop.core.timeline import Position, Timeline
from mshi_desktop.drawing import words
from mshi_desktop.drawing.flatten import flattened, stride_for
from mshi_desktop.drawing.plots.curves import decline_chart, histogram_charts, rule_chart
from mshi_desktop.drawing.plots.panels import Chart, Panel, Plate
from mshi_desktop.drawing.scene import Scene
from mshi_desktop.files.exports.subject import Subject
from mshi_desktop.files.figures import save_animation, save_figure

MOST_STEP_FRAMES, MERGE_FRAMES = 30, 20
FRAME_SECONDS = 0.4
FRAME_DOTS = 760


def histograms(subject: Subject) -> list[Chart]:
    """Return those of the step on the timeline; of the last step, unless the user went past it."""
    scene = subject.scene
    return histogram_charts(
        subject.result, scene.position.step, scene.cut if scene.browsing else None
    )


def entropy_curves(subject: Subject) -> list[Chart]:
    """Return the decline, with a dot at Detail, and the stopping rule."""
    result = replace(subject.result, regions=subject.regions.regions)
    decline = decline_chart(result, Position(result.last, subject.regions.merges))
    return [chart for chart in (decline, rule_chart(result)) if chart]


def write_histogram(subject: Subject, path: Path) -> None:
    save_figure(histograms(subject), path)


def write_entropy(subject: Subject, path: Path) -> None:
    save_figure(entropy_curves(subject), path)


def frame(subject: Subject, position: Position) -> list[Panel]:
    """Return the picture at a position of the timeline, beside the curve."""
    regions, image = subject.regions.regions, subject.image
    result = replace(subject.result, regions=regions)
    cut = None if position.merges is None else Cut(regions, position.merges)
    scene = Scene(image, subject.scene.tones, result, position, cut, browsing=True)
    pixels = flattened(scene, stride_for(image.shape, FRAME_DOTS))
    return [Plate(words.caption(scene), pixels), decline_chart(result, position)]


def write_playback(subject: Subject, path: Path) -> None:
    timeline = Timeline.of(replace(subject.result, regions=subject.regions.regions))
    steps = np.unique(np.rint(np.linspace(0, timeline.last, MOST_STEP_FRAMES)).astype(int))
    positions = [Position(step) for step in steps.tolist()]
    if timeline.merges:
        places = np.linspace(timeline.start_of_merges, 1, MERGE_FRAMES).tolist()
        positions += dict.fromkeys(map(timeline.position, places))

    def frames() -> Iterator[list[Panel]]:
        for done, position in enumerate(positions):
            subject.tick(done / len(positions))
            yield frame(subject, position)

    save_animation(frames(), path, FRAME_SECONDS)
