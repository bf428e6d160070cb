"""How this folder's loops are compiled and cached."""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import numba
from numba.core.caching import FunctionCache

# Never "nnan" or "ninf": the samplers rely on a NaN failing every comparison.
_OPTIONS: Any = {"error_model": "numpy", "fastmath": {"contract", "reassoc", "nsz", "arcp"}}

SOURCE_HASH = hashlib.sha256(
    b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))
).hexdigest()


class _SourceCache(FunctionCache):
    """numba's own cache watches only a function's file, and not those of the functions that it calls."""

    def __init__(self, function: Callable) -> None:
        super().__init__(function)
        self._cache_file._source_stamp = SOURCE_HASH

    def save_overload(self, sig: Any, data: Any) -> None:
        with suppress(OSError):  # a full quota costs the next start some seconds, and nothing else
            super().save_overload(sig, data)


def compiled(function: Callable) -> Any:
    """Compile on first use, release Python's lock, and cache the code wherever numba can write."""
    dispatcher = numba.njit(nogil=True, **_OPTIONS)(function)
    with suppress(RuntimeError):
        dispatcher._cache = _SourceCache(function)
    return dispatcher


# For code run once a roll call, where counting references to its arrays would cost as much as the work.
inner: Any = numba.njit(forceinline=True, **_OPTIONS | {"_nrt": False})
