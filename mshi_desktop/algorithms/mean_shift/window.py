"""One mean shift step, written with LLVM's vector types.

numba's loop vectoriser wastes most of a register on rows as short as a window's. This code is
generated for each channel count and lane width. It comes in two parts, since the next window would
otherwise wait for this one's division.
"""

from functools import partial, reduce
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from mshi_desktop.algorithms.mean_shift.vectors import I32, I64, Vectors

SATURATING_BITS = 16  # In wider lanes, processors have no difference that stops at 0.


def state_length(channels: int) -> int:
    """Return the int32 count of a state: row, column, each channel, then room to fill vectors."""
    return (channels + 3 + 7) // 8 * 8


@intrinsic
def sum_window(
    _typing: Any, window: Any, corner: Any, stencil: Any, capped: Any, state: Any, totals: Any
) -> tuple[Any, Any]:
    """Write to `totals` the summed offsets from `state` in its `layout.Window`, and their count.

    `corner` is the window's first index in a channel. `capped` may be false if no difference in
    this window is so large that its square overflows.
    """

    def generate(context: Any, builder: ir.IRBuilder, _signature: Any, values: Any) -> Any:
        data = partial(_data, context, builder)
        planes, channels, *shape = cgutils.unpack_tuple(builder, values[0])
        code, planes = Vectors(builder, window[0].dtype.bitwidth), data(window[0], planes)
        first = builder.gep(planes, [values[1]])
        starts = [builder.gep(first, [c]) for c in cgutils.unpack_tuple(builder, channels)]
        numbers = builder.bitcast(data(state, values[4]), I32.as_pointer())
        centres = [builder.load(builder.gep(numbers, [I32(2 + c)])) for c in range(len(starts))]
        sums = [code.variable() for _ in range(len(starts) + 3)]
        with builder.if_else(values[3]) as branches:
            for branch, cap in zip(branches, (True, False), strict=True):
                with branch:
                    _add_window(code, starts, centres, data(stencil, values[2]), shape, cap, sums)
        packed = code.totals([builder.load(each) for each in sums], state_length(len(starts)))
        code.store(packed, data(totals, values[5]))
        return context.get_dummy_value()

    return types.void(window, corner, stencil, capped, state, totals), generate


@intrinsic
def shift(_typing: Any, channels: Any, state: Any, totals: Any, moved: Any) -> tuple[Any, Any]:
    """Write to `moved` the mean of the window around `state`. `channels` has an entry for each."""

    def generate(context: Any, builder: ir.IRBuilder, _signature: Any, values: Any) -> Any:
        data = partial(_data, context, builder)
        code, length = Vectors(builder, totals.dtype.bitwidth), state_length(channels.count)
        here = code.load(data(state, values[1]), ir.VectorType(I32, length))
        sums = code.load(data(totals, values[2]), ir.VectorType(code.vector.element, length))
        step = _rounded_mean(code, sums, count_lane=channels.count + 2)
        code.store(builder.add(here, step), data(moved, values[3]))
        return context.get_dummy_value()

    return types.void(channels, state, totals, moved), generate


def _data(context: Any, builder: ir.IRBuilder, kind: Any, array: Any) -> Any:
    return context.make_array(kind)(context, builder, array).data


def _add_window(
    code: Vectors,
    starts: list[Any],
    centres: list[Any],
    stencil: Any,
    shape: list[Any],
    capped: bool,
    sums: list[Any],
) -> None:
    """Add to `sums`, lane by lane, the offsets in row, column and each channel, then the count.

    Down a strip, a lane keeps its column, and its row grows evenly. So counting is enough for
    both: a sum of the running count weighs each pixel by how many runs are left.
    """
    build, vector, lanes = code.builder, code.vector, I64(code.vector.count)
    strips, runs, run_length, weave, beyond = shape
    rows, columns, *values, count = sums
    centres, ceiling = [code.fill(c) for c in centres], code.fill(beyond) if capped else None
    ramp = code.variable()
    with code.repeat(strips) as strip:
        first = build.mul(strip, build.add(runs, I64(2)))

        def entry(index: Any) -> Any:
            return code.load(build.gep(stencil, [build.mul(build.add(first, index), lanes)]))

        running = code.variable()
        with code.repeat(runs) as run:
            offset = build.add(build.mul(strip, lanes), build.mul(run, run_length))
            differences = [
                build.sub(code.load(build.gep(start, [offset])), centre)
                for start, centre in zip(starts, centres, strict=True)
            ]
            inside = _in_range(code, differences, entry(run), ceiling)
            for total, term in zip([*values, running], [*differences, vector(1)], strict=True):
                before = build.load(total)
                build.store(build.select(inside, build.add(before, term), before), total)
            code.add(ramp, build.load(running))
        hits = build.load(running)
        code.add(count, hits)
        code.add(rows, build.mul(hits, entry(runs)))
        code.add(columns, build.mul(hits, entry(build.add(runs, I64(1)))))
    code.add(rows, build.mul(build.load(ramp), code.fill(build.neg(weave))))


def _in_range(code: Vectors, differences: list[Any], limit: Any, ceiling: Any) -> Any:
    """Tell in which lanes the squared differences add up to less than `limit`."""
    build = code.builder
    if ceiling is not None:  # What is out of range stays so, and its square cannot overflow.
        sizes = (code.call("abs", difference, ir.IntType(1)(0)) for difference in differences)
        differences = [code.call("umin", size, ceiling) for size in sizes]
    squares = [build.mul(difference, difference) for difference in differences]
    if code.bits != SATURATING_BITS:
        return build.icmp_unsigned("<", reduce(build.add, squares), limit)
    left = reduce(partial(code.call, "usub.sat"), squares, limit)
    return build.icmp_signed(">", left, code.vector(None))  # AVX2 has no unsigned comparison.


def _rounded_mean(code: Vectors, totals: Any, count_lane: int) -> Any:
    """Return ⌊(2·total + count) / (2·count)⌋ as int32, and 0 for an empty window.

    The floor of a float quotient is exact while both integers fit the float's mantissa.
    """
    build, length = code.builder, totals.type.count
    floats = ir.VectorType(ir.FloatType() if code.bits == 16 else ir.DoubleType(), length)
    count = code.pick(totals, totals, [count_lane] * length)
    count = build.sitofp(code.call("umax", count, count.type(1)), floats)
    kept = [lane if lane < count_lane else length for lane in range(length)]
    total = build.sitofp(code.pick(totals, totals.type(None), kept), floats)
    mean = build.fdiv(build.fadd(build.fadd(total, total), count), build.fadd(count, count))
    return build.fptosi(code.call("floor", mean), ir.VectorType(I32, length))
