"""Metropolis-Hastings with Newton proposals, for many independent walks at once. A scalar is a walk of one.

The proposal is an autoregression towards the target's local Gaussian approximation. For a scalar:

    new = old + (1 - persistence) * slope / curvature + sqrt((1 - persistence^2) / curvature) * N(0, 1)

Persistence near 1 takes the short steps that escape a tail. Negative persistence overshoots the centre, which
speeds up the directions that alternating updates crawl along.
"""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import numpy as np

from party_loyalty.models import walk
from party_loyalty.models.design import Walk
from party_loyalty.models.kernel.jit import compiled, inner
from party_loyalty.models.kernel.votes import CURVATURE, SLOPE, VALUE

_PERSISTENCE_SHARES = np.array([0.95, 0.985])


class Gaussian(NamedTuple):
    """The prior ``exp(sum(pull * value - precision * step^2 / 2))``, with the steps taken along ``links``."""

    links: Walk
    precision: np.ndarray
    pull: np.ndarray


def independent(precision: np.ndarray, pull: np.ndarray) -> Gaussian:
    return Gaussian(_unlinked(len(pull)), precision, pull)


@cache
def _unlinked(size: int) -> Walk:
    zeros = np.zeros(size, np.int64)
    return Walk(previous=zeros - 1, elapsed=zeros + 1.0, party=zeros, depth=zeros, path=np.arange(size))


@inner
def steadied(curvature: float, typical: float) -> float:
    """The curvature for a proposal. On a skewed target's flat side the local one alone would overshoot.

    The weights sum to under 1, because a chain sticks in any tail that its proposals seldom reach.
    """
    return 0.5 * curvature + 0.25 * typical


def draw_persistence(rng: np.random.Generator, size: int, usual: float) -> np.ndarray:
    return np.array([usual, 0.8, 0.995])[_PERSISTENCE_SHARES.searchsorted(rng.random(size))]


def step(
    value: np.ndarray,
    terms: np.ndarray,
    terms_at: Callable[[np.ndarray], np.ndarray],
    prior: Gaussian,
    rng: np.random.Generator,
    usual: float = 0.0,
    typical: np.ndarray | None = None,
) -> tuple[np.ndarray, np.ndarray]:
    """One step for each walk. Takes and returns the values and their likelihood's terms.

    ``usual`` is the usual persistence, and ``typical`` is the terms' average over warm-up.
    """
    # Noise is drawn here because handing a generator to compiled code costs more than the step does.
    path = prior.links.path
    paths = path.max() + 1
    persistence, noise = draw_persistence(rng, paths, usual)[path], rng.standard_normal(len(value))
    here = _approximate(value, terms, terms if typical is None else typical, prior)
    proposal = _propose(prior.links, value, here, persistence, noise)
    new_terms = terms_at(proposal)
    there = _approximate(proposal, new_terms, new_terms if typical is None else typical, prior)
    gain = log_target(proposal, new_terms, prior) - log_target(value, terms, prior)
    gain += log_hastings(prior.links, value, proposal, here, there, persistence, noise)
    accepted = (np.bincount(path, gain) > -rng.standard_exponential(paths))[path]
    return np.where(accepted, proposal, value), np.where(accepted, new_terms, terms)


@compiled
def log_target(value: np.ndarray, terms: np.ndarray, prior: Gaussian) -> np.ndarray:
    """Each value's share of the log posterior."""
    return terms[VALUE] + prior.pull * value - prior.precision * walk.steps(prior.links, value) ** 2 / 2


@compiled
def _approximate(value: np.ndarray, terms: np.ndarray, typical: np.ndarray, prior: Gaussian) -> walk.Factor:
    weight, pull = np.empty(len(value)), np.empty(len(value))
    for i, at in enumerate(value):
        weight[i] = max(steadied(terms[CURVATURE, i], typical[CURVATURE, i]), 0.0)
        pull[i] = terms[SLOPE, i] + weight[i] * at + prior.pull[i]
    return walk.factor(prior.links, prior.precision, weight, pull)


@compiled
def _propose(
    links: Walk, value: np.ndarray, here: walk.Factor, persistence: np.ndarray, noise: np.ndarray
) -> np.ndarray:
    places = persistence * walk.to_places(links, here, value) + np.sqrt(1 - persistence**2) * noise
    return walk.from_places(links, here, places)


@compiled
def log_hastings(
    links: Walk,
    value: np.ndarray,
    proposal: np.ndarray,
    here: walk.Factor,
    there: walk.Factor,
    persistence: np.ndarray,
    noise: np.ndarray,
) -> np.ndarray:
    """Each value's share of the log density of the way back, less that of the way there."""
    miss = walk.to_places(links, there, value) - persistence * walk.to_places(links, there, proposal)
    return (noise**2 - miss**2 / (1 - persistence**2)) / 2 + np.log(here[2] / there[2])
