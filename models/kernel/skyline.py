"""Cholesky algebra for every member's block of curvature at once, in time linear in the seats.

A block's rows are a member's terms in order, and then whatever lasts a career. Each row is stored from its
first nonzero to the diagonal, and factoring fills in nothing outside that.
"""

from typing import NamedTuple

import numpy as np

from party_loyalty.models.kernel.jit import compiled


class Skyline(NamedTuple):
    """The cell ``(i, j)``, for ``first[i] <= j <= i``, is stored at ``base[i] + j``."""

    first: np.ndarray
    base: np.ndarray
    term: np.ndarray  # which curvatures of Terms.seat count
    cell: np.ndarray  # (term, seat): where each goes, or -1


@compiled
def add_curvature(shape: Skyline, cells: np.ndarray, terms: np.ndarray, typical: np.ndarray) -> np.ndarray:
    """``cells`` plus the seats' curvatures, steadied for a proposal unless ``typical`` is empty.

    On a skewed target's flat side the local curvature alone would overshoot. The weights sum to under 1,
    because a chain sticks in any tail that its proposals seldom reach.
    """
    total = cells.copy()
    for k, term in enumerate(shape.term):
        for seat in range(terms.shape[1]):
            if shape.cell[k, seat] >= 0:
                own = terms[term, seat]
                total[shape.cell[k, seat]] += 0.5 * own + 0.25 * typical[term, seat] if len(typical) else own
    return total


@compiled
def factor(shape: Skyline, cells: np.ndarray) -> np.ndarray:
    """The lower Cholesky factor L, with the reciprocals of its diagonal in place of the diagonal."""
    first, base, lower = shape.first, shape.base, np.empty_like(cells)
    for i in range(len(first)):
        for j in range(first[i], i + 1):
            rest = cells[base[i] + j]
            for k in range(max(first[i], first[j]), j):
                rest -= lower[base[i] + k] * lower[base[j] + k]
            lower[base[i] + j] = rest * lower[base[j] + j] if j < i else 1 / np.sqrt(max(rest, 1e-12))
    return lower


@compiled
def forward(shape: Skyline, lower: np.ndarray, vector: np.ndarray) -> np.ndarray:
    """``L^-1 vector``, which turns a gradient into sds."""
    result = np.empty(len(vector))
    for i in range(len(vector)):
        rest = vector[i]
        for j in range(shape.first[i], i):
            rest -= lower[shape.base[i] + j] * result[j]
        result[i] = rest * lower[shape.base[i] + i]
    return result


@compiled
def backward(shape: Skyline, lower: np.ndarray, vector: np.ndarray) -> np.ndarray:
    """``L'^-1 vector``, which turns sds into a displacement."""
    result = vector.copy()
    for i in range(len(vector) - 1, -1, -1):
        result[i] *= lower[shape.base[i] + i]
        for j in range(shape.first[i], i):
            result[j] -= lower[shape.base[i] + j] * result[i]
    return result


@compiled
def in_sds(shape: Skyline, lower: np.ndarray, displacement: np.ndarray) -> np.ndarray:
    """``L' displacement``, the inverse of ``backward``."""
    result = np.empty(len(displacement))
    for i in range(len(displacement)):
        result[i] = displacement[i] / lower[shape.base[i] + i]
        for j in range(shape.first[i], i):
            result[j] += lower[shape.base[i] + j] * displacement[i]
    return result


@compiled
def times(shape: Skyline, cells: np.ndarray, vector: np.ndarray) -> np.ndarray:
    """The symmetric matrix of these cells times a vector."""
    result = np.empty(len(vector))
    for i in range(len(vector)):
        result[i] = cells[shape.base[i] + i] * vector[i]
        for j in range(shape.first[i], i):
            result[i] += cells[shape.base[i] + j] * vector[j]
            result[j] += cells[shape.base[i] + j] * vector[i]
    return result


@compiled
def covariance(shape: Skyline, lower: np.ndarray) -> np.ndarray:
    """The stored cells of the inverse of ``L L'`` (Takahashi, Fagan and Chen 1973)."""
    first, base, inverse = shape.first, shape.base, np.empty_like(lower)
    last = np.arange(len(first))  # of the rows that reach each column
    for i in range(len(first)):
        for j in range(first[i], i):
            last[j] = i
    for j in range(len(first) - 1, -1, -1):
        for i in range(last[j], j - 1, -1):
            if first[i] <= j:
                rest = lower[base[j] + j] if i == j else 0.0
                for k in range(j + 1, last[j] + 1):
                    if first[k] <= j:
                        rest -= lower[base[k] + j] * inverse[base[max(i, k)] + min(i, k)]
                inverse[base[i] + j] = rest * lower[base[j] + j]
    return inverse
