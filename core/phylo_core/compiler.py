"""How numba is asked to compile and cache a kernel, so that first and later starts are short."""

import hashlib
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

import numba
from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys


def for_python(function: Callable[..., Any], sources: Iterable[str], **options: object) -> Any:
    """A kernel that Python can call. It is compiled again when one of its `sources` changes."""
    dispatcher = numba.njit(no_cfunc_wrapper=True, **options)(function)
    with suppress(RuntimeError):  # no folder is writable, so each process compiles for itself
        dispatcher._cache = _Cache(function, sources)
    return dispatcher


def for_kernels(function: Callable[..., Any], **options: object) -> Any:
    """A kernel that only others call. It needs no wrapper, and is cached as part of them."""
    return numba.njit(no_cfunc_wrapper=True, no_cpython_wrapper=True, **options)(function)


class _Cache(FunctionCache):  # type: ignore[misc]
    def __init__(self, function: Callable[..., Any], sources: Iterable[str]) -> None:
        super().__init__(function)
        code = b"".join(Path(source).read_bytes() for source in sorted(sources))
        self._cache_file._source_stamp = hashlib.sha256(code).digest()

    def load_overload(self, signature: object, context: object) -> object:
        """numba's own first imports the 200 modules that only compiling needs."""
        rtsys.initialize(context)
        with self._guard_against_spurious_io_errors():
            return self._load_overload(signature, context)

    def save_overload(self, signature: object, compiled: object) -> None:
        with suppress(OSError):  # the kernel still runs
            super().save_overload(signature, compiled)
