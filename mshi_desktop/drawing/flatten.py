"""A whole scene as one picture, for files."""

from collections.abc import Callable

import numpy as np

from mshi_desktop.arrays import Array
from mshi_desktop.drawing.overlays.marks import draw_marks
from mshi_desktop.drawing.overlays.overlay import draw_overlay
from mshi_desktop.drawing.overlays.sheet import Sheet
from mshi_desktop.drawing.picture import draw_picture
from mshi_desktop.drawing.scene import Scene
from mshi_desktop.drawing.viewport import Viewport
from mshi_desktop.hooks import no_tick

POINTS_ACROSS = 1200  # Lines are as thick as they would be on a screen of this size.


def stride_for(shape: tuple[int, int], most: int) -> int:
    """Return the least stride that brings an image's longer side down to `most` dots."""
    return -(-max(shape) // most)


def flattened(scene: Scene, stride: int = 1, more: Callable[[Sheet], None] | None = None) -> Array:
    """Return the picture with its overlays: RGB, or RGBA if some is invalid.

    Args:
        stride: how many pixels go to a dot's side; 1 is full resolution.
        more: draws on a sheet above everything else.
    """
    shape = scene.image.shape
    viewport = Viewport.whole(shape, 1 / stride, max(1, max(shape) / stride / POINTS_ACROSS))
    rgba = draw_picture(scene, viewport, no_tick).raster.rgba
    overlays = [draw_overlay(scene, viewport), draw_marks(scene, viewport)]
    if more and (sheet := Sheet(viewport, shape)).canvas.size:
        more(sheet)
        overlays.append(sheet.finish([]))
    for overlay in filter(None, overlays):
        _lay_over(rgba, overlay.raster.rgba)
    return rgba[..., :3] if scene.image.valid.all() else rgba


def _lay_over(rgba: Array, sheet: Array) -> None:
    under = rgba[: sheet.shape[0], : sheet.shape[1]]  # A stride may leave the sheet a dot short.
    drawn = np.nonzero((sheet[..., 3] > 0) & (under[..., 3] > 0))
    above = sheet[drawn]
    under[drawn] = above + under[drawn].astype(np.uint16) * (255 - above[:, 3:]) // 255
