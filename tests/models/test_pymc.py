"""The PyMC model is the definition; the blocked sampler must agree with it."""

import json

import arviz as az
import numpy as np
import pandas as pd
import pymc as pm
import pytest
from scipy.special import log_ndtr

from party_loyalty import Prior, simulate
from party_loyalty.models import LoyaltyStep, build_model, model_coords, observe_votes, simulate_votes
from party_loyalty.models.posterior.predictor import predictor_blocks
from party_loyalty.models.posterior.quantities import as_estimates
from party_loyalty.models.pymc import nuts
from party_loyalty.models.sampler.scope import Scope
from party_loyalty.models.sampling import sample_posterior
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


def test_the_pymc_model_is_the_samplers_and_the_predictors(design, model):
    states = [draw_from_prior(design, np.random.default_rng(seed)) for seed in (0, 1)]
    states = [state._replace(rollcalls=state.rollcalls / 5) for state in states]
    scope, logp, point = Scope(design), model.compile_logp(), design.to_point(states[0])
    ours = scope.log_density(states[0], scope.evaluate(states[0]))
    again = design.from_point(point)
    assert scope.log_density(again, scope.evaluate(again)) == pytest.approx(ours)
    other = states[1]._replace(scales=states[0].scales)
    change = scope.log_density(other, scope.evaluate(other)) - ours
    assert logp(design.to_point(other)) - logp(point) == pytest.approx(change, abs=0.02)

    estimates = as_estimates(design, states[0])
    blocks = predictor_blocks(design.data, estimates)
    likelihood = sum(log_ndtr((block.vote * z)[block.vote != 0]).sum() for block, z in blocks)
    assert likelihood == pytest.approx(ours - design.log_prior(states[0]), rel=1e-5)
    for variable in (of for of in model.deterministics if "ideal_point" not in of.name):  # not standardised
        value = variable.eval(
            {model[n]: v for n, v in point.items()}, mode="FAST_COMPILE", on_unused_input="ignore"
        )
        np.testing.assert_allclose(value, estimates[variable.name], atol=1e-9)


def test_pymc_predicts_from_a_runs_joint_draws_and_refuses_the_others(tiny, kind):
    tree, model = sample_posterior(tiny, kind, max_draws=50), build_model(tiny, kind)
    joint = tree["joint"].to_dataset()
    predicted = pm.sample_posterior_predictive(joint, model=model, **QUIET)["posterior_predictive"]["vote"]
    rng = np.random.default_rng(0)
    ours = [simulate_votes(tiny, joint.isel(chain=c, draw=d), rng)["vote"] for c, d in np.ndindex(4, 25)]
    for rows in (slice(None), tiny["signal"].values.any(axis=1)):
        agreement = [
            (np.reshape(votes, np.shape(ours)) == tiny["vote"].values)[:, rows].mean()
            for votes in (predicted.values, ours)
        ]
        assert agreement[0] == pytest.approx(agreement[1], abs=0.006)
    for lacking in (
        tree,
        joint.drop_vars(["pull", "pull_step"] if kind != "none" else "beta", errors="ignore"),
    ):
        with pytest.raises(ValueError, match="group 'joint'"):
            pm.sample_posterior_predictive(lacking, model=model, **QUIET)


@pytest.mark.parametrize("extra", [-1, 1])
@pytest.mark.parametrize(("place", "name"), list(enumerate(["ideal_point", "alpha", "beta", "delta"])))
def test_observe_votes_refuses_a_wrong_length(tiny, place, name, extra):
    sizes = [len(model_coords(tiny)[dim]) for dim in ("legislator", "rollcall", "rollcall", "seat")]
    sizes[place] += extra
    with pm.Model(), pytest.raises(ValueError, match=f"{name} needs one value for each"):
        observe_votes(tiny, *(pm.Normal(f"v{k}", shape=size) for k, size in enumerate(sizes)))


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


def test_the_step_method_accepts_each_prior(tiny, kind):
    model = build_model(tiny, kind)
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
    assert json.loads(trees[1].attrs["diagnostics"])["divergences"] == 0
    ours, theirs = (
        pd.concat(az.summary(tree, var_names=[name], round_to="none") for name in tree["posterior"].data_vars)
        for tree in trees
    )
    for statistic in ("mean", "sd"):
        error = np.hypot(ours[f"mcse_{statistic}"], theirs[f"mcse_{statistic}"])
        z = (ours[statistic] - theirs[statistic]) / error
        assert z.abs().max() < 4.5
        assert np.sqrt(np.mean(z**2)) < 1.8  # the errors are correlated, so this strays far from 1


def test_divergences_that_shorter_steps_do_not_cure_fail_the_rule(monkeypatch):
    monkeypatch.setattr(nuts, "ACCEPTANCES", (0.05, 0.1))
    tree = sample_posterior(simulate(10, 20, 1, seed=1).data, "none", method="nuts", max_draws=50)
    found = json.loads(tree.attrs["diagnostics"])
    assert found["divergences"] > 0 and not found["converged"] and found["failed"][0] == "divergences"
