"""The position on the timeline: the one piece of state that every panel follows."""

from PySide6.QtCore import QObject, Signal

from mshi_desktop.core.regions.cut import Cut
from mshi_desktop.core.timeline import Position, Timeline
from mshi_desktop.gui.state.session import Session


class Cursor(QObject):
    """Rests on a run's newest step, and then on Detail's cut, until the user moves it.

    Detail is kept apart from the position, so scrubbing never loses it.
    """

    moved = Signal()
    detail_cut_changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self._wanted: Position | None = None
        self._detail = session.recipe.regions.detail
        self.timeline = Timeline()
        self.position = Position()
        self.cut: Cut | None = None
        """The regions at the position, if it lies among the merges."""
        self.detail_cut: Cut | None = None
        session.opened.connect(self.rest)
        session.result_changed.connect(self._follow_result)
        session.recipe_changed.connect(self._follow_detail)

    @property
    def browsing(self) -> bool:
        return self._wanted is not None

    def go(self, position: Position) -> None:
        if position != self._wanted:
            self._wanted = position
            self._update()

    def go_to_place(self, place: float) -> None:
        self.go(self.timeline.position(place))

    def step(self, direction: int) -> None:
        self.go(self.timeline.moved(self.position, direction))

    def rest(self) -> None:
        """Go back to the result."""
        self._wanted = None
        self._update()

    def _follow_result(self) -> None:
        # A step can be compared between runs, but a count of merges means nothing in another tree.
        if self._wanted and self._wanted.merges is not None:
            self._wanted = None
        self._update()

    def _follow_detail(self) -> None:
        if self._detail != self._session.recipe.regions.detail:
            self._detail = self._session.recipe.regions.detail
            self.rest()

    def _update(self) -> None:
        result, earlier = self._session.result, self.detail_cut
        self.timeline = timeline = Timeline.of(result)
        regions = result.regions if result else None
        self.detail_cut = self._cut(regions.hierarchy.merges_at(self._detail)) if regions else None
        if self._wanted:
            self.position = Position(min(self._wanted.step, timeline.last), self._wanted.merges)
        else:
            merges = self.detail_cut.merges if self.detail_cut else None
            self.position = Position(timeline.last, merges)
        self.cut = self._cut(self.position.merges)
        if self.detail_cut is not earlier:
            self.detail_cut_changed.emit()
        self.moved.emit()

    def _cut(self, merges: int | None) -> Cut | None:
        """Return a cut, and if possible one at hand, which has kept what it computed."""
        regions = self._session.result.regions if self._session.result else None
        if regions is None or merges is None:
            return None
        at_hand = (c for c in (self.detail_cut, self.cut) if c and c.regions is regions)
        return next((cut for cut in at_hand if cut.merges == merges), Cut(regions, merges))
