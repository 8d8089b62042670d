"""Building blocks for code in LLVM's vector types, which it lowers to the processor's own."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

from llvmlite import ir
from numba.core import cgutils
from numba.core.registry import cpu_target

I16, I32, I64 = ir.IntType(16), ir.IntType(32), ir.IntType(64)
SHUFFLE_BITS = 128  # Shuffles are cheapest inside blocks of this size, on x86 and on Arm.


@cache
def _features() -> list[str]:
    """Return what the processor that numba compiles for can do."""
    _, _, features = cpu_target.target_context.codegen().magic_tuple()
    return str(features).split(",")


def vector_bytes() -> int:
    return 64 if "+avx512bw" in _features() else 32


def has_byte_lanes() -> bool:
    """Tell whether `lanes.Bytes` can be used. AVX-512 has as many lanes without it."""
    return "+avx2" in _features() and vector_bytes() == 32


class Vectors:
    """The few vector operations that llvmlite's builder lacks."""

    def __init__(self, builder: ir.IRBuilder, bits: int) -> None:
        self.builder = builder
        self.bits = bits
        self.vector = ir.VectorType(ir.IntType(bits), 8 * vector_bytes() // bits)

    def load(self, pointer: Any, kind: ir.VectorType | None = None) -> Any:
        pointer = self.builder.bitcast(pointer, (kind or self.vector).as_pointer())
        return self.builder.load(pointer, align=1)

    def store(self, vector: Any, pointer: Any) -> None:
        self.builder.store(vector, self.builder.bitcast(pointer, vector.type.as_pointer()), align=1)

    def variable(self) -> Any:
        """Return a place for a vector, which is set to 0 here."""
        return cgutils.alloca_once_value(self.builder, self.vector(None))

    def add(self, variable: Any, term: Any) -> None:
        self.builder.store(self.builder.add(self.builder.load(variable), term), variable)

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

    def either(self, condition: Any) -> Iterator[bool]:
        """Give True and then False, each inside the branch where `condition` is that."""
        with self.builder.if_else(condition) as branches:
            for branch, value in zip(branches, (True, False), strict=True):
                with branch:
                    yield value

    def pick(self, first: Any, second: Any, lanes: list[int]) -> Any:
        return self.builder.shuffle_vector(first, second, ir.VectorType(I32, len(lanes))(lanes))

    def fill(self, number: Any) -> Any:
        resize = self.builder.trunc if number.type.width > self.bits else self.builder.zext
        one = self.builder.insert_element(
            self.vector(None), resize(number, self.vector.element), I32(0)
        )
        return self.pick(one, one, [0] * self.vector.count)

    def size(self, vector: Any) -> Any:
        return self.call("abs", vector, ir.IntType(1)(0))

    def call(self, name: str, *operands: Any) -> Any:
        """Call one of the intrinsics that LLVM has for every type of vector."""
        kind = operands[0].type
        return self.intrinsic(f"{name}.v{kind.count}{kind.element.intrinsic_name}", kind, *operands)

    def intrinsic(self, name: str, result: ir.VectorType, *operands: Any) -> Any:
        kind = ir.FunctionType(result, [operand.type for operand in operands])
        function = cgutils.get_or_insert_function(self.builder.module, kind, f"llvm.{name}")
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
