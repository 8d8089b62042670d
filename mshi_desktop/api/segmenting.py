"""Segment an image, or find its objects."""

from collections.abc import Callable
from typing import Any

from mshi_desktop.api.sources import Source, as_image, split_reading
from mshi_desktop.arrays import Labels
from mshi_desktop.core.objects.finding import FindSettings, find
from mshi_desktop.core.result import Result
from mshi_desktop.core.run import run
from mshi_desktop.hooks import Hooks
from mshi_desktop.methods import DEFAULT_METHOD, recipe_for


def segment(
    source: Source,
    method: str = DEFAULT_METHOD,
    *,
    preset: str | None = None,
    earlier: str | None = None,
    progress: Callable[[str, float], None] | None = None,
    cancel: Callable[[], bool] | None = None,
    **settings: Any,
) -> Result:
    """Segment an image, and return every step and the regions.

    Args:
        source: a path, an `Image`, or an array of (rows, columns) or (rows, columns, channels).
            Three channels are taken for colour.
        method: the name of a method.
        preset: the name of a set of settings to start from, such as "published".
        earlier: the name of a method to run first, on whose last step `method` then runs.
        progress: called often, with the name of the stage and the share of it that is done.
        cancel: asked as often. Once it answers True, the steps so far are returned.
        settings: any of the method's settings, such as `spatial_radius=8`, or of
            `read_image`'s, such as `plane=3` or `pixel_size=0.5`.

    Raises:
        MshiError: for an unreadable file, an unusable array or a bad setting.

    >>> import numpy as np
    >>> halves = np.repeat([[10] * 8 + [200] * 8], 16, axis=0).astype(np.uint8)
    >>> result = segment(halves)
    >>> int(result.labels.max()), result.steps[-1].entropy
    (2, 1.0)
    """
    reading, settings = split_reading(settings)
    recipe = recipe_for(method, preset, earlier, **settings)
    return run(as_image(source, **reading), recipe, Hooks(progress, cancel), tree=False)


def find_objects(source: Source, **settings: Any) -> Labels:
    """Find every separate object, bright or dark, and split those that touch.

    Args:
        source: a path, an `Image` or an array, as for `segment`.
        settings: any of `find_channel`, `find_polarity`, `least_area`, `most_area`,
            `split_touching` and `skip_border`, or of `read_image`'s.

    Returns:
        int32 (rows, columns): objects from 1, and 0 for the background.

    Raises:
        MshiError: for an unreadable file, an unusable array or a bad setting.

    >>> import numpy as np
    >>> field = np.zeros((40, 60), np.uint8)
    >>> field[10:20, 10:20] = field[15:30, 35:50] = 200
    >>> int(find_objects(field).max())
    2
    """
    reading, settings = split_reading(settings)
    return find(as_image(source, **reading), FindSettings(**settings)).labels
