"""Bulk ESS, tail ESS and R-hat of Vehtari et al. (2021), for thousands of quantities at a time.

The results equal ArviZ's, in float32. Its loop over quantities would take longer than the sampling does.
"""

import numpy as np
from scipy.special import ndtri

from party_loyalty.models.kernel.jit import compiled, inner

_CHUNK = 128


def ess_and_rhat(draws: np.ndarray) -> np.ndarray:
    """From draws ``(chain, draw, quantity)``, the rows bulk ESS, tail ESS (5% and 95%) and R-hat."""
    chains, half = 2 * len(draws), draws.shape[1] // 2
    size = chains * half
    normal_scores = ndtri((np.arange(2, 2 * size + 1) / 2 - 3 / 8) / (size + 1 / 4))  # ties have half ranks
    results = []
    for first in range(0, draws.shape[2], _CHUNK):
        values = draws[:, : 2 * half, first : first + _CHUNK].reshape(size, -1).T.astype(np.float32, "C")
        keys = _sort_keys(values.view(np.int32))
        keys.sort()  # several times quicker than argsort
        results.append(_statistics(values, keys.astype(np.uint32), normal_scores.astype(np.float32), chains))
    return np.concatenate(results, axis=1)


@compiled
def _sort_keys(bits: np.ndarray) -> np.ndarray:
    """Integers in the order of the float32 numbers with these bits, whose lower halves are their places."""
    keys = np.empty(bits.shape, np.int64)
    for k, row in enumerate(bits):
        for place in range(len(row)):
            keys[k, place] = np.int64(row[place] ^ (row[place] >> 31 & 0x7FFFFFFF)) << 32 | place
    return keys


@compiled
def _statistics(values: np.ndarray, orders: np.ndarray, normal_scores: np.ndarray, chains: int) -> np.ndarray:
    result = np.full((3, len(values)), np.nan)
    for k, row in enumerate(values):
        if not np.isfinite(row.sum()):
            continue
        ordered = row[orders[k]].astype(np.float64)
        bulk = _rank_normal(ordered, orders[k], normal_scores).reshape(chains, -1)
        spread = _rank_normal(*_fold(ordered, orders[k]), normal_scores).reshape(chains, -1)
        result[0, k], result[1, k], result[2, k] = _ess(bulk), np.inf, max(_rhat(bulk), _rhat(spread))
        for share in (0.05, 0.95):
            below = row <= np.float32(ordered[int(share * (len(row) - 1))])
            result[1, k] = min(result[1, k], _ess(below.astype(np.float32).reshape(chains, -1)))
    return result


@compiled
def _fold(ordered: np.ndarray, order: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The distances from the median, in order, and their places. The farthest is always at one end."""
    distances, places, low, high = np.empty_like(ordered), np.empty_like(order), 0, len(order) - 1
    median = (ordered[len(order) // 2 - 1] + ordered[len(order) // 2]) / 2
    for rank in range(len(order) - 1, -1, -1):
        left, right = median - ordered[low], ordered[high] - median
        lower = int(left > right)
        distances[rank], places[rank] = max(left, right), order[high + lower * (low - high)]
        low, high = low + lower, high + lower - 1
    return distances, places


@compiled
def _rank_normal(ordered: np.ndarray, order: np.ndarray, normal_scores: np.ndarray) -> np.ndarray:
    """Without branches, which ties would make unpredictable."""
    size, first, last = len(order), 0, len(order) - 1
    scores, firsts = np.empty(size, np.float32), np.zeros(size, np.int64)
    for rank in range(1, size):
        firsts[rank] = first = max(first, rank * (ordered[rank] != ordered[rank - 1]))
    for rank in range(size - 1, -1, -1):
        scores[order[rank]] = normal_scores[firsts[rank] + last]
        last += (firsts[rank] == rank) * (rank - 1 - last)
    return scores


@compiled
def _variances(chains: np.ndarray) -> tuple[np.ndarray, float, float]:
    """The chains less their means, the variance within them, and the estimate that includes their spread."""
    count, length = chains.shape
    centred, means = np.empty_like(chains), np.empty(count)
    for c in range(count):
        total = np.float32(0)
        for i in range(length):
            total += chains[c, i]
        means[c] = mean = total / np.float32(length)
        for i in range(length):
            centred[c, i] = chains[c, i] - mean
    variance = _autocovariance(centred, 0)
    return centred, variance * length / (length - 1), variance + means.var() * count / (count - 1)


@inner
def _autocovariance(centred: np.ndarray, lag: int) -> float:
    total = np.float32(0)
    for c in range(len(centred)):
        for i in range(np.uint64(centred.shape[1] - lag)):
            total += centred[c, i] * centred[c, i + np.uint64(lag)]
    return float(total) / centred.size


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
