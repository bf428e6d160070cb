"""Bulk ESS, tail ESS and R-hat of Vehtari et al. (2021), for thousands of quantities at a time.

The results equal ArviZ's. Its loop over quantities would take as long as the sampling does, at every check.
"""

import numpy as np
from scipy.special import ndtri

from party_loyalty.models.kernel.jit import compiled

_CHUNK = 128


def ess_and_rhat(draws: np.ndarray) -> np.ndarray:
    """From draws ``(chain, draw, quantity)``, the rows bulk ESS, tail ESS (5% and 95%) and R-hat."""
    chains, half = 2 * len(draws), draws.shape[1] // 2
    size = chains * half
    normal_scores = ndtri((np.arange(2, 2 * size + 1) / 2 - 3 / 8) / (size + 1 / 4))  # ties have half ranks
    results = []
    for first in range(0, draws.shape[2], _CHUNK):
        part = draws[:, : 2 * half, first : first + _CHUNK]
        values = np.ascontiguousarray(part.reshape(size, -1).T, np.float64)
        order = values.argsort(axis=1)
        median = np.take_along_axis(values, order[:, size // 2 - 1 : size // 2 + 1], 1).mean(1, keepdims=True)
        folded = np.abs(values - median)
        results.append(_statistics(values, order, folded, folded.argsort(axis=1), normal_scores, chains))
    return np.concatenate(results, axis=1)


@compiled
def _statistics(
    values: np.ndarray,
    order: np.ndarray,
    folded: np.ndarray,
    folded_order: np.ndarray,
    normal_scores: np.ndarray,
    chains: int,
) -> np.ndarray:
    result = np.empty((3, len(values)))
    for k, row in enumerate(values):
        bulk = _rank_normal(row, order[k], normal_scores).reshape(chains, -1)
        spread = _rank_normal(folded[k], folded_order[k], normal_scores).reshape(chains, -1)
        result[0, k], result[1, k], result[2, k] = _ess(bulk), np.inf, max(_rhat(bulk), _rhat(spread))
        for share in (0.05, 0.95):
            below = row <= row[order[k, int(share * (len(row) - 1))]]
            result[1, k] = min(result[1, k], _ess(below.astype(np.float64).reshape(chains, -1)))
    return result


@compiled
def _rank_normal(values: np.ndarray, order: np.ndarray, normal_scores: np.ndarray) -> np.ndarray:
    scores, first = np.empty(len(values)), 0
    for last in range(len(values)):
        if last + 1 == len(values) or values[order[last + 1]] != values[order[last]]:
            for place in range(first, last + 1):
                scores[order[place]] = normal_scores[first + last]
            first = last + 1
    return scores


@compiled
def _variances(chains: np.ndarray) -> tuple[np.ndarray, float, float]:
    """The chains less their means, the variance within them, and the estimate that includes their spread."""
    count, length = chains.shape
    centred, means = np.empty_like(chains), np.empty(count)
    for c in range(count):
        means[c] = chains[c].mean()
        for i in range(length):
            centred[c, i] = chains[c, i] - means[c]
    variance = _autocovariance(centred, 0)
    return centred, variance * length / (length - 1), variance + means.var() * count / (count - 1)


@compiled
def _autocovariance(centred: np.ndarray, lag: int) -> float:
    total = 0.0
    for chain in centred:
        later = chain[lag:]
        for i in range(len(later)):
            total += chain[i] * later[i]
    return total / centred.size


@compiled
def _rhat(chains: np.ndarray) -> float:
    _, within, total = _variances(chains)
    return np.sqrt(total / within)


@compiled
def _ess(chains: np.ndarray) -> float:
    """Geyer's initial monotone sequence: sum pairs of autocorrelations while positive and falling."""
    centred, within, total = _variances(chains)
    if total == 0:
        return float(chains.size)
    lag, time, ceiling = 0, -1.0, np.inf
    even, odd = 1.0, 1 - (within - _autocovariance(centred, 1)) / total
    while lag + 4 < chains.shape[1] and even + odd > 0:
        ceiling = min(ceiling, even + odd)
        time += 2 * ceiling
        lag += 2
        even = 1 - (within - _autocovariance(centred, lag)) / total
        odd = 1 - (within - _autocovariance(centred, lag + 1)) / total
    if even > 0 or even + odd >= 0:
        time += even
    return chains.size / max(time, 1 / np.log10(chains.size))
