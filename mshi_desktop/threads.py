"""What the programs settle about threads, before numpy loads."""

import os


def use_one_blas_thread() -> None:
    """Keep numpy's matrix products on the calling thread.

    Ours are small, and the work is spread already. BLAS's threads wait for each other by spinning,
    which makes a click thirty times as slow while a run or a batch has the cores.
    """
    for name in ("OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"):
        os.environ.setdefault(name, "1")
