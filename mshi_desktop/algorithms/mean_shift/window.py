"""One mean shift step, written in LLVM's vector types.

numba's loop vectoriser wastes most of a register on rows as short as a window's. This source is
generated for each channel count and lane width, and LLVM lowers it to the processor's own vectors.
"""

from functools import cache
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.registry import cpu_target
from numba.extending import intrinsic

I32, I64 = ir.IntType(32), ir.IntType(64)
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
    _typing: Any,
    planes: Any,
    corners: Any,
    offsets: Any,
    stencil: Any,
    beyond: Any,
    state: Any,
    moved: Any,
) -> tuple[Any, Any]:
    """Write to `moved` the mean of the window around `state`. See `layout.Layout` for the rest.

    `corners` holds the window's first index in `planes` for each channel. As a tuple, its length
    is part of its type, which is how the channel count reaches this code.
    """

    def generate(context: Any, builder: ir.IRBuilder, signature: Any, values: Any) -> Any:
        def array(position: int) -> Any:
            return context.make_array(signature.args[position])(context, builder, values[position])

        code = _Vectors(builder, planes.dtype.bitwidth)
        here = code.load(array(5).data, ir.VectorType(I32, state_length(corners.count)))
        starts = [builder.gep(array(0).data, [c]) for c in cgutils.unpack_tuple(builder, values[1])]
        sums = _window_sums(code, starts, array(2), array(3).data, values[4], array(5).data)
        step = _rounded_mean(code, code.totals(sums, here.type.count), len(sums) - 1)
        target = builder.bitcast(array(6).data, here.type.as_pointer())
        builder.store(builder.add(here, step), target, align=4)
        return context.get_dummy_value()

    return types.void(planes, corners, offsets, stencil, beyond, state, moved), generate


def _window_sums(
    code: "_Vectors", starts: list[Any], offsets: Any, stencil: Any, beyond: Any, state: Any
) -> list[Any]:
    """Sum, lane by lane, the offsets in row, column and each channel, and then the count."""
    build, vector = code.builder, code.vector
    numbers = build.bitcast(state, I32.as_pointer())
    centres = [code.fill(build.load(build.gep(numbers, [I32(2 + c)]))) for c in range(len(starts))]
    ceiling = code.fill(beyond)
    sums = [cgutils.alloca_once_value(build, vector(None)) for _ in range(len(starts) + 3)]

    with cgutils.for_range(build, offsets.nitems) as loop:
        offset = build.load(build.gep(offsets.data, [loop.index]))
        entry = build.gep(stencil, [build.mul(loop.index, I64(3 * vector.count))])
        limit, rows, columns = (
            code.load(build.gep(entry, [I64(part * vector.count)]), vector) for part in range(3)
        )
        differences = [
            build.sub(code.load(build.gep(start, [offset]), vector), centre)
            for start, centre in zip(starts, centres, strict=True)
        ]
        distance = vector(None)
        for difference in differences:
            # Whatever is out of range stays so when capped, and its square cannot overflow.
            size = code.call("abs", difference, ir.IntType(1)(0))
            size = code.call("umin", size, ceiling)
            distance = build.add(distance, build.mul(size, size))
        inside = build.icmp_unsigned("<", distance, limit)
        for total, term in zip(sums, [rows, columns, *differences, vector(1)], strict=True):
            before = build.load(total)
            build.store(build.select(inside, build.add(before, term), before), total)
    return [build.load(total) for total in sums]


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

    def load(self, pointer: Any, kind: ir.VectorType) -> Any:
        return self.builder.load(self.builder.bitcast(pointer, kind.as_pointer()), align=1)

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
