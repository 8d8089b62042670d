import subprocess
import sys

import numpy as np
import pytest

import mshi_desktop as mshi
from mshi_desktop.core import memory


def test_a_run_that_cannot_fit_is_refused_before_it_starts_with_what_would(monkeypatch):
    image, stages = mshi.Image.from_array(np.zeros((2000, 2000, 4), np.uint8)), []
    free = memory.needed_bytes(image.shape, 1)
    monkeypatch.setattr(memory, "free_bytes", lambda: free)
    with pytest.raises(mshi.MshiError, match=r"fewer channels.*crop it to about") as caught:
        mshi.segment(image, progress=lambda stage, _done: stages.append(stage))
    assert set(stages) <= {"Preparing"}
    side = int(str(caught.value).split()[-2].replace(",", ""))
    assert memory.needed_bytes((side, side), 4) <= free < memory.needed_bytes((side + 1,) * 2, 4)
    memory.require_room(image, channels=[2])


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux holds a process to this limit")
def test_a_limit_on_the_process_counts():
    script = """if True:
        import resource
        resource.setrlimit(resource.RLIMIT_AS, (2 << 30, 2 << 30))
        from mshi_desktop.core.memory import free_bytes
        print(free_bytes())
    """
    assert 0 < int(subprocess.check_output([sys.executable, "-c", script])) < 2 << 30
