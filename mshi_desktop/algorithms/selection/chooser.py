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
