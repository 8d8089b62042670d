"""Answer a hint: propose many sets of pieces, and take the one that scores best."""

from collections.abc import Mapping, Sequence

import numpy as np

from mshi_desktop.algorithms.selection import weights
from mshi_desktop.algorithms.selection.pieces import Pieces
from mshi_desktop.algorithms.selection.proposals import (
    Terms,
    edge_terms,
    piece_terms,
    propose,
    seclusion,
    take_walk,
)
from mshi_desktop.algorithms.selection.question import Question
from mshi_desktop.algorithms.selection.ranking import proposal_terms
from mshi_desktop.arrays import Array

NOTCH = 1.15  # The least factor by which growing or shrinking changes the area.


def weighed(terms: Terms, table: Mapping[str, Sequence[float]], column: int = 0) -> Array:
    """Return the sum of the terms, each times its weight in one column of a table."""
    return np.sum([table[name][column] * term for name, term in terms.items()], axis=0)


class Chooser:
    """It keeps nothing from one question to the next, so threads may share it."""

    def __init__(self, pieces: Pieces) -> None:
        self.pieces = pieces
        self.edge_odds = weighed(edge_terms(pieces), weights.EDGES)

    def answer(self, question: Question) -> Array:
        """Return which pieces change sides."""
        pieces, edge_odds = self.pieces, self.edge_odds
        walk = take_walk(pieces, edge_odds, question)
        odds = weighed(piece_terms(pieces, question, walk), weights.PIECES, question.kind)
        proposals = propose(pieces, edge_odds, question, walk, odds)
        terms = proposal_terms(pieces, edge_odds, question, odds, proposals)
        return proposals[weighed(terms, weights.PROPOSALS, question.kind).argmax()]

    def innermost(self, inside: Array) -> Array:
        """Return the labels of some pieces, those best shut off from all others first."""
        labels = np.flatnonzero(inside)
        times = seclusion(self.pieces, self.edge_odds, inside)
        return labels[np.argsort(-times[labels], kind="stable")]

    def grown(self, chosen: Array, allowed: Array) -> Array:
        """Return `chosen` with its next merges among `allowed`, until the change is visible."""
        levels, steps, areas = self._merges(chosen, allowed)
        enough = np.searchsorted(areas[:-1], areas[0] * NOTCH)
        return levels <= steps[enough]

    def shrunk(self, chosen: Array, kept: Array) -> Array:
        """Return `chosen` without its last merges, until the change is visible. `kept` stay."""
        levels, steps, areas = self._merges(kept, chosen)
        return levels <= steps[np.searchsorted(areas[1:], areas[-1] / NOTCH, "right")]

    def _merges(self, seeds: Array, allowed: Array) -> tuple[Array, Array, Array]:
        """Return when each piece joins the seeds, each such time, and the area by then."""
        levels = self.pieces.network.passes(seeds, self.pieces.lateness, allowed)
        reached = np.isfinite(levels)
        steps, groups = np.unique(levels[reached], return_inverse=True)
        return levels, steps, np.cumsum(np.bincount(groups, self.pieces.areas[reached]))
