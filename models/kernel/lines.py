"""Slice sampling along lines through the current state. Along each, the log density is

    a u - b u^2 / 2 - (c exp(2u) + d exp(-2u)) / 2 + sum log Phi(slope u + offset)

which covers a member's shift, the stretch of the scale, and a prior's log sd.
"""

from typing import NamedTuple

import numpy as np

from party_loyalty.models.kernel.jit import compiled
from party_loyalty.models.kernel.link import CEILING, f32, log_cdf_and_mills

_TRIES = 24  # after which a line stays put


class LineVotes(NamedTuple):
    """The votes of line k are ``bounds[k]:bounds[k + 1]``."""

    bounds: np.ndarray
    slope: np.ndarray
    offset: np.ndarray


class LineTies(NamedTuple):
    """Standard normal sums that lines share, by line: a unit along a line adds ``weight`` to ``tie``."""

    bounds: np.ndarray
    tie: np.ndarray
    weight: np.ndarray
    size: int


class Spells(NamedTuple):
    """Some members' seats, and the ``direction`` of which each member moves along their own part."""

    entry: np.ndarray  # (seat, effect)
    bounds: np.ndarray  # of each seat's votes
    row: np.ndarray  # of each vote
    vote: np.ndarray
    signal: np.ndarray  # (pull, vote)
    direction: np.ndarray


def slice_sample(
    coefficients: np.ndarray,
    width: np.ndarray,
    rng: np.random.Generator,
    votes: LineVotes | None = None,
    ties: LineTies | None = None,
) -> np.ndarray:
    """A step ``u`` for each row ``a, b, c, d``. ``width`` must be the same from every point of the line."""
    none = np.zeros(len(width) + 1, np.int64)
    votes, ties = (
        votes or LineVotes(none, np.empty(0, f32), np.empty(0, f32)),
        ties or LineTies(none, none, width, 0),
    )
    return _shrink(coefficients.copy(), width, votes, ties, rng.random((len(width), 2 + _TRIES)))


@compiled
def log_density(coefficients: np.ndarray, votes: LineVotes, line: int, u: float) -> float:
    own = slice(votes.bounds[line], votes.bounds[line + 1])
    slope, offset, total, at = votes.slope[own], votes.offset[own], f32(0), f32(u)
    for k in range(len(slope)):
        z = slope[k] * at + offset[k]
        total += log_cdf_and_mills(CEILING if z > CEILING else z)[0]
    a, b, c, d = coefficients[line]
    return total + a * u - (b * u * u + c * np.exp(2 * u) + d * np.exp(-2 * u)) / 2


@compiled
def _shrink(
    coefficients: np.ndarray, width: np.ndarray, votes: LineVotes, ties: LineTies, uniform: np.ndarray
) -> np.ndarray:
    """Neal's (2003) shrinkage, from an interval placed at random."""
    steps, added = np.zeros(len(width)), np.zeros(ties.size)
    for line in range(len(width)):
        for k in range(ties.bounds[line], ties.bounds[line + 1]):
            coefficients[line, 0] -= ties.weight[k] * added[ties.tie[k]]
        level = log_density(coefficients, votes, line, 0.0) + np.log(uniform[line, 0])
        low = -width[line] * uniform[line, 1]
        high = low + width[line]
        for share in uniform[line, 2:]:
            u = low + share * (high - low)
            if log_density(coefficients, votes, line, u) > level:
                steps[line] = u
                break
            low, high = (u, high) if u < 0 else (low, u)
        for k in range(ties.bounds[line], ties.bounds[line + 1]):
            added[ties.tie[k]] += ties.weight[k] * steps[line]
    return steps


@compiled
def vote_lines(members: np.ndarray, rollcalls: np.ndarray, spells: Spells) -> tuple[np.ndarray, np.ndarray]:
    """The slope and the offset of each vote that was cast in the spells."""
    dimensions = rollcalls.shape[1] - 1
    slopes, offsets = np.zeros(len(spells.row), f32), np.empty(len(spells.row), f32)
    for seat in range(len(spells.entry)):
        own = slice(spells.bounds[seat], spells.bounds[seat + 1])
        row, vote, slope, offset = spells.row[own], spells.vote[own], slopes[own], offsets[own]
        for k in range(len(row)):
            offset[k] = -vote[k] * rollcalls[row[k], 0]
        for e, entry in enumerate(spells.entry[seat]):
            value, shift = f32(members[entry]), f32(spells.direction[entry])
            if e < dimensions:
                for k in range(len(row)):
                    loading = vote[k] * f32(rollcalls[row[k], 1 + e])
                    slope[k], offset[k] = slope[k] + loading * shift, offset[k] + loading * value
            elif entry >= 0:
                signal = spells.signal[e - dimensions, own]
                for k in range(len(row)):
                    loading = vote[k] * f32(signal[k])
                    slope[k], offset[k] = slope[k] + loading * shift, offset[k] + loading * value
    return slopes, offsets
