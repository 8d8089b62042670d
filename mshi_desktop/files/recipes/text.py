"""A recipe's TOML file, written to be read and edited by people."""

import json
import re
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import tomli_w

from mshi_desktop.core.settings import VALUE_UNIT, Option
from mshi_desktop.errors import MshiError
from mshi_desktop.files.recipes.keys import overridden, plan_from_data, plan_to_data
from mshi_desktop.files.recipes.plan import Plan
from mshi_desktop.files.writing import check_ending, write_bytes

ENDING = ".toml"
MOST_BYTES = 256_000
LONGEST_SENTENCE = 400
# The parser's time grows with the square of a dotted key's length.
ENDLESS_KEY = re.compile(r"""(?:\.[ \t]*+(?:[\w-]++|"(?:\\.|[^"\\\n])*+"|'[^'\n]*+')[ \t]*+){32}""")
OPENING = """\
# A recipe for MSHi Desktop: mshi batch FOLDER --out DIR --recipe THIS_FILE
# "auto" is chosen for each image. Any other value is fixed.
"""
NOTES = {
    "plane": '"all", or one plane from 0',
    "pair": 'such as ["_w1", "_w2"], for files that are the channels of one image',
    "read_channels": 'such as [4, 8]; "auto" is all',
    "crop": '[left, top, right, bottom] in px; "auto" is the whole image',
    "nodata": '"auto" is the file\'s own',
    "pixel_size": '[width, height]; "auto" is the file\'s own',
    "channels": 'those that decide the outlines, such as [1]; "auto" is all',
    "area": '[left, top, right, bottom] in px, or a polygon; "auto" is the whole image',
    "find_category": "for every found object, or else the rules decide",
    "most_area": 'in px; "auto" is no limit',
    "exports": 'such as ["labels", "overlay", "rois"]',
}


def load_plan(path: Path | None, changes: Mapping[str, Any] | None = None) -> Plan:
    """Read a recipe's file, or take the defaults, and put `changes` on top."""
    data: dict[str, Any] = {}
    if path:
        try:
            plan = plan_from_data(data := _parsed(_text(path)))
        except MshiError as error:
            raise MshiError(f"{path.name}: {_shortened(str(error))}") from None
        if not changes:
            return plan
    return plan_from_data(overridden(data, changes or {}))


def save_plan(plan: Plan, path: Path) -> None:
    check_ending(path, [ENDING])
    plan_from_data(_parsed(text := plan_text(plan)))  # Never write what could not be read back.
    write_bytes(path, text.encode(errors="replace"))


def plan_text(plan: Plan) -> str:
    data, recipe, handling = plan_to_data(plan), plan.recipe, plan.handling.options()
    data |= {"pair": plan.handling.pair or (), "find_category": plan.handling.find_category or ""}
    groups = {
        "Reading": [handling[0], *plan.reading.options()],
        "Values": recipe.preparation.options(),
        "Method": recipe.method.options(),
        "Regions": recipe.regions.options(),
        "Objects": [*handling[1:3], *recipe.finding.options()],
        "Files to write": handling[3:],
    }
    lines = [OPENING, _line("method", data["method"])]
    for title, options in groups.items():
        lines += ["", f"# {title}", *_settings(options, data)]
    if recipe.earlier:
        lines += ["", "[earlier]", _line("method", recipe.earlier.name)]
        lines += _settings(recipe.earlier.options(), data["earlier"])
    for title in ("categories", "rules"):
        if data[title]:
            lines += ["", f"[{title}]", *(_line(*entry) for entry in data[title].items())]
    return "\n".join([*lines, ""])


def _settings(options: Sequence[Option], data: Mapping[str, Any]) -> Iterator[str]:
    for option in options:
        unit = "the file's units, or Lab's" if option.look.unit == VALUE_UNIT else option.look.unit
        choices = " or ".join(map(_value, option.choices))
        note = NOTES.get(option.name) or choices or (unit and f"in {unit}")
        yield _line(option.name, data[option.name]) + f"  # {note}" * bool(note)


def _line(key: str, value: Any) -> str:
    return tomli_w.dumps({key: 0}).removesuffix("0\n") + _value(value)


def _value(value: Any) -> str:
    """The library would give each item of a list a line of its own."""
    if isinstance(value, dict):
        return "{ " + ", ".join(_line(*entry) for entry in value.items()) + " }"
    if isinstance(value, tuple | list):
        return "[" + ", ".join(map(_value, value)) + "]"
    return tomli_w.dumps({"a": value}).removeprefix("a = ").removesuffix("\n")


def _text(path: Path) -> str:
    try:
        if not path.is_file():  # Opening a pipe would wait for ever.
            raise MshiError(f"There is no such file in {path.absolute().parent}; check the path.")
        with path.open("rb") as file:
            data = file.read(MOST_BYTES + 1)
        if len(data) > MOST_BYTES:
            raise MshiError(f"It has over {MOST_BYTES // 1000} kB, so it is no recipe.")
        return data.decode(json.detect_encoding(data))
    except OSError as error:
        raise MshiError(f"It cannot be opened: {str(error.strerror).lower()}.") from None
    except UnicodeDecodeError:
        raise MshiError("It is not Unicode text; save it as UTF-8.") from None


def _parsed(text: str) -> dict[str, Any]:
    lines = re.split(r"\r\n?|\n", text)
    try:
        if not ENDLESS_KEY.search(text):
            data = tomllib.loads("\n".join(lines))
            repr(data)  # Messages show values, and that fails for the deepest and the longest.
            if not data:
                raise MshiError('It has no settings; write at least method = "mshi".')
            return data
    except tomllib.TOMLDecodeError as error:
        cause, _, place = str(error).rpartition(" (at ")
        found = re.match(r"line (\d+)", place)
        number = int(found[1]) if found else len("\n".join(lines).rstrip().split("\n"))
        line = lines[number - 1].strip(" \t")
        raise MshiError(
            f"Line {number}, {line[:60]!r}, is not TOML; {_hint(line, cause)}."
        ) from None
    except RecursionError, ValueError:
        pass
    raise MshiError("A key or a value in it is nested too deeply or is too long for a recipe.")


def _hint(line: str, cause: str) -> str:
    """Return the cure for the slips that people make most."""
    key, equals, value = (part.strip() for part in line.partition("="))
    hints = {
        "it is given twice, so keep one": re.search("overwrite|twice", cause),
        'use straight quotes, as in "auto"': re.search("[“”‘’„]", line),
        "type its no-break spaces again as plain ones": re.search("[\xa0\u202f]", line),
        "write key = value, and start a comment with #": not equals,
        "write a decimal with a point, and a list as [1, 2]": re.match(r"-?\d+ ?,", value),
        "write a 0 before the point": re.match(r"-?\.\d", value),
        "write true or false": re.match(r"(true|false|yes|no|on|off)\b", value, re.IGNORECASE),
        "put a name with spaces or accents in quotes": re.fullmatch(r"""[^"']*[^!-~].*""", key),
        "put the text in quotes": value[:1].isalpha(),
        "write the number without its unit": re.match(r"[\d.]+ ?[a-zA-Zµ%]", value),
    }
    return next((hint for hint, fits in hints.items() if fits), cause[:1].lower() + cause[1:])


def _shortened(sentence: str) -> str:
    half = LONGEST_SENTENCE // 2
    return sentence if len(sentence) <= 2 * half else f"{sentence[:half]} … {sentence[-half:]}"
