import arviz as az
import numpy as np
import pytest
from scipy.special import ndtr

from party_loyalty import DataError, demo, fit
from party_loyalty.data_prep import with_positions
from party_loyalty.models import sampling

QUICK = {"max_draws": 30, "progress": False}


def test_the_demo_recovers_the_truth():
    run, recovered = demo()
    assert run.converged
    assert (recovered["correlation"] > [0.98, 0.8]).all()
    assert recovered.loc["delta", "inside 95% interval"] > 0.9


def test_the_seed_decides_the_result_and_the_cores_do_not(small_chamber, monkeypatch):
    monkeypatch.setattr(sampling, "VOTES_PER_THREAD", 1)
    one, three, other = (
        fit(small_chamber.data, seed=seed, cores=cores, **QUICK) for seed, cores in [(1, 1), (1, 3), (2, 1)]
    )
    assert one.posterior.identical(three.posterior)
    assert not np.allclose(one.draws["delta"], other.draws["delta"])


def test_every_draw_is_standardised_and_oriented(small_run):
    x, scores = small_run.draws["ideal_point"], small_run.scores
    np.testing.assert_allclose(x.mean("legislator"), 0, atol=1e-5)
    np.testing.assert_allclose(x.std("legislator"), 1, atol=1e-5)
    republicans = scores.query("party == 'R'")["legislator"].unique()
    assert (x.sel(legislator=republicans).mean("legislator") > 0).all()


@pytest.mark.parametrize("orient", ["d", "Member 1", 1])
def test_orienting_by_a_party_or_member(small_chamber, small_run, orient):
    turned = fit(small_chamber.data, method="mode", orient=orient)
    assert turned.scores["ideal_point"].corr(small_run.scores["ideal_point"]) < -0.99
    assert turned.scores["delta"].corr(small_run.scores["delta"]) > 0.98
    assert turned.scores[["ideal_point_sd", "delta_sd", "loyalty_low"]].isna().all(axis=None)
    assert set(turned.scores["verdict"]) == {""}


def test_scores_summarise_the_draws(small_run):
    loyalty = 100 * ndtr(small_run.draws["delta"].astype(float))
    scores = small_run.scores.iloc[loyalty["seat"].values]
    assert (scores["legislator"].values == loyalty["seat_legislator"].values).all()
    np.testing.assert_allclose(scores["loyalty"], loyalty.mean(["chain", "draw"]))
    np.testing.assert_allclose(scores["loyalty_low"], loyalty.quantile(0.025, ["chain", "draw"]))
    assert ((scores["verdict"] == "rebel") == (scores["loyalty_high"] < 50)).all()
    assert ((scores["verdict"] == "loyalist") == (scores["loyalty_low"] > 50)).all()


def test_arviz_confirms_convergence(small_run):
    ess = az.ess(small_run.posterior).to_dataset()
    assert small_run.converged
    assert min(values.min() for values in ess.values()) >= 400


def test_the_summary_leaves_out_anyone_who_led(small_run):
    lowest = small_run.scores.nsmallest(1, "loyalty").iloc[0]
    assert f"{lowest['name']} (" in small_run.summary()
    seats = small_run.data["seat_legislator"] == lowest["legislator"]
    led = seats & (small_run.data["seat_congress"] == small_run.data["seat_congress"].where(seats).max())
    flagged = type(small_run)(small_run.data.assign(is_leader=led), small_run.posterior, {})
    assert f"{lowest['name']} (" not in flagged.summary()


def test_without_signals_there_are_no_scores(small_chamber):
    run = fit(with_positions(small_chamber.data, []), **QUICK)
    assert set(run.scores["verdict"]) == {"no_signal"}
    assert "No positions, and so no loyalty scores, in terms 1" in run.summary()


@pytest.mark.parametrize(
    ("options", "error", "words"),
    [
        ({"prior": "flat"}, ValueError, "unknown prior"),
        ({"method": "gibbs"}, ValueError, "unknown method"),
        ({"cores": 0}, ValueError, "cores must be"),
        ({"seed": -1}, ValueError, "seed must be"),
        ({"orient": "Whig"}, DataError, "cannot orient by 'Whig'"),
    ],
)
def test_bad_options_are_named(small_chamber, options, error, words):
    with pytest.raises(error, match=words):
        fit(small_chamber.data, **options)
