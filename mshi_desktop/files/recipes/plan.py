"""All that a recipe's file holds: the recipe, how images are read, and what is made of them."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import count

from pydantic import field_validator

from mshi_desktop.core.image import PixelSize
from mshi_desktop.core.objects.project import Category
from mshi_desktop.core.reading import Reading
from mshi_desktop.core.recipe import Recipe, Rule
from mshi_desktop.core.settings import Look, Settings, setting
from mshi_desktop.drawing.palette import CATEGORIES
from mshi_desktop.methods import recipe_for

EVERY_PLANE = "all"


class Handling(Settings):
    """What happens to a file before and after its run."""

    pair: tuple[str, ...] | None = setting(
        None,
        Look(
            "Pair files",
            "Files whose names differ only in these marks, such as _w1,_w2, are the channels of "
            "one image.",
        ),
    )
    find_objects: bool = setting(
        False,
        Look("Find objects", "Find objects, and measure and export those instead of the regions."),
    )
    find_category: str | None = setting(
        None, Look("Category", "The category of every found object, whatever the rules say.")
    )
    exports: tuple[str, ...] | None = setting(
        None,
        Look(
            "Exports",
            "What is written for each image. Automatic is the labels and the overlay, and any "
            "classes or objects.",
        ),
    )

    @field_validator("pair")
    @classmethod
    def _different(cls, marks: tuple[str, ...] | None) -> tuple[str, ...] | None:
        if marks and (not all(marks) or len({m.casefold() for m in marks}) < max(len(marks), 2)):
            raise ValueError('must be two or more different marks, such as ["_w1", "_w2"]')
        return marks or None

    @field_validator("find_category")
    @classmethod
    def _named(cls, name: str | None) -> str | None:
        return (name or "").strip() or None

    @field_validator("exports")
    @classmethod
    def _each_once(cls, names: tuple[str, ...] | None) -> tuple[str, ...] | None:
        return names and tuple(dict.fromkeys(name.casefold() for name in names if name))


@dataclass(frozen=True)
class Plan:
    recipe: Recipe = field(default_factory=recipe_for)
    reading: Reading = field(default_factory=Reading)
    every_plane: bool = True
    """Whether a batch takes each plane of a stack, rather than only the reading's."""
    handling: Handling = field(default_factory=Handling)
    categories: tuple[Category, ...] = ()
    """They include those that the rules and the handling name."""

    @property
    def scale(self) -> PixelSize | None:
        size = self.reading.pixel_size
        return PixelSize(size[0], size[1], self.reading.pixel_unit) if size else None

    @property
    def found_number(self) -> int:
        """The category of found objects, or 0."""
        return next((c.number for c in self.categories if c.name == self.handling.find_category), 0)

    def among(self, fixed: Sequence[Category]) -> Plan:
        """Return the plan with these categories as they are, and its others on free numbers."""
        by_name = {each.name: each for each in fixed}
        for each in self.categories:
            if each.name not in by_name:
                taken = any(other.number == each.number for other in by_name.values())
                by_name[each.name] = new_category(each.name, [*by_name.values()]) if taken else each
        return replace(self, categories=by_number([*by_name.values()]))

    def renamed(self, categories: tuple[Category, ...]) -> Plan:
        """Return the plan with these categories, which its rules follow by number."""
        names = {each.number: each.name for each in categories}
        new = {each.name: names[each.number] for each in self.categories if each.number in names}
        rules = tuple(Rule(new[name], text) for name, text in self.recipe.rules if name in new)
        return replace(
            self,
            recipe=self.recipe.model_copy(update={"rules": rules}),
            handling=self.handling.changed(
                find_category=new.get(self.handling.find_category or "")
            ),
            categories=categories,
        )

    def scaled(self, scale: PixelSize | None) -> Plan:
        size = {"pixel_size": (scale.x, scale.y), "pixel_unit": scale.unit} if scale else {}
        unscaled = self.reading.changed(pixel_size=None, pixel_unit=Reading().pixel_unit)
        return replace(self, reading=unscaled.changed(**size))


def new_category(name: str, others: Sequence[Category], number: int = 0) -> Category:
    """Return a category with its usual colour, and the first free number unless told."""
    taken = {each.number for each in others}
    number = number or next(n for n in count(1) if n not in taken)
    return Category(number, name, CATEGORIES[(number - 1) % len(CATEGORIES)])


def by_number(categories: Sequence[Category]) -> tuple[Category, ...]:
    return tuple(sorted(categories, key=lambda each: each.number))
