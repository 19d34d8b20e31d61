"""The one way this package compiles a function."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

from numba import njit

Function = TypeVar("Function", bound=Callable[..., Any])


def compiled(function: Function) -> Function:
    """Compile once to disk. The GIL is released, so that a search's threads use every core."""
    return cast(Function, njit(cache=True, nogil=True, error_model="numpy")(function))


def vectorised(function: Function) -> Function:
    """Like `compiled`, but sums may be reordered so that loops use SIMD. Infinities still work."""
    flags = {"reassoc", "contract", "nsz", "arcp"}
    options = njit(cache=True, nogil=True, error_model="numpy", fastmath=flags)
    return cast(Function, options(function))
