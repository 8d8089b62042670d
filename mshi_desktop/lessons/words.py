"""The words of the lessons, with live numbers in their gaps."""

import string
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from mshi_desktop.assets import RESOURCES


@dataclass(frozen=True)
class Words:
    """One page's. Paragraphs are HTML, and one between dollars is a formula in TeX."""

    title: str
    text: str
    question: str
    answer: str
    choices: list[str] = field(default_factory=list)
    knobs: Mapping[str, str | list[str]] = field(default_factory=dict)
    """Each knob's label, which may hold a number; or its label and the name of each value."""


@dataclass(frozen=True)
class Lesson:
    title: str
    module: str
    """Where in this package its pages are set up."""
    words: Mapping[str, Words]


@cache
def lessons() -> list[Lesson]:
    found = []
    for path in sorted((RESOURCES / "lessons").glob("*.toml")):
        data = tomllib.loads(path.read_text(encoding="utf-8"))
        title, module = data.pop("title"), path.stem.partition("-")[2]
        found.append(Lesson(title, module, {key: Words(**page) for key, page in data.items()}))
    return found


class _Filler(string.Formatter):
    def format_field(self, value: Any, format_spec: str) -> str:
        if "|" in format_spec:
            return format_spec.split("|")[int(value)]
        return f"<b>{format(value, format_spec)}</b>".replace("-", "−")


def filled(text: str, numbers: Mapping[str, Any]) -> list[str]:
    """Return the paragraphs with their numbers. `{rose:fell|rose}` picks words by a number.

    >>> filled("It {rose:fell|rose} to {bits:.1f}.\\n\\n$2^{n}$", {"rose": True, "bits": 2})
    ['It rose to <b>2.0</b>.', '$2^{n}$']
    """
    paragraphs = (" ".join(paragraph.split()) for paragraph in text.strip().split("\n\n"))
    return [p if is_formula(p) else _Filler().vformat(p, (), numbers) for p in paragraphs]


def is_formula(paragraph: str) -> bool:
    return paragraph.startswith("$")
