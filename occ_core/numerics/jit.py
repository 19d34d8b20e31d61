"""The one way this package compiles a function, and the parts of Numba that it does not document.

Check this file and lanes.py before raising the cap on Numba in pyproject.toml.
"""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

from numba import njit
from numba.core.caching import FunctionCache, IndexDataCacheFile
from numba.cpython.unsafe.numbers import trailing_zeros

__all__ = ["compiled", "trailing_zeros", "vectorised"]

Function = TypeVar("Function", bound=Callable[..., Any])


def compiled(function: Function) -> Function:
    """Compile once to disk. The GIL is released, so that a search's threads use every core."""
    return _kernel(function, fastmath=False)


def vectorised(function: Function) -> Function:
    """Like `compiled`, but sums may be reordered so that loops use SIMD. Infinities still work."""
    return _kernel(function, fastmath={"reassoc", "contract", "nsz", "arcp"})


def _kernel(function: Function, fastmath: Any) -> Function:
    kernel: Any = njit(nogil=True, error_model="numpy", fastmath=fastmath)(function)
    # Numba raises this if it finds no folder to write to. Each process then compiles for itself.
    with suppress(RuntimeError):
        kernel._cache = _KernelCache(function)
    return cast(Function, kernel)


class _KernelCache(FunctionCache):
    """Numba's cache on disk, but out of date as soon as any kernel's source changes.

    Compiled code holds copies of the functions and constants that it uses. Numba looks only at a
    function's own file, so it would go on running the old copies of those in other files.
    """

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        stamp = self._impl.locator.get_source_stamp(), _digest_of_kernel_sources()
        self._cache_file = IndexDataCacheFile(self.cache_path, self._impl.filename_base, stamp)

    def save_overload(self, signature: Any, result: Any) -> None:
        with suppress(OSError):  # a full disk is no reason not to run what has been compiled
            super().save_overload(signature, result)


@cache
def _digest_of_kernel_sources() -> str:
    """Of the files in numerics/, and of every other file that compiles something."""
    numerics, digest = Path(__file__).parent, hashlib.sha256()
    for path in sorted(numerics.parent.rglob("*.py")):
        source = path.read_bytes()
        if numerics in path.parents or b"numerics.jit" in source:
            digest.update(source)
    return digest.hexdigest()
