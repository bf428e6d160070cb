"""One pass over the votes: the log-likelihood with its slopes and curvatures for every parameter.

A vote's predictor is ``-alpha`` plus, for each effect, the seat's value times the roll call's loading. The
first effects are the dimensions of ideology, loaded by ``beta``; the rest are pulls, loaded by a signal. A
row of ``rollcalls`` holds alpha and then each beta, and ``members`` holds every effect's values.

The *terms* of n parameters are a value, n slopes, and the lower triangle of the curvature, which is minus the
second derivative. Work within a roll call is float32; sums across roll calls move to float64 every block.
"""

from typing import NamedTuple

import numpy as np

from party_loyalty.models.kernel.jit import compiled, inner
from party_loyalty.models.kernel.link import CEILING, f32, log_cdf_and_mills

LANES = 32  # rosters are padded to a multiple of this, so that no loop has a scalar remainder
BLOCK_ROWS = 128

VALUE, SLOPE, CURVATURE = range(3)  # the terms of one parameter; with more, the slopes start at SLOPE


class Layout(NamedTuple):
    """Votes in dense blocks of consecutive roll calls, each block within one Congress."""

    vote: np.ndarray  # (rollcall, column) int8
    signal: np.ndarray  # (row, column) int8; row 0 is all zero
    signal_row: np.ndarray  # (rollcall, pull) its row of `signal`
    blocks: np.ndarray  # (block, 4): first row, end row, first seat, end seat
    entry: np.ndarray  # (effect, seat) index into `members`, or -1
    dimensions: tuple[int, ...]  # 0, 1, ...; a tuple's length is compiled in, so that loops over it unroll


class Terms(NamedTuple):
    """The log-likelihood and its derivatives, summed over each roll call's votes and each seat's."""

    rollcall: np.ndarray  # (rollcall, term) in alpha and the betas
    seat: np.ndarray  # (term, seat) in the effects


class Scratch(NamedTuple):
    """Work space for one block, small enough to stay in the first-level cache."""

    member: np.ndarray  # (effect, column)
    vote_terms: np.ndarray  # (2, 3, column): room for a roll call and for a proposal
    sums: np.ndarray  # (term, column)
    score: np.ndarray  # (2, term): a row of Terms.rollcall for each of the two


@inner
def curvature_at(size: int, i: int, j: int) -> int:
    """The place among the terms of ``size`` parameters of the curvature in ``i`` and ``j <= i``."""
    return 1 + size + i * (i + 1) // 2 + j


@compiled
def make_scratch(layout: Layout) -> Scratch:
    width, effects, size = layout.vote.shape[1], len(layout.entry), 1 + len(layout.dimensions)
    by_seat = curvature_at(effects, effects, 0)
    # Rows start on cache lines, because a vector that straddles two costs two loads.
    length = (effects + 6 + by_seat) * width
    pool = np.zeros(length + 16, f32)
    skip = (-np.int64(pool.ctypes.data) // 4) % 16
    aligned = pool[skip : skip + length]
    return Scratch(
        aligned[: effects * width].reshape(effects, width),
        aligned[effects * width : (effects + 6) * width].reshape(2, 3, width),
        aligned[(effects + 6) * width :].reshape(by_seat, width),
        np.empty((2, curvature_at(size, size, 0))),
    )


@compiled
def allocate(layout: Layout) -> tuple[Terms, Scratch]:
    scratch = make_scratch(layout)
    by_rollcall = np.empty((len(layout.vote), scratch.score.shape[1]))
    return Terms(by_rollcall, np.zeros((len(scratch.sums), layout.entry.shape[1]))), scratch


@inner
def lay_out(layout: Layout, block: int, members: np.ndarray, scratch: Scratch) -> int:
    """Lay the effects out by column for this block's roster, and return its padded width."""
    for effect in range(len(layout.entry)):
        entries = layout.entry[effect, layout.blocks[block, 2] : layout.blocks[block, 3]]
        values = scratch.member[effect]
        for i in range(len(entries)):
            values[i] = members[entries[i]] if entries[i] >= 0 else 0.0
    return _width(layout, block)


@inner
def open_block(layout: Layout, block: int, members: np.ndarray, scratch: Scratch) -> int:
    """``lay_out``, for blocks that are taken in order."""
    if block == 0 or layout.blocks[block - 1, 2] != layout.blocks[block, 2]:
        return lay_out(layout, block, members, scratch)
    return _width(layout, block)


@inner
def _width(layout: Layout, block: int) -> int:
    return (layout.blocks[block, 3] - layout.blocks[block, 2] + LANES - 1) // LANES * LANES


@inner
def score_rollcall(
    layout: Layout, row: int, width: int, rollcall: np.ndarray, scratch: Scratch, slot: int
) -> None:
    """Leave the roll call's terms, and each of its votes', in that ``slot`` of the scratch."""
    dimensions, vote, score = len(layout.dimensions), layout.vote[row], scratch.score[slot]
    values, slopes, curvatures = (
        scratch.vote_terms[slot, VALUE],
        scratch.vote_terms[slot, SLOPE],
        scratch.vote_terms[slot, CURVATURE],
    )
    # Three short loops keep the processor fuller than one long one. `curvatures` holds z until the last.
    alpha, beta, x = f32(rollcall[0]), f32(rollcall[1]), scratch.member[0]
    for i in range(width):
        y = f32(vote[i])
        curvatures[i] = y * (beta * x[i] - alpha) + (f32(1) - y * y) * CEILING
    for k in range(1, dimensions):
        beta, x = f32(rollcall[1 + k]), scratch.member[k]
        for i in range(width):
            curvatures[i] += f32(vote[i]) * beta * x[i]
    for m in range(layout.signal_row.shape[1]):
        if layout.signal_row[row, m] > 0:
            signal, pull = layout.signal[layout.signal_row[row, m]], scratch.member[dimensions + m]
            for i in range(width):
                curvatures[i] += f32(vote[i]) * f32(signal[i]) * pull[i]
    for i in range(width):
        values[i], slopes[i] = log_cdf_and_mills(curvatures[i])

    size = 1 + dimensions
    for k in range(dimensions):
        x = scratch.member[k]
        value = slope = slope_x = curvature = curvature_x = curvature_xx = f32(0)
        for i in range(width):
            if k == 0:
                curvatures[i] = slopes[i] * (slopes[i] + curvatures[i])
                slopes[i] *= f32(vote[i])
                value += values[i]
                slope += slopes[i]
                curvature += curvatures[i]
            slope_x += slopes[i] * x[i]
            weighted = curvatures[i] * x[i]
            curvature_x += weighted
            curvature_xx += weighted * x[i]
        if k == 0:
            score[VALUE], score[SLOPE], score[curvature_at(size, 0, 0)] = value, -slope, curvature
        score[SLOPE + 1 + k] = slope_x
        score[curvature_at(size, 1 + k, 0)] = -curvature_x
        score[curvature_at(size, 1 + k, 1 + k)] = curvature_xx
        for other in range(k):
            cross, earlier = f32(0), scratch.member[other]
            for i in range(width):
                cross += curvatures[i] * x[i] * earlier[i]
            score[curvature_at(size, 1 + k, 1 + other)] = cross


@inner
def keep_rollcall(
    layout: Layout, row: int, width: int, rollcall: np.ndarray, scratch: Scratch, slot: int, terms: Terms
) -> None:
    """Count the roll call scored in ``slot`` towards its own terms and its voters'."""
    dimensions, effects, sums = len(layout.dimensions), len(layout.entry), scratch.sums
    for term in range(curvature_at(1 + dimensions, 1 + dimensions, 0)):
        terms.rollcall[row, term] = scratch.score[slot, term]
    votes = scratch.vote_terms[slot]
    values, slopes, curvatures = votes[VALUE], votes[SLOPE], votes[CURVATURE]
    for k in range(dimensions):
        beta, slope, own = f32(rollcall[1 + k]), sums[SLOPE + k], sums[curvature_at(effects, k, k)]
        for i in range(width):
            if k == 0:
                sums[VALUE, i] += values[i]
            slope[i] += slopes[i] * beta
            own[i] += curvatures[i] * (beta * beta)
        for other in range(k):
            product, cross = beta * f32(rollcall[1 + other]), sums[curvature_at(effects, k, other)]
            for i in range(width):
                cross[i] += curvatures[i] * product
    for e in range(dimensions, effects):
        if layout.signal_row[row, e - dimensions] == 0:
            continue
        signal = layout.signal[layout.signal_row[row, e - dimensions]]
        slope, own = sums[SLOPE + e], sums[curvature_at(effects, e, e)]
        for k in range(dimensions):
            beta, cross = f32(rollcall[1 + k]), sums[curvature_at(effects, e, k)]
            for i in range(width):
                s = f32(signal[i])
                weighted = curvatures[i] * s
                cross[i] += weighted * beta
                if k == 0:
                    slope[i] += slopes[i] * s
                    own[i] += weighted * s
        for other in range(dimensions, e):
            rival = layout.signal[layout.signal_row[row, other - dimensions]]
            cross = sums[curvature_at(effects, e, other)]
            for i in range(width):
                cross[i] += curvatures[i] * f32(signal[i]) * f32(rival[i])


@inner
def close_block(layout: Layout, block: int, scratch: Scratch, terms: Terms) -> None:
    """Move the block's column sums to their seats."""
    for term in range(len(terms.seat)):
        total, sums = terms.seat[term, layout.blocks[block, 2] : layout.blocks[block, 3]], scratch.sums[term]
        for i in range(len(total)):
            total[i] += sums[i]
            sums[i] = 0


@compiled
def evaluate(layout: Layout, members: np.ndarray, rollcalls: np.ndarray) -> Terms:
    """The terms of ``sum log Phi(vote * predictor)``."""
    terms, scratch = allocate(layout)
    for block in range(len(layout.blocks)):
        width = open_block(layout, block, members, scratch)
        for row in range(layout.blocks[block, 0], layout.blocks[block, 1]):
            score_rollcall(layout, row, width, rollcalls[row], scratch, 0)
            keep_rollcall(layout, row, width, rollcalls[row], scratch, 0, terms)
        close_block(layout, block, scratch, terms)
    return terms


@compiled
def member_slopes(entry: np.ndarray, seat_terms: np.ndarray, size: int) -> np.ndarray:
    """The log-likelihood's gradient in ``members``."""
    slopes = np.zeros(size)
    for effect in range(len(entry)):
        for seat in range(entry.shape[1]):
            if entry[effect, seat] >= 0:
                slopes[entry[effect, seat]] += seat_terms[SLOPE + effect, seat]
    return slopes


@compiled
def add_vote_terms(
    layout: Layout, members: np.ndarray, rollcalls: np.ndarray, curvature: np.ndarray, surprise: np.ndarray
) -> np.ndarray:
    """Add each vote's curvature, and its slope in each dimension, to arrays that start at the first block.

    Returns each roll call's total curvature.
    """
    scratch = make_scratch(layout)
    totals, first = np.empty(len(curvature)), layout.blocks[0, 0]
    for block in range(len(layout.blocks)):
        width = open_block(layout, block, members, scratch)
        for row in range(layout.blocks[block, 0], layout.blocks[block, 1]):
            score_rollcall(layout, row, width, rollcalls[row], scratch, 0)
            totals[row - first] = scratch.score[0, curvature_at(rollcalls.shape[1], 0, 0)]
            for i in range(curvature.shape[1]):
                curvature[row - first, i] += scratch.vote_terms[0, CURVATURE, i]
            for k in range(len(surprise)):
                beta = f32(rollcalls[row, 1 + k])
                for i in range(curvature.shape[1]):
                    surprise[k, row - first, i] += beta * scratch.vote_terms[0, SLOPE, i]
    return totals


@compiled
def value_and_gradient(
    dimensions: tuple[int, ...],
    members: np.ndarray,
    rollcalls: np.ndarray,
    vote: np.ndarray,
    signal: np.ndarray,
    signal_row: np.ndarray,
    blocks: np.ndarray,
    entry: np.ndarray,
) -> tuple[np.ndarray, ...]:
    """``evaluate`` for PyTensor, whose arrays come one by one, with any strides and lengths."""
    if rollcalls.shape != (len(vote), 1 + len(dimensions)) or len(members) <= entry.max():
        raise ValueError("the model needs one value for each roll call, legislator and seat")
    dense = np.ascontiguousarray
    layout = Layout(dense(vote), dense(signal), dense(signal_row), blocks, dense(entry), dimensions)
    terms = evaluate(layout, dense(members), dense(rollcalls))
    return (
        np.array(terms.rollcall[:, VALUE].sum()),
        member_slopes(layout.entry, terms.seat, len(members)),
        terms.rollcall[:, SLOPE : SLOPE + rollcalls.shape[1]].copy(),
    )
