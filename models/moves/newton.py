"""Metropolis-Hastings with Newton proposals, for many independent scalars at once.

The proposal is an autoregression towards the target's local Gaussian approximation:

    new = old + (1 - persistence) * slope / curvature + sqrt((1 - persistence^2) / curvature) * N(0, 1)

It is always accepted if the target is Gaussian. Persistence near 1 takes the short steps that escape a tail;
negative persistence overshoots the centre, which speeds up the directions that alternating updates crawl along.
"""

from typing import Any

import numpy as np

from party_loyalty.models.jit import compiled, inner
from party_loyalty.models.kernel import CURVATURE, SLOPE, VALUE


@inner
def steadied(curvature: Any, typical: Any) -> Any:
    """The curvature for a proposal. On a skewed target's flat side the local one alone would overshoot."""
    return 0.5 * curvature + 0.5 * typical


@inner
def draw_persistence(uniform: float, usual: float) -> float:
    if uniform < 0.9:
        return usual
    return 0.8 if uniform < 0.97 else 0.995


@compiled
def propose(
    value: np.ndarray,
    terms: np.ndarray,
    weight: np.ndarray,
    pull: np.ndarray,
    usual: float,
    rng: np.random.Generator,
) -> tuple[np.ndarray, np.ndarray]:
    """Proposals, and what ``accept`` must know of how they were made.

    The target is the likelihood in ``terms`` times a Gaussian prior ``exp(pull * v - weight * v^2 / 2)``.
    """
    proposal, made = np.empty(len(value)), np.empty((2, len(value)))
    for i, old in enumerate(value):
        persistence, noise = draw_persistence(rng.random(), usual), rng.standard_normal()
        slope = terms[SLOPE, i] + pull[i] - weight[i] * old
        curvature = max(terms[CURVATURE, i], 0.0) + weight[i]
        spread = np.sqrt((1 - persistence**2) / curvature)
        proposal[i] = old + (1 - persistence) * slope / curvature + spread * noise
        made[0, i], made[1, i] = persistence, noise
    return proposal, made


@compiled
def accept(
    value: np.ndarray,
    terms: np.ndarray,
    proposal: np.ndarray,
    proposal_terms: np.ndarray,
    weight: np.ndarray,
    pull: np.ndarray,
    made: np.ndarray,
    rng: np.random.Generator,
) -> np.ndarray:
    """Which proposals pass the Metropolis-Hastings test."""
    accepted = np.empty(len(value), np.bool_)
    for i, old in enumerate(value):
        new, persistence, noise = proposal[i], made[0, i], made[1, i]
        slope = proposal_terms[SLOPE, i] + pull[i] - weight[i] * new
        curvature = max(proposal_terms[CURVATURE, i], 0.0) + weight[i]
        miss = old - new - (1 - persistence) * slope / curvature
        log_ratio = (
            proposal_terms[VALUE, i]
            - terms[VALUE, i]
            + (new - old) * (pull[i] - weight[i] * (new + old) / 2)
            + np.log(curvature / (max(terms[CURVATURE, i], 0.0) + weight[i])) / 2
            + (noise**2 - curvature * miss**2 / (1 - persistence**2)) / 2
        )
        accepted[i] = log_ratio > -rng.standard_exponential()
    return accepted
