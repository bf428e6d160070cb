"""The posterior mode, by Newton sweeps with Anderson acceleration."""

from dataclasses import dataclass, replace

import numpy as np

from party_loyalty.models import walk
from party_loyalty.models.design import Design
from party_loyalty.models.kernel import votes as kernel
from party_loyalty.models.kernel.jit import compiled
from party_loyalty.models.kernel.votes import CURVATURE, SLOPE, Layout, Terms
from party_loyalty.models.sampler.moves import gauge
from party_loyalty.models.sampler.moves.rollcalls import local_gaussian
from party_loyalty.models.sampler.moves.scales import overall_conditional
from party_loyalty.models.sampler.starts import rough_state
from party_loyalty.models.target import State, log_density, step_precision

TOLERANCE = 1e-3
MAX_SWEEPS = 1000
_MEMORY = 20
_MAX_ROLLCALL_STEPS = 50


@dataclass(frozen=True)
class Mode:
    """``gradient`` is the largest slope left in any parameter, in units of its conditional sd."""

    state: State
    sweeps: int
    gradient: float
    tolerance: float

    @property
    def converged(self) -> bool:
        return self.gradient <= self.tolerance


def find_mode(
    design: Design, start: State | None = None, *, tolerance: float = TOLERANCE, max_sweeps: int = MAX_SWEEPS
) -> Mode:
    """Maximise the posterior until no gradient exceeds ``tolerance``.

    The random walk has no joint mode, since it collapses to zero. Its scales are set by Laplace-EM, and the
    mode is the one given them.
    """
    state = replace(start) if start else rough_state(design)
    gradient, level, fallback = 1.0, -np.inf, None
    points: list[np.ndarray] = []
    images: list[np.ndarray] = []
    for sweep in range(1, max_sweeps + 1):
        terms, rollcall_gradient = settle_rollcalls(design, state, np.clip(gradient / 20, tolerance / 4, 0.3))
        if fallback is not None and not _improved(design, state, terms, level, fallback):
            state, fallback, points, images = fallback, None, [], []
            continue
        image, sd = _newton_step(design, state, terms)
        gradient = max(np.abs((_pack(image) - _pack(state)) / sd).max(), rollcall_gradient)
        if gradient <= tolerance or sweep == max_sweeps:
            break
        level = log_density(design, replace(state, **_scales(image)), terms)
        image = _damp(state, image)
        gauge.shift(design, image, 0.0)
        gauge.stretch(image, gauge.best_stretch(design, image, 0.0)[0])
        points, images = [*points[-_MEMORY:], _pack(state)], [*images[-_MEMORY:], _pack(image)]
        fallback = image if len(points) > 1 else None
        state = _unpack(design, image, _extrapolate(np.array(points), np.array(images), sd))
    return Mode(state, sweep, float(gradient), tolerance)


def settle_rollcalls(design: Design, state: State, tolerance: float) -> tuple[Terms, float]:
    """Move every roll call to its conditional mode. Returns the terms and the largest gradient left."""
    state.alpha, state.beta = state.alpha.copy(), state.beta.copy()
    precision = design.prior.rollcall_sd**-2
    return _settle(design.layout, state.x, state.alpha, state.beta, state.delta, precision, float(tolerance))


def _scales(state: State) -> dict[str, np.ndarray]:
    return {"log_scale": state.log_scale, "log_party_scale": state.log_party_scale}


def _improved(design: Design, state: State, terms: Terms, level: float, fallback: State) -> bool:
    # The slack covers float32 rounding.
    return log_density(design, replace(state, **_scales(fallback)), terms) > level - 1e-7 * abs(level) - 0.01


def _newton_step(design: Design, state: State, terms: Terms) -> tuple[State, np.ndarray]:
    """One step for x and delta and one EM step for the scales, with the conditional sds of all three."""
    curvature = np.maximum(terms.legislator[CURVATURE], 0) + 1
    x = state.x + (terms.legislator[SLOPE] - state.x) / curvature
    links, weight = design.walk, np.maximum(terms.seat[CURVATURE], 0)
    pull = terms.seat[SLOPE] + weight * state.delta
    offset, carry, sd = walk.factor(links, step_precision(design, state.log_party_scale), weight, pull)
    delta = walk.unroll(links, offset, carry)

    variance = walk.unroll(links, sd**2, carry**2)
    earlier_variance = variance - walk.steps(links, variance)
    squares = (walk.steps(links, delta) ** 2 + sd**2 + (1 - carry) ** 2 * earlier_variance) / links.elapsed
    scales, scale_sd = state.log_party_scale, np.empty(0)
    if design.has_scales:
        n_parties, precision = len(design.parties), design.prior.party_sd**-2
        counts = walk.sum_by_scale(links, np.ones(len(delta)), n_parties)
        scaled = walk.sum_by_scale(links, squares, n_parties) * np.exp(-2 * scales)
        scale_sd = (counts + scaled + precision) ** -0.5
        scales = scales + (scaled - counts - precision * (scales - state.log_scale[:, None])) * scale_sd**2
    image = replace(
        state, x=x, delta=delta, log_party_scale=scales, log_scale=overall_conditional(design, scales)[0]
    )
    return image, np.concatenate([curvature**-0.5, sd, scale_sd.ravel()])


def _damp(state: State, image: State) -> State:
    """Newton steps overshoot far from the mode, where the curvature says little."""
    reach = 0.5 * state.x.std()
    x = state.x + np.clip(image.x - state.x, -reach, reach)
    return replace(image, x=x, delta=state.delta + np.clip(image.delta - state.delta, -1, 1))


def _pack(state: State) -> np.ndarray:
    return np.concatenate([state.x, state.delta, state.log_party_scale.ravel()])


def _unpack(design: Design, like: State, packed: np.ndarray) -> State:
    x, delta, scales = np.split(packed, np.cumsum([len(like.x), len(like.delta)]))
    scales = scales.reshape(like.log_party_scale.shape)
    return replace(
        like, x=x, delta=delta, log_party_scale=scales, log_scale=overall_conditional(design, scales)[0]
    )


def _extrapolate(points: np.ndarray, images: np.ndarray, sd: np.ndarray) -> np.ndarray:
    """The mixture of past images whose steps most nearly cancel (Anderson 1965)."""
    steps = (images - points) / sd
    mixture = np.linalg.lstsq(np.diff(steps, axis=0).T, steps[-1], rcond=1e-6)[0]
    return images[-1] - mixture @ np.diff(images, axis=0)


@compiled
def _settle(
    layout: Layout,
    x: np.ndarray,
    alpha: np.ndarray,
    beta: np.ndarray,
    delta: np.ndarray,
    precision: float,
    tolerance: float,
) -> tuple[Terms, float]:
    terms, scratch = kernel.allocate(layout, x, delta)
    worst = 0.0
    for block in range(len(layout.blocks)):
        kernel.open_block(layout, block, x, delta, scratch)
        width = layout.blocks[block, 3]
        for row in range(layout.blocks[block, 0], layout.blocks[block, 1]):
            a, b, best, gradient = alpha[row], beta[row], -np.inf, np.inf
            for attempt in range(_MAX_ROLLCALL_STEPS):
                score = kernel.score_rollcall(layout, row, width, a, b, scratch, 0)
                value, a_step, b_step, a_curvature, tilt, b_curvature = local_gaussian(score, a, b, precision)
                if not value > best - 1e-2 and attempt < _MAX_ROLLCALL_STEPS - 1:
                    a, b = (a + alpha[row]) / 2, (b + beta[row]) / 2
                    continue
                alpha[row], beta[row], best = a, b, value
                gradient = np.sqrt(a_curvature * (a_step + tilt * b_step) ** 2 + b_curvature * b_step**2)
                if gradient <= tolerance:
                    break
                a, b = a + a_step, b + b_step
            worst = max(worst, gradient)
            kernel.keep_rollcall(layout, row, width, beta[row], score, scratch, 0, terms)
        kernel.close_block(layout, block, scratch, terms)
    return terms, worst
