"""Update every roll call's alpha and beta. Given the members, roll calls are independent."""

import numpy as np

from party_loyalty.models.design import Design
from party_loyalty.models.kernel import votes as kernel
from party_loyalty.models.kernel.jit import compiled, inner
from party_loyalty.models.kernel.votes import Layout, Terms
from party_loyalty.models.sampler.moves.newton import draw_persistence, steadied
from party_loyalty.models.target import State

# A roll call with a lone dissenter, or with none in either party, has a skewed posterior and gets more steps.
STEPS_TIMES_CURVATURE, MOST_STEPS = 50.0, 4


def move_rollcalls(
    design: Design,
    state: State,
    rng: np.random.Generator,
    typical: np.ndarray | None = None,
    *,
    only_signalled: bool = False,
) -> Terms:
    """A Newton-Metropolis step for each roll call. Returns their terms in the new state.

    ``typical`` is the average of ``Terms.rollcall`` over warm-up (see ``newton.steadied``).
    """
    layout, rows = (
        (design.signalled_layout, design.signalled) if only_signalled else (design.layout, slice(None))
    )
    state.alpha, state.beta = state.alpha.copy(), state.beta.copy()
    alpha, beta = state.alpha[rows], state.beta[rows]
    steps = np.ones(len(alpha), np.int64)
    if typical is None:
        typical = np.empty((0, 6))
    else:
        typical = typical[rows]
        wanted = STEPS_TIMES_CURVATURE / np.maximum(typical[:, kernel.ALPHA_CURVATURE], 1)
        steps = np.clip(wanted.round(), 1, MOST_STEPS).astype(np.int64)
    total = int(steps.sum())
    noise = (
        rng.standard_normal((total, 2)),
        draw_persistence(rng, total, 0.0),
        rng.standard_exponential(total),
    )
    precision = design.prior.rollcall_sd**-2
    terms = _sweep(layout, state.x, alpha, beta, state.delta, precision, typical, steps, *noise)
    state.alpha[rows], state.beta[rows] = alpha, beta
    return terms


@inner
def local_gaussian(
    score: tuple, alpha: float, beta: float, precision: float
) -> tuple[float, float, float, float, float, float]:
    """A roll call's log posterior, its Newton step, and its curvature as ``L D L'``.

    The last three are alpha's curvature, its regression on minus beta, and beta's marginal curvature.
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


@inner
def _steadied(score: tuple, typical: np.ndarray, row: int) -> tuple:
    if len(typical) == 0:
        return score
    return (
        score[0],
        score[1],
        score[2],
        steadied(score[3], typical[row, 3]),
        steadied(score[4], typical[row, 4]),
        steadied(score[5], typical[row, 5]),
    )


@compiled
def _sweep(
    layout: Layout,
    x: np.ndarray,
    alpha: np.ndarray,
    beta: np.ndarray,
    delta: np.ndarray,
    precision: float,
    typical: np.ndarray,
    steps: np.ndarray,
    normal: np.ndarray,
    persistences: np.ndarray,
    exponential: np.ndarray,
) -> Terms:
    terms, scratch = kernel.allocate(layout, x, delta)
    done = 0
    for block in range(len(layout.blocks)):
        kernel.open_block(layout, block, x, delta, scratch)
        width = layout.blocks[block, 3]
        for row in range(layout.blocks[block, 0], layout.blocks[block, 1]):
            a, b, slot = alpha[row], beta[row], 0
            score = kernel.score_rollcall(layout, row, width, a, b, scratch, slot)
            here = local_gaussian(_steadied(score, typical, row), a, b, precision)
            for k in range(done, done + steps[row]):
                persistence = persistences[k]
                new_a, new_b = _propose(a, b, here, persistence, normal[k, 0], normal[k, 1])
                new_score = kernel.score_rollcall(layout, row, width, new_a, new_b, scratch, 1 - slot)
                there = local_gaussian(_steadied(new_score, typical, row), new_a, new_b, precision)
                forward = normal[k, 0] ** 2 + normal[k, 1] ** 2
                if _log_ratio(a - new_a, b - new_b, here, there, persistence, forward) > -exponential[k]:
                    a, b, score, here, slot = new_a, new_b, new_score, there, 1 - slot
            done += steps[row]
            alpha[row], beta[row] = a, b
            kernel.keep_rollcall(layout, row, width, b, score, scratch, slot, terms)
        kernel.close_block(layout, block, scratch, terms)
    return terms


@inner
def _propose(
    alpha: float, beta: float, here: tuple, persistence: float, alpha_noise: float, beta_noise: float
) -> tuple[float, float]:
    _, alpha_step, beta_step, alpha_curvature, tilt, beta_curvature = here
    reach, variance = 1 - persistence, 1 - persistence**2
    beta_noise *= np.sqrt(variance / beta_curvature)
    alpha_noise = alpha_noise * np.sqrt(variance / alpha_curvature) - tilt * beta_noise
    return alpha + reach * alpha_step + alpha_noise, beta + reach * beta_step + beta_noise


@inner
def _log_ratio(
    alpha_back: float, beta_back: float, here: tuple, there: tuple, persistence: float, forward: float
) -> float:
    """``forward`` is the sum of squares of the proposal's noise. The way back needs these displacements."""
    value, alpha_step, beta_step, alpha_curvature, tilt, beta_curvature = there
    beta_miss = beta_back - (1 - persistence) * beta_step
    alpha_miss = alpha_back - (1 - persistence) * alpha_step + tilt * beta_miss
    backward = (alpha_curvature * alpha_miss**2 + beta_curvature * beta_miss**2) / (1 - persistence**2)
    volume = np.log(alpha_curvature * beta_curvature / (here[3] * here[5]))
    return value - here[0] + (volume + forward - backward) / 2
