"""Hot loops, compiled by numba on first use and cached on disk from then on."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compile a function to run without the GIL, so that worker threads really run in parallel."""
    return cast(Function, numba.njit(nogil=True, cache=True, error_model="numpy")(function))


def fast_kernel(function: Function) -> Function:
    """As `kernel`, but sums may be reordered so that loops over pixels use vector instructions."""
    relaxed = {"reassoc", "contract", "arcp", "nsz"}
    jit = numba.njit(nogil=True, cache=True, error_model="numpy", fastmath=relaxed)
    return cast(Function, jit(function))
