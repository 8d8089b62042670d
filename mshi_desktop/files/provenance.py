"""All that repeats a run: its settings, its image and the versions. No folder is named."""

import hashlib
import platform
import shlex
from importlib.metadata import version
from typing import Any

from mshi_desktop.core.image import Image, PixelSize
from mshi_desktop.core.recipe import Recipe
from mshi_desktop.core.settings import AUTOMATIC

LIBRARIES = ("numpy", "numba", "llvmlite", "scipy", "imageio", "imagecodecs", "tifffile", "pillow")


def command_for(image: Image, size: PixelSize | None, used: Recipe) -> list[str]:
    """Return the words of the `mshi segment` command that gives the same regions."""
    values: dict[str, Any] = image.reading.model_dump(exclude_defaults=True)
    if size:
        values |= {"pixel_size": (size.x, size.y), "pixel_unit": size.unit}
    values["method"] = used.method.name
    if used.earlier:
        values |= {"earlier": used.earlier.name, **dict(used.earlier)}
    flags = [
        f"--{'no-' * (value is False)}{name.replace('_', '-')}"
        + f"={shlex.quote(spelt(value))}" * (not isinstance(value, bool))
        for name, value in (values | used.values()).items()
        if value is not None
    ]
    names = [path.name for path in image.joined] or [image.name]
    names = ["./" * name.startswith("-") + name for name in names]  # Or it would be a flag.
    return ["mshi", "segment", *map(shlex.quote, names), "--out=results", *flags]


def settings_of(asked: Recipe, used: Recipe) -> list[tuple[str, str]]:
    """Return each setting's name and the value that was used."""

    def listed(wishes: dict[str, Any], values: dict[str, Any]) -> list[tuple[str, str]]:
        chosen = {
            name for name, wish in wishes.items() if wish is None and values[name] is not None
        }
        return [(n, spelt(value) + " (automatic)" * (n in chosen)) for n, value in values.items()]

    rows = [("method", used.method.name), *listed(asked.values(), used.values())]
    if asked.earlier and used.earlier:
        earlier = listed(dict(asked.earlier), dict(used.earlier))
        rows += [("earlier", used.earlier.name), *((f"earlier {n}", text) for n, text in earlier)]
    return rows + [(f"rule for {rule.category}", rule.condition) for rule in used.rules]


def facts_of(image: Image, size: PixelSize | None) -> list[tuple[str, str]]:
    place = image.georeference
    facts = {
        "file": image.name,
        "size": f"{image.shape[1]:,} × {image.shape[0]:,} pixels of {image.pixels.dtype}",
        "channels": ", ".join(image.channel_names),
        "plane": image.place_in_words,
        "rectangle": image.crop and spelt(image.crop),
        "pixel size": size and f"{size.x:g} × {size.y:g} {size.unit.replace('um', 'µm')}",
        "coordinates": place and place.epsg and f"EPSG:{place.epsg}",
        "SHA-256 of the pixels": hashlib.sha256(image.pixels.data).hexdigest(),
    }
    return [(name, str(text)) for name, text in facts.items() if text]


def versions() -> list[tuple[str, str]]:
    return [
        ("MSHi Desktop", version("mshi-desktop")),
        ("Python", f"{platform.python_version()} on {platform.system()} {platform.machine()}"),
        *((name, version(name)) for name in LIBRARIES),
    ]


def spelt(value: Any) -> str:
    """Return a setting's value as the command takes it."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, tuple):
        return ",".join(map(str, value))
    return AUTOMATIC if value is None else str(value)
