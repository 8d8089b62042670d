"""Follow the path of every pixel in a tile to its mode.

Paths that reach the same state end alike, so each distinct state is a node that is shifted once.
Nodes are taken in waves rather than path by path: steps that do not depend on each other, and
that hold no unpredictable branch, overlap in the processor.
"""

from typing import cast

import numpy as np

from mshi_desktop.algorithms.jit import inline, inner, kernel
from mshi_desktop.algorithms.mean_shift.layout import Layout
from mshi_desktop.algorithms.mean_shift.window import shift, sum_window
from mshi_desktop.arrays import Array, Levels, Mask

# numba checks a signed index for wrapping round, which costs more than the rest of a hash.
unsigned = cast(type[int], np.uintp)
signed = cast(type[int], np.intp)

WAVE = 128  # States shifted at a time: few enough to stay in the first-level cache.
GOLDEN = np.uint64(0x9E3779B97F4A7C15)


@kernel
def filter_tiles(
    layout: Layout, levels: Levels, valid: Mask, tiles: Array, states: Array, out: Levels
) -> int:
    """Filter `tiles`, each (top, bottom, left, right), into `out`, and return how many are done.

    That is fewer than all only when a tile needs more nodes than `states` has room for.
    """
    channels = len(layout.window.channels)
    successors = np.empty(len(states), np.uint32)
    for done in range(len(tiles)):
        top, bottom, left, right = tiles[done]
        count = signed(0)  # A plain 0 would compile `_explore` a second time, for the literal.
        for row in range(top, bottom):
            for column in range(left, right):
                states[count, 0], states[count, 1] = row, column
                for channel in range(channels):
                    states[count, 2 + channel] = levels[row, column, channel]
                states[count, 2 + channels] = 0  # It may share a word of the key.
                count += valid[row, column]

        total = _explore(layout, states, count, successors)
        if total < 0:
            return done
        ends = path_ends(successors[:total], states, count)

        node = 0
        for row in range(top, bottom):
            for column in range(left, right):
                if valid[row, column]:
                    for channel in range(channels):
                        out[row, column, channel] = states[ends[node], 2 + channel]
                    node += 1
                else:
                    for channel in range(channels):
                        out[row, column, channel] = levels[row, column, channel]
    return len(tiles)


@inner
def _explore(layout: Layout, states: Array, count: int, successors: Array) -> int:
    """Add every state that the first `count` lead to. Return the new count, or -1 if full."""
    window = layout.window
    words = (len(window.channels) + 3) // 2
    keys = states.view(np.uint64)
    moved = np.empty((WAVE, keys.shape[1]), np.uint64)
    totals = np.empty((WAVE, states.shape[1]), window.planes.dtype)
    # A slot keeps one node. Forgetting another costs a repeated step, never a wrong one.
    bits = int(np.log2(len(states)))
    table = np.zeros(1 << bits, np.uint32)
    for node in range(count):
        table[_slot(keys, node, words, bits)] = node

    first = 0
    while first < count:
        wave = min(WAVE, count - first)
        if count + wave > len(states):
            return -1
        for index in range(wave):
            node = unsigned(first + index)
            row, column = np.uint32(states[node, 0]), np.uint32(states[node, 1])
            corner = layout.row_corners[row] + column * window.weave
            stencil = layout.stencils[unsigned(layout.row_phases[row])]
            capped = layout.capped_rows[row] | layout.capped_columns[column]
            sum_window(window, corner, stencil, capped, keys[node], totals[index])
        for index in range(wave):
            shift(window.channels, keys[unsigned(first + index)], totals[index], moved[index])
        for index in range(wave):
            node, new = unsigned(first + index), unsigned(count)
            slot = _slot(moved, index, words, bits)
            known = unsigned(table[slot])
            known = node if _same(moved, index, keys, node, words) else known
            found = _same(moved, index, keys, known, words)
            for word in range(words):
                keys[new, word] = moved[index, word]
            successors[node] = table[slot] = known if found else new
            count += not found
        first += wave
    return count


@inline
def _slot(keys: Array, node: int, words: int, bits: int) -> np.uint64:
    mixed = np.uint64(0)
    for word in range(words):
        mixed = (mixed + keys[node, word]) * GOLDEN
    return mixed >> np.uint64(64 - bits)


@inline
def _same(keys: Array, node: int, other_keys: Array, other: int, words: int) -> bool:
    different = np.uint64(0)
    for word in range(words):
        different |= keys[node, word] ^ other_keys[other, word]
    return different == 0


@kernel
def path_ends(successors: Array, states: Array, starts: int) -> Array:
    """Return the node at which the path from each of the first `starts` nodes ends.

    That is a mode, or the smallest value on a cycle.
    """
    ends = successors.copy()
    for _ in range(2):  # Skipping ahead without a branch leaves few paths to be walked.
        for node in range(len(ends) - 1, -1, -1):
            ends[unsigned(node)] = ends[ends[ends[unsigned(node)]]]
    for node in range(starts):
        end, steps = ends[node], 0
        while successors[end] != end and steps < len(ends):
            end, steps = successors[ends[end]], steps + 1
        other = successors[end]  # So many steps, and no mode, lead onto a cycle.
        ends[node] = end
        while other != end:
            for part in range(2, states.shape[1]):
                if states[other, part] != states[ends[node], part]:
                    if states[other, part] < states[ends[node], part]:
                        ends[node] = other
                    break
            other = successors[other]
    return ends[:starts]
