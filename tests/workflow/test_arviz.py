"""ArviZ on a run as it is, leave-one-out, and the predictive checks."""

from dataclasses import replace
from pathlib import Path

import arviz as az
import matplotlib.pyplot as plt
import numpy as np
import pytest
import xarray as xr
from scipy.special import log_ndtr, logsumexp

import party_loyalty
from party_loyalty import analysis, fit, models
from party_loyalty.analysis.checks import loo
from party_loyalty.data_prep import long_votes, with_positions
from party_loyalty.data_prep.party_line import with_party_line
from party_loyalty.models.posterior.predictor import predictor_blocks
from party_loyalty.models.posterior.trace import whole_draws

pytestmark = pytest.mark.filterwarnings("ignore::party_loyalty.ConvergenceWarning")
QUIET = {"cores": 1, "progress": False}


@pytest.fixture(scope="module")
def run():
    return fit(party_loyalty.simulate(20, 40, 2, signal_share=0.4, seed=1).data, **QUIET)


def log_likelihoods(run, data, most=None):
    """Chain by draw by cast vote."""
    draws = whole_draws(run.posterior, most)
    shape = draws.sizes["chain"], draws.sizes["draw"]
    each = [
        np.concatenate(
            [(b.vote * z)[b.vote != 0] for b, z in predictor_blocks(data, draws.isel(chain=c, draw=d))]
        )
        for c, d in np.ndindex(shape)
    ]
    return log_ndtr(np.reshape(each, (*shape, -1)))


@pytest.mark.parametrize("old", [False, True], ids=["new", "format-1"])
def test_arviz_names_the_seats(run, old):
    run = party_loyalty.open_run(Path(__file__).parent / "format-1") if old else run
    summary, seat = az.summary(run.posterior, round_to="none"), run.scores.iloc[-1]
    label = f"{seat['name']} ({seat['party']}, 2)"
    assert summary.loc[f"ideal_point[{seat['name']}]", "mean"] == pytest.approx(seat["ideal_point"], abs=1e-4)
    delta = run.draws["delta"].sel(seat=seat.name)
    assert summary.loc[f"delta[{label}]", "mean"] == pytest.approx(float(delta.mean()), abs=1e-4)
    assert delta["seat_legislator"] == seat["legislator"]
    for plot in (az.plot_trace, az.plot_forest, az.plot_rank):
        figure = (
            plot(run.posterior, var_names=["delta", "tau"], coords={"seat": [label]}).viz["figure"].item()
        )
        assert any(label in text.get_text() for text in figure.findobj(plt.Text))
        plt.close(figure)
    assert run.loo().n_data_points == np.count_nonzero(
        long_votes(run.data).merge(run.scores.query("~is_leader"))["vote"]
    )


def test_namesakes_are_told_apart_and_the_file_keeps_the_keys(run, tmp_path):
    same = replace(
        run, data=run.data.assign(name=run.data["name"].copy(data=["Smith"] * run.data.sizes["legislator"]))
    )
    assert same.posterior["posterior"]["seat"][0] == "Smith #1 (D, 1)"
    stored = xr.load_dataset(same.save(tmp_path / "run").folder / "posterior.nc", group="posterior")
    assert stored.identical(run.draws)


def test_more_chains_and_draws_are_all_kept(run):
    more = fit(run.data, "none", chains=5, draws=1300, max_draws=1300, **QUIET)
    assert more.draws["ideal_point"].shape[:2] == more.posterior["sample_stats"]["lp"].shape == (5, 1300)
    for options in ({"chains": 3}, {"chains": 10**6}, {"draws": 500, "max_draws": 100}, {"draws": 50.5}):
        with pytest.raises(ValueError, match="must be"):
            fit(run.data, **options)


def test_loo_equals_arvizs(run):
    pointwise = xr.Dataset({"vote": (("chain", "draw", "cast"), log_likelihoods(run, run.data))})
    theirs = az.loo(xr.DataTree.from_dict({"log_likelihood": pointwise}), pointwise=True, reff=1.0)
    ours = run.loo()
    np.testing.assert_allclose(ours.elpd_i, theirs.elpd_i, atol=1e-3)
    assert (ours.elpd, ours.se, ours.p) == pytest.approx((theirs.elpd, theirs.se, theirs.p), abs=0.02)
    smoothed = ours.pareto_k.values != 0
    assert smoothed.mean() > 0.3
    np.testing.assert_allclose(ours.pareto_k[smoothed], theirs.pareto_k.values[smoothed], atol=1e-3)


def test_loo_lines_up_two_runs_whatever_their_signals_and_columns(run):
    backwards = np.arange(40).reshape(2, 20)[:, ::-1]
    data = run.data.isel(seat=backwards.ravel(), column=backwards[0])
    other = fit(with_positions(data, "party-line"), max_draws=100, **QUIET).loo()
    table = az.compare({"speeches": run.loo(), "line": other}, round_to="none")
    assert np.corrcoef(other.elpd_i, run.loo().elpd_i)[0, 1] > 0.85
    assert 0 < table["dse"].max() < table["se"].min() / 2


def test_a_vote_that_makes_the_party_line_is_scored_as_if_refitted_without_it(monkeypatch):
    strong = party_loyalty.Prior(tau_median=1.0)  # the leak is only as large as the pulls
    chamber = party_loyalty.simulate(24, 80, 1, prior=strong, signal_share=1.0, seed=4)
    data = with_positions(chamber.data, "party-line")
    run = fit(data, max_draws=400, **QUIET)
    ours = run.loo().elpd_i.values
    monkeypatch.setattr(loo, "hears_party_line", lambda data, _: np.zeros(data.sizes["seat"], bool))
    leaky = run.loo().elpd_i.values
    rows, columns = np.nonzero(data["vote"].values)
    changed = np.flatnonzero(ours != leaky)
    chosen = changed[np.unique(rows[changed], return_index=True)[1]]  # one a roll call
    hidden = np.zeros_like(data["vote"].values)
    hidden[rows[chosen], columns[chosen]] = data["vote"].values[rows[chosen], columns[chosen]]
    training = with_party_line(data.assign(vote=data["vote"] - hidden))
    assert len(chosen) > 5 and (training["signal"] != data["signal"]).sum() == len(chosen)
    refit = log_likelihoods(
        fit(training, max_draws=400, **QUIET), training.assign(vote=data["vote"].copy(data=hidden)), 400
    )
    exact = logsumexp(refit, axis=(0, 1)) - np.log(400)
    errors = [abs(scores[chosen] - exact).mean() for scores in (ours, leaky)]
    assert errors[0] < 0.15 < errors[1]


def test_the_predictive_checks_find_a_model_that_does_not_fit(run):
    def outside(check):
        return 1 - check.table["observed"].between(check.table["low"], check.table["high"]).mean()

    check = analysis.posterior_check(run)
    assert outside(check) < 0.1 and len(check.figure.axes) == 3
    assert (
        outside(analysis.posterior_check(replace(run, data=run.data.assign(vote=-run.data["vote"])))) > 0.25
    )
    ours, pymcs = (analysis.prior_check(run.data, model=model) for model in (None, models.build_model))
    assert outside(ours) > 0.3 and abs(ours.table["expected"] - pymcs.table["expected"]).mean() < 2
