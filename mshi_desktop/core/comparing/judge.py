"""Run recipes, and score their results on the same levels."""

import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

import numpy as np

from mshi_desktop import algorithms
from mshi_desktop.algorithms import sorting
from mshi_desktop.arrays import Array, Labels, Levels, with_channels
from mshi_desktop.core.comparing.contender import Contender
from mshi_desktop.core.image import Image
from mshi_desktop.core.levels.spaces import space_for
from mshi_desktop.core.levels.working import WHOLE, Window, Working
from mshi_desktop.core.recipe import Preparation, Recipe
from mshi_desktop.core.regions.hierarchy import Hierarchy
from mshi_desktop.core.result import Result
from mshi_desktop.core.run import run
from mshi_desktop.core.sorting.values import plain_step
from mshi_desktop.errors import Cancelled, MshiError
from mshi_desktop.hooks import NO_HOOKS, Hooks, Tick, no_tick

TREE_CUTS = 24
WARM_UP_SIDE = 48


class Judge:
    """Each method works on levels of its own, so all are scored on the file's stored values."""

    def __init__(self, image: Image, area: tuple[float, ...] | None = None) -> None:
        self.image, self.area = image, area
        space = space_for(Preparation(area=area).limit(image), None, lab=False, balanced=False)
        self.working = Working.of(space, plain_step(space))
        self.valid = space.image.valid

    def original(self, hooks: Hooks = NO_HOOKS) -> Contender:
        """Its regions are its zones of one value, so neither they nor its picture lose anything."""
        tick = hooks.stage("Scoring the original")
        zones = algorithms.flat_zones(self.working.levels, self.valid)
        tick(0.5)
        layout = algorithms.entropy_of_counts(np.bincount(zones.ravel())[1:])
        scores = self._scores(zones, self.working.levels, 0.0, layout)
        return Contender(self.image.pixels.__getitem__, zones, scores)

    def run(
        self, recipe: Recipe, hooks: Hooks = NO_HOOKS, earlier: Contender | None = None
    ) -> Contender:
        """Time a recipe and score it. `earlier` saves the run if only Detail has changed."""
        recipe = recipe.changed(area=self.area)
        if earlier and earlier.result and earlier.result.recipe.runs_like(recipe):
            result, seconds, tree = earlier.result, earlier.scores["time"], earlier.tree
            result = replace(result.with_regions(hooks.stage("Merging")), recipe=recipe)
            labels = result.cut(recipe.regions.detail)
        else:
            self._warm_up(recipe, hooks)
            began, tree = time.perf_counter(), None
            result = run(self.image, recipe, hooks, tree=False)
            if result.cancelled or (hooks.cancel and hooks.cancel()):
                raise Cancelled
            labels, seconds = result.labels, time.perf_counter() - began

        tick = hooks.stage(f"Scoring {recipe.method.title}")
        merged = not recipe.regions.keep_zones
        found = self._scored(self._means(labels) if merged else _last_step(result), labels, tick)
        if merged and tree is None and result.regions:
            tree = self.along_tree(result.regions.hierarchy, tick)
        scores = {**found.scores, "time": seconds}
        return replace(found, scores=scores, outlined=merged, result=result, tree=tree)

    def reference(self, labels: Labels, hooks: Hooks = NO_HOOKS) -> Contender:
        """Return labels from 0 as a contender, whose background is a region like any other."""
        present = np.unique(labels[self.valid])
        regions = (np.searchsorted(present, labels).astype(np.int32) + 1) * self.valid
        return self.of_labels(regions, hooks.stage("Scoring the reference"))

    def of_labels(self, regions: Labels, tick: Tick = no_tick) -> Contender:
        """Score the picture of these regions' means."""
        return replace(self._scored(self._means(regions), regions, tick), outlined=True)

    def against(self, contender: Contender, reference: Labels) -> Contender:
        """Add the scores against a reference, in which 0 is the background."""
        scores = sorting.agreement(contender.labels, reference, self.valid)._asdict()
        objects = reference > 0
        # The original's zones could be picked to match any mask.
        if contender.result and not objects[self.valid].all():
            parts = contender.labels if (classes := contender.classes) is None else classes
            chosen = sorting.best_match(parts, objects, self.valid)[parts]
            scores["dice"], scores["jaccard"] = sorting.overlap(chosen, objects, self.valid)
        return replace(contender, scores={**contender.scores, **scores})

    def disagreement(self, first: Contender, second: Contender) -> Array:
        """Return for each pixel 1 − the Jaccard index of its two regions, or of its two classes."""
        ours, theirs = first.classes, second.classes
        if ours is None or theirs is None:
            ours, theirs = first.labels, second.labels
        return sorting.disagreement(ours, theirs, self.valid)

    def along_tree(self, tree: Hierarchy, tick: Tick) -> Array:
        """Return (2, cuts): layout and region entropy, from the base regions to the last merge."""
        left = np.geomspace(tree.count, tree.count - tree.merges, TREE_CUTS)
        tally, before = self._tally(tree.base, tick), np.arange(tree.count + 1)
        points: list[tuple[float, float]] = []
        for merges in np.unique(tree.count - np.rint(left).astype(int)):
            tick(len(points) / TREE_CUTS)
            after, step = tree.lookup(merges), np.zeros(before.max() + 1, np.int32)
            step[before] = after  # Cuts are nested, so each is made from the one before.
            tally, before = tally.merged(step), after
            points.append((tally.layout_entropy, tally.region_entropy))
        return np.array(points).T

    def _scored(self, picture: Callable[[Window], Array], labels: Labels, tick: Tick) -> Contender:
        tally = self._tally(labels, tick)
        pixels = with_channels(picture(WHOLE))
        if not self.valid.all():
            pixels = np.where(self.valid[..., np.newaxis], pixels, 0)
        levels = np.ascontiguousarray(self.working.grid.levels(pixels), np.uint16)
        scores = self._scores(labels, levels, tally.region_entropy, tally.layout_entropy)
        return Contender(picture, labels, scores)

    def _scores(
        self, labels: Labels, levels: Levels, region: float, layout: float
    ) -> dict[str, float]:
        working, size = self.working, self.working.grid.size
        changes = algorithms.difference_counts(levels, working.levels, self.valid, size)
        return {
            "regions": int(labels.max()),
            "image_entropy": algorithms.entropy_of_counts(working.counts(levels)),
            "ned": algorithms.entropy_of_counts(algorithms.fold_ring(changes)),
            "region_entropy": region,
            "layout_entropy": layout,
            "entropy_sum": region + layout,
        }

    def _tally(self, labels: Labels, tick: Tick) -> algorithms.Tally:
        return algorithms.Tally.of(self.working.levels, labels, self.working.grid.size, tick)

    def _means(self, labels: Labels) -> Callable[[Window], Array]:
        sums = algorithms.level_sums(labels, int(labels.max()), self.working.levels)
        means = (sums[:, 1:] / np.maximum(sums[:, :1], 1) + 0.5).astype(np.uint16)
        table = self.working.values(means[np.newaxis])[0]
        return lambda window: table.take(labels[window], axis=0)

    def _warm_up(self, recipe: Recipe, hooks: Hooks) -> None:
        """Run a corner first, so that loading the kernels is not counted as the method's time."""
        row, column = np.unravel_index(self.valid.argmax(), self.valid.shape)
        corner = np.s_[row : row + WARM_UP_SIDE, column : column + WARM_UP_SIDE]
        pixels, valid = self.image.pixels[corner].copy(), self.valid[corner].copy()
        with suppress(MshiError):  # It may be too small for the method; the real run decides.
            small = replace(self.image, pixels=pixels, valid=valid)
            _ = run(small, recipe.changed(area=None), hooks, tree=False).labels


def _last_step(result: Result) -> Callable[[Window], Array]:
    state, working = result.history.state(result.last), result.history.working
    if state.palette:
        return state.palette.pixels
    return lambda window: working.pixels(state.levels[window], window)
