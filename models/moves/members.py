"""Update ideal points and deltas. Given the roll calls, members are independent."""

from dataclasses import replace

import numpy as np

from party_loyalty.models import walk
from party_loyalty.models.design import Design
from party_loyalty.models.kernel import CURVATURE
from party_loyalty.models.moves import newton
from party_loyalty.models.target import State, all_terms, signalled_terms, step_precision

OVERSHOOT = -0.3


def move_ideal_points(
    design: Design,
    state: State,
    terms: np.ndarray,
    rng: np.random.Generator,
    prior: tuple[np.ndarray, np.ndarray] | None = None,
    typical: np.ndarray | None = None,
) -> None:
    """A Newton-Metropolis step for each x, whose prior weight and pull are by default those of ``N(0, 1)``."""
    weight, pull = prior or (np.ones_like(state.x), np.zeros_like(state.x))
    terms = _steadied(terms, typical)
    proposal, made = newton.propose(state.x, terms, weight, pull, OVERSHOOT, rng)
    proposal_terms = _steadied(all_terms(design, replace(state, x=proposal)).legislator, typical)
    accepted = newton.accept(state.x, terms, proposal, proposal_terms, weight, pull, made, rng)
    state.x = np.where(accepted, proposal, state.x)


def move_deltas(
    design: Design,
    state: State,
    terms: np.ndarray,
    rng: np.random.Generator,
    typical: np.ndarray | None = None,
) -> np.ndarray:
    """A Newton-Metropolis step for each delta. Takes and returns the seats' terms.

    Neighbours in a walk are not independent, so the even steps of every walk go first and the odd ones second.
    """
    precision = step_precision(design, state.log_party_scale)
    is_odd = design.walk.depth % 2 == 1
    for turn in (~is_odd, is_odd) if is_odd.any() else (~is_odd,):
        weight, pull = walk.neighbours(design.walk, precision, state.delta)
        here = _steadied(terms, typical)
        proposal, made = newton.propose(state.delta, here, weight, pull, OVERSHOOT, rng)
        proposal_terms = signalled_terms(design, replace(state, delta=proposal)).seat
        there = _steadied(proposal_terms, typical)
        accepted = turn & newton.accept(state.delta, here, proposal, there, weight, pull, made, rng)
        state.delta = np.where(accepted, proposal, state.delta)
        terms = np.where(accepted, proposal_terms, terms)
    return terms


def _steadied(terms: np.ndarray, typical: np.ndarray | None) -> np.ndarray:
    if typical is None:
        return terms
    terms = terms.copy()
    terms[CURVATURE] = newton.steadied.py_func(terms[CURVATURE], typical[CURVATURE])
    return terms
