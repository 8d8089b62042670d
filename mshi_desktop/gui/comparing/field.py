"""Which results are compared, and the work that keeps their scores up with the settings."""

from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from weakref import WeakKeyDictionary

import numpy as np
from PySide6.QtCore import QObject, Signal

from mshi_desktop.arrays import Labels
from mshi_desktop.core.comparing.contender import Contender
from mshi_desktop.core.comparing.judge import Judge
from mshi_desktop.core.image import Image
from mshi_desktop.core.objects.project import Object, object_map
from mshi_desktop.core.recipe import Recipe
from mshi_desktop.drawing.plots.comparison import ORIGINAL, REFERENCE, name_of
from mshi_desktop.errors import MshiError
from mshi_desktop.files.importing import read_labels
from mshi_desktop.gui.state.session import Session
from mshi_desktop.gui.worker import Job, Workers
from mshi_desktop.methods import COMPARED, METHODS

MOST_SHOWN, MOST_PINS = 4, 8


@dataclass(eq=False)
class Entrant:
    """A row of the table. The original and the reference have no recipe."""

    name: str
    recipe: Recipe | None = None
    pinned: int = 0
    """The pin's number."""
    contender: Contender | None = None
    """It may be that of earlier settings, while `stale`."""
    stale: bool = True


@dataclass(eq=False)
class _Bench:
    """What the worker keeps between jobs. Only the worker touches it."""

    image: Image
    area: tuple[float, ...] | None
    judge: Judge | None = None
    plain: WeakKeyDictionary[Entrant, tuple[Recipe | None, Contender]] = field(
        default_factory=WeakKeyDictionary
    )
    """Each entrant's latest contender, without the scores against a reference."""


class Field(QObject):
    """Each method's row follows the settings form while that method is chosen."""

    changed = Signal()

    def __init__(self, session: Session, workers: Workers) -> None:
        super().__init__(session)
        self._session, self.worker = session, workers.new("comparer")
        self._active, self._reader = False, workers.new("reference")
        self.shown: list[Entrant] = []
        """Those in the grid, in the order in which they came."""
        self._forget()
        session.opened.connect(self._forget)
        for signal in (session.recipe_changed, session.running_changed):
            signal.connect(self._follow)

    def set_active(self, active: bool) -> None:
        """Nothing is computed while nobody looks."""
        self._active = active
        self.worker.drop()
        self._follow()

    @property
    def judge(self) -> Judge | None:
        return self._bench.judge if self._bench else None

    @property
    def comparison(self) -> dict[str, Contender]:
        return {each.name: each.contender for each in self.entrants if each.contender}

    @property
    def current(self) -> Entrant:
        """The row of the settings in the form."""
        return self._live[self._session.recipe.method.name]

    def show(self, entrant: Entrant, shown: bool = True) -> None:
        """Add a result to the grid, in place of the one that came first; or take it out."""
        others = [each for each in self.shown if each is not entrant]
        if shown:
            self.shown = [*others[1 - MOST_SHOWN :], entrant]
        elif len(others) >= 2:
            self.shown = others
        self.changed.emit()

    def pin(self, entrant: Entrant | None = None) -> None:
        """Keep a result as it is, whatever becomes of its method's settings."""
        self._follow()
        entrant = entrant if entrant and entrant.recipe and not entrant.pinned else self.current
        if not (free := set(range(1, MOST_PINS + 1)) - {each.pinned for each in self.entrants}):
            self._session.failed.emit(f"{MOST_PINS} results are pinned already; unpin one first.")
            return
        pin = Entrant("", entrant.recipe, min(free))
        self.entrants.insert(self.entrants.index(entrant) + 1, pin)
        self.pair = pin, entrant
        for each in (entrant, pin):
            self.show(each)
        self._request()

    def remove(self, entrant: Entrant) -> None:
        self.entrants.remove(entrant)
        left = [each for each in self.shown if each is not entrant]
        self.shown = [*left, *(e for e in self.entrants if e not in left)][: len(self.shown)]
        self.pair = (self.entrants[1], self.entrants[2]) if entrant in self.pair else self.pair
        self._rename()

    def read_reference(self, path: Path) -> None:
        assert self._session.image
        shape = self._session.image.shape
        self._reader.start(lambda _job: read_labels(path, shape), self.set_reference)

    def refer_to(self, objects: tuple[Object, ...]) -> None:
        assert self._session.image
        shape = self._session.image.shape

        def work(_job: Job) -> Labels:
            if not objects:
                raise MshiError("There are no objects yet; select some, or use Find Objects.")
            return np.array(object_map(objects, shape))

        self._reader.start(work, self.set_reference)

    def set_reference(self, labels: Labels | None) -> None:
        self.reference = labels
        for entrant in [each for each in self.entrants if each.name == REFERENCE]:
            self.remove(entrant)
        for entrant in self.entrants:
            entrant.stale = True
        if labels is not None:
            self.entrants.append(Entrant(REFERENCE))
            self.pair = self.current, self.entrants[-1]
            self.show(self.entrants[-1])
        self._request()

    def _forget(self) -> None:
        for worker in (self.worker, self._reader):
            worker.drop()
        self._bench: _Bench | None = None
        self._live = {name: Entrant(METHODS[name].title) for name in COMPARED}
        self.entrants = [Entrant(ORIGINAL), *self._live.values()]
        self.shown, self.pair = self.entrants[:], (self.entrants[1], self.entrants[2])
        self.reference = None
        self.changed.emit()

    def _follow(self) -> None:
        recipe, image = self._session.recipe, self._session.image
        if image is None:
            return
        if not self._bench or self._bench.area != recipe.preparation.area:
            self._bench = _Bench(image, recipe.preparation.area)
            for entrant in self.entrants:
                entrant.stale, entrant.contender = True, None
        if recipe.method.name not in self._live:
            self._live[recipe.method.name] = Entrant("")
            self.entrants.insert(1, self.current)
            self.show(self.current)
        for name, entrant in self._live.items():
            if entrant is self.current or entrant.recipe is None:
                own = recipe if entrant is self.current else _fresh(recipe, name)
                entrant.stale |= own != entrant.recipe
                entrant.recipe = own
        self._request()

    def _request(self) -> None:
        """Score what is stale, but not beside the engine's run, which would spoil the times."""
        self._rename()
        self.worker.drop()
        if not (self._active and self._bench) or self._session.running:
            return
        for entrant in self.entrants:
            if entrant.stale:
                work = partial(_score, self._bench, entrant, entrant.recipe, self.reference)
                self.worker.append(work, partial(self._take, entrant))

    def _rename(self) -> None:
        recipes = [each.recipe for each in self.entrants if each.recipe]
        for each in self.entrants:
            if each.recipe:
                each.name = f"Pin {each.pinned}: " * bool(each.pinned) + name_of(
                    each.recipe, recipes
                )
        self.changed.emit()

    def _take(self, entrant: Entrant, contender: Contender) -> None:
        entrant.contender, entrant.stale = contender, False
        self.changed.emit()


def _fresh(recipe: Recipe, name: str) -> Recipe:
    """Return a method's defaults, on the channels and the area of this recipe."""
    preparation = recipe.preparation.changed(colour_space=None)
    return Recipe(preparation=preparation, method=METHODS[name]()).changed(**METHODS[name].starts)


def _score(
    bench: _Bench, entrant: Entrant, recipe: Recipe | None, reference: Labels | None, job: Job
) -> Contender:
    with job.watch_compiling():
        judge = bench.judge = bench.judge or Judge(bench.image, bench.area)
        if reference is not None and entrant.name == REFERENCE:
            return judge.reference(reference, job.hooks)
        contender = next((done for its, done in bench.plain.values() if its == recipe), None)
        if contender is None and recipe is None:
            contender = judge.original(job.hooks)
        elif contender is None and recipe:
            contender = judge.run(recipe, job.hooks, bench.plain.get(entrant, (None, None))[1])
        assert contender
        bench.plain[entrant] = recipe, contender
        return contender if reference is None else judge.against(contender, reference)
