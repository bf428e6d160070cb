"""Scores of a fit with two dimensions, drift, a further principal and covariates."""

import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import xarray as xr
from scipy.special import ndtr

from party_loyalty import Prior, analysis, export, fit, open_run, simulate
from party_loyalty.analysis.regression.careers import careers
from party_loyalty.analysis.regression.model import _with_score
from party_loyalty.analysis.scores.keys import KEYS, seat_keys
from party_loyalty.analysis.scores.members import ideal_point_draws
from party_loyalty.analysis.scores.table import PRINCIPAL_COLUMNS
from party_loyalty.analysis.scores.tidy import tidy_draws
from party_loyalty.data_prep import long_votes, with_covariates, with_principal
from party_loyalty.models import simulate_votes
from party_loyalty.models.posterior.predictor import predictor_blocks

pytestmark = pytest.mark.filterwarnings("ignore::party_loyalty.ConvergenceWarning")
PRIOR = Prior(dimensions=2, drift=True)
SLOPE = 0.05


def positions(data, signal):
    rows, parties = np.nonzero(signal)
    return pd.DataFrame(
        {
            "congress": data["rollcall_congress"].values[rows],
            "rollcall": data["rollnumber"].values[rows],
            "party": data["party"].values[parties],
            "direction": np.where(signal[rows, parties] > 0, "yea", "nay"),
        }
    )


@pytest.fixture(scope="module")
def run():
    """Age adds to loyalty to the party alone. Only Republicans hear the lobby."""
    chamber, rng = simulate(60, 200, 2, signal_share=0.4, prior=PRIOR, seed=1), np.random.default_rng(0)
    data, truth = chamber.data, chamber.truth
    data = with_principal(data, "lobby", positions(data, rng.integers(-1, 2, (400, 2)) * [0, 1]))
    age, seats = rng.uniform(30, 60, 120), np.flatnonzero(data["seat_party"] == "R")
    data = with_covariates(data, seat_keys(data).assign(age=age))
    truth = truth.assign(
        delta=truth["delta"] + SLOPE * (age - 45),
        lobby_delta=xr.DataArray(rng.normal(0, 0.5, len(seats)), {"lobby_seat": seats}),
    )
    return fit(simulate_votes(data, truth, rng), PRIOR, cores=1, max_draws=150, progress=False)


def test_each_seat_has_its_own_ideal_points(run):
    scores, draws = run.scores, run.draws["ideal_point_2"].values
    assert np.allclose(scores["ideal_point_2"], draws.mean(axis=(0, 1)), atol=1e-5)
    assert np.allclose(scores["ideal_point_2_sd"], draws.std(axis=(0, 1), ddof=1), atol=1e-5)
    assert scores["ideal_point"].is_unique and not scores["legislator"].is_unique
    some = scores.sample(9, random_state=0)
    assert np.allclose(
        ideal_point_draws(run, some, dimension=2).mean(axis=0), some["ideal_point_2"], atol=1e-5
    )
    tidy = tidy_draws(run, 600).groupby(KEYS).mean(numeric_only=True)
    names = ["ideal_point", "ideal_point_2", "lobby_loyalty"]
    assert np.allclose(tidy[names], scores.set_index(KEYS).loc[tidy.index, names], atol=1e-3, equal_nan=True)


def test_a_further_principal_has_its_own_record(run):
    scores, signals = run.scores, run.rollcalls.filter(regex="^(congress|rollnumber|lobby.*)$")
    assert {f"lobby_{name}" for name in PRINCIPAL_COLUMNS} <= set(scores) and "beta_2" in run.rollcalls
    assert list(signals) == ["congress", "rollnumber", "lobby_signal_R"]
    assert (scores["lobby_verdict"] == "no_signal").equals(scores["party"] == "D")
    votes = long_votes(run.data).merge(signals).query("party == 'R'")
    counted = (votes["vote"] == -votes["lobby_signal_R"]).groupby([votes[key] for key in KEYS]).sum()
    assert scores.set_index(KEYS).loc[counted.index, "lobby_defections"].tolist() == counted.tolist()
    average = run.estimates.assign(lobby_delta=0 * run.estimates["lobby_delta"])
    expected = [
        (ndtr(-(heard := block.heard(block.principals[1])) * predictor) * np.abs(heard)).sum(axis=0)
        for block, predictor in predictor_blocks(run.data, average)
    ]
    assert np.allclose(scores["lobby_expected_defections"], np.concatenate(expected))


def test_comparisons_are_of_the_principal_that_is_named(run):
    seats = analysis.scored_seats(run, principal="lobby")
    truth = run.scores.dropna(subset="lobby_loyalty").set_index(["congress", "legislator"])["lobby_loyalty"]
    assert np.allclose(analysis.loyalty_draws(run, seats, principal="lobby").mean(axis=0), truth)
    one, other, *_ = truth.unstack().dropna(axis=1).columns.tolist()
    found = [
        analysis.compare_members(run, one, other, congress=2, principal="lobby"),
        analysis.loyalty_change(run, one, principal="lobby"),
        analysis.compare_group(run, [one], principal="lobby"),
        analysis.contrast(run, seats[:2], seats[2:4], principal="lobby"),
    ]
    assert [each.difference for each in found] == pytest.approx(
        [
            truth[2, one] - truth[2, other],
            truth[2, one] - truth[1, one],
            truth[2, one] - truth[2].drop(one).mean(),
            truth.iloc[:2].mean() - truth.iloc[2:4].mean(),
        ]
    )
    ranks = analysis.rank_intervals(run, congress=2, principal="lobby")
    assert ranks["legislator"][0] == truth[2].idxmax() and len(ranks) == 30
    with pytest.raises(ValueError, match="no principal 'loby'; choose from party, lobby"):
        analysis.scored_seats(run, principal="loby")


def test_figures_show_the_principal_and_dimension_that_are_named(run):
    axes = analysis.plot_chamber(run, principal="lobby", dimension=2).axes[0]
    shown = run.scores.query("congress == 2 and party == 'R'")[["ideal_point_2", "lobby_loyalty"]]
    assert np.allclose(axes.collections[1].get_offsets(), shown)
    assert "dimension 2" in axes.get_xlabel() and axes.get_ylabel().endswith("to lobby")
    with pytest.raises(ValueError, match="no dimension 3; this fit has 2"):
        analysis.plot_loyalty_by_control(run, dimension=3)


def test_a_group_logit_holds_every_dimension_fixed_and_knows_whose_score_is_circular(run):
    scores = run.scores.assign(
        lobby_circular=run.scores["legislator"] == run.scores.query("party == 'R'")["legislator"].iloc[-1]
    )
    found = analysis.group_logit(scores, range(2, 60, 6), "lobby_loyalty")
    assert list(found.coefficients.index) == ["intercept", "ideal_point", "ideal_point_2", "lobby_loyalty"]
    assert (found.n, analysis.group_logit(scores, range(2, 60, 6)).n) == (29, 30)


def test_coefficients_hold_the_truth(run):
    table = run.coefficients.set_index("principal")
    assert table["covariate"].tolist() == ["age", "age"]
    assert 0 < table["low"]["party"] < SLOPE < table["high"]["party"]
    assert table["low"]["lobby"] < 0 < table["high"]["lobby"]
    assert run.drift["dimension"].tolist() == [1, 2] and (run.drift["low"] < run.drift["step"]).all()
    for words in ["Dimensions: 2", "Least loyal to lobby", "  age (party): 0.0", "Ideal points drift"]:
        assert words in run.summary()


def test_a_regression_takes_the_covariates_out_of_the_prior(run):
    table = _with_score(run.scores[::-1].reset_index(drop=True), "", run)
    age = run.data["seat_covariates"].values[::-1, 0]
    assert np.polyfit(age, table["prior_mean"], 1)[0] == pytest.approx(SLOPE, abs=0.01)
    votes = np.random.default_rng(0).normal(0, 0.5, 120)  # with precision 9, beside a prior's 4
    seats = careers(table.assign(delta=(9 * votes + 4 * table["prior_mean"]) / 13, delta_sd=13**-0.5), 0.5)
    assert np.allclose(seats.pull, 9 * votes[seats.rows]) and np.allclose(seats.precision, 9)
    outcomes = run.scores.dropna(subset="lobby_loyalty")[KEYS].assign(bills=np.arange(60) % 7)
    assert analysis.regress("bills ~ lobby_loyalty + ideal_point_2", outcomes, run).n == 60


def test_coefficients_come_and_go_with_their_run(run, small_run, tmp_path):
    folder = replace(run).save(tmp_path / "run").folder
    path = folder / "coefficients.csv"
    pd.testing.assert_frame_equal(pd.read_csv(path), run.coefficients, rtol=1e-5)
    opened = open_run(folder)
    assert opened.scores.equals(run.scores) and opened.summary() == run.summary()
    with pytest.raises(FileExistsError, match="part of a run"):
        export(opened, path, overwrite=True)
    replace(small_run).save(folder, overwrite=True)
    assert not path.exists() and json.loads((folder / "run.json").read_text())["coefficients"] is None
    path.write_text("a user's own")
    with pytest.raises(FileExistsError, match=r"not the run's \(coefficients.csv\)"):
        replace(run).save(folder, overwrite=True)


@pytest.fixture(scope="module")
def data():
    return simulate(80, 300, 1, signal_share=0.5, seed=1).data


@pytest.mark.parametrize("sign", [1, -1])
def test_principals_that_always_agree_or_always_differ_are_both_withheld(data, sign):
    twins = with_principal(data, "twin", positions(data, sign * data["signal"].values))
    run = fit(twins, method="mode", progress=False)
    assert set(run.scores["verdict"]) == set(run.scores["twin_verdict"]) == {"not_identified"}
    assert run.identification["reason"].str.contains("told from loyalty to twin").all()
    assert run.identifications["twin_"]["reason"].str.contains("told from loyalty to the leaders").all()
    assert "No scores of loyalty to twin for party R" in run.summary()


def test_a_rival_that_agrees_but_is_often_silent_can_be_told_apart(data):
    half = data["signal"].values * (np.arange(300) % 2)[:, None]
    both = with_principal(data, "echo", positions(data, half))
    assert analysis.check_identification(both, principal="echo")["supported"].all()
    beside, alone = (analysis.check_identification(of) for of in (both, data))
    assert beside["supported"].all() and (beside["reliability"] < alone["reliability"] - 0.05).all()


def test_only_the_members_who_hear_both_are_withheld(data):
    wing, echo = list(range(2, 40, 4)), positions(data, data["signal"].values * [0, 1]).drop(columns="party")
    both = with_principal(data, "wing", echo, groups=pd.DataFrame({"legislator": wing}))
    run = fit(both, method="mode", progress=False)
    assert run.scores.query("verdict == 'not_identified'")["legislator"].tolist() == wing
    assert run.scores["wing_loyalty"].isna().all()
    assert "for part of party R in term 1: for the 10 who hear both" in run.summary()


def test_further_dimensions_and_drift_leave_less_to_loyalty(small_chamber):
    found = [
        analysis.check_identification(small_chamber.data, prior)["overlap"].mean()
        for prior in (Prior(), Prior(drift=True), Prior(dimensions=2))
    ]
    assert found[0] < min(found[1:])
