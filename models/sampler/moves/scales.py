"""Update the random walk's scales, given delta."""

from functools import partial

import numpy as np

from party_loyalty.models import walk
from party_loyalty.models.design import Design
from party_loyalty.models.sampler.moves import newton
from party_loyalty.models.target import State, log_scale_prior_mean


def overall_conditional(design: Design, log_party_scale: np.ndarray) -> tuple[np.ndarray, float]:
    """Mean and precision of log tau and log omega, given the parties'."""
    overall, party = design.prior.overall_sd**-2, design.prior.party_sd**-2
    precision = overall + party * len(design.parties)
    return (
        overall * log_scale_prior_mean(design) + party * log_party_scale.sum(axis=1)
    ) / precision, precision


def step_sums(design: Design, delta: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The number of steps that each party's tau and omega govern, and their sum of squares."""
    links, n_parties = design.walk, len(design.parties)
    squares = walk.steps(links, delta) ** 2 / links.elapsed
    counts = walk.sum_by_scale(links, np.ones(len(delta)), n_parties)
    return counts, walk.sum_by_scale(links, squares, n_parties)


def log_sd_terms(log_sd: np.ndarray, count: np.ndarray, squares: np.ndarray) -> np.ndarray:
    """Value, slope and curvature of the log-likelihood of centred normal samples."""
    scaled = squares * np.exp(-2 * log_sd)
    return np.array([-count * log_sd - scaled / 2, scaled - count, 2 * scaled])


def move_scales(design: Design, state: State, rng: np.random.Generator) -> None:
    """Given delta: each party's scales, then the overall ones, then both levels together."""
    n_parties, prior = len(design.parties), design.prior
    counts, squares = step_sums(design, state.delta)

    centre = np.repeat(state.log_scale, n_parties)
    scales = _step_log_sd(
        state.log_party_scale.ravel(), counts.ravel(), squares.ravel(), centre, prior.party_sd, rng
    )
    scales = scales.reshape(2, n_parties)

    mean, precision = overall_conditional(design, scales)
    overall = mean + rng.standard_normal(2) / np.sqrt(precision)

    # Where the votes say little, as about omega in a single Congress, the two levels hold each other back.
    offsets = scales - overall[:, None]
    pooled = (squares * np.exp(-2 * offsets)).sum(axis=1)
    centre = log_scale_prior_mean(design)
    state.log_scale = _step_log_sd(overall, counts.sum(axis=1), pooled, centre, prior.overall_sd, rng)
    state.log_party_scale = state.log_scale[:, None] + offsets


def _step_log_sd(
    log_sd: np.ndarray,
    count: np.ndarray,
    squares: np.ndarray,
    prior_mean: np.ndarray,
    prior_sd: float,
    rng: np.random.Generator,
) -> np.ndarray:
    """A Newton-Metropolis step for the log sds of centred normal samples with these sums of squares."""
    terms = partial(log_sd_terms, count=count, squares=squares)
    prior = newton.independent(np.full(len(log_sd), prior_sd**-2), prior_mean / prior_sd**2)
    return newton.step(log_sd, terms(log_sd), terms, prior, rng)[0]
