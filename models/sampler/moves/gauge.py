"""Shift, stretch and turn the ideal points. Alpha and beta follow exactly, so only the priors have a say."""

import numpy as np
from scipy import linalg

from party_loyalty.models.design import Design, State
from party_loyalty.models.kernel.lines import slice_sample

_SLICE_SDS = 8


def move_gauge(design: Design, state: State, rng: np.random.Generator) -> State:
    dimensions = len(design.ideology)
    state = shift(design, state, rng.standard_normal((dimensions, dimensions)))
    members, rollcalls = _squares(design, state)
    units, rows = design.ideology[0].prior.units, len(state.rollcalls)
    coefficients = np.column_stack(
        [np.full(dimensions, units - rows), np.zeros(dimensions), members.sum(axis=1), rollcalls]
    )
    width = np.full(dimensions, _SLICE_SDS / np.sqrt(2 * (units + rows)))
    state = stretch(design, state, slice_sample(coefficients, width, rng))
    if not design.prior.drift:
        return state
    return _stretch_with_drift(design, state, slice_sample(_drift_line(design, state), width[:1], rng)[0])


def shift(design: Design, state: State, noise: np.ndarray | None = None) -> State:
    """Add to each dimension k a constant, and then a multiple of each earlier one.

    The j-th amount is its Gaussian conditional's mean plus ``noise[k, j]`` sds.
    """
    members, rollcalls = state.members.copy(), state.rollcalls.T.copy()
    x, steps = design.ideal_points(members), design.ideal_points(design.steps(members))
    precision = design.ideal_points(state.scales.precision)[0]
    for k, beta in enumerate(rollcalls[1:]):
        for j, other in enumerate(rollcalls[: k + 1]):
            added, added_steps = (x[j - 1], steps[j - 1]) if j else (-1.0, -1.0 * design.starts)
            curvature = precision @ added_steps**2 + design.rollcall_precision * (beta @ beta)
            slope = design.rollcall_precision * (other @ beta) - (precision * added_steps) @ steps[k]
            amount = slope / curvature - (0 if noise is None else noise[k, j]) / np.sqrt(curvature)
            x[k] += amount * added
            steps[k] += amount * added_steps
            other -= amount * beta
    return State(members, rollcalls.T.copy(), state.scales)


def turn_back(design: Design, state: State, frame: np.ndarray) -> State:
    """Rotate the dimensions to be closest to the ideal points ``frame``, in which the moves were learned.

    The posterior is the same in every rotation, so a chain would wander among them and leave its moves
    behind.
    """
    x = design.ideal_points(state.members)
    if len(x) == 1:
        return state
    left, _, right = np.linalg.svd(frame @ (x - x.mean(axis=1, keepdims=True)).T)
    rollcalls = state.rollcalls @ linalg.block_diag(1, left @ right).T
    return design.with_ideal_points(state, left @ right @ x)._replace(rollcalls=rollcalls)


def stretch(design: Design, state: State, log_factors: np.ndarray) -> State:
    factors, rollcalls = np.exp(log_factors), state.rollcalls.copy()
    for k, factor in enumerate(factors):
        rollcalls[:, 1 + k] /= factor
    state = design.with_ideal_points(state, design.ideal_points(state.members) * factors[:, None])
    return state._replace(rollcalls=rollcalls)


def best_stretch(design: Design, state: State, *, by_volume: bool) -> State:
    """Stretch to the priors' mode or, counting the volume that a stretch gains, to where their mass lies."""
    if design.prior.drift and by_volume:  # the walks' steps are stiff, and would hold the scale
        volume, _, members, rollcalls = _drift_line(design, state).T
        return _stretch_with_drift(design, state, _best_log_factor(volume, members, rollcalls)[0])
    members, rollcalls = _squares(design, state)
    volume = by_volume * (design.ideology[0].prior.units - len(state.rollcalls))
    return stretch(design, state, _best_log_factor(volume, members.sum(axis=1), rollcalls))


def _best_log_factor(volume: np.ndarray | int, members: np.ndarray, rollcalls: np.ndarray) -> np.ndarray:
    return np.log((volume + np.sqrt(volume**2 + 4 * members * rollcalls)) / (2 * members)) / 2


def _drift_line(design: Design, state: State) -> np.ndarray:
    """The coefficients of the line along which all dimensions stretch, and the walks' step with them."""
    (members, rollcalls), prior = _squares(design, state), design.priors[0]
    starts = members[:, design.starts]
    (offset,), (precision,) = state.scales.values[0] - prior.median_scales, prior.scale_sd**-2
    volume = starts.size - state.rollcalls[:, 1:].size
    return np.array([[volume - precision * offset, precision, starts.sum(), rollcalls.sum()]])


def _stretch_with_drift(design: Design, state: State, log_factor: float) -> State:
    drift, *others = state.scales.values
    state = stretch(design, state, np.full(len(design.ideology), log_factor))
    return state._replace(scales=design.scales([drift + log_factor, *others]))


def _squares(design: Design, state: State) -> tuple[np.ndarray, np.ndarray]:
    """The priors' squares of the ideal points' steps ``(dimension, unit)``, and their sums for each beta."""
    members = design.ideal_points(state.scales.precision * design.steps(state.members) ** 2)
    return members, design.rollcall_precision * np.array([beta @ beta for beta in state.rollcalls.T[1:]])
