"""The open folder, and how each of its images stands."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

from PySide6.QtCore import (
    QAbstractListModel,
    QModelIndex,
    QObject,
    QPersistentModelIndex,
    Qt,
    Signal,
)
from PySide6.QtGui import QTextDocumentFragment

from mshi_desktop.batch.folder import Folder, Standing
from mshi_desktop.batch.items import Item
from mshi_desktop.batch.records import Mark, State
from mshi_desktop.drawing import words
from mshi_desktop.files.recipes.plan import Plan
from mshi_desktop.gui.folders.naming import usual_words

Index = QModelIndex | QPersistentModelIndex


@dataclass(frozen=True)
class Card:
    """What the folder view shows of one image."""

    item: Item
    state: State = "untouched"
    mark: Mark | None = None
    count: str = ""
    note: str = ""
    overlay: Path | None = None
    version: str = ""
    """It changes whenever the overlay does."""
    height: int = 0

    @classmethod
    def of(cls, folder: Folder, standing: Standing) -> Self:
        item, record, mark = standing
        if record is None:
            return cls(item, standing.state, mark, note=item.problem)
        objects, regions = (record.summary.get(key) for key in ("objects", "regions"))
        count = words.regions(regions) if regions else ""
        count = count if objects is None else words.counted(objects, "object")
        pictures = (folder.out / name for name in record.outputs if name.endswith(".overlay.png"))
        note, version = record.error or record.warning, record.basis + record.form
        overlay = next(pictures, None)
        return cls(item, standing.state, mark, count, note, overlay, version, record.height)

    @property
    def in_words(self) -> str:
        how = ", ".join(filter(None, [self.state.capitalize(), self.count]))
        return "\n".join(filter(None, [self.item.title, how, self.note]))


def cards_of(folder: Folder) -> list[Card]:
    """Read how every image stands. Call it on a worker."""
    return [Card.of(folder, standing) for standing in folder.standings(folder.items())]


class Shelf(QAbstractListModel):
    changed = Signal()
    """The folder, the current image, or any image's state."""
    plan_changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.folder: Folder | None = None
        self.started = False
        """Whether it has been run. Until then, its recipe follows the window's settings."""
        self.cards: list[Card] = []
        self.current: Item | None = None
        self.usual_words: set[str] = set()
        self._rows: dict[Item, int] = {}

    def hold(self, folder: Folder | None, cards: list[Card], started: bool) -> None:
        self.beginResetModel()
        self.folder, self.cards, self.started = folder, cards, started
        self.usual_words = usual_words({card.item.name for card in cards})
        self._number()
        self.endResetModel()
        self.changed.emit()

    def use(self, plan: Plan) -> None:
        if self.folder and plan != self.folder.plan:
            self.folder = replace(self.folder, plan=plan)
            self.plan_changed.emit()

    def make_current(self, item: Item | None) -> None:
        self.current = item
        self.changed.emit()

    def row_of(self, item: Item | None) -> int:
        """Return −1 for an image that is not here."""
        return self._rows.get(item, -1) if item else -1

    def card_of(self, item: Item | None) -> Card | None:
        return self.cards[row] if (row := self.row_of(item)) >= 0 else None

    def put(self, folder: Folder, card: Card) -> None:
        """Take an image's new state, unless another folder was opened meanwhile."""
        if self.folder and self.folder.out == folder.out:
            if card.item.plane:
                self.add_planes(card.item, [card.item.plane])
            if (row := self.row_of(card.item)) >= 0:
                self.cards[row] = card
                self.dataChanged.emit(self.index(row), self.index(row))
                self.changed.emit()

    def add_planes(self, item: Item, planes: Iterable[int]) -> None:
        """List more planes of a file, once reading it has told of them."""
        first = self.row_of(replace(item, plane=0))
        new = [each for n in planes if (each := replace(item, plane=n)) not in self._rows]
        if first < 0 or not new:
            return
        end = first + sum(card.item.name == item.name for card in self.cards[first:])
        self.beginInsertRows(QModelIndex(), end, end + len(new) - 1)
        cards = [*self.cards[first:end], *map(Card, new)]
        self.cards[first:end] = sorted(cards, key=lambda card: card.item.plane)
        self._number()
        self.endInsertRows()
        self.changed.emit()

    def tally(self) -> Counter[State]:
        return Counter(card.state for card in self.cards)

    def rowCount(self, _parent: Index | None = None) -> int:  # noqa: N802
        return len(self.cards)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        text = self.cards[index.row()].in_words
        if role == Qt.ItemDataRole.ToolTipRole:  # A file's name is never taken for markup.
            return QTextDocumentFragment.fromPlainText(text).toHtml()
        return text if role == Qt.ItemDataRole.DisplayRole else None

    def _number(self) -> None:
        self._rows = {card.item: row for row, card in enumerate(self.cards)}
