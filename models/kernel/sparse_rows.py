"""A sparse matrix times a vector, without SciPy's checks, which take longer than a small product does."""

from typing import Any, NamedTuple

import numpy as np

from party_loyalty.models.kernel.jit import compiled


class Rows(NamedTuple):
    """SciPy's compressed rows. Unsigned places need no test for counting from the end."""

    bounds: np.ndarray
    column: np.ndarray
    weight: np.ndarray

    @classmethod
    def of(cls, matrix: Any) -> Rows:
        rows = matrix.tocsr()
        return cls(rows.indptr.astype(np.uint32), rows.indices.astype(np.uint32), rows.data.astype(float))

    def __matmul__(self, vector: np.ndarray) -> np.ndarray:
        return _times(*self, vector)


@compiled
def _times(bounds: np.ndarray, column: np.ndarray, weight: np.ndarray, vector: np.ndarray) -> np.ndarray:
    result, k = np.empty(len(bounds) - 1), bounds[0]
    for row in range(len(result)):
        total = 0.0
        while k < bounds[row + 1]:
            total += weight[k] * vector[column[k]]
            k += np.uint32(1)
        result[row] = total
    return result
