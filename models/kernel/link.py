"""The probit link in float32, without library calls, which would force scalar code.

It is made of pieces of cubics. Votes beside one in the far left tail get a slower rational function for
``sqrt(-log Phi(z))``, which is nearly linear on the left and nearly zero on the right. The Mills ratio shares
its denominator. ``benchmarks/fit_link.py`` makes the coefficients.
"""

import numpy as np
from scipy.interpolate import CubicHermiteSpline
from scipy.special import log_ndtr

from party_loyalty.models.kernel.jit import inner
from party_loyalty.models.kernel.lanes import Lanes, Registers, anywhere, at_least, seldom, where
from party_loyalty.models.kernel.look_up import place_of, table

f32 = np.float32

CEILING = f32(5.75)  # beyond it Phi is 1 in float32
# fmt: off
_P = tuple(f32(c) for c in (
    -5.76088213e-06, 0.000151728574, -0.00175255944, 0.0116268986,
    -0.0483552168, 0.127473788, -0.199549992, 0.144792035,
))
_M = tuple(f32(c) for c in (
    -1.15265983e-05, 0.000369135237, -0.00514631511, 0.0408950602,
    -0.202160483, 0.628511847, -1.14894005, 0.958357912,
))
_Q = tuple(f32(c) for c in (
    -8.14794348e-06, 0.000261285352, -0.00366986565, 0.0296962146,
    -0.150865286, 0.494039589, -0.976541088, 1.0,
))
# fmt: on


@inner
def _polynomial(c: tuple, z: f32, square: f32) -> f32:
    """In pairs of terms, which halves the chain of operations that wait for each other."""
    high = (c[0] * z + c[1]) * square + (c[2] * z + c[3])
    return (high * square + (c[4] * z + c[5])) * square + (c[6] * z + c[7])


@inner
def log_cdf_and_mills(z: f32) -> tuple[f32, f32]:
    """``log Phi(z)`` and its derivative ``phi(z) / Phi(z)``, up to ``CEILING``, where both are zero."""
    square = z * z
    reciprocal = f32(1) / _polynomial(_Q, z, square)
    root = (CEILING - z) * _polynomial(_P, z, square) * reciprocal
    return f32(-1) * root * root, root * _polynomial(_M, z, square) * reciprocal


def _cubics() -> np.ndarray:
    """The coefficients in z, highest power first, of a piece of zeros and then 31 from right to left."""
    knots = _FLOOR + _PIECE * np.arange(32)
    value = log_ndtr(knots)
    a, b, c, d = CubicHermiteSpline(knots, value, np.exp(-(knots**2) / 2 - value) / np.sqrt(2 * np.pi)).c
    k = knots[:-1]
    pieces = [a, b - 3 * a * k, c - (2 * b - 3 * a * k) * k, d - (c - (b - a * k) * k) * k]
    return np.pad(pieces, ((0, 0), (0, 1)))[:, ::-1]


_PIECE, _BELOW_ZERO = 0.3125, 13  # the pieces' width, and how many lie wholly below zero
_FLOOR = -(_BELOW_ZERO + 0.5) * _PIECE
_TAIL = _FLOOR + 0.001  # the floor itself would round to a piece beyond the last
_ROUNDER = 1.5 * 2**23  # adding it leaves the nearest integer in a float32's lowest bits
_cubic_at = table(_cubics())


@inner
def _by_ratio(z: Lanes) -> tuple[Lanes, Lanes, Lanes]:
    z = where(z > CEILING, CEILING, z)
    value, mills = log_cdf_and_mills(z)
    return value, mills, mills * (mills + z)


@inner
def note_votes(batch: Registers, i: int, vote: Lanes, predictor: Lanes) -> None:
    """Put votes in a batch, at an ``i`` below ``batch_size()``."""
    z = vote * predictor
    piece = z * (-1 / _PIECE) + (_ROUNDER + 31 - _BELOW_ZERO)
    batch[3 * i], batch[3 * i + 1] = vote, z
    batch[3 * i + 2] = place_of(where(vote == 0, 0, at_least(piece, _ROUNDER)))


@inner
def vote_terms(batch: Registers, i: int) -> tuple[Lanes, Lanes, Lanes]:
    """``log Phi(vote * predictor)``, its slope in the predictor and its curvature. No vote gives zeros."""
    vote, z = batch[3 * i], batch[3 * i + 1]
    if seldom(anywhere(_TAIL > z)):  # noqa: SIM300
        value, mills, curvature = _by_ratio(where(vote == 0, CEILING, z))
        return value, mills * vote, curvature
    cube, square, linear, constant = _cubic_at(batch, 3 * i + 2)
    a = cube * z
    b = a + square
    c = b * z + linear
    return c * z + constant, ((a + b) * z + c) * vote, -2 * (2 * a + b)
