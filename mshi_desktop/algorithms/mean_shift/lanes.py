"""The two ways to test a vector of pixels against a centre, and to add up those in range."""

from functools import partial, reduce
from typing import Any

from llvmlite import ir

from mshi_desktop.algorithms.mean_shift.vectors import I64, Vectors, has_byte_lanes

SATURATING_BITS = 16  # In wider lanes, processors have no difference that stops at 0.
TABLE = 16  # How many entries one instruction can look a byte up in.
MOST_BYTE_CHANNELS = 32  # With more, the code for bytes adds seconds of compiling.


class Words:
    """A pixel takes a lane as wide as the sums, and its differences are squared by multiplying."""

    def __init__(self, code: Vectors, beyond: Any) -> None:
        self.code = self.sums = code
        self._beyond = code.fill(beyond)

    def difference(self, centre: Any, values: Any) -> Any:
        return self.code.builder.sub(centre, values)

    def hits(self, differences: list[Any], limit: Any, marks: Any | None) -> Any:
        """Tell in which lanes the squared differences add up to less than `limit`.

        `marks` is None if the window is clear. What is not valid is out of range here anyway.
        """
        code, build = self.code, self.code.builder
        if marks is not None:  # What is out of range stays so, and its square cannot overflow.
            differences = [code.call("umin", code.size(d), self._beyond) for d in differences]
        squares = [build.mul(difference, difference) for difference in differences]
        if code.bits != SATURATING_BITS:
            return build.icmp_unsigned("<", reduce(build.add, squares), limit)
        left = reduce(partial(code.call, "usub.sat"), squares, limit)
        return build.icmp_signed(">", left, code.vector(None))  # AVX2 has no unsigned comparison.

    def count(self, total: Any, hits: Any) -> None:
        self.add(total, hits, self.code.vector(1))

    def add(self, total: Any, hits: Any, term: Any) -> None:
        build, before = self.code.builder, self.code.builder.load(total)
        build.store(build.select(hits, build.add(before, term), before), total)

    def product(self, counts: Any, weights: Any) -> Any:
        return self.code.builder.mul(counts, weights)


class Bytes:
    """A pixel takes a byte, so AVX2 tests twice as many at once. The radius is at most `TABLE`.

    Bytes cannot be multiplied, but they can be looked up. A pixel's largest difference looks up
    what it leaves of the squared radius, and the squares of the others must add up to no more.
    """

    def __init__(self, sums: Vectors, beyond: Any, squared: Any, wraps: bool) -> None:
        """`wraps` tells whether a difference of `TABLE`, which has no entry, is in range."""
        self.code, self.sums, self._wraps = Vectors(sums.builder, 8), sums, wraps
        code, build = self.code, sums.builder
        # This sets the top bit of exactly the differences that are out of range. With a radius of
        # 16 it gives 0 the entry of 16. That is above 0, and the others are 0 too, so no harm.
        self._lift = code.fill(build.sub(I64(128), beyond))
        sizes = build.add(sums.vector(list(range(-TABLE, 0))), sums.fill(beyond))
        left = build.sub(sums.fill(build.add(squared, I64(1))), build.mul(sizes, sizes))
        left = sums.call("umin", left, sums.vector(255))
        left = build.trunc(left, ir.VectorType(code.vector.element, TABLE))
        self._left = code.pick(left, left, list(range(TABLE)) * 2)
        # Two of these fit a byte. Where one is cut short, the largest has left less than that.
        self._squares = code.vector([min(size**2, 127) for size in range(TABLE)] * 2)

    def difference(self, centre: Any, values: Any) -> Any:
        return self.code.call("ssub.sat", centre, values)

    def hits(self, differences: list[Any], limit: Any, marks: Any | None) -> Any:
        """Return 1 in the lanes that are in range and have 1 in `limit` and `marks`, or else 0."""
        build, call = self.code.builder, self.code.call
        largest, *sizes = map(self.code.size, differences)
        squares = []
        for size in sizes:
            lesser, largest = call("umin", largest, size), call("umax", largest, size)
            if self._wraps:
                lesser = call("umin", lesser, self.code.vector(TABLE - 1))
            squares.append(self._look_up(self._squares, lesser))
        left = self._look_up(self._left, build.add(largest, self._lift))
        for first in range(0, len(squares), 2):
            left = call("usub.sat", left, reduce(build.add, squares[first : first + 2]))
        if marks is not None:
            limit = build.and_(limit, self.code.load(marks))
        return call("umin", left, limit)

    def count(self, total: Any, hits: Any) -> None:
        self.code.add(total, hits)

    def add(self, total: Any, hits: Any, term: Any) -> None:
        self.sums.add(total, self.product(hits, term))

    def product(self, counts: Any, weights: Any) -> Any:
        """Multiply unsigned by signed bytes, and add each pair of neighbours into a word."""
        return self.code.intrinsic("x86.avx2.pmadd.ub.sw", self.sums.vector, counts, weights)

    def _look_up(self, table: Any, places: Any) -> Any:
        """Read the entry that the low four bits name, or 0 where the top bit is set."""
        return self.code.intrinsic("x86.avx2.pshuf.b", self.code.vector, table, places)


def bytes_serve(bits: int, channels: int) -> bool:
    """Tell whether the code for sums of so many bits has `Bytes` as well as `Words`."""
    return has_byte_lanes() and bits == SATURATING_BITS and channels <= MOST_BYTE_CHANNELS
