"""Spreading work over cores with threads, each of which keeps BLAS to itself."""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import AbstractContextManager, contextmanager, suppress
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


@cache
def _helpers(process: int) -> ThreadPoolExecutor:
    """One pool that is kept, since starting threads takes longer than a short job.

    It is cached by process id, because a forked process does not inherit the threads.
    """
    return ThreadPoolExecutor(cores())


def map_threads(function: Callable[[Item], Output], items: Iterable[Item]) -> list[Output]:
    """Apply `function` to each item on all cores, or in turn if this thread is itself a worker."""
    waiting = deque(enumerate(items))
    if len(waiting) < 2 or getattr(_local, "is_worker", False):
        return [function(item) for _, item in waiting]
    outputs: dict[int, Output] = {}

    def work() -> None:
        with single_core():
            try:
                for place, item in _taken_from(waiting):
                    outputs[place] = function(item)
            finally:
                waiting.clear()  # after a failure, the other threads stop too

    with one_blas_thread():
        helping = [_helpers(os.getpid()).submit(work) for _ in range(cores() - 1)]
        try:
            work()
        finally:
            # A helper that is still busy with another caller's job is not waited for.
            started = [future for future in helping if not future.cancel()]
            wait(started)
    for future in started:
        future.result()
    return [outputs[place] for place in range(len(outputs))]


def _taken_from(queue: deque[Item]) -> Iterator[Item]:
    with suppress(IndexError):
        while True:
            yield queue.popleft()


def map_blocks(function: Callable[[Floats], Floats], X: Floats, block_rows: int) -> Floats:
    """Apply `function` to blocks of rows on all cores, and join the outputs along axis 0."""
    if len(X) <= block_rows:
        return np.require(function(X), requirements="W")
    blocks = [X[start : start + block_rows] for start in range(0, len(X), block_rows)]
    return np.concatenate(map_threads(function, blocks))


def rows_per_block(width: int) -> int:
    """How many rows of this width fit in cache; at least enough for an efficient product."""
    return max(100_000 // width, 256)
