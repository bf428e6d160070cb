"""A user's own PyMC model is a run like any other."""

import arviz as az
import numpy as np
import pymc as pm
import pytest

import party_loyalty
from party_loyalty import analysis, fit, models
from party_loyalty.analysis.placebo.designs import make_lottery
from party_loyalty.models.pymc.own_model import OwnModel
from party_loyalty.models.sampler.starts import rough_mode

pytestmark = pytest.mark.filterwarnings("ignore::party_loyalty.ConvergenceWarning")
QUIET = {"cores": 1, "progress": False}


def builder(sd=1.0):
    """The independent prior, under other names, with ``beta`` and ``party`` meaning something else."""

    def build(data):
        with pm.Model(coords=models.model_coords(data) | {"party": ["wet", "dry"]}) as model:
            theta = pm.Deterministic("theta", -2 * pm.Normal("half", 0, 0.5, dims="legislator"))
            cut, slope = (pm.Normal(name, 0, 5, dims="rollcall") for name in ("cut", "alpha"))
            pm.HalfNormal("beta", 1, dims="party")
            pm.Deterministic("beta_fixed", pm.math.ones((2, 2)))
            models.observe_votes(data, theta, cut, slope, pm.Normal("whip", 0, sd, dims="seat"))
        return model

    return build


@pytest.fixture(scope="module")
def data():
    return party_loyalty.simulate(16, 50, 1, signal_share=0.6, seed=3).data


@pytest.fixture(scope="module")
def own(data):
    return fit(data, model=builder()(data), **QUIET)


@pytest.fixture(scope="module")
def built_in(data):
    return fit(data, "independent", **QUIET)


@pytest.fixture(scope="module")
def by_hand(data):
    """Draws from ``pm.sample``, with two chains mirrored."""
    with models.build_model(data, "independent") as model:
        step = models.LoyaltyStep(data=data, prior="independent")
        tree = pm.sample(
            1200,
            step=step,
            chains=4,
            cores=1,
            random_seed=0,
            progressbar=False,
            compute_convergence_checks=False,
        )
    for name in ("ideal_point", "beta"):
        tree["posterior"][name][:2] *= -1
    return model, tree


def assert_same_posterior(one, other):
    for name in ("ideal_point", "delta", "party_level"):
        gap = (one.estimates[name] - other.estimates[name]) / other.draws[name].std(["chain", "draw"])
        assert abs(gap).max() < 0.25
    assert np.corrcoef(one.rollcalls["beta"], other.rollcalls["beta"])[0, 1] > 0.99


def test_it_gives_the_built_in_models_scores_whatever_the_names(own, built_in):
    assert own.converged and own.prior.kind == "custom" and own.diagnostics["divergences"] == 0
    assert_same_posterior(own, built_in)
    assert set(own.draws) == {"ideal_point", "delta", "party_level", "half", "model_beta", "beta_fixed"}
    assert own.draws["model_beta"].mean(["chain", "draw"]).sel(model_party="wet") == pytest.approx(
        0.8, abs=0.1
    )
    assert own.diagnostics["quantities"] == built_in.diagnostics["quantities"] + 16 + 2 + 4
    assert np.corrcoef(own.estimates["half"], own.estimates["ideal_point"])[0, 1] < -0.99
    assert {"diverging", "energy", "lp"} <= set(own.posterior["sample_stats"])


def test_it_saves_opens_reports_and_is_checked(own, built_in, tmp_path):
    opened = party_loyalty.open_run(own.save(tmp_path / "run").folder)
    own.folder = None
    assert opened.posterior.identical(own.posterior) and "Prior: custom" in opened.summary()
    assert "custom" in (tmp_path / "run" / "report.html").read_text(encoding="utf-8")
    assert "model_beta[wet]" in az.summary(opened.posterior, kind="stats").index
    assert opened.loo().elpd == pytest.approx(built_in.loo().elpd, rel=0.05)
    counts = [analysis.defection_check(run).summary()["expected"][0] for run in (opened, built_in)]
    assert counts[0] == pytest.approx(counts[1], rel=0.05)


def test_pymc_predicts_from_its_joint_draws_alone(own, data):
    model, joint = builder()(data), own.posterior["joint"].to_dataset()
    votes = pm.sample_posterior_predictive(joint, model=model, progressbar=False)["posterior_predictive"]
    assert (votes["vote"] == data["vote"]).mean() > 0.75
    with pytest.raises(ValueError, match="group 'joint'"):
        pm.sample_posterior_predictive(own.draws, model=model, progressbar=False)


def test_a_posterior_sampled_by_hand_is_standardised_and_judged(data, by_hand, built_in):
    model, tree = by_hand
    run = fit(data, model=model, posterior=tree)
    assert run.converged and run.method == "external" and set(run.draws) == set(built_in.draws)
    assert_same_posterior(run, built_in)
    assert (
        fit(data, model=model, posterior=tree.isel(chain=[0, 1, 2]))
        .diagnostics["failed"][0]
        .endswith("4 chains")
    )
    tree = tree.copy()
    tree["sample_stats/diverging"] = (tree["posterior"]["pull"][..., 0] > -np.inf).drop_vars("seat")
    assert fit(data, model=model, posterior=tree).diagnostics["failed"] == ["divergences"]


def test_a_further_variable_that_has_not_converged_fails_the_run(data, by_hand):
    with models.build_model(data, "independent") as model:
        pm.Normal("extra")
    tree = by_hand[1].copy()
    tree["posterior/extra"] = tree["posterior"]["pull"].mean("seat") + tree["posterior"]["chain"]
    assert fit(data, model=model, posterior=tree).diagnostics["failed"] == ["extra[overall]"]


def test_the_parts_make_the_built_in_model(data):
    def build(pull):
        with pm.Model(coords=models.model_coords(data)) as model:
            x, pulls = models.ideal_point_prior(data), pull()
            models.observe_votes(data, x, *models.rollcall_priors(data), pulls)
        return OwnModel(data, model).fingerprint

    flat = party_loyalty.Prior(level_sd=0)
    whole = OwnModel(data, models.build_model).fingerprint
    assert whole == build(lambda: models.pull_prior(data)) != build(lambda: models.pull_prior(data, flat))
    assert whole == build(lambda: models.level_prior(data) + models.pull_prior(data, flat))


@pytest.mark.parametrize("sign", [1, -1])
def test_the_start_is_on_the_side_that_the_priors_choose(data, sign):
    side = sign * np.where(data["seat_party"] == "R", 1.0, -1.0)
    with pm.Model(coords=models.model_coords(data)) as model:
        x = side + pm.HalfNormal("spread") * pm.Normal("z", dims="legislator")
        models.observe_votes(data, x, *models.rollcall_priors(data))
    own = OwnModel(data, model)
    mode = rough_mode(own.design)
    start = own.read(own.start(mode))[0]
    assert abs(np.corrcoef(start.members, mode.members)[0, 1]) > 0.999 and start.members @ side > 0


def test_what_assumes_the_built_in_prior_refuses(own, built_in):
    outcomes = own.scores[["congress", "legislator"]].assign(y=np.arange(16.0))
    for call, words in [
        (lambda: analysis.sensitivity(own), "your own model"),
        (lambda: analysis.regress("y ~ loyalty", outcomes, own), "your own model"),
        (lambda: party_loyalty.placebo(own), "model=build"),
        (lambda: party_loyalty.placebo(own, model=builder()(own.data)), "model=build"),
        (lambda: party_loyalty.placebo(own, model=builder(sd=2)), "not the model"),
        (lambda: party_loyalty.placebo(built_in, model=builder()), "built-in model"),
        (lambda: fit(own.data, own.prior), "model="),
    ]:
        with pytest.raises(ValueError, match=words):
            call()


def test_a_model_of_anything_else_is_refused(data, by_hand):
    model = builder()(data)
    for other, options, words in [
        (data.assign(vote=-data["vote"]), {"model": model}, "other votes or signals"),
        (data.assign(signal=-data["signal"]), {"model": model}, "other votes or signals"),
        (data, {"model": pm.Model()}, "observe_votes"),
        (data, {"model": model, "method": "mode"}, "leave out"),
        (data, {"model": model, "posterior": by_hand[1]}, "not a sample of this model"),
        (data, {"posterior": by_hand[1]}, "model= too"),
    ]:
        with pytest.raises(ValueError, match=words):
            fit(other, **options, **QUIET)


def test_a_placebo_batch_builds_the_model_on_its_workers(data, built_in):
    prior = party_loyalty.Prior("independent", delta_sd=0.1)

    def narrow(data):
        return models.build_model(data, prior)

    run = fit(data, model=narrow, max_draws=50, **QUIET)
    batch = party_loyalty.placebo(run, 1, model=narrow, **QUIET)
    real, placebo = batch.fits["spread"]
    assert batch.full and not batch.failed and real != placebo
    redirected = make_lottery(data, "uniform").real(data, np.random.default_rng(0))
    assert real == pytest.approx(fit(redirected, prior, **QUIET).scores["delta"].std(ddof=0), rel=0.25)
    assert max(real, placebo) < built_in.scores["delta"].std() / 4
