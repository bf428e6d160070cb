"""Look for a likelier mode of the habitual dissenters than the one that warm-up has reached.

Such a member can be read as an erratic moderate or as an extremist. The posterior's peak may lie at one
reading and nearly all its mass at the other, and chains seldom cross. So the member's ideal point is held at
each step of a line while all else is sampled. The mean slope there integrates to its log marginal density.
"""

from collections.abc import Callable

import numpy as np

from party_loyalty.models.design import State
from party_loyalty.models.sampler.moves.dissenters import Dissenters
from party_loyalty.models.sampler.moves.members import CAUTIOUS, OVERSHOOT, move_members
from party_loyalty.models.sampler.plan import Moves, Plan

_STEP, _MOST_STEPS = 1.5, 14  # in posterior sds, each way
# The rest lags behind, which counts against a far mode. A plain posterior is crossed in the first few steps.
_FEW_STEPS, _QUICK_SWEEPS, _SLOW_SWEEPS = 3, 12, 72
_DEEPEST = 12.0  # a valley that is not crossed, in log density
_CLEAR_LEAD, _FAR = 3.0, 4  # in log density, and in steps


def likelier_start(
    plan: Plan, moves: Moves, states: list[State], rng: np.random.Generator, each: Callable
) -> State | None:
    """A state at the dissenters' likeliest readings, unless all of ``states`` are there already."""
    found = [one for move in moves.for_few if isinstance(move, Dissenters) for one in move.found]
    if not found:
        return None
    entries, step = np.array([one.path.entry for one in found]), _STEP * np.array([one.sd for one in found])

    def hold(state: State, offsets: np.ndarray, rng: np.random.Generator) -> tuple[State, np.ndarray]:
        sweeps = _QUICK_SWEEPS if np.abs(offsets).max() <= _FEW_STEPS else _SLOW_SWEEPS
        return _sample_the_rest(
            plan, moves, state, entries, states[0].members[entries] + offsets * step, sweeps, rng
        )

    centre, centre_slope = hold(states[0], np.zeros(len(found)), rng)
    profile = np.full((2 * _MOST_STEPS + 1, len(found)), -np.inf)
    profile[_MOST_STEPS] = 0

    def walk(side: int, rng: np.random.Generator) -> None:
        state, slope, offsets, going = centre, centre_slope, np.zeros(len(found)), np.ones(len(found), bool)
        for place in _MOST_STEPS + side * np.arange(1, _MOST_STEPS + 1):
            offsets += side * going
            state, new_slope = hold(state, offsets, rng)
            profile[place, going] = (profile[place - side] + side * step * (slope + new_slope) / 2)[going]
            slope, going = new_slope, profile[place] > profile[_MOST_STEPS::side].max(axis=0) - _DEEPEST
            if not going.any():
                break

    list(each(walk, (-1, 1), rng.spawn(2)))
    best = profile.argmax(axis=0)
    places = _MOST_STEPS + np.array([_offsets(plan, state, states[0])[entries] / step for state in states])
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

    def held(state: State) -> State:
        members = state.members.copy()
        members[entries] = values
        return state._replace(members=members)

    for _ in range(sweeps):
        state, terms = first.rollcalls(held(state), rng)
        slopes.append(plan.whole.member_slopes(state, terms.seat)[entries])
        state = held(move_members(plan.whole.ideology, state, terms.seat, rng, OVERSHOOT, first.typical)[0])
        if plan.loyalty is not None:
            seats = plan.loyalty.seat_terms(state)
            state, _ = move_members(plan.loyalty, state, seats, rng, CAUTIOUS, moves.rounds[-1].typical)
    return state, np.mean(slopes[sweeps // 3 :], axis=0)
