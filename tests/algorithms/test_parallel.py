import threading
from unittest import mock

import numba
import pytest

from mshi_desktop.algorithms.parallel import bands, spread
from mshi_desktop.errors import Cancelled


def test_uses_several_threads_and_keeps_the_order():
    both = threading.Barrier(2, timeout=10)

    def work(piece):
        both.wait()
        return -piece

    with mock.patch.object(numba.config, "NUMBA_NUM_THREADS", 2):
        assert spread(work, range(6)) == [0, -1, -2, -3, -4, -5]


def test_a_tick_that_raises_abandons_the_rest():
    done, ticked = [], threading.Event()

    def work(piece):
        if threading.current_thread() is not threading.main_thread():
            ticked.wait(10)
            threading.Event().wait(0.01)
        done.append(piece)

    def tick(_done):
        ticked.set()
        raise Cancelled

    with pytest.raises(Cancelled):
        spread(work, range(1000), tick)
    assert 0 < len(done) < 1000


def test_an_error_in_any_piece_reaches_the_caller():
    with pytest.raises(ZeroDivisionError):
        spread(lambda piece: 1 / (piece - 7), range(20))


@pytest.mark.parametrize("shape", [(1, 1), (1, 10**7), (5000, 3000), (511, 513)])
def test_bands_cover_each_row_once(shape):
    assert [row for band in bands(shape) for row in range(shape[0])[band]] == list(range(shape[0]))
