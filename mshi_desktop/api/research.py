"""Region proposals, and compression."""

from numbers import Integral
from typing import Any

from mshi_desktop.api.segmenting import segment
from mshi_desktop.api.sources import Source, as_image
from mshi_desktop.core.fields.compression import Compression, compressed
from mshi_desktop.core.fields.proposals import LEAST_AREA, Proposals, propose
from mshi_desktop.core.result import Result
from mshi_desktop.errors import MshiError


def propose_regions(
    source: Source | Result,
    method: str = "random-cluster",
    *,
    least_area: int = LEAST_AREA,
    **settings: Any,
) -> Proposals:
    """Smooth an image, and return what its edges enclose, as `.labels` and `.boxes`.

    Args:
        source: an image as for `segment`, or the result of one of the two methods.
        method: "random-cluster" or "belief-network".
        least_area: the fewest pixels of a proposal.
        settings: as for `segment`.

    Raises:
        MshiError: for an unusable image, another method or a bad setting.

    >>> import numpy as np
    >>> field = np.zeros((40, 60), np.uint8)
    >>> field[10:20, 5:35] = 200
    >>> propose_regions(field).boxes.tolist()
    [[5, 10, 30, 10]]
    """
    _check_count("least_area", least_area)
    if not isinstance(source, Result):
        settings.update(detail=1, min_size=1)  # So that no merge tree is built.
        source = segment(source, method, **settings)
    elif settings:
        raise MshiError(f"A result has run already, so {next(iter(settings))} cannot be set.")
    return propose(source, int(least_area))


def compress(source: Source, k: int = 2) -> Compression:
    """Keep the last row and column of each tile of (k + 1)² pixels, and rebuild the others.

    Returns:
        the mask `.kept`, the rebuilt `.pixels`, their `.error`, the `.share` kept and the `.psnr`.

    Raises:
        MshiError: for an unusable image, or a k below 1.

    >>> import numpy as np
    >>> compress(np.eye(9)).share == 5 / 9
    True
    """
    _check_count("k", k)
    return compressed(as_image(source), int(k))


def _check_count(name: str, number: object) -> None:
    if not isinstance(number, Integral) or int(number) < 1:
        raise MshiError(f"{name} must be a whole number from 1, not {number!r}.")
