import numpy as np

from party_loyalty.models.design import make_design
from party_loyalty.models.pymc.builder import to_point
from party_loyalty.models.sampler.mode import find_mode


def test_the_pymc_models_gradient_vanishes_at_the_mode(tiny, kind, model):
    design = make_design(tiny, kind)
    mode = find_mode(design)
    assert mode.converged
    given_scales = [variable for variable in model.free_RVs if not variable.name.startswith("log_")]
    gradient = model.compile_dlogp(given_scales)
    assert np.abs(gradient(to_point(design, mode.state))).max() < 0.05
    assert np.abs(gradient(to_point(design, find_mode(design, max_sweeps=2).state))).max() > 0.5


def test_stopping_early_is_reported(tiny):
    assert not find_mode(make_design(tiny), max_sweeps=2).converged


def test_the_walks_scales_do_not_collapse(small_chamber):
    scales = np.exp(find_mode(make_design(small_chamber.data)).state.log_party_scale)
    np.testing.assert_allclose(scales, [[0.4, 0.4], [0.25, 0.25]], rtol=0.45)
