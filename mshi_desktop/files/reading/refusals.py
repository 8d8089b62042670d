"""The reasons for not reading a file that all formats share."""

import math

MOST_SAMPLES = 500_000_000
"""In one plane: rows × columns × stored channels."""

SAVE_PLAINLY = "save it as a plain TIFF or PNG"


class Refusal(Exception):  # noqa: N818  (it becomes an MshiError once the file is named)
    """Why a file is not read, and what to do: two clauses that follow the file's name."""

    def __init__(self, cause: str, remedy: str) -> None:
        super().__init__(cause, remedy)


def cut_short() -> Refusal:
    return Refusal("is cut short", "copy or download it again")


def check_plane(plane: int, planes: int) -> None:
    if not 0 <= plane < planes:
        choice = "plane 0, its only one" if planes == 1 else f"one from 0 to {planes - 1:,}"
        raise Refusal(f"has no plane {plane}", f"choose {choice}")


def check_size(rows: int, columns: int, *channels: int) -> None:
    """Refuse a plane that is too large. Call it with the header's numbers, before decoding."""
    samples = math.prod(map(int, (rows, columns, *channels)))
    if samples > MOST_SAMPLES:
        raise Refusal(
            f"is too large: its {columns:,} × {rows:,} pixels hold {samples:,} samples, "
            f"and the limit is {MOST_SAMPLES:,}",
            "crop it or scale it down first",
        )
