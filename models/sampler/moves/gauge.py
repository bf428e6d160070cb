"""Shift and stretch each dimension. Alpha and beta follow exactly, so only the priors have a say."""

import numpy as np

from party_loyalty.models.design import Design, State
from party_loyalty.models.kernel.lines import slice_sample

_SLICE_SDS = 8


def move_gauge(design: Design, state: State, rng: np.random.Generator) -> State:
    dimensions = len(design.ideology)
    state = shift(design, state, rng.standard_normal(dimensions))
    members, rollcalls = _squares(design, state)
    units, rows = design.ideology[0].prior.units, len(state.rollcalls)
    coefficients = np.column_stack(
        [np.full(dimensions, units - rows), np.zeros(dimensions), members, rollcalls]
    )
    width = np.full(dimensions, _SLICE_SDS / np.sqrt(2 * (units + rows)))
    return stretch(design, state, slice_sample(coefficients, width, rng))


def shift(design: Design, state: State, noise: np.ndarray) -> State:
    """Shift each dimension in turn, by its Gaussian conditional's mean plus ``noise`` sds."""
    members, rollcalls, steps = state.members.copy(), state.rollcalls.copy(), design.steps(state.members)
    for k, (effect, at) in enumerate(zip(design.ideology, design.places, strict=False)):
        alpha, beta, precision = rollcalls[:, 0], rollcalls[:, 1 + k], state.scales.precision[at]
        unit_steps = effect.prior.steps @ np.ones(len(precision))
        curvature = precision @ unit_steps**2 + design.rollcall_precision * (beta @ beta)
        slope = -(precision * unit_steps) @ steps[at] - design.rollcall_precision * (alpha @ beta)
        amount = slope / curvature + noise[k] / np.sqrt(curvature)
        members[at] += amount
        alpha += amount * beta
    return State(members, rollcalls, state.scales)


def stretch(design: Design, state: State, log_factors: np.ndarray) -> State:
    factors, rollcalls = np.exp(log_factors), state.rollcalls.copy()
    for k, factor in enumerate(factors):
        rollcalls[:, 1 + k] /= factor
    state = design.with_ideal_points(state, design.ideal_points(state.members) * factors[:, None])
    return state._replace(rollcalls=rollcalls)


def best_stretch(design: Design, state: State, *, by_volume: bool) -> State:
    """Stretch to the priors' mode or, counting the volume that a stretch gains, to where their mass lies."""
    members, rollcalls = _squares(design, state)
    volume = by_volume * (design.ideology[0].prior.units - len(state.rollcalls))
    squared = (volume + np.sqrt(volume**2 + 4 * members * rollcalls)) / (2 * members)
    return stretch(design, state, np.log(squared) / 2)


def _squares(design: Design, state: State) -> tuple[np.ndarray, np.ndarray]:
    """The priors' sums of squares for each dimension's ideal points, and for its betas."""
    members = design.ideal_points(state.scales.precision * design.steps(state.members) ** 2).sum(axis=1)
    return members, design.rollcall_precision * np.array([beta @ beta for beta in state.rollcalls.T[1:]])
