"""A whole scene as one picture, for files."""

import numpy as np

from mshi_desktop.arrays import Array
from mshi_desktop.drawing.overlays.marks import draw_marks
from mshi_desktop.drawing.overlays.overlay import draw_overlay
from mshi_desktop.drawing.picture import draw_picture
from mshi_desktop.drawing.scene import Scene
from mshi_desktop.drawing.viewport import Viewport
from mshi_desktop.hooks import no_tick

POINTS_ACROSS = 1200  # Lines are as thick as they would be on a screen of this size.


def flattened(scene: Scene) -> Array:
    """Return the picture with its overlays, at full resolution: RGB, or RGBA if some is invalid."""
    shape = scene.image.shape
    viewport = Viewport.whole(shape, point=max(1, max(shape) / POINTS_ACROSS))
    rgba = draw_picture(scene, viewport, no_tick).raster.rgba
    for overlay in filter(None, [draw_overlay(scene, viewport), draw_marks(scene, viewport)]):
        drawn = (overlay.raster.rgba[..., 3] > 0) & scene.image.valid
        above = overlay.raster.rgba[drawn]
        rgba[drawn] = above + rgba[drawn].astype(np.uint16) * (255 - above[:, 3:]) // 255
    return rgba[..., :3] if scene.image.valid.all() else rgba
