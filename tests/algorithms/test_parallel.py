import threading
from unittest import mock

import numba
import pytest

from mshi_desktop.algorithms.parallel import bands, spread, stoppable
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


def test_stoppable_work_is_left_in_mid_kernel_and_ends_at_its_next_tick():
    kernel_may_end, ended, seen = threading.Event(), threading.Event(), []

    def work(tick):
        tick(0.25)
        kernel_may_end.wait(10)
        with pytest.raises(Cancelled):
            tick(0.5)
        ended.set()

    def tick(done):
        seen.append(threading.current_thread())
        if done == 0.25:
            raise Cancelled

    with pytest.raises(Cancelled):
        stoppable(work, 10**8, tick)
    assert not ended.is_set()
    kernel_may_end.set()
    assert ended.wait(10)
    assert set(seen) == {threading.current_thread()}


@pytest.mark.parametrize("pixels", [1, 10**8])
def test_stoppable_work_hands_back_its_answer_its_progress_and_its_error(pixels):
    seen = []
    assert stoppable(lambda tick: tick(1.0) or "answer", pixels, seen.append) == "answer"
    assert seen[-1] == 1.0
    with pytest.raises(MemoryError):
        stoppable(mock.Mock(side_effect=MemoryError), pixels, seen.append)
