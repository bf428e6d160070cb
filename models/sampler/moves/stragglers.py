"""Slice sampling for the ideal points that the votes pin down least.

A Speaker who casts a few party-line votes has a wall on one side and only the prior on the other. No Gaussian
proposal suits that, but such members' votes are few, so many evaluations cost little.
"""

from typing import NamedTuple

import numpy as np

from party_loyalty.models.design import Design, congress_rows
from party_loyalty.models.kernel.jit import compiled
from party_loyalty.models.kernel.link import f32, log_cdf_and_mills
from party_loyalty.models.target import State

_SHARE_OF_VOTES, _LEAST_VOTES = 0.01, 5000
_WIDTH = 4.0  # in prior sds


class Stragglers(NamedTuple):
    """Some members and their votes. The votes of member k are ``bounds[k]:bounds[k + 1]``."""

    members: np.ndarray
    bounds: np.ndarray
    row: np.ndarray
    vote: np.ndarray
    signal: np.ndarray
    seat: np.ndarray


def find_stragglers(design: Design, curvature: np.ndarray) -> Stragglers:
    """The members with the least ``curvature``, as many as a fixed share of the votes allows."""
    layout, rows = design.layout, dict(congress_rows(design.layout))
    budget = max(_SHARE_OF_VOTES * layout.vote.size, _LEAST_VOTES)
    members, cells = [], []
    for member in np.argsort(curvature):
        places = [np.empty((3, 0), int)]
        for congress, column in np.argwhere(layout.column_legislator == member):
            span = rows.get(congress, slice(0, 0))
            row = span.start + np.flatnonzero(layout.vote[span, column])
            places.append(np.array(np.broadcast_arrays(row, column, layout.column_delta[congress, column])))
        members.append(member)
        cells.append(np.concatenate(places, axis=1))
        budget -= cells[-1].shape[1]
        if budget < 0:
            break
    row, column, seat = np.ascontiguousarray(np.concatenate(cells, axis=1))
    bounds = np.cumsum([0, *(part.shape[1] for part in cells)])
    signal = layout.signal[layout.signal_row[row], column]
    return Stragglers(np.array(members), bounds, row, layout.vote[row, column], signal, seat)


def move_stragglers(stragglers: Stragglers, state: State, rng: np.random.Generator) -> None:
    slope, offset = vote_lines(stragglers, state.alpha, state.beta, state.delta)
    state.x = _slice_sample(stragglers, state.x, slope, offset, rng)


@compiled
def log_conditional(x: float, slope: np.ndarray, offset: np.ndarray) -> float:
    total, at = f32(0), f32(x)
    for k in range(len(slope)):
        total += log_cdf_and_mills(slope[k] * at + offset[k])[0]
    return float(total) - x * x / 2


@compiled
def vote_lines(
    found: Stragglers, alpha: np.ndarray, beta: np.ndarray, delta: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Each vote's likelihood is ``Phi(slope * x + offset)``."""
    slope, offset = np.empty(len(found.row), f32), np.empty(len(found.row), f32)
    for k, row in enumerate(found.row):
        loyalty = found.signal[k] * delta[found.seat[k]] if found.signal[k] else 0.0
        slope[k], offset[k] = found.vote[k] * beta[row], found.vote[k] * (loyalty - alpha[row])
    return slope, offset


@compiled
def _slice_sample(
    found: Stragglers, x: np.ndarray, slope: np.ndarray, offset: np.ndarray, rng: np.random.Generator
) -> np.ndarray:
    """Neal's (2003) shrinkage, from an interval placed at random."""
    x = x.copy()
    for k, member in enumerate(found.members):
        own = slice(found.bounds[k], found.bounds[k + 1])
        level = log_conditional(x[member], slope[own], offset[own]) - rng.standard_exponential()
        low = x[member] - _WIDTH * rng.random()
        high = low + _WIDTH
        while high - low > 1e-9:
            new = rng.uniform(low, high)
            if log_conditional(new, slope[own], offset[own]) > level:
                x[member] = new
                break
            low, high = (new, high) if new < x[member] else (low, new)
    return x
