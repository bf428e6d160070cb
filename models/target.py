"""The posterior that the moves leave invariant, and the state that they move."""

from dataclasses import dataclass

import numpy as np

from party_loyalty.models import walk
from party_loyalty.models.design import Design
from party_loyalty.models.kernel.votes import VALUE, Terms, evaluate

TAU, OMEGA = range(2)


@dataclass
class State:
    """A point in parameter space. Moves replace its arrays and never write into them."""

    x: np.ndarray
    alpha: np.ndarray
    beta: np.ndarray
    delta: np.ndarray
    log_scale: np.ndarray  # (2,): log tau and log omega
    log_party_scale: np.ndarray  # (2, party)


def all_terms(design: Design, state: State) -> Terms:
    return evaluate(design.layout, state.x, state.alpha, state.beta, state.delta)


def signalled_terms(design: Design, state: State) -> Terms:
    """The terms of the signalled roll calls alone, which are all that delta touches."""
    rows = design.signalled
    return evaluate(design.signalled_layout, state.x, state.alpha[rows], state.beta[rows], state.delta)


def log_scale_prior_mean(design: Design) -> np.ndarray:
    return np.log([design.prior.tau_median, design.prior.omega_median])


def step_precision(design: Design, log_party_scale: np.ndarray) -> np.ndarray:
    """The prior precision of each delta given the one before it."""
    if not design.has_scales:
        return np.full(len(design.seats), design.prior.delta_sd**-2)
    return walk.step_precision(design.walk, log_party_scale)


def log_density(design: Design, state: State, terms: Terms) -> float:
    """The log posterior up to a constant. Votes that are not in ``terms`` count as constant."""
    prior = design.prior
    precision = step_precision(design, state.log_party_scale)
    squares = (
        state.x @ state.x
        + (state.alpha @ state.alpha + state.beta @ state.beta) / prior.rollcall_sd**2
        + precision @ walk.steps(design.walk, state.delta) ** 2
        - np.log(precision).sum()
    )
    if design.has_scales:
        squares += np.square(state.log_party_scale - state.log_scale[:, None]).sum() / prior.party_sd**2
        squares += np.square(state.log_scale - log_scale_prior_mean(design)).sum() / prior.overall_sd**2
    return float(terms.rollcall[:, VALUE].sum() - squares / 2)
