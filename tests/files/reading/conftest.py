import numpy as np
import pytest


@pytest.fixture
def noise():
    """Make arrays that no turn, shift or swap of channels leaves the same."""

    def make(*shape, dtype="u1"):
        rng, dtype = np.random.default_rng(0), np.dtype(dtype)
        if dtype.kind == "f":
            return rng.normal(size=shape).astype(dtype)
        limits = np.iinfo(dtype)
        return rng.integers(limits.min, limits.max, shape, dtype, endpoint=True)

    return make
