"""Spreading work over cores with threads, each of which keeps BLAS to itself."""

import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager
from functools import cache
from typing import TypeVar

import numpy as np
import scipy.linalg  # noqa: F401  (loads SciPy's own BLAS, so that the controller finds it)
from joblib import cpu_count
from threadpoolctl import ThreadpoolController

from occ_core.arrays import Floats

Item = TypeVar("Item")
Output = TypeVar("Output")

_local = threading.local()


@cache
def cores() -> int:
    """Cores this process may use, within container limits."""
    return int(cpu_count())


@cache
def _controller() -> ThreadpoolController:
    return ThreadpoolController()


def one_blas_thread() -> AbstractContextManager[object]:
    """Keep BLAS from starting threads, which go on spinning and hold up our own.

    OpenBLAS has one limit per process, which the first thread to ask controls until it leaves.
    So whoever starts workers holds this for as long as they run.
    """
    limiter: AbstractContextManager[object] = _controller().limit(limits=1, user_api="blas")
    return limiter


@contextmanager
def single_core() -> Iterator[None]:
    """Keep the work inside to the calling thread.

    This stops workers from competing for cores, and makes rounding independent of their number.
    """
    was_worker = getattr(_local, "is_worker", False)
    _local.is_worker = True
    try:
        with one_blas_thread():
            yield
    finally:
        _local.is_worker = was_worker


def map_threads(function: Callable[[Item], Output], items: Iterable[Item]) -> list[Output]:
    """Apply `function` to each item on all cores, or in turn if this thread is itself a worker."""
    items = list(items)

    def work(item: Item) -> Output:
        with single_core():
            return function(item)

    if len(items) < 2 or getattr(_local, "is_worker", False):
        return [function(item) for item in items]
    with single_core(), ThreadPoolExecutor(cores()) as pool:
        return list(pool.map(work, items))


def map_blocks(function: Callable[[Floats], Floats], X: Floats, block_rows: int) -> Floats:
    """Apply `function` to blocks of rows on all cores, and join the outputs along axis 0."""
    blocks = [X[start : start + block_rows] for start in range(0, max(len(X), 1), block_rows)]
    return np.concatenate(map_threads(function, blocks))


def rows_per_block(width: int) -> int:
    """Rows of this many numbers that stay in cache, yet keep a matrix product efficient."""
    return max(100_000 // width, 256)
