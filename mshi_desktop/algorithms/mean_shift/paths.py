"""Follow the path of every pixel in a tile to its mode.

Paths that reach the same state end alike, so each distinct state is shifted once. States are taken
in waves rather than path by path: steps that do not depend on each other, and that hold no
unpredictable branch, overlap in the processor.
"""

from typing import cast

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from mshi_desktop.algorithms.jit import inner, kernel
from mshi_desktop.algorithms.mean_shift.layout import Layout
from mshi_desktop.algorithms.mean_shift.window import shift, sum_windows, totals_length
from mshi_desktop.arrays import Array, Levels, Mask

# numba checks a signed index for wrapping round, which costs more than the rest of a hash.
unsigned = cast(type[int], np.uintp)
signed = cast(type[int], np.intp)

WAVE = 64  # States shifted at a time: one for each bit of a word.
NOWHERE = 2**32 - 1  # The row of an invalid pixel's state, which no path may find.
GOLDEN = np.uint64(0x9E3779B97F4A7C15)


@kernel
def filter_tiles(
    layout: Layout,
    levels: Levels,
    valid: Mask,
    tiles: Array,
    states: Array,
    out: Levels,
    steps: Array,
    changed: Mask,
) -> int:
    """Filter `tiles`, each (top, bottom, left, right), into `out`, and return how many are done.

    That is fewer than all only when a tile needs more `states` than there are.
    `steps` and `changed` are those of a `Trail`, and are brought up to date.
    """
    origins, channels = layout.origins, len(layout.origins)
    successors = np.empty(len(states), np.uint32)
    for done in range(len(tiles)):
        top, bottom, left, right = tiles[done]
        rows = range(unsigned(top), unsigned(bottom))
        columns = range(unsigned(left), unsigned(right))
        node = signed(0)  # A plain 0 would compile `_explore` a second time, for the literal.
        for row in rows:
            for column in columns:
                state, usable = states[unsigned(node)], valid[row, column]
                state.row, state.column, state.words[-1] = row if usable else NOWHERE, column, 0
                for channel in range(channels):
                    state.levels[channel] = levels[row, column, channel] - origins[channel]
                successors[unsigned(node)] = steps[row, column] - 1 if usable else node
                node += 1

        starts, total = node, _explore(layout, states, node, successors)
        if total < 0:
            return done
        ends = path_ends(successors[:total], states, starts)

        node = 0
        for row in rows:
            for column in columns:
                start, end = states[unsigned(node)], states[ends[unsigned(node)]]
                step, differs = successors[unsigned(node)], _differ(start, end, 1)
                for channel in range(channels):
                    out[row, column, channel] = end.levels[channel] + origins[channel]
                steps[row, column], changed[row, column] = (step + 1) * (step < starts), differs
                node += 1
    return len(tiles)


@inner
def _explore(layout: Layout, states: Array, starts: int, successors: Array) -> int:
    """Add every state that the first `starts` lead to. Return the new count, or -1 if full.

    A start whose successor is already a start keeps it. A state that turns out to be known stays
    where it is, and has its twin for a successor: closing the gaps would make each look-up wait
    for the one before.
    """
    totals = np.empty((WAVE, totals_length(len(layout.origins))), layout.planes.dtype)
    queue, slots = np.empty(len(states), np.uint32), np.empty(WAVE, np.uint32)
    # A slot keeps one state. Forgetting another costs a repeated step, never a wrong one.
    bits = int(np.log2(len(states))) - 1
    table = np.zeros(1 << bits, np.uint32)
    first = queued = 0
    for node in range(starts):
        table[_slot(states[node], bits)] = queue[unsigned(queued)] = node
        queued += successors[node] >= starts

    while first < queued:
        wave = queue[first : min(first + WAVE, queued)]
        fresh = unsigned(starts + first)
        if starts + first + len(wave) > len(states):
            return -1
        sum_windows(layout, states, wave, totals)
        for index in range(unsigned(len(wave))):
            shift(states[wave[index]], totals[index], states[fresh + index])
        for index in range(unsigned(len(wave))):
            slots[index] = _slot(states[fresh + index], bits)
        unknown = np.uint64(0)
        for index in range(unsigned(len(wave))):
            node, new, slot = wave[index], np.uint32(fresh + index), slots[index]
            known = table[slot]
            known = known if _differ(states[new], states[node], 0) else node
            found = not _differ(states[new], states[known], 0)
            successors[node] = successors[new] = table[slot] = known if found else new
            unknown |= np.uint64(not found) << index
        while unknown:
            queue[unsigned(queued)] = fresh + trailing_zeros(unknown)
            unknown &= unknown - np.uint64(1)
            queued += 1
        first += len(wave)
    return starts + queued


@inner
def _slot(state: np.record, bits: int) -> np.uint64:
    mixed = np.uint64(0)
    for word in range(len(state.words)):
        mixed = (mixed + state.words[word]) * GOLDEN
    return mixed >> np.uint64(64 - bits)


@inner
def _differ(state: np.record, other: np.record, first: int) -> bool:
    """Compare two states from their `first` word on. Word 0 is the place."""
    different = np.uint64(0)
    for word in range(first, len(state.words)):
        different |= state.words[word] ^ other.words[word]
    return different != 0


@kernel
def path_ends(successors: Array, states: Array, starts: int) -> Array:
    """Return the state at which the path from each of the first `starts` ends.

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
            ours, least = states[other].levels, states[ends[node]].levels
            for channel in range(len(ours)):
                if ours[channel] != least[channel]:
                    if ours[channel] < least[channel]:
                        ends[node] = other
                    break
            other = successors[other]
    return ends[:starts]
