"""Newton steps for each roll call's alpha and betas. Given the members, roll calls are independent."""

from typing import NamedTuple

import numpy as np

from party_loyalty.models.kernel import votes
from party_loyalty.models.kernel.jit import compiled, inner
from party_loyalty.models.kernel.votes import SLOPE, VALUE, Layout, Terms, curvature_at

_MAX_NEWTON_STEPS = 50
FREEDOM = (
    6  # the degrees of freedom of a proposal, whose heavy tails keep a chain from sticking in the target's
)


class Proposals(NamedTuple):
    """By roll call. A ``skewed`` one alternates between Newton proposals and ``usual``."""

    steps: np.ndarray
    skewed: np.ndarray
    typical: np.ndarray  # its mean terms, or none
    usual: (
        np.ndarray
    )  # its marginal posterior, laid out as ``_approximate`` does, with the mean in the last row


@inner
def _approximate(
    size: int, score: np.ndarray, typical: np.ndarray, at: np.ndarray, precision: float, into: np.ndarray
) -> float:
    """Return a roll call's log posterior, and write its local Gaussian ``into``.

    The square part takes the curvature as ``L D L'``, with D on the diagonal, and the last row the centre. On
    a skewed target's flat side the local curvature alone would overshoot, so it is mixed with the
    ``typical``.
    """
    value = score[VALUE]
    for i in range(size):
        value -= precision * at[i] * at[i] / 2
        slope = score[SLOPE + i] - precision * at[i]
        for j in range(i + 1):
            place = curvature_at(size, i, j)
            rest = 0.3 * score[place] + 0.5 * typical[place] if len(typical) else score[place]
            for k in range(j):
                rest -= into[i, k] * into[j, k] * into[k, k]
            if j < i:
                into[i, j] = rest / into[j, j]
                slope -= rest * into[size, j]
            else:
                into[i, i] = max(rest, 0.0) + precision
        into[size, i] = slope / into[i, i]
    _displace(size, into, at, into[size])
    return value


@inner
def _displace(size: int, gaussian: np.ndarray, start: np.ndarray, point: np.ndarray) -> None:
    """Replace ``point`` by ``start + L'^-1 point``."""
    for i in range(size - 1, -1, -1):
        for k in range(i + 1, size):
            point[i] -= gaussian[k, i] * point[k]
    for i in range(size):
        point[i] += start[i]


@inner
def _distance(size: int, gaussian: np.ndarray, point: np.ndarray) -> float:
    """The square of the point's distance from the centre, in sds."""
    squares = 0.0
    for i in range(size):
        along = point[i] - gaussian[size, i]
        for k in range(i + 1, size):
            along += gaussian[k, i] * (point[k] - gaussian[size, k])
        squares += gaussian[i, i] * along * along
    return squares


@inner
def _log_hastings(size: int, old: np.ndarray, new: np.ndarray, forth: np.ndarray, back: np.ndarray) -> float:
    """The log density of the way back, less that of the way there."""
    ratio = ((FREEDOM + _distance(size, forth, new)) / (FREEDOM + _distance(size, back, old))) ** (
        FREEDOM + size
    )
    for i in range(size):
        ratio *= back[i, i] / forth[i, i]
    return np.log(ratio) / 2


@compiled
def sample_rollcalls(
    layout: Layout,
    members: np.ndarray,
    rollcalls: np.ndarray,
    precision: float,
    proposals: Proposals,
    turn: int,
    noise: np.ndarray,
    threshold: np.ndarray,
) -> Terms:
    """Make the Metropolis-Hastings steps, in place. ``noise`` is Student's t, a row for each step."""
    terms, scratch = votes.allocate(layout)
    size, done = 1 + len(layout.dimensions), 0
    local, new = np.empty((2, size + 1, size)), np.empty(size)
    for block in range(len(layout.blocks)):
        width = votes.open_block(layout, block, members, scratch)
        for row in range(layout.blocks[block, 0], layout.blocks[block, 1]):
            old, typical, slot = rollcalls[row], proposals.typical[row], 0
            votes.score_rollcall(layout, row, width, old, scratch, slot)
            value = _approximate(size, scratch.score[slot], typical, old, precision, local[slot])
            for step in range(proposals.steps[row]):
                afresh = proposals.skewed[row] and step % 2 == turn
                forth = proposals.usual[row] if afresh else local[slot]
                back = proposals.usual[row] if afresh else local[1 - slot]
                for i in range(size):
                    new[i] = noise[done, i] / np.sqrt(forth[i, i])
                _displace(size, forth, forth[size], new)
                votes.score_rollcall(layout, row, width, new, scratch, 1 - slot)
                new_value = _approximate(
                    size, scratch.score[1 - slot], typical, new, precision, local[1 - slot]
                )
                if new_value - value + _log_hastings(size, old, new, forth, back) > threshold[done]:
                    value, slot = new_value, 1 - slot
                    for i in range(size):
                        old[i] = new[i]
                done += 1
            votes.keep_rollcall(layout, row, width, old, scratch, slot, terms)
        votes.close_block(layout, block, scratch, terms)
    return terms


@compiled
def settle_rollcalls(
    layout: Layout, members: np.ndarray, rollcalls: np.ndarray, precision: float, tolerance: float
) -> tuple[Terms, float]:
    """Move each to its conditional mode, in place. Returns the terms and the largest gradient left."""
    terms, scratch = votes.allocate(layout)
    size, worst = 1 + len(layout.dimensions), 0.0
    here, trial, no_typical = np.empty((size + 1, size)), np.empty(size), np.empty(0)
    for block in range(len(layout.blocks)):
        width = votes.open_block(layout, block, members, scratch)
        for row in range(layout.blocks[block, 0], layout.blocks[block, 1]):
            kept, best, squares = rollcalls[row], -np.inf, np.inf
            for i in range(size):
                trial[i] = kept[i]
            for attempt in range(_MAX_NEWTON_STEPS):
                votes.score_rollcall(layout, row, width, trial, scratch, 0)
                value = _approximate(size, scratch.score[0], no_typical, trial, precision, here)
                if not value > best - 1e-2 and attempt < _MAX_NEWTON_STEPS - 1:
                    for i in range(size):
                        trial[i] = (trial[i] + kept[i]) / 2
                    continue
                best, squares = value, _distance(size, here, trial)
                for i in range(size):
                    kept[i], trial[i] = trial[i], here[size, i]
                if squares <= tolerance**2:
                    break
            worst = max(worst, squares)
            votes.keep_rollcall(layout, row, width, kept, scratch, 0, terms)
        votes.close_block(layout, block, scratch, terms)
    return terms, np.sqrt(worst)
