"""Random edits, undos, reruns, saves and reopenings, beside a plain model: one label image."""

import copy
import tempfile
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path

import numpy as np
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule
from scipy import ndimage

import mshi_desktop as mshi
from mshi_desktop.core.editing import categories, clicking, correcting
from mshi_desktop.core.editing.undo import Undo
from mshi_desktop.core.editing.work import Work
from mshi_desktop.core.objects.patch import NOTHING, Patch
from mshi_desktop.core.objects.project import Plane, Project
from mshi_desktop.core.run import run
from mshi_desktop.files.projects.loading import load_project
from mshi_desktop.files.projects.saving import save_project
from mshi_desktop.methods import recipe_for

SHAPE = (16, 20)
PIXELS = (
    (np.random.default_rng(0).integers(0, 6, (4, 5)) * 50).repeat(4, 0).repeat(4, 1).astype("u1")
)
VALID = np.ones(SHAPE, bool)
VALID[:3, :4] = False
IMAGE = mshi.Image.from_array(PIXELS, VALID)

boxes = st.builds(
    lambda top, left, rows, columns: np.s_[top : top + rows, left : left + columns],
    *(st.integers(0, 15), st.integers(0, 19), st.integers(1, 10), st.integers(1, 10)),
)


@cache
def result_of(recipe):
    return run(IMAGE, recipe)


def mask_of(box):
    mask = np.zeros(SHAPE, bool)
    mask[box] = True
    return mask


@dataclass
class Model:
    labels: np.ndarray = field(default_factory=lambda: np.zeros(SHAPE, int))
    selection: np.ndarray = field(default_factory=lambda: np.zeros(SHAPE, bool))
    facts: dict = field(default_factory=dict)
    """From a number to its category and its name."""
    categories: frozenset = frozenset()
    next_number: int = 1
    radius: int = 6
    picked: tuple = ()

    def content(self):
        arrays = self.labels.tobytes(), self.selection.tobytes()
        return arrays, self.facts, self.categories, self.next_number, self.radius

    def give(self, number, mask, taking):
        """Add pixels to an object, or with 0 to the selection."""
        mask = mask & VALID & (taking | (self.labels == 0) | (self.labels == number))
        if number:
            self.labels[mask] = number
        else:
            self.selection |= mask

    def add(self, mask, category):
        self.labels[mask], self.facts[self.next_number] = self.next_number, (category, "")
        self.picked += (self.next_number,)
        self.next_number += 1


class Editing(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.begin(Project(recipe_for(), (Plane(IMAGE),)), Model())

    def begin(self, project, model):
        self.undo, self.models, self.now = Undo(Work(project)), [replace(model, picked=())], 0

    @property
    def model(self):
        return self.models[self.now]

    def both(self, edit, change):
        """Apply an edit, and the same change to a copy of the model."""
        model = copy.deepcopy(self.model)
        change(model)
        model.facts = {
            number: facts for number, facts in model.facts.items() if number in model.labels
        }
        model.picked = (
            () if model.selection.any() else tuple(n for n in model.picked if n in model.facts)
        )
        try:
            work = edit(self.undo.work)
        except mshi.MshiError:
            assert model.content() == self.model.content()
            return
        self.undo.record(work, "Edit")
        if model.content() != self.model.content():
            self.now += 1
            del self.models[self.now :]
            self.models.append(model)
        self.models[self.now] = model

    @rule(box=boxes, taking=st.booleans(), adding=st.booleans())
    def paint(self, box, taking, adding):
        def change(model):
            target = model.picked[0] if adding and len(model.picked) == 1 else 0
            model.picked = (target,) if target else ()
            model.give(target, mask_of(box), taking)

        mode = "add" if adding else "plain"
        self.both(
            lambda w: correcting.paint(w, Patch.of(mask_of(box)), NOTHING, mode, taking), change
        )

    @rule(box=boxes)
    def erase(self, box):
        def change(model):
            in_hand = np.isin(model.labels, model.picked) & mask_of(box)
            if model.selection.any():
                model.selection[box] = False
            else:
                model.labels[in_hand if in_hand.any() else box] = 0

        self.both(
            lambda w: correcting.paint(w, Patch.of(mask_of(box)), NOTHING, "subtract"), change
        )

    @precondition(lambda self: not self.model.selection.any())
    @rule(row=st.integers(0, 15), column=st.integers(0, 19), adding=st.booleans())
    def click(self, row, column, adding):
        result, under = (
            result_of(self.undo.work.project.recipe),
            int(self.model.labels[row, column]),
        )
        mode = "add" if adding and under else "plain"

        def change(model):
            if under:
                model.picked = tuple(sorted({under, *(model.picked if adding else ())}))
            else:
                model.picked = ()
                model.give(0, result.select([(row, column, True)]), False)

        self.both(lambda w: clicking.click(w, result.selector, (row, column, True), mode), change)

    @precondition(lambda self: self.model.selection.any())
    @rule(separately=st.booleans(), taking=st.booleans())
    def keep(self, separately, taking):
        def change(model):
            kept = model.selection & (taking | (model.labels == 0))
            parts = ndimage.label(kept)[0] if separately else kept.astype(int)
            for part in range(1, parts.max() + 1):
                model.add(parts == part, 0)
                model.selection[:] = False

        self.both(lambda w: correcting.keep(w, 0, separately, taking), change)

    @precondition(lambda self: self.model.facts and not self.model.selection.any())
    @rule(data=st.data())
    def pick(self, data):
        numbers = data.draw(st.sets(st.sampled_from(sorted(self.model.facts))))
        self.both(
            lambda w: w.picking(numbers), lambda m: setattr(m, "picked", tuple(sorted(numbers)))
        )

    @precondition(lambda self: len(self.model.picked) > 1)
    @rule()
    def merge(self):
        def change(model):
            kinds, names = zip(*(model.facts[number] for number in model.picked), strict=True)
            model.labels[np.isin(model.labels, model.picked)] = model.picked[0]
            name = ", ".join(dict.fromkeys(filter(None, names)))
            model.facts[model.picked[0]] = (next(filter(None, kinds), 0), name)

        self.both(correcting.merge, change)

    @precondition(lambda self: len(self.model.picked) == 1)
    @rule(taking=st.booleans())
    def fill(self, taking):
        number = self.model.picked[0]
        filled = ndimage.binary_fill_holes(self.model.labels == number)
        self.both(
            lambda w: correcting.fill_holes(w, taking), lambda m: m.give(number, filled, taking)
        )

    @rule()
    def delete(self):
        def change(model):
            model.selection[:] = False
            model.labels[np.isin(model.labels, model.picked)] = 0

        self.both(correcting.delete, change)

    @precondition(lambda self: self.model.picked)
    @rule(name=st.text(max_size=4), data=st.data())
    def describe(self, name, data):
        category = data.draw(st.sampled_from([0, *sorted(self.model.categories)]))
        self.both(
            lambda w: correcting.describe(w, name=name, category=category),
            lambda m: m.facts.update(dict.fromkeys(m.picked, (category, name))),
        )

    @rule(number=st.integers(1, 3))
    def add_or_remove_a_category(self, number):
        def change(model):
            model.categories ^= {number}
            model.facts = {
                n: (kind * (kind != number), name) for n, (kind, name) in model.facts.items()
            }

        if number in self.model.categories:
            self.both(lambda w: categories.remove(w, number), change)
        else:
            self.both(lambda w: categories.add(w, ["#123456"], number=number), change)

    @rule(radius=st.sampled_from([1, 3, 6]))
    def rerun(self, radius):
        recipe = recipe_for(spatial_radius=radius)
        self.both(
            lambda w: categories.use_recipe(w, recipe, []), lambda m: setattr(m, "radius", radius)
        )

    @rule(direction=st.sampled_from([-1, -1, 1]))
    def undo_or_redo(self, direction):
        self.undo.step(direction)
        self.now = min(max(self.now + direction, 0), len(self.models) - 1)

    @rule(quick=st.booleans())
    def save_and_reopen(self, quick):
        with tempfile.TemporaryDirectory() as folder:
            save_project(self.undo.work.project, Path(folder, "a.mshi"), quick=quick)
            project, _ = load_project(Path(folder, "a.mshi"))
        np.testing.assert_array_equal(project.plane.image.pixels, PIXELS)
        np.testing.assert_array_equal(project.plane.image.valid, VALID)
        assert project.with_plane(image=self.undo.work.plane.image) == self.undo.work.project
        self.begin(project, self.model)

    @invariant()
    def nothing_differs(self):
        work, model = self.undo.work, self.model
        found = {o.number: (o.patch, o.category, o.name) for o in work.plane.objects}
        assert found == {
            n: (Patch.of(model.labels == n), *facts) for n, facts in model.facts.items()
        }
        assert (work.plane.selection, work.picked) == (Patch.of(model.selection), model.picked)
        assert {each.number for each in work.project.categories} == model.categories
        assert (work.plane.next_number, work.project.recipe.method.spatial_radius) == (
            model.next_number,
            model.radius,
        )


TestEditing = Editing.TestCase
TestEditing.settings = settings(max_examples=100, stateful_step_count=50)
