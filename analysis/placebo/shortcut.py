"""Refit the model to other signals at a small share of the cost.

Delta touches only the signalled roll calls. The other votes matter through the ideal points alone, so they
take part only while those settle. After that a Gaussian prior on each ideal point stands for them. The start,
and the slow directions of the ideal points, come from one fit of the standard model, which sees no signal.
"""

from dataclasses import replace

import numpy as np
import xarray as xr

from party_loyalty.models.coupling import Coupling
from party_loyalty.models.design import Design, make_design
from party_loyalty.models.kernel.votes import CURVATURE, SLOPE
from party_loyalty.models.posterior import trace
from party_loyalty.models.priors import Prior
from party_loyalty.models.sampler.chain import Chain, rough_mode
from party_loyalty.models.sampler.moves import tuning
from party_loyalty.models.sampler.moves.joint import JointDeltas, JointIdealPoints
from party_loyalty.models.sampler.moves.members import move_ideal_points
from party_loyalty.models.sampler.moves.rollcalls import move_rollcalls
from party_loyalty.models.sampler.moves.slow_directions import Directions
from party_loyalty.models.target import State, all_terms, log_scale_prior_mean

STANDARD_DRAWS = 300
TUNE = 16  # sweeps of the signalled roll calls, in which delta finds its level
# Sweeps of all the votes, and how many of the last are averaged. A habitual lone dissenter's ideal point
# moves by many sds once delta is there, and takes about 50 sweeps to get there.
SETTLE, SETTLED = 60, 20
DRAWS = 120

_START = {"start_x": "legislator", "start_alpha": "rollcall", "start_beta": "rollcall"}
_SLOW = {"slow_x": "legislator", "slow_intercept": "rollcall", "slow_slope": "rollcall"}


def fit_standard(data: xr.Dataset, prior: Prior, rng: np.random.Generator) -> xr.Dataset:
    """As much of the standard model's posterior as ``refit`` needs, from one chain.

    ``ideal_point``, ``alpha`` and ``beta`` are standardised posterior means. The chain's last state and the
    slow directions that it learned are on the sampler's own scale.
    """
    design = make_design(data, replace(prior, kind="none"))
    chain = Chain(design, rough_mode(design), rng)
    states = _sweep(chain, chain.tune + STANDARD_DRAWS)[chain.tune :]
    standard, last = _groups(design, states)["estimates"], chain.state
    for (name, dim), values in zip(_START.items(), (last.x, last.alpha, last.beta), strict=True):
        standard[name] = dim, values
    if chain.moves.ideal_points:
        for (name, dim), values in zip(_SLOW.items(), chain.moves.ideal_points.directions, strict=True):
            standard[name] = ("direction", dim), values
    return standard


def refit(data: xr.Dataset, prior: Prior, standard: xr.Dataset, rng: np.random.Generator) -> xr.DataTree:
    """The groups of ``sample_posterior`` from one short chain, with the signalled roll calls alone."""
    whole = make_design(data, prior)
    rows = whole.signalled
    part = make_design(data.isel(rollcall=rows), prior)

    start = _start(whole, standard)
    chain = _SignalledChain(part, _cut(start, rows), rng, TUNE)
    level = _sweep(chain, TUNE)[-1]
    start.alpha[rows], start.beta[rows] = level.alpha, level.beta

    settling = _SettlingChain(whole, replace(level, alpha=start.alpha, beta=start.beta), rng, SETTLE)
    settling.borrow(standard, chain.moves.deltas)
    settled = _sweep(settling, SETTLE)[-SETTLED:]

    chain.state, chain.others = _cut(settled[-1], rows), _other_votes(whole, part, settled)
    draws = _sweep(chain, DRAWS)
    return xr.DataTree.from_dict(_groups(part, Coupling(part, draws[::8]).recentre(draws)))


class _SignalledChain(Chain):
    """The ideal points stay put until ``others`` gives the weight and pull on them of the votes left out."""

    others: tuple[np.ndarray, np.ndarray] | None = None

    def _move_ideology(self) -> None:
        terms = move_rollcalls(self.design, self.state, self.rng, self.typical.get("rollcall"))
        self._remember(rollcall=terms.rollcall)
        if self.others:
            move_ideal_points(self.design, self.state, terms.legislator, self.rng, prior=self.others)

    def _learn(self, states: list[State]) -> tuning.LearnedMoves:
        joint = JointDeltas(self.design, Coupling(self.design, states).party_directions(), states[-1])
        return tuning.LearnedMoves(deltas=joint, rescale=tuning.learn_rescale(self.design, states))


class _SettlingChain(Chain):
    """A chain on all the votes. It borrows its joint moves, which would cost more to learn than it runs."""

    def borrow(self, standard: xr.Dataset, deltas: JointDeltas | None) -> None:
        self._repeats_loyalty = False  # only the ideal points matter here
        if deltas:
            self.moves.deltas = JointDeltas(self.design, deltas.directions, self.state)
        if "direction" in standard.dims:
            slow = Directions(*(standard[name].values for name in _SLOW))
            self.moves.ideal_points = JointIdealPoints(self.design, slow, self.state)

    def _learn(self, states: list[State]) -> tuning.LearnedMoves:
        return self.moves


def _other_votes(whole: Design, part: Design, states: list[State]) -> tuple[np.ndarray, np.ndarray]:
    """The Gaussian in each x that has the mean slope and curvature of its prior and the unsignalled votes."""
    terms = np.mean([all_terms(whole, state).legislator for state in states], axis=0)
    terms -= np.mean([all_terms(part, _cut(state, whole.signalled)).legislator for state in states], axis=0)
    curvature = np.maximum(terms[CURVATURE], 0)
    return 1 + curvature, terms[SLOPE] + curvature * np.mean([state.x for state in states], axis=0)


def _start(design: Design, standard: xr.Dataset) -> State:
    x, alpha, beta = (standard[name].values.copy() for name in _START)
    log_scale = log_scale_prior_mean(design)
    party_scales = np.tile(log_scale[:, None], len(design.parties))
    return State(x, alpha, beta, np.zeros(len(design.seats)), log_scale, party_scales)


def _cut(state: State, rows: np.ndarray) -> State:
    return replace(state, alpha=state.alpha[rows], beta=state.beta[rows])


def _sweep(chain: Chain, times: int) -> list[State]:
    return [chain.sweep() for _ in range(times)]


def _groups(design: Design, states: list[State]) -> dict[str, xr.Dataset]:
    kept = trace.Trace(states[0].x)
    for state in states:
        kept.record(state)
    return trace.groups(design, [kept])
