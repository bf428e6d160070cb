"""Update every roll call's alpha and beta. Given the members, roll calls are independent."""

import numpy as np

from party_loyalty.models import kernel
from party_loyalty.models.design import Design
from party_loyalty.models.jit import compiled, inner
from party_loyalty.models.kernel import Layout, Terms
from party_loyalty.models.moves.newton import draw_persistence
from party_loyalty.models.target import State


def move_rollcalls(design: Design, state: State, rng: np.random.Generator) -> Terms:
    """A Newton-Metropolis step for each roll call. Returns the terms of the new state."""
    state.alpha, state.beta = state.alpha.copy(), state.beta.copy()
    rows = len(state.alpha)
    noise = rng.standard_normal((rows, 2)), rng.random(rows), rng.standard_exponential(rows)
    precision = design.prior.rollcall_sd**-2
    return _sweep(design.layout, state.x, state.alpha, state.beta, state.delta, precision, *noise)


@inner
def local_gaussian(
    score: tuple, alpha: float, beta: float, precision: float
) -> tuple[float, float, float, float, float, float]:
    """A roll call's log posterior, its Newton step, and its curvature as ``L D L'``.

    The last three values are alpha's curvature, alpha's regression on minus beta, and beta's marginal curvature.
    """
    value, alpha_slope, beta_slope, alpha_curvature, cross_curvature, beta_curvature = score
    alpha_slope -= precision * alpha
    beta_slope -= precision * beta
    alpha_curvature = max(alpha_curvature, 0.0) + precision
    tilt = cross_curvature / alpha_curvature
    beta_curvature = max(beta_curvature - tilt * cross_curvature, 0.0) + precision
    beta_step = (beta_slope - tilt * alpha_slope) / beta_curvature
    alpha_step = alpha_slope / alpha_curvature - tilt * beta_step
    value -= precision * (alpha * alpha + beta * beta) / 2
    return value, alpha_step, beta_step, alpha_curvature, tilt, beta_curvature


@compiled
def _sweep(
    layout: Layout,
    x: np.ndarray,
    alpha: np.ndarray,
    beta: np.ndarray,
    delta: np.ndarray,
    precision: float,
    normal: np.ndarray,
    uniform: np.ndarray,
    exponential: np.ndarray,
) -> Terms:
    terms, scratch = kernel.allocate(layout, x, delta)
    for block in range(len(layout.blocks)):
        kernel.open_block(layout, block, x, delta, scratch)
        width = layout.blocks[block, 3]
        for row in range(layout.blocks[block, 0], layout.blocks[block, 1]):
            a, b = alpha[row], beta[row]
            persistence = draw_persistence(uniform[row], 0.0)
            reach, variance = 1 - persistence, 1 - persistence**2

            score = kernel.score_rollcall(layout, row, width, a, b, scratch, 0)
            value, a_step, b_step, a_curvature, tilt, b_curvature = local_gaussian(score, a, b, precision)
            b_noise = normal[row, 1] * np.sqrt(variance / b_curvature)
            new_b = b + reach * b_step + b_noise
            new_a = a + reach * a_step + normal[row, 0] * np.sqrt(variance / a_curvature) - tilt * b_noise
            determinant = a_curvature * b_curvature

            new_score = kernel.score_rollcall(layout, row, width, new_a, new_b, scratch, 1)
            new_value, a_step, b_step, a_curvature, tilt, b_curvature = local_gaussian(
                new_score, new_a, new_b, precision
            )
            b_miss = b - new_b - reach * b_step
            a_miss = a - new_a - reach * a_step + tilt * b_miss
            backward = (a_curvature * a_miss**2 + b_curvature * b_miss**2) / variance
            forward = normal[row, 0] ** 2 + normal[row, 1] ** 2
            volume = np.log(a_curvature * b_curvature / determinant)

            accepted = new_value - value + (volume + forward - backward) / 2 > -exponential[row]
            if accepted:
                alpha[row], beta[row], score = new_a, new_b, new_score
            kernel.keep_rollcall(layout, row, width, beta[row], score, scratch, int(accepted), terms)
        kernel.close_block(layout, block, scratch, terms)
    return terms
