"""One mean shift step, written with LLVM's vector types.

numba's loop vectoriser wastes most of a register on rows as short as a window's. This code is
generated for each channel count and lane width. It comes in two parts, since the next window would
otherwise wait for this one's division.
"""

from collections.abc import Iterator
from functools import cache, partial
from types import SimpleNamespace
from typing import Any, cast

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from mshi_desktop.algorithms.jit import inner
from mshi_desktop.algorithms.mean_shift.lanes import TABLE, Bytes, Words, bytes_serve
from mshi_desktop.algorithms.mean_shift.vectors import I16, I32, I64, Vectors


@cache
def state_type(channels: int) -> np.dtype[np.void]:
    """Return the record of a state. Its `words` are all of it, for hashing and comparing."""
    words = 1 + (channels + 3) // 4
    fields = {"row": ("u4", 0), "column": ("u4", 4), "levels": (f"({channels},)u2", 8)}
    return np.dtype(cast(Any, fields | {"words": (f"({words},)u8", 0)}))


@inner
def totals_length(channels: int) -> int:
    """Return how many sums a window has: row, column, channels, count, and room to fill vectors."""
    return (channels + 3 + 7) // 8 * 8


@intrinsic
def sum_windows(_typing: Any, layout: Any, states: Any, wave: Any, totals: Any) -> tuple[Any, Any]:
    """Write a row of `totals` for each of the `states` that `wave` names, which is at least one.

    It has the summed offsets to that state from the pixels in its window, and their count.
    """

    def generate(context: Any, build: ir.IRBuilder, signature: Any, values: Any) -> Any:
        shape, all_states, nodes, rows = map(
            partial(_opened, context, build), signature.args, values, strict=True
        )
        code, channels = Vectors(build, totals.dtype.bitwidth), len(shape.origins)
        count = build.extract_value(context.make_array(wave)(context, build, values[2]).shape, 0)
        for lanes in _kinds_of_lanes(code, shape):
            with code.repeat(count) as index:
                node = build.zext(build.load(build.gep(nodes, [index])), I64)
                state = build.gep(all_states, [node])
                packed = code.totals(_window_sums(lanes, shape, state), totals_length(channels))
                code.store(packed, _row(build, rows, index, totals_length(channels)))
        return context.get_dummy_value()

    return types.void(layout, states, wave, totals), generate


@intrinsic
def shift(_typing: Any, state: Any, totals: Any, moved: Any) -> tuple[Any, Any]:
    """Write to `moved` the mean of the window around `state`, given its `totals`."""

    def generate(context: Any, build: ir.IRBuilder, signature: Any, values: Any) -> Any:
        old, row, new = map(partial(_opened, context, build), signature.args, values, strict=True)
        code, count_lane = (
            Vectors(build, totals.dtype.bitwidth),
            state.typeof("levels").shape[0] + 2,
        )
        length, halves = totals_length(count_lane - 2), state.size // 2
        sums = code.load(row, ir.VectorType(code.vector.element, length))
        step = build.bitcast(_rounded_step(code, sums, count_lane), ir.VectorType(I16, 2 * length))
        # A level takes the low half of its step; a row or a column may carry into its high half.
        levels = (2 * (lane if lane < count_lane else length) for lane in range(2, halves - 2))
        step = code.pick(step, step.type(None), [0, 1, 2, 3, *levels])
        here, wide = code.load(old, step.type), ir.VectorType(I32, halves // 2)
        place = build.add(build.bitcast(here, wide), build.bitcast(step, wide))
        both = [lane + halves * (lane >= 4) for lane in range(halves)]
        code.store(code.pick(build.bitcast(place, step.type), build.add(here, step), both), new)
        return context.get_dummy_value()

    return types.void(state, totals, moved), generate


def _opened(context: Any, build: ir.IRBuilder, kind: Any, value: Any) -> Any:
    """Return an array's pointer, a tuple's items, a named tuple's fields, or else the value."""
    if isinstance(kind, types.Array):
        return context.make_array(kind)(context, build, value).data
    if not isinstance(kind, types.BaseTuple):
        return value
    items = list(
        map(partial(_opened, context, build), kind, cgutils.unpack_tuple(build, value), strict=True)
    )
    named = isinstance(kind, types.BaseNamedTuple)
    return SimpleNamespace(**dict(zip(kind.fields, items, strict=True))) if named else items


def _row(build: ir.IRBuilder, table: Any, index: Any, length: int) -> Any:
    return build.gep(table, [build.mul(index, I64(length))])


def _kinds_of_lanes(code: Vectors, layout: Any) -> Iterator[Words | Bytes]:
    """Give each kind of lanes inside the branch that the layouts of that kind take."""
    build = code.builder
    if not bytes_serve(code.bits, len(layout.origins)):
        yield Words(code, layout.beyond)
        return
    with build.if_else(layout.in_bytes) as (narrow, wide):
        with wide:
            yield Words(code, layout.beyond)
        with narrow:
            for wraps in code.either(build.icmp_signed(">", layout.beyond, I64(TABLE))):
                yield Bytes(code, layout.beyond, layout.squared, wraps)


def _window_sums(lanes: Words | Bytes, layout: Any, state: Any) -> list[Any]:
    """Return, lane by lane, the summed offsets in row, column and each channel, then the count."""
    code, build = lanes.code, lanes.code.builder

    def numbers(pointer: Any, kind: ir.IntType, count: int) -> list[Any]:
        pointer = build.bitcast(pointer, kind.as_pointer())
        return [build.load(build.gep(pointer, [I64(index)])) for index in range(count)]

    row, column = (build.zext(number, I64) for number in numbers(state, I32, 2))
    levels = numbers(state, I16, 4 + len(layout.origins))[4:]
    corner, stencil, runs, clear_columns = numbers(_row(build, layout.rows, row, 4), I64, 4)
    corner = build.add(corner, build.mul(column, layout.weave))
    planes, stencil = (
        build.gep(build.bitcast(array, code.vector.element.as_pointer()), [first])
        for array, first in ((layout.planes, corner), (layout.stencils, stencil))
    )
    centres = [code.fill(level) for level in levels]
    sums = [lanes.sums.variable() for _ in range(len(levels) + 3)]
    for clear in code.either(
        build.icmp_unsigned("<", build.sub(column, layout.across), clear_columns)
    ):
        _add_strips(lanes, layout, planes, stencil, runs, centres, clear, sums)
    return [build.load(each) for each in sums]


def _add_strips(
    lanes: Words | Bytes,
    layout: Any,
    corner: Any,
    stencil: Any,
    runs: Any,
    centres: list[Any],
    clear: bool,
    sums: list[Any],
) -> None:
    """Add a window to `sums`.

    Down a strip, a lane keeps its column, and its row grows evenly. So counting is enough for
    both: a sum of the running count weighs each pixel by how many runs are left.
    """
    code, build, width = lanes.code, lanes.code.builder, lanes.code.vector.count
    rows, columns, *values, count = sums
    cursor = cgutils.alloca_once_value(build, stencil)

    def next_entry() -> Any:
        entry = build.load(cursor)
        build.store(build.gep(entry, [I64(width)]), cursor)
        return code.load(entry)

    with code.repeat(layout.strips) as strip:
        top = _row(build, corner, strip, width)
        running, ramp = code.variable(), code.variable()
        with code.repeat(runs) as run:
            place = build.gep(top, [build.mul(run, layout.run_length)])
            *channels, marks = (
                _row(build, place, layout.plane_length, plane) for plane in range(len(centres) + 1)
            )
            differences = list(
                map(lanes.difference, centres, map(code.load, channels), strict=True)
            )
            hits = lanes.hits(differences, next_entry(), None if clear else marks)
            for total, difference in zip(values, differences, strict=True):
                lanes.add(total, hits, difference)
            lanes.count(running, hits)
            code.add(ramp, build.load(running))
        hits = build.load(running)
        code.add(count, lanes.product(hits, code.vector(1)))
        code.add(rows, lanes.product(build.load(ramp), code.fill(layout.weave)))
        code.add(rows, lanes.product(hits, next_entry()))
        code.add(columns, lanes.product(hits, next_entry()))


def _rounded_step(code: Vectors, totals: Any, count_lane: int) -> Any:
    """Return ⌊½ − total / count⌋ as int32, and 0 for an empty window.

    Floats are exact here: a tie has no error, and anything else is at least 1 / (2·count) from one.
    """
    build, length = code.builder, totals.type.count
    floats = ir.VectorType(ir.FloatType() if code.bits == 16 else ir.DoubleType(), length)
    sums = build.sitofp(totals, floats)
    count = code.pick(sums, sums, [count_lane] * length)
    count = build.select(build.fcmp_ordered(">", count, floats(1.0)), count, floats(1.0))
    mean = build.fsub(floats(0.5), build.fdiv(sums, count))
    return build.fptosi(code.call("floor", mean), ir.VectorType(I32, length))
