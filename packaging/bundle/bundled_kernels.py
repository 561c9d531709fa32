"""Where numba finds the kernels that were compiled when the bundle was built."""

from numba.core.caching import InTreeCacheLocator


class Locator(InTreeCacheLocator):  # type: ignore[misc]
    def ensure_cache_path(self) -> None:
        """numba would pass over a folder that it cannot write to."""
