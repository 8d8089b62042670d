"""Where a bundle keeps its kernels: never in itself, since that would break its signature."""

from types import FunctionType
from typing import Any

from numba.core.caching import UserProvidedCacheLocator, UserWideCacheLocator


class Locator:
    @staticmethod
    def from_function(function: FunctionType, _file: str) -> Any:
        # Bundled code has a relative file name, which would give each working folder its own cache.
        file = function.__globals__["__file__"]
        chosen = UserProvidedCacheLocator.from_function(function, file)
        return chosen or UserWideCacheLocator.from_function(function, file)
