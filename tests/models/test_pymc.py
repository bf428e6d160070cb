"""The PyMC model is the definition; the blocked sampler must agree with it."""

import json

import arviz as az
import numpy as np
import pandas as pd
import pymc as pm
import pytest

from party_loyalty import Prior, simulate
from party_loyalty.models import LoyaltyStep, build_model, model_coords, observe_votes, sample_posterior
from party_loyalty.models.design import make_design
from party_loyalty.models.pymc.builder import to_point, to_state
from party_loyalty.models.simulation import draw_from_prior

QUIET = {"progressbar": False, "random_seed": 0}


def test_prior_predictive_votes_follow_the_prior_draws(tiny):
    draws = pm.sample_prior_predictive(40, model=build_model(tiny), random_seed=0)
    prior, votes = draws["prior"].to_dataset(), draws["prior_predictive"]["vote"]
    assert prior["delta"].dims == ("chain", "draw", "seat")
    assert list(prior["tau_party"]["party"].values) == ["D", "R"]
    assert (np.abs(votes) == np.abs(tiny["vote"])).all()
    first = prior.isel(chain=0, draw=0)
    x = first["ideal_point"].sel(legislator=tiny["seat_legislator"].values[:24]).values
    predictor = np.outer(first["beta"][:40], x) - first["alpha"].values[:40, None]
    assert (votes.values[0, 0, :40] * predictor >= 0).mean() > 0.9


def test_the_walk_in_pymc_is_the_samplers_walk(tiny):
    design, model = make_design(tiny), build_model(tiny)
    state = draw_from_prior(design, np.random.default_rng(0))
    point = to_point(design, state)
    values = {model[name]: value for name, value in point.items()}
    delta = model["delta"].eval(values, mode="FAST_COMPILE", on_unused_input="ignore")
    np.testing.assert_allclose(delta, state.delta)
    np.testing.assert_allclose(to_state(design, point).delta, state.delta)


def test_the_step_method_samples_and_predicts(tiny):
    with build_model(tiny):
        pickled = {"chains": 2, "cores": 2, "mp_ctx": "spawn"}
        draws = pm.sample(
            100, step=LoyaltyStep(data=tiny), **pickled, compute_convergence_checks=False, **QUIET
        )
        predicted = pm.sample_posterior_predictive(draws, **QUIET)["posterior_predictive"]["vote"]
    ours = sample_posterior(tiny, max_draws=100)["estimates"]["delta"]
    assert np.corrcoef(draws["posterior"]["delta"].mean(["chain", "draw"]), ours)[0, 1] > 0.97
    assert (predicted == tiny["vote"]).mean() > 0.7


def test_the_step_method_accepts_each_prior(tiny, kind, model):
    assert LoyaltyStep(data=tiny, prior=kind, model=model).vars == model.value_vars


def heavy_tailed(data):
    with pm.Model(coords=model_coords(data)) as model:
        x = pm.Normal("ideal_point", 0, 1, dims="legislator")
        alpha, beta = (pm.Normal(name, 0, 5.0, dims="rollcall") for name in ("alpha", "beta"))
        observe_votes(data, x, alpha, beta, pm.StudentT("delta", nu=4, dims="seat"))
    return model


def with_potential(data):
    with build_model(data, "independent") as model:
        pm.Potential("anchor", -(model["ideal_point"][0] ** 2))
    return model


def with_other_votes(data):
    return build_model(data.assign(vote=-data["vote"]), "independent")


@pytest.mark.parametrize(
    "change",
    [
        heavy_tailed,
        with_potential,
        with_other_votes,
        lambda d: build_model(d, Prior("independent", delta_sd=2)),
    ],
)
def test_the_step_method_refuses_any_other_model(tiny, change):
    with pytest.raises(ValueError, match="Use NUTS"):
        LoyaltyStep(data=tiny, prior="independent", model=change(tiny))


def test_the_step_method_refuses_part_of_the_model(tiny):
    with build_model(tiny) as model, pytest.raises(ValueError, match="Use NUTS"):
        LoyaltyStep([model["alpha"]], data=tiny)


def test_the_default_sampler_agrees_with_nuts(kind):
    data = simulate(legislators=30, rollcalls=40, congresses=2, signal_share=0.4, seed=3).data
    trees = [sample_posterior(data, kind, method=method, max_draws=400) for method in ("mcmc", "nuts")]
    assert json.loads(trees[1].attrs["diagnostics"])["divergences"] <= 8
    ours, theirs = (
        pd.concat(az.summary(tree, var_names=[name], round_to="none") for name in tree["posterior"].data_vars)
        for tree in trees
    )
    for statistic in ("mean", "sd"):
        error = np.hypot(ours[f"mcse_{statistic}"], theirs[f"mcse_{statistic}"])
        z = (ours[statistic] - theirs[statistic]) / error
        assert z.abs().max() < 4.5
        assert np.sqrt(np.mean(z**2)) < 1.5
