"""Linear-time algebra for the Gaussian random walks of delta.

A Gaussian likelihood for one delta is written ``exp(pull * delta - weight * delta^2 / 2)``.
"""

import numpy as np

from party_loyalty.models.design import Walk
from party_loyalty.models.kernel.jit import compiled

type Factor = tuple[np.ndarray, np.ndarray, np.ndarray]


@compiled
def step_precision(walk: Walk, log_party_scale: np.ndarray) -> np.ndarray:
    by_party = np.exp(-2 * log_party_scale)
    precision = np.empty(len(walk.previous))
    for s, previous in enumerate(walk.previous):
        precision[s] = by_party[int(previous >= 0), walk.party[s]] / walk.elapsed[s]
    return precision


@compiled
def steps(walk: Walk, delta: np.ndarray) -> np.ndarray:
    """Each delta less the one before it."""
    result = delta.copy()
    for s, previous in enumerate(walk.previous):
        if previous >= 0:
            result[s] -= delta[previous]
    return result


@compiled
def neighbours(walk: Walk, precision: np.ndarray, delta: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The weight and pull of the prior on each delta, given all the others."""
    weight, pull = precision.copy(), np.zeros(len(delta))
    for s, previous in enumerate(walk.previous):
        if previous >= 0:
            weight[previous] += precision[s]
            pull[previous] += precision[s] * delta[s]
            pull[s] += precision[s] * delta[previous]
    return weight, pull


@compiled
def factor(walk: Walk, precision: np.ndarray, weight: np.ndarray, pull: np.ndarray) -> Factor:
    """The posterior under a Gaussian likelihood, as ``delta = offset + carry * previous + sd * N(0, 1)``."""
    weight, pull = weight.copy(), pull.copy()
    offset, carry, sd = np.empty(len(pull)), np.empty(len(pull)), np.empty(len(pull))
    for s in range(len(pull) - 1, -1, -1):
        variance = 1 / (weight[s] + precision[s])
        offset[s], carry[s], sd[s] = pull[s] * variance, precision[s] * variance, np.sqrt(variance)
        if walk.previous[s] >= 0:
            weight[walk.previous[s]] += weight[s] * carry[s]
            pull[walk.previous[s]] += pull[s] * carry[s]
    return offset, carry, sd


@compiled
def unroll(walk: Walk, innovation: np.ndarray, carry: np.ndarray) -> np.ndarray:
    """Solve ``value = innovation + carry * previous value``."""
    value = innovation.copy()
    for s, previous in enumerate(walk.previous):
        if previous >= 0:
            value[s] += carry[s] * value[previous]
    return value


@compiled
def to_places(walk: Walk, factored: Factor, delta: np.ndarray) -> np.ndarray:
    """The ``N(0, 1)`` values that give ``delta`` under a ``factor``."""
    offset, carry, sd = factored
    return (delta - offset - carry * (delta - steps(walk, delta))) / sd


@compiled
def from_places(walk: Walk, factored: Factor, places: np.ndarray) -> np.ndarray:
    offset, carry, sd = factored
    return unroll(walk, offset + sd * places, carry)


def sum_by_scale(walk: Walk, values: np.ndarray, n_parties: int) -> np.ndarray:
    """Sum over the steps that each party's tau and omega govern, as an array ``(2, party)``."""
    scale = (walk.previous >= 0) * n_parties + walk.party
    return np.bincount(scale, values, 2 * n_parties).reshape(2, n_parties)
