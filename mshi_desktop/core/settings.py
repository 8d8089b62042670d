"""Settings are declared once. The form, the command's flags and the keywords are read from here."""

import difflib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, Self, get_args, get_origin

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator

from mshi_desktop.errors import MshiError

AUTOMATIC = "auto"
"""How text spells None, the value of a setting that is chosen for each image."""
VALUE_UNIT = "value"
"""Stands for the unit of the image's values, which is known only once there is an image."""


@dataclass(frozen=True)
class Look:
    """How a setting is offered, beyond its type and limits."""

    title: str
    help: str
    unit: str = ""
    group: str = ""
    """The fold of the form that holds it; the few settings without one are always in view."""
    slider: tuple[float, float] | None = None
    """The useful range. For `VALUE_UNIT`, in multiples of the image's natural radius."""
    titles: Mapping[Any, str] = field(default_factory=dict)
    """For a choice, what the window calls each value."""
    kinds: tuple[str, ...] = ("grey", "colour", "channels")
    """The kinds of image that it means something for."""
    resets: tuple[str, ...] = ()
    """Settings whose meaning it changes. The window makes them automatic again."""


SEED = Look("Seed", "The same seed gives the same result again. Another gives another start.")


@dataclass(frozen=True)
class Option:
    """Everything that a form or a command line needs to know about one setting."""

    name: str
    look: Look
    kind: type
    """int, float, bool, str or tuple (of channel numbers)."""
    choices: tuple[Any, ...]
    default: Any
    least: float | None
    most: float | None

    @property
    def automatic(self) -> bool:
        """Whether it can be left to the image."""
        return self.default is None


def setting(default: Any, look: Look, **limits: Any) -> Any:
    """Declare a field of a `Settings` class. `limits` are pydantic's: ge, gt, le."""
    declared = Field(default, **limits)
    declared.metadata.append(look)
    return declared


class Settings(BaseModel):
    """A frozen group of settings, whose errors are `MshiError`s."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    def __init__(self, /, **values: Any) -> None:
        try:
            super().__init__(**values)
        except ValidationError as error:
            raise self._explained(error.errors()[0], values) from None

    @field_validator("*", mode="before")
    @classmethod
    def _plain(cls, value: Any) -> Any:
        if isinstance(value, np.generic | np.ndarray):
            return value.tolist()
        if isinstance(value, int) and value.bit_length() > 63:  # No kernel could take it.
            raise ValueError("must have fewer digits")
        return None if isinstance(value, str) and value == AUTOMATIC else value

    def changed(self, /, **values: Any) -> Self:
        """Return a copy with other values, checked (which `model_copy` does not do)."""
        return type(self)(**{**dict(self), **values})

    @classmethod
    def options(cls) -> list[Option]:
        """Describe each setting, in the order of their declaration."""
        options = []
        for name, declared in cls.model_fields.items():
            kind: Any = declared.annotation
            if declared.default is None:
                kind = get_args(kind)[0]
            choices = get_args(kind) if get_origin(kind) is Literal else ()
            facts = declared.metadata
            limits = {k: getattr(f, k) for f in facts for k in ("ge", "gt", "le") if hasattr(f, k)}
            options.append(
                Option(
                    name,
                    look=next(fact for fact in facts if isinstance(fact, Look)),
                    kind=type(choices[0]) if choices else get_origin(kind) or kind,
                    choices=choices,
                    default=declared.default,
                    least=limits.get("ge", limits.get("gt")),
                    most=limits.get("le"),
                )
            )
        return options

    @classmethod
    def _explained(cls, error: Any, values: Mapping[str, Any]) -> MshiError:
        name = str(error["loc"][0])
        if error["type"] == "extra_forbidden":
            return unknown("setting", name, cls.model_fields)
        rule = error["msg"].removeprefix("Value error, ").replace("Input should", "must")
        rule = rule.replace("greater than or equal to", "at least").split(", unable to")[0]
        rule = rule.replace("less than or equal to", "at most").split(", got a")[0]
        return MshiError(f"{name} {rule}, not {values.get(name)!r}.")


def unknown(what: str, name: object, known: Iterable[str]) -> MshiError:
    """Return the error for a name that is not among `known`, with the nearest one that is."""
    known = list(known)
    nearest = difflib.get_close_matches(str(name), known, n=1)
    hint = f"did you mean {nearest[0]!r}?" if nearest else f"choose from {', '.join(known)}."
    return MshiError(f"There is no {what} called {name!r}; {hint}")
