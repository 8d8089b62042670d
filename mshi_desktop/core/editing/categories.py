"""Edits of the categories, of their rules, and of the recipe that holds the rules."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import count

from mshi_desktop.core.editing.work import Work
from mshi_desktop.core.objects.project import Category
from mshi_desktop.core.recipe import Recipe, Rule
from mshi_desktop.errors import MshiError


def add(work: Work, colours: Sequence[str], name: str = "", number: int = 0) -> Work:
    """Add a category with the first free number, unless told, and the next of the `colours`."""
    categories = work.project.categories
    number = number or next(n for n in count(1) if n not in {each.number for each in categories})
    names = (f"Category {n}" for n in count(number))
    name = name or next(text for text in names if text not in {each.name for each in categories})
    added = Category(number, name, colours[(number - 1) % len(colours)])
    return _with(work, sorted([*categories, added], key=lambda each: each.number))


def rename(work: Work, number: int, name: str) -> Work:
    old, name = _numbered(work, number), name.strip()
    if not name:
        raise MshiError("A category needs a name.")
    if any(each.name == name and each is not old for each in work.project.categories):
        raise MshiError(f"There is a category called {name!r} already.")
    rules = [
        rule._replace(category=name) if rule.category == old.name else rule for rule in _rules(work)
    ]
    return _with(work, _swapped(work, replace(old, name=name)), rules)


def recolour(work: Work, number: int, colour: str) -> Work:
    return _with(work, _swapped(work, replace(_numbered(work, number), colour=colour)))


def remove(work: Work, number: int) -> Work:
    """Remove a category and its rule. Its objects stay, without one."""
    gone = _numbered(work, number)
    planes = tuple(
        replace(
            plane,
            objects=tuple(
                replace(o, category=0) if o.category == number else o for o in plane.objects
            ),
        )
        for plane in work.project.planes
    )
    work = replace(work, project=replace(work.project, planes=planes))
    rules = [rule for rule in _rules(work) if rule.category != gone.name]
    return _with(work, [each for each in work.project.categories if each is not gone], rules)


def set_rule(work: Work, number: int, condition: str) -> Work:
    """Give a category its rule, or none. Where several apply, the first category's wins."""
    conditions = dict(_rules(work)) | {_numbered(work, number).name: condition.strip()}
    names = (each.name for each in work.project.categories)
    rules = [Rule(name, conditions[name]) for name in names if conditions.get(name)]
    return _with(work, work.project.categories, rules)


def use_recipe(work: Work, recipe: Recipe, colours: Sequence[str]) -> Work:
    """Take up a recipe, and add the categories that its rules name."""
    work = replace(work, project=replace(work.project, recipe=recipe))
    for rule in recipe.rules:
        if all(each.name != rule.category for each in work.project.categories):
            work = add(work, colours, rule.category)
    return work


def _rules(work: Work) -> tuple[Rule, ...]:
    return work.project.recipe.rules


def _numbered(work: Work, number: int) -> Category:
    for category in work.project.categories:
        if category.number == number:
            return category
    raise MshiError(f"There is no category {number}.")


def _swapped(work: Work, new: Category) -> list[Category]:
    return [new if each.number == new.number else each for each in work.project.categories]


def _with(work: Work, categories: Sequence[Category], rules: Sequence[Rule] | None = None) -> Work:
    recipe = work.project.recipe
    recipe = recipe if rules is None else recipe.model_copy(update={"rules": tuple(rules)})
    return replace(work, project=replace(work.project, categories=tuple(categories), recipe=recipe))
