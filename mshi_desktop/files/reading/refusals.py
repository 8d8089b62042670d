"""The reasons for not reading a file that all formats share."""

import math

from mshi_desktop.core.memory import ALWAYS_FITS, amount, free_bytes
from mshi_desktop.errors import MshiError

MOST_SAMPLES = 500_000_000
"""In one plane: rows × columns × channels, of what has to be decoded."""

SAVE_PLAINLY = "save it as a plain TIFF or PNG"
CHOOSE_A_PART = "choose a rectangle (--crop) or fewer channels (--read-channels)"


class Refusal(Exception):  # noqa: N818  (it becomes an MshiError once the file is named)
    """Why a file is not read, and what to do: two clauses that follow the file's name."""

    def __init__(self, cause: str, remedy: str) -> None:
        super().__init__(cause, remedy)


class TooLargeWhole(Refusal):
    """A plane that is past the limit, in a file that can be read in parts."""


class ChoosePartError(MshiError):
    """A smaller rectangle or fewer channels of the file would open."""


class EmptyPlaneError(MshiError):
    """This plane has no valid pixel, but a later one of the file may."""


def cut_short() -> Refusal:
    return Refusal("is cut short", "copy or download it again")


def check_plane(plane: int, planes: int) -> None:
    if not 0 <= plane < planes:
        choice = "plane 0, its only one" if planes == 1 else f"one from 0 to {planes - 1:,}"
        raise Refusal(f"has no plane {plane}", f"choose {choice}")


def check_size(
    rows: int, columns: int, *channels: int, itemsize: int = 1, in_parts: bool = False
) -> None:
    """Refuse a plane that is too large. Call it with the header's numbers, before decoding."""
    samples = math.prod(map(int, (rows, columns, *channels)))
    needed = samples * (itemsize + 2)  # With the masks of what is valid.
    if samples > MOST_SAMPLES:
        excess = f"hold {samples:,} samples, and the limit is {MOST_SAMPLES:,}"
    elif needed > ALWAYS_FITS and needed > (free := free_bytes()):
        excess = f"need {amount(needed)} of memory, and {amount(free)} is free"
    else:
        return
    raise (TooLargeWhole if in_parts else Refusal)(
        f"is too large: its {columns:,} × {rows:,} pixels {excess}",
        CHOOSE_A_PART if in_parts else "crop it or scale it down first",
    )
