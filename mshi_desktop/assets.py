"""The icons and sample images that come with the package."""

import tomllib
from dataclasses import dataclass
from pathlib import Path

_PACKAGE = Path(__file__).parent

# A wheel carries the folder inside the package; a checkout keeps it beside the package.
RESOURCES = (_PACKAGE if (_PACKAGE / "resources").is_dir() else _PACKAGE.parent) / "resources"


@dataclass(frozen=True)
class Sample:
    path: Path
    title: str
    credit: str
    preset: str = ""
    """For a file that does not tell what kind of image it is."""


def samples() -> dict[str, Sample]:
    """Return the sample images by name."""
    folder = RESOURCES / "samples"
    listed = tomllib.loads((folder / "samples.toml").read_text(encoding="utf-8"))
    return {name: Sample(folder / facts.pop("file"), **facts) for name, facts in listed.items()}
