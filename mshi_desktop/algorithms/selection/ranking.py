"""Describe proposals by how much each looks like what a person would mean."""

import numpy as np
from scipy.special import expit

from mshi_desktop.algorithms.selection import bounds
from mshi_desktop.algorithms.selection.pieces import Pieces
from mshi_desktop.algorithms.selection.proposals import Terms
from mshi_desktop.algorithms.selection.question import Question
from mshi_desktop.arrays import Array

SMALL_AREA = 0.01  # A share of the image.
IF_SMALL = ("likelihood", "outline_contrast", "raggedness", "roundness", "spread", "hint_depth")
IF_ON_BORDER = ("outline_strength", "inner_edges", "spread", "hint_depth", "hint_off_centre")
FLAT = 100  # The squared step over the variance, at which a proposal counts as half flat.
SHORT = 1e-3  # Keeps a ratio finite where a proposal has no outline.


def proposal_terms(
    pieces: Pieces, edge_odds: Array, question: Question, piece_odds: Array, proposals: Array
) -> Terms:
    """Describe each of bool (proposals, pieces)."""
    shares = (proposals * pieces.areas).astype(np.float32)
    areas = shares.sum(axis=1)
    shares /= areas[:, np.newaxis]

    expected = expit(piece_odds) * question.free
    shared = shares @ expected * areas
    terms = {
        "likelihood": shares @ piece_odds,
        "agreement": shared / (areas + pieces.areas @ expected - shared),
        **_outline_terms(pieces, edge_odds, question, proposals, areas),
        **_shape_terms(pieces, question, proposals, shares, areas),
        **_colour_terms(pieces, question, proposals, shares),
    }
    # 1 for a shape in a drawing, whose variance is nothing beside the step at its outline.
    variances = shares @ pieces.squares - ((shares @ pieces.values) ** 2).sum(axis=1)
    steps = np.exp(2 * terms["outline_contrast"])
    terms["flatness"] = steps / (steps + FLAT * (variances.clip(0) + 1e-4))
    # Three sorts of thing are known by different signs. A figure may have many parts, a nucleus
    # is round, and the sky is plain and runs along the border.
    smallness, on_border = 1 / (1 + areas / SMALL_AREA), terms["outline_on_border"]
    terms |= {f"small_{name}": smallness * terms[name] for name in IF_SMALL}
    terms |= {f"border_{name}": on_border * terms[name] for name in IF_ON_BORDER}
    return terms


def _outline_terms(
    pieces: Pieces, edge_odds: Array, question: Question, proposals: Array, areas: Array
) -> Terms:
    first, second, lengths = pieces.network.first, pieces.network.second, pieces.lengths
    members = np.ascontiguousarray(proposals.T)  # Whole rows are much quicker to gather.
    one, other = members[first], members[second]
    outline = (one != other).astype(np.float32)
    old = question.held[first] | question.held[second]
    gaps = np.linalg.norm(pieces.values[first] - pieces.values[second], axis=1)

    cues = np.array([np.ones(len(old)), edge_odds, np.exp(-edge_odds.clip(-4, 9)), gaps]) * ~old
    sums = (np.vstack([cues, old]) * lengths).astype(np.float32) @ outline
    length, odds, weakness, contrast, healed = sums
    inner = (lengths * expit(edge_odds) ** 2).astype(np.float32) @ (one & other)
    rim = proposals @ pieces.rims
    perimeter, length = length + healed + rim + SHORT, length + SHORT
    return {
        "outline_strength": odds / length,
        "outline_weakness": np.log((weakness + SHORT) / length),
        "outline_contrast": np.log(contrast / length + 0.05),
        "outline_on_border": np.sqrt(rim / perimeter),
        "surrounding": (rim / (pieces.rims.sum() + SHORT)) ** 2,
        "outline_healed": healed / perimeter,
        "raggedness": np.log(perimeter / (4 * np.sqrt(areas))),
        "inner_edges": inner / np.sqrt(areas),
    }


def _shape_terms(
    pieces: Pieces, question: Question, proposals: Array, shares: Array, areas: Array
) -> Terms:
    down, across = (pieces.centres - question.point).T
    own = pieces.areas / (4 * np.pi)  # The variance within a piece, were it a disc.
    y, x, yy, xx, xy = (
        np.array([down, across, down**2 + own, across**2 + own, down * across]) @ shares.T
    )
    yy, xx, xy = yy - y * y, xx - x * x, xy - x * y
    spread = np.maximum(yy + xx, areas / (2 * np.pi))
    roundness = np.minimum(areas / (4 * np.pi * np.sqrt((yy * xx - xy * xy).clip(1e-18))), 1)

    distances = pieces.distances_from(question.point).astype(np.float32)
    depth = np.where(proposals, np.inf, distances).min(axis=1) + 0.003
    return {
        "size": np.log(areas),
        "roundness": roundness**16,
        "spread": np.log(spread / areas),
        "hint_depth": np.log(depth / np.sqrt(areas)),
        "hint_off_centre": np.sqrt((y * y + x * x) / spread),
        "fills_frame": _filling(pieces, question.frame, proposals),
    }


def _filling(pieces: Pieces, frame: Array | None, proposals: Array) -> Array:
    """Return the share of a frame that each proposal's box covers."""
    if frame is None:
        return np.zeros(len(proposals))
    boxes = bounds.clipped(pieces.boxes, frame)
    boxes = np.array([bounds.around(boxes[members]) for members in proposals])
    return np.prod((boxes[:, 2:] - boxes[:, :2]) / (frame[2:] - frame[:2]), axis=1)


def _colour_terms(pieces: Pieces, question: Question, proposals: Array, shares: Array) -> Terms:
    own = shares @ pieces.colours

    def likeness(weights: Array, doubt: float = 1e-6) -> Array:
        """Return Bhattacharyya's coefficient between each proposal and some weighted pieces."""
        # Where there are next to none, nothing sets the proposal apart: it counts as alike.
        others = weights.astype(np.float32) @ pieces.colours + doubt * own
        return np.sqrt(own * others / others.sum(axis=1, keepdims=True)).sum(axis=1)

    rest = ~(proposals | question.held)
    contact = (pieces.network.matrix(pieces.lengths) @ proposals.T).T
    return {
        "like_neighbours": likeness(contact * rest),
        "like_rest": likeness(pieces.areas * rest, SMALL_AREA),
        "like_side": likeness(pieces.areas * question.held),
    }
