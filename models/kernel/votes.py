"""One pass over the votes: the log-likelihood with its slopes and curvatures for every parameter.

The PyTensor Op, the sampler and the mode finder all run on these functions. Work within a roll call is
float32; sums across roll calls move to float64 every few dozen rows.
"""

from typing import NamedTuple

import numpy as np

from party_loyalty.models.kernel.jit import compiled, inner
from party_loyalty.models.kernel.link import CEILING, f32, log_cdf_and_mills

LANES = 32  # rosters are padded to a multiple of this, so that no loop has a scalar remainder
BLOCK_ROWS = 128

# Rows of Terms.legislator and Terms.seat. Curvature is minus the second derivative.
VALUE, SLOPE, CURVATURE = range(3)
# Columns of Terms.rollcall, after VALUE.
ALPHA_SLOPE, BETA_SLOPE, ALPHA_CURVATURE, CROSS_CURVATURE, BETA_CURVATURE = range(1, 6)


class Layout(NamedTuple):
    """Votes in dense blocks of consecutive roll calls, each block within one Congress."""

    vote: np.ndarray  # (rollcall, column) int8
    signal: np.ndarray  # (1 + signalled rollcall, column) int8; row 0 is all zero
    signal_row: np.ndarray  # (rollcall,) its row of `signal`
    blocks: np.ndarray  # (block, 4): first row, end row, Congress, padded width
    column_legislator: np.ndarray  # (congress, column) index into x, or -1
    column_delta: np.ndarray  # (congress, column) index into delta, or -1


class Terms(NamedTuple):
    """The log-likelihood and its derivatives, summed over each parameter's votes."""

    rollcall: np.ndarray  # (rollcall, 6)
    legislator: np.ndarray  # (3, legislator)
    seat: np.ndarray  # (3, seat with a delta), over its signalled votes


class Scratch(NamedTuple):
    """Work space for one block, small enough to stay in the first-level cache."""

    member: np.ndarray  # (2, column): x and delta
    vote_terms: np.ndarray  # (2, 3, column): room for a roll call and for a proposal
    sums: np.ndarray  # (2, 3, column): by legislator and by seat


@compiled
def allocate(layout: Layout, x: np.ndarray, delta: np.ndarray) -> tuple[Terms, Scratch]:
    rows, width = layout.vote.shape
    terms = Terms(np.empty((rows, 6)), np.zeros((3, len(x))), np.zeros((3, len(delta))))
    # Rows start on cache lines, because a vector that straddles two costs two loads.
    pool = np.zeros(14 * width + 16, f32)
    skip = (-np.int64(pool.ctypes.data) // 4) % 16
    aligned = pool[skip : skip + 14 * width]
    return terms, Scratch(
        aligned[: 2 * width].reshape(2, width),
        aligned[2 * width : 8 * width].reshape(2, 3, width),
        aligned[8 * width :].reshape(2, 3, width),
    )


@inner
def open_block(layout: Layout, block: int, x: np.ndarray, delta: np.ndarray, scratch: Scratch) -> None:
    """Lay x and delta out by column, unless the block before had the same roster."""
    congress = layout.blocks[block, 2]
    if block > 0 and layout.blocks[block - 1, 2] == congress:
        return
    for i in range(layout.blocks[block, 3]):
        legislator, seat = layout.column_legislator[congress, i], layout.column_delta[congress, i]
        scratch.member[0, i] = x[legislator] if legislator >= 0 else 0.0
        scratch.member[1, i] = delta[seat] if seat >= 0 else 0.0


@inner
def score_rollcall(
    layout: Layout, row: int, width: int, alpha: float, beta: float, scratch: Scratch, slot: int
) -> tuple[float, float, float, float, float, float]:
    """A row of ``Terms.rollcall``. The terms of each vote are left in ``scratch.vote_terms[slot]``."""
    vote, signal = layout.vote[row], layout.signal[layout.signal_row[row]]
    x, delta = scratch.member[0], scratch.member[1]
    values, slopes, curvatures = (
        scratch.vote_terms[slot, 0],
        scratch.vote_terms[slot, 1],
        scratch.vote_terms[slot, 2],
    )
    a, b = f32(alpha), f32(beta)
    # Three short loops keep the processor fuller than one long one. `curvatures` holds z until the last.
    for i in range(width):
        y = f32(vote[i])
        curvatures[i] = y * (b * x[i] - a) + (f32(1) - y * y) * CEILING
    if layout.signal_row[row] > 0:
        for i in range(width):
            curvatures[i] += f32(vote[i]) * f32(signal[i]) * delta[i]
    for i in range(width):
        values[i], slopes[i] = log_cdf_and_mills(curvatures[i])
    value = slope = slope_x = curvature = curvature_x = curvature_xx = f32(0)
    for i in range(width):
        curvatures[i] = slopes[i] * (slopes[i] + curvatures[i])
        slopes[i] *= f32(vote[i])
        value += values[i]
        slope += slopes[i]
        slope_x += slopes[i] * x[i]
        weighted = curvatures[i] * x[i]
        curvature += curvatures[i]
        curvature_x += weighted
        curvature_xx += weighted * x[i]
    f64 = np.float64
    return f64(value), f64(-slope), f64(slope_x), f64(curvature), f64(-curvature_x), f64(curvature_xx)


@inner
def keep_rollcall(
    layout: Layout, row: int, width: int, beta: float, score: tuple, scratch: Scratch, slot: int, terms: Terms
) -> None:
    """Count the roll call scored in ``slot`` towards its own terms and its voters'."""
    for k in range(6):
        terms.rollcall[row, k] = score[k]
    votes, sums = scratch.vote_terms[slot], scratch.sums
    b = f32(beta)
    for i in range(width):
        sums[0, VALUE, i] += votes[VALUE, i]
        sums[0, SLOPE, i] += votes[SLOPE, i] * b
        sums[0, CURVATURE, i] += votes[CURVATURE, i] * (b * b)
    if layout.signal_row[row] > 0:
        signal = layout.signal[layout.signal_row[row]]
        for i in range(width):
            s = f32(signal[i])
            sums[1, VALUE, i] += votes[VALUE, i] * (s * s)
            sums[1, SLOPE, i] += votes[SLOPE, i] * s
            sums[1, CURVATURE, i] += votes[CURVATURE, i] * (s * s)


@inner
def close_block(layout: Layout, block: int, scratch: Scratch, terms: Terms) -> None:
    """Move the block's column sums to their legislators and seats."""
    congress = layout.blocks[block, 2]
    for k in range(3):
        for i in range(layout.blocks[block, 3]):
            legislator, seat = layout.column_legislator[congress, i], layout.column_delta[congress, i]
            if legislator >= 0:
                terms.legislator[k, legislator] += scratch.sums[0, k, i]
            if seat >= 0:
                terms.seat[k, seat] += scratch.sums[1, k, i]
            scratch.sums[0, k, i] = scratch.sums[1, k, i] = 0


@compiled
def evaluate(layout: Layout, x: np.ndarray, alpha: np.ndarray, beta: np.ndarray, delta: np.ndarray) -> Terms:
    """The terms of ``sum log Phi(vote * (beta * x - alpha + delta * signal))``."""
    terms, scratch = allocate(layout, x, delta)
    for block in range(len(layout.blocks)):
        open_block(layout, block, x, delta, scratch)
        width = layout.blocks[block, 3]
        for row in range(layout.blocks[block, 0], layout.blocks[block, 1]):
            score = score_rollcall(layout, row, width, alpha[row], beta[row], scratch, 0)
            keep_rollcall(layout, row, width, beta[row], score, scratch, 0, terms)
        close_block(layout, block, scratch, terms)
    return terms


@compiled
def add_vote_terms(
    layout: Layout,
    x: np.ndarray,
    alpha: np.ndarray,
    beta: np.ndarray,
    delta: np.ndarray,
    row_weight: np.ndarray,
    total: np.ndarray,
    term: int,
) -> None:
    """Add each vote's curvature or slope, times its roll call's weight, to ``total (rollcall, column)``."""
    _, scratch = allocate(layout, x, delta)
    for block in range(len(layout.blocks)):
        open_block(layout, block, x, delta, scratch)
        width = layout.blocks[block, 3]
        for row in range(layout.blocks[block, 0], layout.blocks[block, 1]):
            score_rollcall(layout, row, width, alpha[row], beta[row], scratch, 0)
            weight = f32(row_weight[row])
            for i in range(width):
                total[row, i] += weight * scratch.vote_terms[0, term, i]
