"""How this package's loops are compiled."""

from typing import Any

import numba

# Never "nnan" or "ninf": the samplers rely on a NaN failing every comparison.
_OPTIONS: Any = {"error_model": "numpy", "fastmath": {"contract", "reassoc", "nsz", "arcp"}}

compiled: Any = numba.njit(cache=True, nogil=True, **_OPTIONS)
# For code run once a roll call, where counting references to its arrays would cost as much as the work.
inner: Any = numba.njit(forceinline=True, **_OPTIONS | {"_nrt": False})
