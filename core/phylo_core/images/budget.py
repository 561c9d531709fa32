"""An amount of memory that threads share."""

from collections.abc import Iterator
from contextlib import contextmanager
from threading import Condition, Lock

from phylo_core.work import check_cancelled

CHECK_SECONDS = 0.1


class Budget:
    """A claim above the `total` runs alone, and one that is `negligible` never waits."""

    def __init__(self, total: int, negligible: int) -> None:
        self._total = self._free = total
        self._negligible = negligible
        self._queue, self._changed = Lock(), Condition()

    @contextmanager
    def claim(self, amount: int) -> Iterator[None]:
        if amount <= self._negligible:
            yield
            return
        amount = min(amount, self._total)
        # The first in the queue holds it up, or a stream of smaller claims would starve it.
        with self._queue, self._changed:
            check_cancelled()
            while not self._changed.wait_for(lambda: self._free >= amount, CHECK_SECONDS):
                check_cancelled()
            self._free -= amount
        try:
            yield
        finally:
            with self._changed:
                self._free += amount
                self._changed.notify()
