"""Refit the model to other signals at a small share of the cost.

Delta touches only the signalled roll calls, so only those are sampled. The other votes matter through the ideal
points alone, and a Gaussian prior on each ideal point stands for them. It comes from one fit of the standard
model, which never sees a signal.
"""

from dataclasses import dataclass, replace

import numpy as np
import xarray as xr
from scipy.special import ndtr

from party_loyalty.models.chain import WARM_UP, Chain
from party_loyalty.models.design import Design, make_design
from party_loyalty.models.kernel import CURVATURE, SLOPE, VALUE, evaluate
from party_loyalty.models.mode import find_mode
from party_loyalty.models.moves import tuning
from party_loyalty.models.moves.members import move_ideal_points
from party_loyalty.models.moves.rollcalls import move_rollcalls
from party_loyalty.models.priors import Prior
from party_loyalty.models.target import State, all_terms, log_scale_prior_mean

STANDARD_SWEEPS = 300
STANDARD_DRAWS = 30
TUNE = 50
SWEEPS = 150


def fit_standard(data: xr.Dataset, prior: Prior, rng: np.random.Generator) -> xr.Dataset:
    """The standard model's posterior, as much of it as ``refit`` needs, on the sampler's own scale.

    ``ideal_point``, ``alpha`` and ``beta`` are posterior means, and each has a few ``_draws``. ``information``
    is the mean curvature of the log-likelihood in each ideal point.
    """
    design = make_design(data, replace(prior, kind="none"))
    chain = Chain(design, find_mode(design, tolerance=0.1).state, rng)
    for _ in range(WARM_UP):
        chain.sweep()
    states = [chain.sweep() for _ in range(STANDARD_SWEEPS)]
    centre, spread = np.mean([(state.x.mean(), state.x.std()) for state in states], axis=0)
    states = [_rescaled(state, centre, spread) for state in states]
    every = STANDARD_SWEEPS // STANDARD_DRAWS
    curvatures = [all_terms(design, state).legislator[CURVATURE] for state in states[::every]]
    standard = xr.Dataset({"information": ("legislator", np.mean(curvatures, axis=0))})
    for name, field, dim in [
        ("ideal_point", "x", "legislator"),
        ("alpha", "alpha", "rollcall"),
        ("beta", "beta", "rollcall"),
    ]:
        draws = np.array([getattr(state, field) for state in states])
        standard[name] = dim, draws.mean(axis=0)
        standard[f"{name}_draws"] = ("draw", dim), draws[::every].astype(np.float32)
    return standard


def _rescaled(state: State, centre: float, spread: float) -> State:
    factor = spread / state.x.std()
    x, beta = centre + factor * (state.x - state.x.mean()), state.beta / factor
    return replace(state, x=x, alpha=state.alpha + beta * centre - state.beta * state.x.mean(), beta=beta)


class SignalledChain(Chain):
    """A chain on the signalled roll calls, in which ``cavity`` is the weight and pull of the other votes on x."""

    def __init__(self, design, state, rng, cavity, tune) -> None:
        super().__init__(design, state, rng, tune)
        self.cavity = cavity

    def _move_ideology(self) -> None:
        terms = move_rollcalls(self.design, self.state, self.rng)
        move_ideal_points(self.design, self.state, terms.legislator, self.rng, prior=self.cavity)

    def _learn(self, states: list[State]) -> tuning.LearnedMoves:
        return tuning.LearnedMoves(
            deltas=tuning.learn_delta_move(self.design, states),
            rescale=tuning.learn_rescale(self.design, states),
        )


def start(data, prior, standard, rng, tune):
    rows = np.flatnonzero(data["signal"].values.any(axis=1))
    design, standard = make_design(data.isel(rollcall=rows), prior), standard.isel(rollcall=rows)
    log_scale = log_scale_prior_mean(design)
    states = [
        State(
            *(v.astype(float) for v in draw),
            np.zeros(len(design.seats)),
            log_scale,
            np.repeat(log_scale[:, None], len(design.parties), axis=1),
        )
        for draw in zip(*(standard[f"{n}_draws"].values for n in ("ideal_point", "alpha", "beta")))
    ]
    terms = np.mean([all_terms(design, s).legislator for s in states], axis=0)
    weight = 1 + np.maximum(standard["information"].values - terms[CURVATURE], 0)
    pull = weight * standard["ideal_point"].values - terms[SLOPE]
    return SignalledChain(design, states[-1], rng, (weight, pull), tune)
