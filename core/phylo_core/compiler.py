"""How numba is asked to compile and cache a kernel, so that first and later starts are short."""

import hashlib
from collections.abc import Callable, Iterable
from contextlib import suppress
from contextvars import ContextVar
from pathlib import Path
from typing import Any

import numba
from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys

_ONLY_LOADING = ContextVar("only loading", default=False)


def for_python(function: Callable[..., Any], sources: Iterable[str], **options: object) -> Any:
    """A kernel that Python can call. It is compiled again when one of its `sources` changes."""
    dispatcher = numba.njit(no_cfunc_wrapper=True, **options)(function)
    with suppress(RuntimeError):  # no folder is writable, so each process compiles for itself
        dispatcher._cache = _Cache(function, sources)
    return dispatcher


def for_kernels(function: Callable[..., Any], **options: object) -> Any:
    """A kernel that only others call. It needs no wrapper, and is cached as part of them."""
    return numba.njit(no_cfunc_wrapper=True, no_cpython_wrapper=True, **options)(function)


def run_if_cached(job: Callable[[], object]) -> bool:
    """Run a job, but give up at a kernel that has yet to be compiled into the cache."""
    before = _ONLY_LOADING.set(True)
    try:
        job()
    except _NotCachedError:
        return False
    finally:
        _ONLY_LOADING.reset(before)
    return True


class _NotCachedError(Exception):
    pass


class _Cache(FunctionCache):  # type: ignore[misc]
    def __init__(self, function: Callable[..., Any], sources: Iterable[str]) -> None:
        super().__init__(function)
        code = b"".join(Path(source).read_bytes() for source in sorted(sources))
        files, stamp = self._cache_file, hashlib.sha256(code).digest()
        files._source_stamp = stamp
        # numba writes its index first. After a kill, that must not name an older version's code.
        files._data_name_pattern = f"{stamp[:4].hex()}.{files._data_name_pattern}"

    def load_overload(self, signature: object, context: object) -> object:
        """numba's own first imports the 200 modules that only compiling needs."""
        rtsys.initialize(context)
        loaded = None
        with self._guard_against_spurious_io_errors():
            loaded = self._load_overload(signature, context)
        if loaded is None and _ONLY_LOADING.get():
            raise _NotCachedError
        return loaded

    def save_overload(self, signature: object, compiled: object) -> None:
        with suppress(OSError):  # the kernel still runs
            super().save_overload(signature, compiled)
