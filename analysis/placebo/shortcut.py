"""Refit the model to other signals at a small share of the cost.

A pull touches only the signalled roll calls. The other votes matter through the ideal points alone, so they
take part only while those settle. After that a Gaussian prior on each ideal point stands for them. The start,
and the slow directions of the ideal points, come from one fit of the standard model, which sees no signal.
"""

from dataclasses import replace

import numpy as np
import xarray as xr
from scipy import sparse
from scipy.sparse.linalg import LinearOperator, cg, splu

from party_loyalty.data_prep.blocks import signalled_rollcalls
from party_loyalty.models.design import Design, State, make_design
from party_loyalty.models.kernel.votes import SLOPE, curvature_at
from party_loyalty.models.posterior import trace
from party_loyalty.models.posterior.quantities import Quantities
from party_loyalty.models.priors.independent import Independent
from party_loyalty.models.priors.settings import Prior
from party_loyalty.models.sampler.chain import Chain, warm_up
from party_loyalty.models.sampler.directions import Directions
from party_loyalty.models.sampler.moves.joint import JointMove
from party_loyalty.models.sampler.moves.members import Typical
from party_loyalty.models.sampler.moves.rollcalls import RollcallMove
from party_loyalty.models.sampler.plan import Moves, Plan, Round, mean_terms
from party_loyalty.models.sampler.regression import Regression
from party_loyalty.models.sampler.scope import Scope
from party_loyalty.models.sampler.starts import rough_mode, spread_start

STANDARD_DRAWS = 300
TUNE = (
    6,
    14,
)  # sweeps of the signalled roll calls, in which the pulls find their level, before and after learning
# Sweeps of all the votes, and how many of the last are averaged. A habitual lone dissenter's ideal point
# moves by many sds once the pull is there, and takes about 50 sweeps to get there.
SETTLE, SETTLED = 60, 20
DRAWS = 120


def fit_standard(data: xr.Dataset, prior: Prior, rng: np.random.Generator) -> xr.Dataset:
    """As much of the standard model's posterior as ``refit`` needs, from one chain.

    ``ideal_point``, ``alpha`` and ``beta`` are standardised posterior means. The chain's last state and the
    slow directions that it learned are on the sampler's own scale.
    """
    design = make_design(data, replace(prior, kind="none"))
    chain = Chain(Plan(design), spread_start(design, rough_mode(design), rng), rng)
    warm_up([chain])
    standard = _groups(design, [chain.sweep() for _ in range(STANDARD_DRAWS)])["estimates"]
    standard["start_members"] = "member", chain.state.members
    standard["start_rollcalls"] = ("rollcall", "parameter"), chain.state.rollcalls
    if prior.drift:
        standard["start_scales"] = "scale", chain.state.scales.values[0]
    if joint := chain.moves.rounds[0].joint:
        standard["slow"] = (
            ("direction", "entry"),
            np.array([joint.directions.combine(axis) for axis in joint.axes]),
        )
    return standard


def refit(data: xr.Dataset, prior: Prior, standard: xr.Dataset, rng: np.random.Generator) -> xr.DataTree:
    """The groups of ``sample_posterior`` from one short chain, with the signalled roll calls alone."""
    whole, rows = make_design(data, prior), signalled_rollcalls(data)
    plan, loyalty = Plan(whole), Scope.of_loyalty(whole)
    state = whole.state(standard["start_members"].values, standard["start_rollcalls"].values)
    if prior.drift:
        state = state._replace(
            scales=whole.scales([standard["start_scales"].values, *state.scales.values[1:]])
        )

    def run(plan: Plan, moves: Moves, start: State, sweeps: int) -> list[State]:
        return [start := plan.sweep(moves, start, rng, False).end for _ in range(sweeps)]

    states = run(plan, Moves([Round(loyalty, RollcallMove(loyalty))]), state, TUNE[0])
    pulls = plan.learn(states[TUNE[0] // 2 :], [loyalty], search=False)
    state = run(plan, pulls, states[-1], TUNE[1])[-1]
    rounds = [_borrow(whole, standard, state), *pulls.rounds]
    settling = Moves(rounds, pulls.rescales, frame=whole.ideal_points(state.members))
    settled = run(plan, settling, state, SETTLE)[-SETTLED:]

    part = _signalled_part(whole, rows, settled[::2])
    plan, fixed = Plan(part), part.priors[0].median_scales
    settled = [
        State(s.members, s.rollcalls[rows], part.scales([fixed, *s.scales.values[1:]])) for s in settled
    ]
    draws = run(plan, plan.learn(settled, plan.scopes, search=False), settled[-1], DRAWS)
    return xr.DataTree.from_dict(_groups(part, recentre(Scope.of_loyalty(part), draws)))


def recentre(scope: Scope, states: list[State]) -> list[State]:
    """Shift the draws of a scope that has every roll call by one Newton step from their mean gradient.

    The gradient's posterior mean is zero, so it is a control variate (Mira, Solgi and Imparato 2013): the
    step would cancel the error in the draws' mean exactly if the posterior were Gaussian.
    """
    regression, by_member, by_rollcall = (
        Regression(scope, states[::8]),
        0.0,
        np.zeros_like(states[0].rollcalls),
    )
    for state in states:
        terms = scope.evaluate(state)
        by_member += scope.member_slopes(state, terms.seat) / len(states)
        by_rollcall += scope.rollcall_slopes(state, terms) / len(states)
    free = np.zeros(len(states[0].members))
    for effect in scope.effects:
        free[scope.design.places[effect]] = 1

    def curve(step: np.ndarray) -> np.ndarray:
        return free * (regression.given_rollcalls(step) - regression.absorbed(step))

    slopes = free * (by_member - regression.passed_on(by_rollcall))
    diagonal = sparse.diags_array(1 / regression.given_rollcalls(sparse.eye_array(len(free))).diagonal())
    step, _ = cg(LinearOperator(diagonal.shape, curve, dtype=float), slopes, rtol=1e-3, M=diagonal)
    follow = regression.rollcall_step(by_rollcall, step)
    return [State(state.members + step, state.rollcalls + follow, state.scales) for state in states]


def _borrow(design: Design, standard: xr.Dataset, state: State) -> Round:
    """A round for the ideal points on all the votes. Its directions would cost more to learn than it runs."""
    scope, joint = Scope.of_ideology(design), None
    if "slow" in standard:
        size, slow = standard.sizes["member"], standard["slow"].values
        pulls = np.zeros((len(slow), len(state.members) - size), np.float32)
        rows = np.hstack([slow[:, :size], pulls, slow[:, size:]])
        joint = JointMove(scope, Directions([rows], np.array(scope.effects), np.eye(len(rows))))
    typical = scope.evaluate(state)
    return Round(
        scope,
        RollcallMove(scope, typical.rollcall),
        Typical(typical.seat, design.steps(state.members)),
        joint,
    )


def _signalled_part(whole: Design, rows: np.ndarray, states: list[State]) -> Design:
    """The signalled roll calls, with a Gaussian in each x that has the rest's mean slope and curvature."""
    part = make_design(whole.data.isel(rollcall=rows), whole.prior)
    others = Scope(whole, rows=np.setdiff1d(np.arange(len(whole.vote)), rows))
    terms, members = mean_terms(others, states).seat, np.mean([state.members for state in states], axis=0)
    ideology, drift = [], np.mean([state.scales.values[0] for state in states], axis=0)
    for k, (effect, x) in enumerate(zip(part.ideology, part.ideal_points(members), strict=True)):
        own = SLOPE + k, curvature_at.py_func(len(part.effects), k, k)
        slope, curvature = (np.bincount(effect.unit, terms[term]) for term in own)
        steps, precision = effect.prior.steps, sparse.diags_array(effect.prior.precision(drift))
        total = (steps.T @ precision @ steps + sparse.diags_array(curvature)).tocsc()
        factors = splu(total, "NATURAL", diag_pivot_thresh=0, options={"SymmetricMode": True})
        prior = Independent(len(x), factors.U.diagonal() ** -0.5, factors.solve(slope + curvature * x))
        prior.steps = sparse.csr_array(factors.L.T)  # with drift, what is independent is each seat's step
        ideology.append(replace(effect, prior=prior))
    return replace(part, effects=[*ideology, *part.loyalty])


def _groups(design: Design, states: list[State]) -> dict[str, xr.Dataset]:
    kept = trace.Trace(Quantities(design, design.ideal_points(states[0].members)))
    for state in states:
        kept.record(state)
    return trace.groups([kept])
