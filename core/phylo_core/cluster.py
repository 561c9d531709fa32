"""Running the tasks of a job on a Dask cluster whose workers see the same files."""

import pickle
from collections.abc import Callable
from concurrent.futures import Executor, Future
from contextlib import ExitStack
from functools import cache
from typing import Any

from phylo_core.errors import PhyloError
from phylo_core.version import VERSION
from phylo_core.work import single_threaded_libraries

CONNECT_SECONDS = 10


class ClusterExecutor(Executor):
    """An executor for `Work`. Dask schedules the tasks, and runs again those of a lost worker."""

    def __init__(self, address: str) -> None:
        try:
            from distributed import Client
        except ImportError as error:
            raise PhyloError(
                "A cluster needs the extra: install phylo-workbench[cluster]"
            ) from error
        try:
            self._client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise PhyloError(f"Cannot reach a Dask scheduler at {address}: {error}") from error
        self._tasks = self._client.get_executor(pure=False)
        self._sent: tuple[object, object] = None, None

    def submit(self, fn: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        """A task carries all that it refers to, so it is sent once and not for each item."""
        if fn is not self._sent[0]:
            import cloudpickle

            self._sent = (
                fn,
                self._client.submit(_unpack, VERSION, cloudpickle.dumps(fn), pure=False),
            )
        future: Future[Any] = self._tasks.submit(_call, self._sent[1], pickle.dumps((args, kwargs)))
        return future

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        self._client.close()


def _unpack(version: str, packed: bytes) -> object:
    if version != VERSION:
        raise PhyloError(f"A worker has Phylo {VERSION}, but this is Phylo {version}")
    _settle()
    return pickle.loads(packed)


@cache
def _settle() -> ExitStack:
    """The cache holds the setting for the rest of the worker's life."""
    (stack := ExitStack()).enter_context(single_threaded_libraries())
    return stack


def _call(task: Callable[..., object], arguments: bytes) -> object:
    args, kwargs = pickle.loads(arguments)
    return task(*args, **kwargs)
