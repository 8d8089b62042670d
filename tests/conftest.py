import os
from pathlib import Path

import numpy as np
import pytest
from hypothesis import HealthCheck, settings

import mshi_desktop as mshi
from mshi_desktop.assets import samples

os.environ["QT_QPA_PLATFORM"] = "offscreen"

# A first example may have to compile a kernel.
settings.register_profile(
    "kernels",
    deadline=None,
    derandomize="CI" in os.environ,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("kernels")


@pytest.fixture(scope="session")
def shared_data():
    """Public images that may lie beside the checkout."""
    folder = Path(__file__).parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the public data is not beside the checkout")
    return folder


@pytest.fixture(scope="session")
def photograph():
    """A small colour photograph."""
    return mshi.read_image(samples()["astronaut"].path).pixels[20:260:2, 100:380:2].copy()


@pytest.fixture(scope="session")
def grey_photograph():
    return mshi.read_image(samples()["camera"].path).pixels[60:300:2, 120:400:2].copy()


@pytest.fixture
def target():
    """Three nested squares of 40, 120 and 220, the middle one a ring, and a patch of 180."""
    pixels = np.full((60, 80), 40, np.uint8)
    pixels[10:50, 10:50] = 120
    pixels[20:40, 20:40] = 220
    pixels[:20, 60:] = 180
    return pixels
