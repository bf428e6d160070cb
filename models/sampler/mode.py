"""The posterior mode, by Newton sweeps with Anderson acceleration."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import LinearOperator, cg

from party_loyalty.models.design import Design, State
from party_loyalty.models.kernel.votes import Terms
from party_loyalty.models.passes import seat_terms, settled
from party_loyalty.models.sampler.directions import find_directions
from party_loyalty.models.sampler.member_blocks import Factor, Ties
from party_loyalty.models.sampler.moves import gauge
from party_loyalty.models.sampler.moves.joint import JointMove
from party_loyalty.models.sampler.moves.scales import SharedValues
from party_loyalty.models.sampler.regression import Regression
from party_loyalty.models.sampler.scope import Scope

TOLERANCE = 1e-3
MAX_SWEEPS = 1000
_MEMORY, _MOST_SDS = 20, 2
# Anderson's mixture seeks small steps, and so sticks on a shoulder. Then momentum takes over for as long.
_PATIENCE, _MOMENTUM = 30, 0.9
_LEVELS_AFTER = (12, 50, 200)  # sweeps, after which it learns how the roll calls absorb the parties' levels


@dataclass(frozen=True)
class Mode:
    """``gradient`` is the largest slope left in any parameter, in units of its conditional sd."""

    state: State
    log_density: float
    sweeps: int
    gradient: float
    tolerance: float

    @property
    def converged(self) -> bool:
        return self.gradient <= self.tolerance


def climb(
    design: Design, state: State, *, tolerance: float = TOLERANCE, max_sweeps: int = MAX_SWEEPS
) -> Mode:
    """Maximise the posterior from ``state`` until no gradient exceeds ``tolerance``.

    A prior with scales has no joint mode, since it collapses to zero. They are set by Laplace-EM, and the
    mode is the one given them.
    """
    scope, shared, lessons = (
        Scope(design),
        SharedValues(design),
        list(_LEVELS_AFTER if design.loyalty or design.prior.drift else ()),
    )
    gradient, level, fallback, joint = 1.0, -np.inf, None, None
    points: list[np.ndarray] = []
    images: list[np.ndarray] = []
    record, record_sweep = np.inf, 0
    for sweep in range(1, max_sweeps + 1):
        state, terms, rollcall_gradient = settle(design, state, np.clip(gradient / 20, tolerance / 4, 0.3))
        if fallback and sweep < max_sweeps:
            reached = scope.log_density(state._replace(scales=fallback.scales), terms)
            if not reached > level - 1e-7 * abs(level) - 0.01:  # the slack covers float32 rounding
                state, fallback, points, images = fallback, None, [], []
                continue
        image, sd = _newton_step(scope, shared, state, terms)
        gradient = max(np.abs((_pack(image) - _pack(state)) / sd).max(), rollcall_gradient)
        if gradient <= tolerance or sweep == max_sweeps:
            break
        if lessons and sweep >= lessons[0] and max_sweeps > 2 * lessons.pop(0):
            found = find_directions(Regression(scope, [state]), search=False)
            joint, points, images = found and JointMove(scope, found), [], []
        level = scope.log_density(state._replace(scales=image.scales), terms)
        fallback = image = _regauge(design, _damp(design, state, image))
        if joint:
            step = joint.slope(state, terms, volume=False)
            image = _regauge(design, joint.displace(image, np.clip(step, -_MOST_SDS, _MOST_SDS))[0])
        points, images = [*points[-_MEMORY:], _pack(state)], [*images[-_MEMORY:], _pack(image)]
        if gradient < record / 2 or sweep >= record_sweep + 2 * _PATIENCE:
            record, record_sweep = gradient, sweep
        if sweep >= record_sweep + _PATIENCE:
            ahead = images[-1] + _MOMENTUM * (images[-1] - images[-2:][0])
        else:
            ahead = _extrapolate(np.array(points), np.array(images), sd)
        state = _unpack(design, image, ahead)
    return Mode(state, scope.log_density(state, terms), sweep, float(gradient), tolerance)


def settle(design: Design, state: State, tolerance: float) -> tuple[State, Terms, float]:
    """Move every roll call to its conditional mode. Also returns the terms and the largest gradient left."""
    layout, precision = design.layout, design.rollcall_precision
    rollcalls, terms, gradient = settled(layout, state.members, state.rollcalls, precision, tolerance)
    return (
        state._replace(rollcalls=rollcalls),
        Terms(terms, seat_terms(layout, state.members, rollcalls)),
        gradient,
    )


def _newton_step(scope: Scope, shared: SharedValues, state: State, terms: Terms) -> tuple[State, np.ndarray]:
    """One step for the members and one of EM for the scales, with the conditional sds of both."""
    design, blocks = scope.design, scope.blocks
    factor = blocks.factor(state.scales, terms.seat)
    step = factor.solve(scope.member_slopes(state, terms.seat)[blocks.entry])
    if len(blocks.ties.row):
        step = step - _resistance(blocks.ties, factor, state.scales.precision, step)
    image = shared.move(state._replace(members=blocks.moved(state.members, step)))
    sd = np.empty(len(state.members))
    sd[blocks.entry], sd[shared.entry] = factor.sd, shared.sd(state.scales)
    if not any(map(len, state.scales.values)):
        return image, sd
    squares = design.steps(image.members) ** 2 + blocks.step_variances(factor)
    parts = zip(design.priors, state.scales.values, design.by_prior(squares), strict=True)
    scales, scale_sds = zip(*(prior.improve_scales(own, part) for prior, own, part in parts), strict=True)
    return image._replace(scales=design.scales(scales)), np.concatenate([sd, *scale_sds])


def _resistance(ties: Ties, factor: Factor, precision: np.ndarray, step: np.ndarray) -> np.ndarray:
    """What the ties' curvature takes from the blocks' step, by Woodbury's identity."""
    steps, tie = np.unique(ties.step, return_inverse=True)
    sums = sparse.csr_array(
        (ties.weight * np.sqrt(precision[ties.step]), (tie, ties.row)), (len(steps), len(step))
    )
    spread = sums.T.tocsr()
    inner = LinearOperator(
        (len(steps),) * 2, lambda force: force + sums @ factor.solve(spread @ force), dtype=float
    )
    return factor.solve(spread @ cg(inner, sums @ step, rtol=1e-3)[0])


def _damp(design: Design, state: State, image: State) -> State:
    """Newton steps overshoot far from the mode, where the curvature says little."""
    reach = np.ones(len(state.members))
    design.ideal_points(reach)[:] = 0.5 * design.ideal_points(state.members).std(axis=1, keepdims=True)
    return image._replace(members=state.members + np.clip(image.members - state.members, -reach, reach))


def _regauge(design: Design, state: State) -> State:
    return gauge.best_stretch(design, gauge.shift(design, state), by_volume=False)


def _pack(state: State) -> np.ndarray:
    return np.concatenate([state.members, *state.scales.values])


def _unpack(design: Design, like: State, packed: np.ndarray) -> State:
    members, *scales = np.split(packed, np.cumsum([len(like.members), *map(len, like.scales.values[:-1])]))
    return State(members, like.rollcalls, design.scales(scales))


def _extrapolate(points: np.ndarray, images: np.ndarray, sd: np.ndarray) -> np.ndarray:
    """The mixture of past images whose steps most nearly cancel (Anderson 1965)."""
    steps = (images - points) / sd
    mixture = np.linalg.lstsq(np.diff(steps, axis=0).T, steps[-1], rcond=1e-6)[0]
    return images[-1] - mixture @ np.diff(images, axis=0)
