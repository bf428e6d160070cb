"""Each move's target against the PyMC model's own logp. Calibration then tests the acceptance ratios."""

from dataclasses import replace

import numpy as np
import pytest

from party_loyalty.models.kernel.votes import VALUE
from party_loyalty.models.pymc.builder import to_point
from party_loyalty.models.sampler.moves import gauge, newton, scales, stragglers
from party_loyalty.models.sampler.moves.members import delta_prior
from party_loyalty.models.sampler.moves.rollcalls import local_gaussian
from party_loyalty.models.target import all_terms, log_density, signalled_terms, step_precision


@pytest.fixture(scope="module")
def change(model, warm_chain):
    """The change in PyMC's log-density from the chain's state, with delta centred as in the moves."""
    design, compiled = warm_chain.design, model.compile_logp()

    def logp(state):
        jacobian = np.log(step_precision(design, state.log_party_scale)).sum() / 2 * design.has_scales
        return compiled(to_point(design, state)) + jacobian

    return lambda state: pytest.approx(logp(state) - logp(warm_chain.state), abs=2e-3)


def nudged(state, name, index, amount=0.3):
    values = getattr(state, name).copy()
    values[index] += amount
    return replace(state, **{name: values})


def test_the_whole_density(warm_chain, change):
    design, state, rng = warm_chain.design, warm_chain.state, np.random.default_rng(0)
    other = replace(state, **{name: rng.normal(values, 0.1) for name, values in vars(state).items()})
    old, new = (log_density(design, s, all_terms(design, s)) for s in (state, other))
    assert new - old == change(other)


def test_a_rollcall(warm_chain, change):
    design, state = warm_chain.design, warm_chain.state
    other = nudged(nudged(state, "alpha", 45), "beta", 45)
    old, new = (
        local_gaussian.py_func(all_terms(design, s).rollcall[45], s.alpha[45], s.beta[45], 5.0**-2)[0]
        for s in (state, other)
    )
    assert new - old == change(other)


def test_an_ideal_point(warm_chain, change):
    design, state = warm_chain.design, warm_chain.state
    other, prior = nudged(state, "x", 3), newton.independent(np.ones_like(state.x), np.zeros_like(state.x))
    old, new = (newton.log_target(s.x, all_terms(design, s).legislator, prior)[3] for s in (state, other))
    assert new - old == change(other)


def test_a_stragglers_ideal_point(warm_chain, change):
    state, found = warm_chain.state, warm_chain.moves.stragglers
    member, own = found.members[1], slice(*found.bounds[1:3])
    slope, offset = stragglers.vote_lines(found, state.alpha, state.beta, state.delta)
    other = nudged(state, "x", member)
    old, new = (stragglers.log_conditional(s.x[member], slope[own], offset[own]) for s in (state, other))
    assert new - old == change(other)


def test_every_delta(warm_chain, change, kind):
    design, state = warm_chain.design, warm_chain.state
    assert (len(design.seats) == 0) == (kind == "none")
    prior = delta_prior(design, state)
    for seat in range(len(design.seats)):
        other, own = nudged(state, "delta", seat), design.walk.path == design.walk.path[seat]
        old, new = (
            newton.log_target(s.delta, signalled_terms(design, s).seat, prior)[own].sum()
            for s in (state, other)
        )
        assert new - old == change(other)


def test_the_shift_is_drawn_from_its_conditional(warm_chain, change):
    moved = [replace(warm_chain.state) for _ in range(3)]
    for state, noise in zip(moved, (0, 2, -3), strict=True):
        gauge.shift(warm_chain.design, state, noise)
    top = change(moved[0]).expected
    assert top - 2**2 / 2 == change(moved[1])
    assert top - 3**2 / 2 == change(moved[2])


def test_the_stretch(warm_chain, change):
    best, members, rollcalls = gauge.best_stretch(warm_chain.design, warm_chain.state, -10)
    other = replace(warm_chain.state)
    gauge.stretch(other, best + 0.1)
    old, new = (-(members * np.exp(2 * u) + rollcalls * np.exp(-2 * u)) / 2 for u in (-best, 0.1))
    assert new - old == change(other)


def test_the_joint_moves_are_reversible_and_know_their_slopes(warm_chain, change, kind):
    design, state, moves = warm_chain.design, warm_chain.state, warm_chain.moves
    for move in [moves.ideal_points] + [moves.deltas] * (kind != "none"):
        t = np.random.default_rng(0).normal(0, 0.3, len(move.directions.member))
        other, log_jacobian = move.displace(state, t)
        old, new = (log_density(design, s, move.terms(s)) for s in (state, other))
        assert new - old == change(other)
        stretches = other.beta / state.beta if move is moves.ideal_points else 1.0
        assert log_jacobian == pytest.approx(np.log(stretches).sum())
        for name, values in vars(move.displace(other, -t)[0]).items():
            np.testing.assert_allclose(values, getattr(state, name), atol=1e-9)
        slope = (move.slope(state, move.terms(state)) + move.slope(other, move.terms(other))) / 2
        assert slope @ t == pytest.approx(new - old + log_jacobian, abs=0.05)


@pytest.mark.parametrize("kind", ["random-walk"], indirect=True)
def test_the_scales(warm_chain, change):
    design, state = warm_chain.design, warm_chain.state
    counts, squares = scales.step_sums(design, state.delta)
    other = nudged(state, "log_party_scale", (1, 0))
    old, new = (
        scales.log_sd_terms(at, counts[1, 0], squares[1, 0])[VALUE]
        - ((at - state.log_scale[1]) / 0.3) ** 2 / 2
        for at in (state.log_party_scale[1, 0], other.log_party_scale[1, 0])
    )
    assert new - old == change(other)

    mean, precision = scales.overall_conditional(design, state.log_party_scale)
    other = nudged(state, "log_scale", 0)
    old, new = (-precision * (s.log_scale[0] - mean[0]) ** 2 / 2 for s in (state, other))
    assert new - old == change(other)


@pytest.mark.parametrize("kind", ["random-walk"], indirect=True)
def test_the_rescaling_of_the_walk(warm_chain, change):
    design, state, move = warm_chain.design, warm_chain.state, warm_chain.moves.rescale
    new_scales, terms = (
        state.log_party_scale + np.array([[0.2, -0.1], [0.3, 0.1]]),
        signalled_terms(design, state),
    )
    delta, _, log_ratio = move.propose(design, state, terms.seat, new_scales)
    ahead = (nudged(state, "delta", seat, 1.0) for seat in range(len(delta)))
    jacobian = [move.propose(design, other, terms.seat, new_scales)[0] - delta for other in ahead]
    other = replace(state, delta=delta, log_party_scale=new_scales)
    assert log_ratio.sum() - np.linalg.slogdet(jacobian)[1] == change(other)
