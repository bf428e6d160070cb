"""Slice sampling along lines through the current state. Along each, the log density is

    a u - b u^2 / 2 - (c exp(2u) + d exp(-2u)) / 2 + sum log Phi(slope u + offset)

which covers a member's shift, the stretch of the scale, and a prior's log sd.
"""

from typing import NamedTuple

import numpy as np

from party_loyalty.models.kernel.jit import compiled
from party_loyalty.models.kernel.link import f32, log_cdf_and_mills
from party_loyalty.models.kernel.votes import Layout

_TRIES = 24  # after which a line stays put


class LineVotes(NamedTuple):
    """The votes of line k are ``bounds[k]:bounds[k + 1]``."""

    bounds: np.ndarray
    slope: np.ndarray
    offset: np.ndarray


def slice_sample(
    coefficients: np.ndarray, width: np.ndarray, rng: np.random.Generator, votes: LineVotes | None = None
) -> np.ndarray:
    """A step ``u`` for each row ``a, b, c, d``. ``width`` must be the same from every point of the line."""
    votes = votes or LineVotes(np.zeros(len(width) + 1, np.int64), np.empty(0, f32), np.empty(0, f32))
    return _shrink(coefficients, width, votes, rng.random((len(width), 2 + _TRIES)))


@compiled
def log_density(coefficients: np.ndarray, votes: LineVotes, line: int, u: float) -> float:
    own = slice(votes.bounds[line], votes.bounds[line + 1])
    slope, offset, total, at = votes.slope[own], votes.offset[own], f32(0), f32(u)
    for k in range(len(slope)):
        total += log_cdf_and_mills(slope[k] * at + offset[k])[0]
    a, b, c, d = coefficients[line]
    return total + a * u - (b * u * u + c * np.exp(2 * u) + d * np.exp(-2 * u)) / 2


@compiled
def _shrink(coefficients: np.ndarray, width: np.ndarray, votes: LineVotes, uniform: np.ndarray) -> np.ndarray:
    """Neal's (2003) shrinkage, from an interval placed at random."""
    steps = np.zeros(len(width))
    for line in range(len(width)):
        level = log_density(coefficients, votes, line, 0.0) + np.log(uniform[line, 0])
        low = -width[line] * uniform[line, 1]
        high = low + width[line]
        for share in uniform[line, 2:]:
            u = low + share * (high - low)
            if log_density(coefficients, votes, line, u) > level:
                steps[line] = u
                break
            low, high = (u, high) if u < 0 else (low, u)
    return steps


@compiled
def vote_lines(
    layout: Layout, members: np.ndarray, rollcalls: np.ndarray, dimension: int, spells: np.ndarray, size: int
) -> tuple[np.ndarray, np.ndarray]:
    """The slope in one ``dimension``, and the offset, of each of the ``size`` votes that ``spells`` cast.

    A spell is a seat, its column, and the first and the end row of its Congress.
    """
    dimensions, done = len(layout.dimensions), 0
    slope, offset, values = np.empty(size, f32), np.empty(size, f32), np.empty(len(layout.entry))
    for seat, column, first, end in spells:
        for e in range(len(values)):
            values[e] = members[layout.entry[e, seat]] if layout.entry[e, seat] >= 0 else 0.0
        for row in range(first, end):
            vote, predictor = layout.vote[row, column], -rollcalls[row, 0]
            if vote == 0:
                continue
            for k in range(dimensions):
                predictor += rollcalls[row, 1 + k] * values[k]
            for m in range(len(values) - dimensions):
                predictor += layout.signal[layout.signal_row[row, m], column] * values[dimensions + m]
            slope[done], offset[done] = vote * rollcalls[row, 1 + dimension], vote * predictor
            done += 1
    return slope, offset
