"""Look for a likelier mode of the habitual dissenters than the one that warm-up has reached.

Such a member can be read as an erratic moderate or as an extremist. The posterior's peak may lie at one
reading and nearly all its mass at the other, and chains seldom cross. So the member's ideal point is held at
each step of a line while all else is sampled. The mean slope there integrates to its log marginal density.
"""

from collections.abc import Callable

import numpy as np
from scipy.integrate import cumulative_trapezoid

from party_loyalty.models.design import State
from party_loyalty.models.sampler.moves.dissenters import Dissenters
from party_loyalty.models.sampler.moves.members import CAUTIOUS, OVERSHOOT, move_members
from party_loyalty.models.sampler.moves.rollcalls import RollcallMove
from party_loyalty.models.sampler.plan import Moves, Plan

_STEP, _MOST_STEPS = 1.5, 14  # in posterior sds, each way
# The rest lags behind, which counts against a far mode. A plain posterior is crossed in the first few steps.
_FEW_STEPS, _QUICK_SWEEPS, _SLOW_SWEEPS = 3, 12, 72
# In log density: once past every chain, a walk ends this deep if it falls steeply, or at the deepest.
_DEEP, _STEEP, _DEEPEST = 12.0, 6.0, 36.0
# A line that levels out is crossed both ways, so that the lags cancel: up to thrice, within so many votes.
_FLAT, _MOST_TRIPS, _VOTES_FOR_TRIPS = 1.0, 3, 3 * 10**6
_CLEAR_LEAD, _FAR = 2.0, 3  # in log density, and in steps


def likelier_start(
    plan: Plan, moves: Moves, states: list[State], rng: np.random.Generator, each: Callable
) -> State | None:
    """A state at the dissenters' likeliest readings, unless all of ``states`` are there already."""
    found = [one for move in moves.for_few if isinstance(move, Dissenters) for one in move.found]
    found = [one for one in found if len(one.path.rows)]  # a second reading needs roll calls that follow
    if not found:
        return None
    entries, step = np.array([one.path.entry for one in found]), _STEP * np.array([one.sd for one in found])

    def hold(
        state: State, offsets: np.ndarray, rng: np.random.Generator, *, slow: bool = False
    ) -> tuple[State, np.ndarray]:
        sweeps = _SLOW_SWEEPS if slow or np.abs(offsets).max() > _FEW_STEPS else _QUICK_SWEEPS
        values = states[0].members[entries] + offsets * step
        return _sample_the_rest(plan, moves, state, entries, values, sweeps, rng)

    places = np.array([_offsets(plan, state, states[0])[entries] / step for state in states])
    crossings = 2 * int(np.clip(_VOTES_FOR_TRIPS // plan.design.vote.size, 1, _MOST_TRIPS))
    centre, centre_slope = hold(states[0], np.zeros(len(found)), rng)

    def walk(side: int, rng: np.random.Generator) -> np.ndarray:
        """The log density at each step, from the centre outwards."""
        state, offsets, slopes, going = (
            centre,
            [np.zeros(len(found))],
            [centre_slope],
            np.ones(len(found), bool),
        )

        def integral(slopes: list[np.ndarray]) -> np.ndarray:
            return cumulative_trapezoid(slopes, np.multiply(offsets, step), axis=0, initial=0)

        while going.any() and len(offsets) <= _MOST_STEPS:
            offsets.append(offsets[-1] + side * going)
            state, slope = hold(state, offsets[-1], rng)
            slopes.append(slope)
            depth = np.maximum.accumulate(heights := integral(slopes)) - heights
            if len(offsets) > _FEW_STEPS + 1:  # only a slow step can be trusted to end it
                ended = depth[-1] >= np.where(-side * step * slope > _STEEP, _DEEP, _DEEPEST)
                going &= ~ended | (side * offsets[-1] < (side * places).max(axis=0))
        flat = (-side * step * np.array(slopes[1:]) < _FLAT) & (np.diff(offsets, axis=0) != 0)
        if flat[_FEW_STEPS:].any():
            slopes = [0 * slope for slope in slopes]
            for crossing in range(crossings):
                for place in range(len(offsets))[:: 1 if crossing % 2 else -1]:
                    state, slope = hold(state, offsets[place], rng, slow=True)
                    slopes[place] += slope / crossings
        heights = np.where(np.abs(offsets) == np.arange(len(offsets))[:, None], integral(slopes), -np.inf)
        return np.pad(heights, ((0, _MOST_STEPS + 1 - len(heights)), (0, 0)), constant_values=-np.inf)

    below, above = each(walk, (-1, 1), rng.spawn(2))
    profile = np.vstack([below[:0:-1], above])
    best = profile.argmax(axis=0)
    places += _MOST_STEPS
    heights = np.take_along_axis(profile, places.round().astype(int).clip(0, len(profile) - 1), axis=0)
    astray = (np.abs(places - best) > _FAR) & (heights < profile.max(axis=0) - _CLEAR_LEAD)
    if not astray.any():
        return None
    target = (best - _MOST_STEPS) * astray.any(axis=0)
    for share in np.linspace(0, 1, np.abs(target).max() + 2):
        centre, _ = hold(centre, share * target, rng)
    return centre


def _offsets(plan: Plan, state: State, origin: State) -> np.ndarray:
    """The first dimension's ideal points less those of ``origin``, on its scale."""
    x, reference = (plan.design.ideal_points(of.members)[0] for of in (state, origin))
    return (x - x.mean()) * reference.std() / x.std() + reference.mean() - reference


def _sample_the_rest(
    plan: Plan,
    moves: Moves,
    state: State,
    entries: np.ndarray,
    values: np.ndarray,
    sweeps: int,
    rng: np.random.Generator,
) -> tuple[State, np.ndarray]:
    """With these ideal points held at ``values``: the last state, and the log posterior's mean slope."""
    first, slopes = moves.rounds[0], []
    in_turn = first.rollcalls, RollcallMove(first.scope)  # what warm-up learned suits only the near mode

    def held(state: State) -> State:
        members = state.members.copy()
        members[entries] = values
        return state._replace(members=members)

    for sweep in range(sweeps):
        state, terms = in_turn[sweep % 2](held(state), rng)
        slopes.append(plan.whole.member_slopes(state, terms.seat)[entries])
        state = held(move_members(plan.whole.ideology, state, terms.seat, rng, OVERSHOOT, first.typical)[0])
        if plan.loyalty is not None:
            seats = plan.loyalty.seat_terms(state)
            state, _ = move_members(plan.loyalty, state, seats, rng, CAUTIOUS, moves.rounds[-1].typical)
    return state, np.mean(slopes[sweeps // 3 :], axis=0)
