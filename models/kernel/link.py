"""The probit link in branch-free float32, so that loops over votes vectorise.

Library calls for exp, log and erfc would force scalar code. ``sqrt(-log Phi(z))`` is nearly linear on the
left and nearly zero on the right, so a rational function fits it, and the Mills ratio shares the denominator.
``benchmarks/fit_link.py`` makes the coefficients.
"""

import numpy as np

from party_loyalty.models.kernel.jit import inner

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
    """``log Phi(z)`` and its derivative ``phi(z) / Phi(z)``. Both are exactly zero from ``CEILING`` up."""
    z = CEILING if z > CEILING else z
    square = z * z
    reciprocal = f32(1) / _polynomial(_Q, z, square)
    root = (CEILING - z) * _polynomial(_P, z, square) * reciprocal
    return -root * root, root * _polynomial(_M, z, square) * reciprocal
