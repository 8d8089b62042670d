"""One mean shift step, written in LLVM's vector types.

numba's loop vectoriser wastes most of a register on rows as short as a window's. This source is
generated for each channel count and lane width, and LLVM lowers it to the processor's own vectors.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, partial, reduce
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.registry import cpu_target
from numba.extending import intrinsic

I32, I64 = ir.IntType(32), ir.IntType(64)
SATURATING_BITS = 16  # In wider lanes, processors have no sum that stops at the top.
SHUFFLE_BITS = 128  # Shuffles are cheapest inside blocks of this size, on x86 and on Arm.


@cache
def vector_bytes() -> int:
    """Return the size of the vectors to use on the processor that numba compiles for."""
    _, _, features = cpu_target.target_context.codegen().magic_tuple()
    return 64 if "+avx512bw" in features else 32


def state_length(channels: int) -> int:
    """Return the int32 count of a state: row, column, each channel, then room to fill vectors."""
    return (channels + 3 + 7) // 8 * 8


@intrinsic
def shift(
    _typing: Any, window: Any, corners: Any, stencil: Any, capped: Any, state: Any, moved: Any
) -> tuple[Any, Any]:
    """Write to `moved` the mean of the `layout.Window` around `state`.

    `corners` holds the window's first index in the planes for each channel. As a tuple, its length
    is part of its type, which is how the channel count reaches this code. `capped` may be false
    if no difference in this window is so large that its square overflows.
    """

    def generate(context: Any, builder: ir.IRBuilder, signature: Any, values: Any) -> Any:
        def data(kind: Any, value: Any) -> Any:
            return context.make_array(kind)(context, builder, value).data

        planes, *shape = cgutils.unpack_tuple(builder, values[0])
        code, planes = _Vectors(builder, window[0].dtype.bitwidth), data(window[0], planes)
        starts = [builder.gep(planes, [c]) for c in cgutils.unpack_tuple(builder, values[1])]
        numbers = builder.bitcast(data(state, values[4]), I32.as_pointer())
        centres = [builder.load(builder.gep(numbers, [I32(2 + c)])) for c in range(len(starts))]
        sums = [code.variable() for _ in range(len(starts) + 3)]
        with builder.if_else(values[3]) as branches:
            for branch, cap in zip(branches, (True, False), strict=True):
                with branch:
                    _add_window(code, starts, centres, data(stencil, values[2]), shape, cap, sums)

        here = code.load(numbers, ir.VectorType(I32, state_length(corners.count)))
        totals = code.totals([builder.load(total) for total in sums], here.type.count)
        target = builder.bitcast(data(moved, values[5]), here.type.as_pointer())
        builder.store(builder.add(here, _rounded_mean(code, totals, len(sums) - 1)), target, 4)
        return context.get_dummy_value()

    return types.void(window, corners, stencil, capped, state, moved), generate


def _add_window(
    code: "_Vectors",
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

        misses = code.variable()  # Before AVX-512, a miss is cheaper to tell than a hit.
        with code.repeat(runs) as run:
            offset = build.add(build.mul(strip, lanes), build.mul(run, run_length))
            differences = [
                build.sub(code.load(build.gep(start, [offset])), centre)
                for start, centre in zip(starts, centres, strict=True)
            ]
            outside = _out_of_range(code, differences, entry(run), ceiling)
            for total, difference in zip(values, differences, strict=True):
                before = build.load(total)
                build.store(build.select(outside, before, build.add(before, difference)), total)
            code.add(ramp, code.add(misses, build.zext(outside, vector)))
        hits = build.sub(code.fill(runs), build.load(misses))
        code.add(count, hits)
        code.add(rows, build.mul(hits, entry(runs)))
        code.add(columns, build.mul(hits, entry(build.add(runs, I64(1)))))
    full_ramp = build.mul(strips, build.lshr(build.mul(runs, build.add(runs, I64(1))), I64(1)))
    code.add(rows, build.mul(build.sub(build.load(ramp), code.fill(full_ramp)), code.fill(weave)))


def _out_of_range(code: "_Vectors", differences: list[Any], limit: Any, ceiling: Any) -> Any:
    """Tell in which lanes the squared differences add up to `limit` or more."""
    build = code.builder
    if ceiling is not None:  # What is out of range stays so, and its square cannot overflow.
        sizes = (code.call("abs", difference, ir.IntType(1)(0)) for difference in differences)
        differences = [code.call("umin", size, ceiling) for size in sizes]
    squares = [build.mul(difference, difference) for difference in differences]
    add = partial(code.call, "uadd.sat") if code.bits == SATURATING_BITS else build.add
    return build.icmp_unsigned(">=", reduce(add, squares), limit)


def _rounded_mean(code: "_Vectors", totals: Any, count_lane: int) -> Any:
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


class _Vectors:
    """The few vector operations that llvmlite's builder lacks."""

    def __init__(self, builder: ir.IRBuilder, bits: int) -> None:
        self.builder = builder
        self.bits = bits
        self.vector = ir.VectorType(ir.IntType(bits), 8 * vector_bytes() // bits)

    def load(self, pointer: Any, kind: ir.VectorType | None = None) -> Any:
        pointer = self.builder.bitcast(pointer, (kind or self.vector).as_pointer())
        return self.builder.load(pointer, align=1)

    def variable(self) -> Any:
        """Return a place for a vector, which is set to 0 here."""
        return cgutils.alloca_once_value(self.builder, self.vector(None))

    def add(self, variable: Any, term: Any) -> Any:
        total = self.builder.add(self.builder.load(variable), term)
        self.builder.store(total, variable)
        return total

    @contextmanager
    def repeat(self, times: Any) -> Iterator[Any]:
        """Loop at least once, and give the index. Unrolling so short a loop would only cost."""
        build, module = self.builder, self.builder.module
        before, body = build.block, build.append_basic_block()
        build.branch(body)
        build.position_at_end(body)
        index = build.phi(I64)
        index.add_incoming(I64(0), before)
        yield index
        following, after = build.add(index, I64(1)), build.append_basic_block()
        index.add_incoming(following, build.block)
        hint = module.add_metadata([module.add_metadata(["llvm.loop.unroll.disable"]), body.name])
        hint.operands = (hint, hint.operands[0])  # A loop's hints must refer to themselves.
        branch = build.cbranch(build.icmp_unsigned("<", following, times), body, after)
        branch.set_metadata("llvm.loop", hint)
        build.position_at_end(after)

    def pick(self, first: Any, second: Any, lanes: list[int]) -> Any:
        return self.builder.shuffle_vector(first, second, ir.VectorType(I32, len(lanes))(lanes))

    def fill(self, number: Any) -> Any:
        resize = self.builder.trunc if number.type.width > self.bits else self.builder.zext
        one = self.builder.insert_element(
            self.vector(None), resize(number, self.vector.element), I32(0)
        )
        return self.pick(one, one, [0] * self.vector.count)

    def call(self, name: str, *operands: Any) -> Any:
        kind = operands[0].type
        function = cgutils.get_or_insert_function(
            self.builder.module,
            ir.FunctionType(kind, [operand.type for operand in operands]),
            f"llvm.{name}.v{kind.count}{kind.element.intrinsic_name}",
        )
        return self.builder.call(function, operands)

    def totals(self, vectors: list[Any], length: int) -> Any:
        """Return a vector of `length` lanes, whose lane i is the sum of `vectors[i]`."""
        group = SHUFFLE_BITS // self.bits
        vectors = vectors + [self.vector(None)] * (length - len(vectors))
        result = ir.VectorType(self.vector.element, length)(None)
        for first in range(0, length, group):
            part = self._group_totals(vectors[first : first + group])
            part = self.pick(part, part, [lane % group for lane in range(length)])
            taken = [i + length * (first <= i < first + group) for i in range(length)]
            result = self.pick(result, part, taken)
        return result

    def _group_totals(self, vectors: list[Any]) -> Any:
        """Transpose while adding, which takes a third of the work of summing each vector alone."""
        group, lanes = len(vectors), self.vector.count
        run = 1
        while len(vectors) > 1:
            low = [
                source + block + start + lane
                for block in range(0, lanes, group)
                for start in range(0, group // 2, run)
                for source in (0, lanes)
                for lane in range(run)
            ]
            high = [lane + group // 2 for lane in low]
            vectors = [
                self.builder.add(self.pick(a, b, low), self.pick(a, b, high))
                for a, b in zip(vectors[::2], vectors[1::2], strict=True)
            ]
            run *= 2
        (total,) = vectors
        while lanes > group:
            lanes //= 2
            halves = (self.pick(total, total, list(range(s, s + lanes))) for s in (0, lanes))
            total = self.builder.add(*halves)
        return total
