"""Newton steps for each roll call's alpha and betas. Given the members, roll calls are independent.

A *Gaussian* in n parameters has n + 1 rows of n. The square part holds its curvature as ``L D L'``, with D on
the diagonal, and the last row its centre.
"""

from typing import NamedTuple

import numpy as np

from party_loyalty.models.kernel.jit import compiled, inner
from party_loyalty.models.kernel.lanes import (
    Lanes,
    Registers,
    anywhere,
    filled,
    load,
    log,
    registers,
    sqrt,
    where,
)
from party_loyalty.models.kernel.tiles import Layout, open_term, share
from party_loyalty.models.kernel.votes import (
    SLOPE,
    VALUE,
    curvature_at,
    make_room,
    read_tile,
    score_tile,
    write_tile,
)

_MAX_NEWTON_STEPS = 50
FREEDOM = 6  # of a proposal, whose heavy tails keep a chain from sticking in the target's


class Proposals(NamedTuple):
    """By tile. A ``skewed`` one alternates between Newton proposals and ``usual``."""

    bounds: np.ndarray  # of its steps
    skewed: np.ndarray
    typical: np.ndarray  # (tile, term, lane): its mean terms, or none
    usual: np.ndarray  # (tile, cell, lane): its marginal posterior, as a Gaussian


class Point(NamedTuple):
    """A tile's roll calls, with their terms and their local Gaussians."""

    at: Registers
    score: Registers
    gaussian: Registers


@inner
def _approximate(size: int, point: Point, typical: np.ndarray, precision: float) -> Lanes:
    """Return the log posterior of a scored point, and write its Gaussian.

    On a skewed target's flat side the local curvature alone would overshoot, so it is mixed with any
    ``typical``.
    """
    at, score, into = point
    value, centre = score[VALUE], size * size
    for i in range(size):
        value -= precision / 2 * at[i] * at[i]
        slope = score[SLOPE + i] - precision * at[i]
        for j in range(i + 1):
            rest = score[curvature_at(size, i, j)]
            if len(typical):
                rest = 0.3 * rest + 0.5 * load(typical, (curvature_at(size, i, j),))
            for k in range(j):
                rest -= into[i * size + k] * into[j * size + k] * into[k * size + k]
            if j < i:
                into[i * size + j] = rest / into[j * size + j]
                slope -= rest * into[centre + j]
            else:
                into[i * size + i] = where(rest > 0, rest, 0) + precision
        into[centre + i] = slope / into[i * size + i]
    for i in range(size - 1, -1, -1):
        for k in range(i + 1, size):
            into[centre + i] -= into[k * size + i] * into[centre + k]
    for i in range(size):
        into[centre + i] += at[i]
    return value


@inner
def _draw(size: int, gaussian: Registers, noise: np.ndarray, into: Registers) -> None:
    for i in range(size - 1, -1, -1):
        into[i] = load(noise, (i,)) / sqrt(gaussian[i * size + i])
        for k in range(i + 1, size):
            into[i] -= gaussian[k * size + i] * into[k]
    for i in range(size):
        into[i] += gaussian[size * size + i]


@inner
def _distance(size: int, gaussian: Registers, at: Registers) -> Lanes:
    """The square of the distance from the centre, in sds."""
    squares, centre = filled(0), size * size
    for i in range(size):
        along = at[i] - gaussian[centre + i]
        for k in range(i + 1, size):
            along += gaussian[k * size + i] * (at[k] - gaussian[centre + k])
        squares += gaussian[i * size + i] * along * along
    return squares


@inner
def _log_hastings(size: int, old: Registers, new: Registers, forth: Registers, back: Registers) -> Lanes:
    """The log density of the way back, less that of the way there."""
    volume = filled(1)
    for i in range(size):
        volume *= back[i * size + i] / forth[i * size + i]
    tails = (FREEDOM + _distance(size, forth, new)) / (FREEDOM + _distance(size, back, old))
    return ((FREEDOM + size) * log(tails) + log(volume)) / 2


@inner
def _take(size: int, taken: Lanes, new: Point, into: Point) -> None:
    for i in range(size):
        into.at[i] = where(taken, new.at[i], into.at[i])
    for i in range(curvature_at(size, size, 0)):
        into.score[i] = where(taken, new.score[i], into.score[i])
    for i in range(size * size + size):
        into.gaussian[i] = where(taken, new.gaussian[i], into.gaussian[i])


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
    terms: np.ndarray,
    part: int,
    parts: int,
) -> None:
    """Make the Metropolis-Hastings steps in place, and write ``Terms.rollcall``. ``noise`` is Student's t."""
    size, (values, room), usual = 1 + len(layout.dimensions), make_room(layout), registers()
    old, new = Point(registers(), registers(), registers()), Point(registers(), registers(), registers())
    for place in range(len(layout.terms)):
        term = open_term(layout, place, share(len(layout.row), part, parts), members, values)
        for tile in range(*term.tiles):
            read_tile(layout, tile, rollcalls, room, old.at)
            score_tile(layout, term, tile, old.at, old.score)
            typical, first = proposals.typical[tile], proposals.bounds[tile]
            value = _approximate(size, old, typical, precision)
            for cell in range(proposals.usual.shape[1]):
                usual[cell] = load(proposals.usual, (tile, cell))
            for step in range(first, proposals.bounds[tile + 1]):
                afresh = proposals.skewed[tile] and (step - first) % 2 == turn
                forth, back = (usual, usual) if afresh else (old.gaussian, new.gaussian)
                _draw(size, forth, noise[step], new.at)
                score_tile(layout, term, tile, new.at, new.score)
                new_value = _approximate(size, new, typical, precision)
                log_ratio = new_value - value + _log_hastings(size, old.at, new.at, forth, back)
                accepted = log_ratio > load(threshold, (step,))
                value = where(accepted, new_value, value)
                _take(size, accepted, new, old)
            write_tile(layout, tile, old.at, room, rollcalls)
            write_tile(layout, tile, old.score, room, terms)


@compiled
def settle_rollcalls(
    layout: Layout,
    members: np.ndarray,
    rollcalls: np.ndarray,
    precision: float,
    tolerance: float,
    terms: np.ndarray,
    left: np.ndarray,
    part: int,
    parts: int,
) -> None:
    """Move each to its mode in place. Write ``Terms.rollcall``, and the gradient ``left`` in sds."""
    size, (values, room) = 1 + len(layout.dimensions), make_room(layout)
    kept, trial = Point(registers(), registers(), registers()), Point(registers(), registers(), registers())
    for place in range(len(layout.terms)):
        term = open_term(layout, place, share(len(layout.row), part, parts), members, values)
        for tile in range(*term.tiles):
            read_tile(layout, tile, rollcalls, room, kept.at)
            score_tile(layout, term, tile, kept.at, kept.score)
            best, reach = _approximate(size, kept, room[:0], precision), filled(1)
            for _ in range(_MAX_NEWTON_STEPS):
                if not anywhere(_distance(size, kept.gaussian, kept.at) > tolerance**2):
                    break
                for i in range(size):
                    trial.at[i] = kept.at[i] + reach * (kept.gaussian[size * size + i] - kept.at[i])
                score_tile(layout, term, tile, trial.at, trial.score)
                value = _approximate(size, trial, room[:0], precision)
                better = value > best - 1e-2
                best, reach = where(better, value, best), where(better, 1, reach / 2)
                _take(size, better, trial, kept)
            write_tile(layout, tile, kept.at, room, rollcalls)
            write_tile(layout, tile, kept.score, room, terms)
            trial.at[0] = sqrt(_distance(size, kept.gaussian, kept.at))
            write_tile(layout, tile, trial.at, room, left)
