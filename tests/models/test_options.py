"""Several dimensions, drift, further principals and covariates, against chambers whose truth is known."""

import json

import numpy as np
import pytest

from party_loyalty import Prior, fit, load_voteview, simulate
from party_loyalty.data_prep import DataError
from party_loyalty.models import build_model
from party_loyalty.models.design import design_without_priors
from party_loyalty.models.pymc.own_model import OwnModel
from party_loyalty.models.sampling import sample_posterior

WIDE = Prior(dimensions=2, drift=True, drift_median=0.25)
AXES = ["ideal_point", "ideal_point_2"]


@pytest.fixture(scope="module")
def chamber():
    return simulate(60, 150, 3, signal_share=0.3, prior=WIDE, principals=["rival"], covariates=2)


@pytest.fixture(scope="module")
def draws(chamber):
    return sample_posterior(chamber.data, WIDE, max_draws=200, cores=1)["posterior"].to_dataset()


def test_all_options_at_once_recover_the_truth(chamber, draws):
    means = draws.mean(("chain", "draw"))
    for name in ("delta", "rival_delta"):
        assert np.corrcoef(means[name], chamber.truth[name])[0, 1] > 0.8
    for name in ("gamma", "rival_gamma"):
        assert (abs(means[name] - chamber.truth[name]) < 3.5 * draws[name].std(("chain", "draw"))).all()
    x, truth = (of[AXES].to_dataarray().values.T for of in (means, chamber.truth))
    assert np.std(x @ np.linalg.lstsq(x, truth)[0] - truth, axis=0).max() < 0.35
    steps = [np.hypot(of["drift_step"], of["drift_step_2"]).item() for of in (means, chamber.truth)]
    assert steps[0] == pytest.approx(steps[1], rel=0.3)


def test_every_draw_is_white_with_the_parties_apart_on_the_first_axis(chamber, draws):
    x = draws[AXES].to_dataarray().transpose("chain", "draw", "variable", ...).values.astype(float)
    np.testing.assert_allclose(x @ x.mT / x.shape[-1] - np.eye(2), 0, atol=1e-4)
    republican = chamber.data["seat_party"].values == "R"
    gap = x[..., republican].mean(axis=-1) - x[..., ~republican].mean(axis=-1)
    assert gap[..., 0].min() > 1.3 and np.abs(gap[..., 1]).max() < 0.01


def test_another_seed_and_the_mode_give_the_same_axes(chamber, draws):
    for options in ({"seed": 1, "max_draws": 40}, {"method": "mode"}):
        again = sample_posterior(chamber.data, WIDE, cores=1, **options)["estimates"]
        for name in AXES:
            assert np.corrcoef(again[name], draws[name].mean(("chain", "draw")))[0, 1] > 0.98


def test_the_second_dimension_of_the_88th_senate_is_north_and_south(shared):
    data = load_voteview(88, chamber="senate", data_dir=shared / "voteview")
    democrats = fit(data, "none", dimensions=2, method="mode", progress=False).scores.query("party == 'D'")
    south = democrats["state"].isin(["AL", "AR", "FL", "GA", "LA", "MS", "NC", "SC", "TN", "TX", "VA"])
    assert democrats["ideal_point_2"].corr(south) > 0.75


def test_a_coefficient_is_per_unit_of_its_covariate():
    data = simulate(40, 100, 2, signal_share=0.4, covariates=1).data
    one, other = (
        sample_posterior(data.assign(seat_covariates=z), method="mode")["estimates"]["gamma"].item()
        for z in (data["seat_covariates"], 1900 + 10 * data["seat_covariates"])
    )
    assert abs(one) > 0.05 and other == pytest.approx(one / 10, rel=0.01)


def test_drift_needs_a_second_term():
    with pytest.raises(DataError, match="two or more terms"):
        fit(simulate(20, 30, 1).data, drift=True, progress=False)


@pytest.mark.parametrize(
    "options", [{"dimensions": 0}, {"dimensions": 6}, {"dimensions": 1.5}, {"drift": 0.1}]
)
def test_impossible_options_are_refused(tiny, options):
    with pytest.raises(ValueError, match=next(iter(options))):
        fit(tiny, progress=False, **options)


def test_the_built_model_is_read_back_as_ones_own(chamber):
    design = OwnModel(chamber.data, build_model(chamber.data, WIDE)).design
    assert (design.prior.dimensions, design.prior.drift, len(design.loyalty)) == (2, True, 2)
    assert not design_without_priors(
        chamber.data, 1, chamber.data.sizes["legislator"], pulls=False
    ).prior.drift


def test_passes_shared_among_threads_give_the_same_draws(tiny, monkeypatch):
    monkeypatch.setattr("party_loyalty.models.threads.VOTES_PER_PART", 100)
    one, many = (sample_posterior(tiny, max_draws=20, cores=cores) for cores in (1, 3))
    assert one["posterior"].equals(many["posterior"])
    assert json.loads(one.attrs["diagnostics"]) == json.loads(many.attrs["diagnostics"])


def test_a_dimension_without_a_longer_tail_keeps_its_sign():
    data = simulate(30, 60, 3, signal_share=0.4, dimensions=2).data
    first, *others = (
        sample_posterior(data, Prior(dimensions=2), cores=1, **options)["estimates"]["ideal_point_2"]
        for options in [{"method": "mode"}, *({"seed": seed, "max_draws": 20} for seed in range(3))]
    )
    assert min(np.corrcoef(first, other)[0, 1] for other in others) > 0.9
