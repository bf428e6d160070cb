"""Learn the joint moves from a few warm-up states."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from party_loyalty.models.design import Design
from party_loyalty.models.kernel.votes import CURVATURE, SLOPE, Layout, add_vote_terms
from party_loyalty.models.sampler.moves.joint import JointDeltas, JointIdealPoints
from party_loyalty.models.sampler.moves.rescale import Rescale
from party_loyalty.models.sampler.moves.slow_directions import find_directions
from party_loyalty.models.sampler.moves.stragglers import Stragglers
from party_loyalty.models.target import State, signalled_terms, step_precision

MOST_DIRECTIONS = 96


@dataclass
class LearnedMoves:
    """Each is None until it is learned, and where the model has no use for it."""

    ideal_points: JointIdealPoints | None = None
    deltas: JointDeltas | None = None
    rescale: Rescale | None = None
    stragglers: Stragglers | None = None


def learn_ideal_point_move(design: Design, states: list[State]) -> JointIdealPoints | None:
    layout = design.layout
    squared_betas = [state.beta**2 for state in states]
    directions = find_directions(
        layout,
        layout.column_legislator,
        np.mean([state.x for state in states], axis=0),
        mean_term(CURVATURE, layout, slice(None), states, squared_betas),
        None,
        np.mean(squared_betas, axis=0) / design.prior.rollcall_sd**2,
        sparse.eye_array(design.n_legislators, format="csr"),
        _budget(design),
        mean_term(SLOPE, layout, slice(None), states, [state.beta for state in states]),
    )
    return JointIdealPoints(design, directions, states[-1]) if len(directions.member) else None


def learn_delta_move(design: Design, states: list[State]) -> JointDeltas | None:
    if len(design.seats) == 0:
        return None
    layout, ones = design.signalled_layout, np.ones(len(design.signalled))
    directions = find_directions(
        layout,
        layout.column_delta,
        np.mean([state.x for state in states], axis=0),
        mean_term(CURVATURE, layout, design.signalled, states, [ones] * len(states)),
        layout.signal[1:],
        ones / design.prior.rollcall_sd**2,
        _walk_precision(design, states[-1]),
        _budget(design),
    )
    return JointDeltas(design, directions, states[-1]) if len(directions.member) else None


def learn_rescale(design: Design, states: list[State]) -> Rescale | None:
    if not design.has_scales:
        return None
    terms = np.array([signalled_terms(design, state).seat for state in states])
    weight = np.maximum(terms[:, CURVATURE], 0)
    pull = terms[:, SLOPE] + weight * [state.delta for state in states]
    return Rescale.learn(design, states[-1], weight.mean(axis=0), pull.mean(axis=0))


def _budget(design: Design) -> int:
    return min(12 + 4 * design.data.sizes["congress"], MOST_DIRECTIONS)


def mean_term(
    term: int, layout: Layout, rows: np.ndarray | slice, states: list[State], weights: list[np.ndarray]
) -> np.ndarray:
    """Each vote's curvature or slope, times its roll call's weight, averaged over ``states``."""
    total = np.zeros(layout.vote.shape, np.float32)
    for state, weight in zip(states, weights, strict=True):
        add_vote_terms(
            layout,
            state.x,
            state.alpha[rows],
            state.beta[rows],
            state.delta,
            weight / len(states),
            total,
            term,
        )
    return total


def _walk_precision(design: Design, state: State) -> sparse.csr_array:
    size, later = len(design.seats), np.flatnonzero(design.walk.previous >= 0)
    before = sparse.csr_array((np.ones(len(later)), (later, design.walk.previous[later])), shape=(size, size))
    differences = sparse.eye_array(size) - before
    return (
        differences.T @ sparse.diags_array(step_precision(design, state.log_party_scale)) @ differences
    ).tocsr()
