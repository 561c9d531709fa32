"""Hot loops, compiled by numba on first use and cached on disk from then on."""

from collections.abc import Callable
from functools import cached_property, update_wrapper
from typing import Any, TypeVar, cast

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compile a function to run without the GIL, so that worker threads really run in parallel."""
    return cast(Function, Kernel(function))


def fast_kernel(function: Function) -> Function:
    """As `kernel`, but sums may be reordered so that loops over pixels use vector instructions."""
    return cast(Function, Kernel(function, fastmath={"reassoc", "contract", "arcp", "nsz"}))


class Kernel:
    """Imports numba only when called, since that takes as long as all other imports together."""

    def __init__(self, function: Callable[..., Any], **options: object) -> None:
        update_wrapper(self, function)
        self.function, self.options = function, {"nogil": True, "error_model": "numpy", **options}

    def __call__(self, *args: object, **kwargs: object) -> Any:
        return self._outer(*args, **kwargs)

    def __reduce__(self) -> str:
        return self.function.__qualname__

    def sources(self) -> set[str]:
        """The files of this kernel and of those it calls, whose code becomes part of its own."""
        code, known = self.function.__code__, self.function.__globals__
        called = [known[name] for name in code.co_names if isinstance(known.get(name), Kernel)]
        return {code.co_filename}.union(*(other.sources() for other in called if other is not self))

    @cached_property
    def _outer(self) -> Any:
        from phylo_core import compiler

        return compiler.for_python(self.function, self.sources(), **self.options)

    @cached_property
    def _inner(self) -> Any:
        from phylo_core import compiler

        return compiler.for_kernels(self.function, **self.options)

    @property
    def _numba_type_(self) -> object:
        """numba asks this of a name that another kernel calls."""
        return self._inner._numba_type_
