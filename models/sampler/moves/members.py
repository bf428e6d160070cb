"""Update ideal points and deltas. Given the roll calls, members are independent."""

from dataclasses import replace

import numpy as np

from party_loyalty.models.design import Design
from party_loyalty.models.sampler.moves import newton
from party_loyalty.models.target import State, all_terms, signalled_terms, step_precision

OVERSHOOT = -0.15
CAUTIOUS = 0.6  # the persistence that brings a member who never dissents back from the flat side


def move_ideal_points(
    design: Design,
    state: State,
    terms: np.ndarray,
    rng: np.random.Generator,
    prior: tuple[np.ndarray, np.ndarray] | None = None,
    typical: np.ndarray | None = None,
) -> None:
    """A Newton-Metropolis step for each x. ``prior`` is a weight and a pull, by default of ``N(0, 1)``."""

    def terms_at(x: np.ndarray) -> np.ndarray:
        return all_terms(design, replace(state, x=x)).legislator

    gaussian = newton.independent(*(prior or (np.ones_like(state.x), np.zeros_like(state.x))))
    state.x, _ = newton.step(state.x, terms, terms_at, gaussian, rng, OVERSHOOT, typical)


def delta_prior(design: Design, state: State) -> newton.Gaussian:
    return newton.Gaussian(design.walk, step_precision(design, state.log_party_scale), 0 * state.delta)


def move_deltas(
    design: Design,
    state: State,
    terms: np.ndarray,
    rng: np.random.Generator,
    persistence: float,
    typical: np.ndarray | None = None,
) -> np.ndarray:
    """A Newton-Metropolis step for each member's whole walk. Takes and returns the seats' terms."""

    def terms_at(delta: np.ndarray) -> np.ndarray:
        return signalled_terms(design, replace(state, delta=delta)).seat

    prior = delta_prior(design, state)
    state.delta, terms = newton.step(state.delta, terms, terms_at, prior, rng, persistence, typical)
    return terms
