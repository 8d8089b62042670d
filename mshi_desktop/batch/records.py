"""What a batch keeps of each image, so that it can resume and write its tables."""

import json
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict

from mshi_desktop.files.writing import make_folder, write_bytes

State = Literal["untouched", "run", "corrected", "finished", "failed"]


class Note(BaseModel):
    """A line of JSON at the start of a small file."""

    model_config = ConfigDict(frozen=True, defer_build=True)

    @classmethod
    def read(cls, path: Path) -> Self | None:
        """Return None if the file is missing or damaged."""
        try:
            with path.open("rb") as file:
                return cls.model_validate(json.loads(file.readline()))
        except OSError, ValueError:
            return None

    def write(self, path: Path, rest: bytes = b"") -> None:
        make_folder(path.parent)
        # pydantic's own JSON refuses the names of files that are not Unicode.
        write_bytes(path, json.dumps(dict(self)).encode() + b"\n" + rest)


class Record(Note):
    """It is written after the image's exports. Its rows of the table follow it, as CSV."""

    basis: str = ""
    """A digest of all that decides the measurements."""
    form: str = ""
    """One of all else that the exports depend on, or that gives reason to doubt them."""
    taking: str = ""
    """One of what decides which images a folder's files make."""
    error: str = ""
    warning: str = ""
    planes: list[int] = []
    """Every plane of its file that the recipe takes."""
    outputs: list[str] = []
    height: int = 0
    """The image's. Its overlay may have a legend below."""
    summary: dict[str, Any] = {}
    by_category: dict[int, dict[str, Any]] | None = None
    """More of the summary, for each category's number. None where the rows are regions."""
    headings: list[str] = []
    names: dict[str, int] = {}
    """The categories, as the rows call them."""


class Mark(Note):
    """It lies beside an image's project, and says what in that is the image's own."""

    corrected: bool = True
    finished: bool = False
    own_scale: bool = True
    own_rules: bool = True
    own_names: bool = True
    """Those of its channels."""
    categories: list[int] = []
    """The numbers that its objects have."""


def rows_in(path: Path) -> bytes:
    return path.read_bytes().partition(b"\n")[2]


def state_of(record: Record | None, mark: Mark | None) -> State:
    """Return an image's state, given its record only if that is current."""
    if record and record.error:
        return "failed"
    if mark:
        return "finished" if mark.finished else "corrected"
    return "run" if record else "untouched"
