"""Refit the model to other signals at a small share of the cost.

Delta touches only the signalled roll calls, so only those are sampled. The other votes matter through the
ideal points alone, and a Gaussian prior on each ideal point stands for them. It comes from one fit of the
standard model, which never sees a signal.
"""

from dataclasses import replace

import numpy as np
import xarray as xr

from party_loyalty.models import trace
from party_loyalty.models.chain import Chain, rough_mode
from party_loyalty.models.coupling import Coupling
from party_loyalty.models.design import Design, make_design
from party_loyalty.models.kernel import CURVATURE, SLOPE
from party_loyalty.models.moves import tuning
from party_loyalty.models.moves.joint import JointDeltas
from party_loyalty.models.moves.members import move_ideal_points
from party_loyalty.models.moves.rollcalls import move_rollcalls
from party_loyalty.models.priors import Prior
from party_loyalty.models.target import State, all_terms, log_scale_prior_mean

STANDARD_DRAWS = 300
TUNE = 40
DRAWS = 200

_PARAMETERS = ("ideal_point", "alpha", "beta")


def fit_standard(data: xr.Dataset, prior: Prior, rng: np.random.Generator) -> xr.Dataset:
    """As much of the standard model's posterior as ``refit`` needs, from one chain.

    ``ideal_point``, ``alpha`` and ``beta`` are posterior means, and each has a few ``_draws``. All are
    standardised, and ``spread`` is the sd of x on the sampler's own scale, on which ``information`` is the
    mean curvature of the log-likelihood in each x.
    """
    design = make_design(data, replace(prior, kind="none"))
    chain = Chain(design, rough_mode(design), rng)
    groups = _groups(design, _sample(chain, STANDARD_DRAWS))
    standard = groups["estimates"].assign(spread=chain.state.x.std())
    standard = standard.assign({f"{name}_draws": groups["joint"][name][0].variable for name in _PARAMETERS})
    curvature = _mean_terms(design, _states(design, standard))[CURVATURE]
    return standard.assign(information=("legislator", curvature))


def refit(data: xr.Dataset, prior: Prior, standard: xr.Dataset, rng: np.random.Generator) -> xr.DataTree:
    """The groups of ``sample_posterior``, from one short chain.

    ``data`` holds only the signalled roll calls, and ``standard`` is ``fit_standard`` of all the votes, cut
    to the same roll calls.
    """
    design = make_design(data, prior)
    states = _states(design, standard)
    signalled = _mean_terms(design, states)
    # The posterior's slope averages zero, so the other votes pull just as hard as these, the other way.
    weight = 1 + np.maximum(standard["information"].values - signalled[CURVATURE], 0)
    pull = weight * (standard["ideal_point"] * standard["spread"]).values - signalled[SLOPE]
    draws = _sample(_SignalledChain(design, states[-1], rng, (weight, pull)), DRAWS)
    return xr.DataTree.from_dict(_groups(design, Coupling(design, draws[::8]).recentre(draws)))


class _SignalledChain(Chain):
    """``others`` is the weight and pull on x of its prior and the votes left out. They also fix its scale."""

    def __init__(
        self, design: Design, state: State, rng: np.random.Generator, others: tuple[np.ndarray, np.ndarray]
    ) -> None:
        super().__init__(design, state, rng, TUNE)
        self.others = others

    def _move_ideology(self) -> None:
        terms = move_rollcalls(self.design, self.state, self.rng)
        move_ideal_points(self.design, self.state, terms.legislator, self.rng, prior=self.others)

    def _learn(self, states: list[State]) -> tuning.LearnedMoves:
        joint = JointDeltas(self.design, Coupling(self.design, states).party_directions(), states[-1])
        return tuning.LearnedMoves(deltas=joint, rescale=tuning.learn_rescale(self.design, states))


def _sample(chain: Chain, draws: int) -> list[State]:
    for _ in range(chain.tune):
        chain.sweep()
    return [chain.sweep() for _ in range(draws)]


def _groups(design: Design, states: list[State]) -> dict[str, xr.Dataset]:
    kept = trace.Trace(states[0].x)
    for state in states:
        kept.record(state)
    return trace.groups(design, [kept])


def _states(design: Design, standard: xr.Dataset) -> list[State]:
    """The standard model's draws, on the sampler's scale and with every delta at zero."""
    spread, log_scale = float(standard["spread"]), log_scale_prior_mean(design)
    loyalty = np.zeros(len(design.seats)), log_scale, np.tile(log_scale[:, None], len(design.parties))
    draws = zip(*(standard[f"{name}_draws"].values.astype(float) for name in _PARAMETERS), strict=True)
    return [State(x * spread, alpha, beta / spread, *loyalty) for x, alpha, beta in draws]


def _mean_terms(design: Design, states: list[State]) -> np.ndarray:
    return np.mean([all_terms(design, state).legislator for state in states], axis=0)
