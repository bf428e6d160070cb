import numpy as np
import pytest

from party_loyalty import Prior, simulate
from party_loyalty.models.design import make_design
from party_loyalty.models.sampler.member_blocks import MemberBlocks
from party_loyalty.models.sampler.regression import Regression
from party_loyalty.models.sampler.scope import Scope
from party_loyalty.models.sampler.starts import find_mode


def test_the_pymc_models_gradient_vanishes_at_the_mode(design, model):
    mode = find_mode(design)
    assert mode.converged
    given_scales = [variable for variable in model.free_RVs if "log_" not in variable.name]
    gradient = model.compile_dlogp(given_scales)
    assert np.abs(gradient(design.to_point(mode.state))).max() < 0.05
    assert np.abs(gradient(design.to_point(find_mode(design, max_sweeps=2).state))).max() > 0.5


def test_stopping_early_is_reported(tiny):
    assert not find_mode(make_design(tiny), max_sweeps=2).converged


def test_the_walks_scales_do_not_collapse(small_chamber):
    scales = np.exp(find_mode(make_design(small_chamber.data)).state.scales.values[1][2:])
    np.testing.assert_allclose(scales, [0.4, 0.4, 0.25, 0.25], rtol=0.45)


@pytest.mark.parametrize("design", ["random-walk", "wide"], indirect=True)
def test_the_members_blocks_are_the_posteriors_curvature(design):
    scope, state = Scope(design), find_mode(design, max_sweeps=5).state
    blocks = MemberBlocks(design, scope.effects)
    factor = blocks.factor(state.scales, scope.evaluate(state).seat)
    dense = Regression(scope, [state]).given_rollcalls(np.eye(len(state.members)))[
        np.ix_(blocks.entry, blocks.entry)
    ]
    step = np.random.default_rng(0).standard_normal(len(dense))
    ends = [state._replace(members=blocks.moved(state.members, side * step)) for side in (-0.01, 0.01)]
    behind, ahead = (scope.member_slopes(end, scope.evaluate(end).seat)[blocks.entry] for end in ends)
    np.testing.assert_allclose((behind - ahead) / 0.02, dense @ step, rtol=0.01, atol=0.05)
    np.testing.assert_allclose(factor.displace(factor.whiten(dense @ step)), step, atol=1e-3)
    steps = design.step_matrix.toarray()[:, blocks.entry]
    np.testing.assert_allclose(
        blocks.step_variances(factor), np.diag(steps @ np.linalg.inv(dense) @ steps.T), rtol=1e-3
    )


@pytest.mark.parametrize("seed", [1, 4])
def test_a_mode_with_empty_dimensions_gets_off_its_shoulder(seed):
    data = simulate(60, 200, 1, signal_share=0.3, seed=seed).data
    assert find_mode(make_design(data, Prior(dimensions=3)), max_sweeps=500).converged
