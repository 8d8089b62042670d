"""The picture under the overlays: the input, a step, or what a step changed."""

from dataclasses import dataclass

import numpy as np

from mshi_desktop.arrays import Array, Levels, with_channels
from mshi_desktop.core.history import History
from mshi_desktop.core.levels.working import Window
from mshi_desktop.core.regions.cut import Cut
from mshi_desktop.drawing.palette import HEAT, ramp
from mshi_desktop.drawing.scene import Scene
from mshi_desktop.drawing.tones import shade
from mshi_desktop.drawing.viewport import Raster, Viewport
from mshi_desktop.hooks import Tick


@dataclass(frozen=True, eq=False)
class Picture:
    raster: Raster
    values: Array
    """(rows, columns, channels): the file's values behind the raster's pixels."""
    provisional: bool = False
    """Whether it comes from a preview that is coarser than the viewport."""


def picture_key(scene: Scene, viewport: Viewport) -> tuple[object, ...]:
    """Return what decides the picture, so that an unchanged one need not be drawn again."""
    step = _step_shown(scene)
    history = scene.result.history if scene.result and _needs_run(scene, step) else None
    changes = scene.changes and (scene.position, scene.cut)
    window = viewport.window(scene.image.shape)
    return (
        scene.image,
        scene.tones,
        scene.draft or scene.filling or (history, step, changes),
        window,
    )


def draw_picture(scene: Scene, viewport: Viewport, tick: Tick | None = None) -> Picture:
    """Draw the part of the picture that is in view.

    Args:
        tick: if given, steps that were dropped are computed again; if not, their previews serve.
    """
    image, step = scene.image, _step_shown(scene)
    window = sharp = viewport.window(image.shape)
    pixels, change = image.pixels[window], None
    record = scene.result.history.records[step] if scene.result and not scene.changes else None
    if palette := scene.draft or (record and record.palette):
        pixels = palette.pixels(window)
    elif scene.result and scene.filling:
        pixels = scene.result.history.working.pixels(scene.filling.levels[window].copy(), window)
    elif scene.result and not (step or scene.changes) and _needs_run(scene, step):
        pixels = scene.result.history.working.image.pixels[window]
    elif scene.result and step:
        history = scene.result.history
        wanted = (step - 1, step) if scene.changes else (step,)
        (*before, levels), window = _read(history, wanted, viewport, tick)
        pixels = history.working.pixels(levels, window)
        change = _distances(before[0], levels) if before else None
    elif scene.changes:
        change = _merge_change(scene, window)

    values, valid = with_channels(pixels), image.valid[window]
    if change is None or scene.result is None:
        rgba = shade(values, valid, image, scene.tones)
    else:
        working = scene.result.history.working
        rgba = _heat(change / working.in_levels(working.space.natural_radius)) * valid[..., None]
    rows, columns = window
    return Picture(
        Raster(rgba, columns.start, rows.start, rows.step), values, rows.step > sharp[0].step
    )


def _needs_run(scene: Scene, step: int) -> bool:
    return bool(step or scene.changes or (scene.result and scene.result.earlier and not scene.cut))


def _step_shown(scene: Scene) -> int:
    """Regions are drawn over the input, unless they are its classes."""
    return 0 if scene.cut and (scene.changes or not scene.sorted) else scene.position.step


def _read(
    history: History, steps: tuple[int, ...], viewport: Viewport, tick: Tick | None
) -> tuple[list[Levels], Window]:
    """Return the same window of several steps, as finely as all of them allow."""
    found = [
        (history.state(step, tick).levels, 1) if tick else history.at_hand(step) for step in steps
    ]
    window = viewport.window(history.working.image.shape, max(stride for _, stride in found))

    def part(levels: Levels, stride: int) -> Levels:
        rows, columns = (
            slice(s.start // stride, -(-s.stop // stride), s.step // stride) for s in window
        )
        return levels[rows, columns]

    return [part(*each) for each in found], window


def _merge_change(scene: Scene, window: Window) -> Array:
    """Return how far the latest merge moved each pixel's mean; nothing, at the input."""
    cut = scene.cut
    if cut is None or cut.merges == 0:
        return np.zeros(scene.image.valid[window].shape)
    before = Cut(cut.regions, cut.merges - 1)
    moved = _distances(before.means[before.lookup], cut.means[cut.lookup])
    return moved[cut.regions.hierarchy.base[window]]


def _distances(first: Levels, second: Levels) -> Array:
    differences = np.subtract(first, second, dtype=np.float32)
    return np.sqrt(np.einsum("...c,...c", differences, differences))


def _heat(shares: Array) -> Array:
    """Colour changes on one scale for all steps. The root keeps a change of one level visible."""
    table = np.full((256, 4), 255, np.uint8)
    table[:, :3] = ramp(HEAT, np.linspace(0, 1, 256))
    return table[(np.sqrt(np.minimum(shares, 1)) * 255).astype(np.uint8)]
