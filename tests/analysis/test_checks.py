from dataclasses import replace

import numpy as np
import pytest

import party_loyalty
from party_loyalty import Prior, analysis
from party_loyalty.analysis.checks import robustness
from party_loyalty.analysis.checks.holdout import split_votes
from party_loyalty.analysis.checks.loo import leave_one_out
from party_loyalty.analysis.scores.fit import Fit
from party_loyalty.cli import main
from party_loyalty.data_prep import long_votes, with_positions, with_principal
from party_loyalty.models.posterior.names import with_keys

pytestmark = pytest.mark.filterwarnings("ignore::party_loyalty.ConvergenceWarning")


@pytest.mark.parametrize(("truth", "helps"), [("independent", True), ("none", False)])
def test_loyalty_predicts_hidden_votes_only_where_it_exists(truth, helps):
    data = party_loyalty.simulate(60, 200, 1, signal_share=0.3, prior=truth).data
    before = data["vote"].values.copy()
    table = analysis.holdout_scores(data, ["none", "independent"], share=0.2, seed=1).set_index("prior")
    gain, error = table.loc["independent", ["gain", "gain_std_error"]]
    assert gain > 2 * error > 0 if helps else gain < 0
    signalled = np.count_nonzero(before[data["signal"].values.any(axis=1)])
    assert table["votes"].tolist() == pytest.approx([0.2 * signalled] * 2, rel=0.1)
    np.testing.assert_array_equal(data["vote"].values, before)


@pytest.mark.parametrize("signal", ["signal", "line_signal"])
def test_a_hidden_vote_does_not_reach_the_party_line(small_chamber, signal):
    def with_line(data):
        return (
            with_positions(data, "party-line")
            if signal == "signal"
            else with_principal(data, "line", "party-line")
        )

    data = with_line(small_chamber.data)
    training, test, rows = split_votes(data, 0.3, seed=0)
    assert len(rows) == data.sizes["rollcall"]
    flipped = with_line(small_chamber.data.assign(vote=training["vote"] - test["vote"].values))
    assert (flipped[signal] != data[signal]).any()
    other_training, other_test, _ = split_votes(flipped, 0.3, seed=0)
    np.testing.assert_array_equal(other_test["vote"], -test["vote"])
    np.testing.assert_array_equal(other_training[signal], training[signal])
    np.testing.assert_array_equal(other_test[signal], test[signal])


def test_a_leaders_vote_is_never_hidden(small_chamber):
    data = small_chamber.data.assign(is_leader=small_chamber.data["seat_legislator"] == 1)
    assert set(long_votes(split_votes(data, 0.5, seed=0)[1])["legislator"]) == set(
        data["legislator"].values
    ) - {1}


def test_holdout_needs_positions_and_a_share(small_chamber):
    with pytest.raises(ValueError, match="between 0 and 1"):
        analysis.holdout_scores(small_chamber.data, share=10)
    with pytest.raises(ValueError, match="no party took a position"):
        analysis.holdout_scores(party_loyalty.data_prep.with_positions(small_chamber.data, []))


def test_a_right_model_reproduces_the_defections(small_run):
    check = analysis.defection_check(small_run)
    against = long_votes(small_run.data).query("vote * signal < 0")
    members = check.members.set_index(["congress", "legislator"])["observed"]
    assert members[members > 0].to_dict() == against.groupby(["congress", "legislator"]).size().to_dict()
    summary = check.summary()
    assert (summary["observed"] == len(against)).all()
    assert summary["expected"].tolist() == pytest.approx([len(against)] * 2, rel=0.05)
    assert (summary["percent_below"] + summary["percent_above"] < 5).all()


def test_a_member_whom_the_model_misses_stands_out(small_run):
    vote = small_run.data["vote"].copy()
    vote[:, 0] *= -1
    check = analysis.defection_check(Fit(small_run.data.assign(vote=vote), small_run.posterior))
    assert check.members["p_value"][0] == 0


def test_sensitivity_compares_like_with_like(small_run):
    evidence = small_run.data["evidence"].values.astype(object)
    evidence[::3][evidence[::3] != ""] = "speaking_day"
    data = small_run.data.assign(evidence=(("rollcall", "party"), evidence.astype(str)))
    priors = {"same": small_run.prior, "tight": party_loyalty.Prior("independent", delta_sd=0.05)}
    table = analysis.sensitivity(Fit(data, small_run.posterior), priors=priors).set_index("variant")
    assert table.index.tolist() == ["same", "tight", "without speaking_day"]
    assert table.loc["same", "largest_change"] == 0
    assert table.loc["tight", "mean_change"] > table.loc["without speaking_day", "mean_change"] > 0


@pytest.mark.parametrize("dimensions", [1, 2])
def test_the_true_number_of_dimensions_is_chosen(dimensions):
    data = party_loyalty.simulate(100, 300, 1, prior=Prior(dimensions=dimensions)).data
    table = analysis.choose_dimensions(data, seed=1)
    assert table["recommended"].tolist() == [k == dimensions for k in range(1, dimensions + 2)]
    assert table["gain"][1:].tolist() == pytest.approx(table["log_score"].diff()[1:].tolist())
    assert table["votes"][0] == pytest.approx(0.1 * np.count_nonzero(data["vote"]), rel=0.1)


def test_the_command_recommends(small_chamber, tmp_path, capsys):
    long_votes(small_chamber.data).drop(columns="signal").to_csv(tmp_path / "votes.csv", index=False)
    command = ["dimensions", "--votes", str(tmp_path / "votes.csv"), "--prior", "none"]
    assert main(command) == 0
    assert "Use --dimensions 1." in capsys.readouterr().out
    assert main([*command, "--most", "9"]) == 1
    assert "from 2 to 5" in capsys.readouterr().err


def test_holdout_names_the_ideology_of_each_row(wide_run):
    priors = [Prior("none"), replace(wide_run.prior, kind="none")]
    table = analysis.holdout_scores(wide_run.data, priors)
    assert table[["dimensions", "drift"]].to_numpy().tolist() == [[1, False], [2, True]]


def test_every_dimension_and_principal_counts_as_parameters(wide_run):
    seats, rollcalls = wide_run.data.sizes["seat"], wide_run.data.sizes["rollcall"]
    assert analysis.fit_statistics(wide_run)["parameters"] == 4 * seats + 3 * rollcalls - 6


def test_the_predictive_checks_take_every_option(wide_run):
    summary = analysis.defection_check(wide_run).summary()
    assert summary["expected"].tolist() == pytest.approx(summary["observed"].tolist(), rel=0.1)
    after, before = analysis.posterior_check(wide_run), analysis.prior_check(wide_run.data, wide_run.prior)
    errors = [(check.table["expected"] - check.table["observed"]).abs().mean() for check in (after, before)]
    assert errors[0] < 2 < errors[1]


def test_leave_one_out_treats_the_party_line_alike_under_any_name(small_chamber):
    silent = with_positions(small_chamber.data, [])
    first = party_loyalty.fit(
        with_positions(silent, "party-line"), "independent", max_draws=50, cores=1, progress=False
    )
    names = {name: f"line_{name}" for name in ("delta", "party_level", "seat", "party")}
    names |= {f"seat_{key}": f"line_seat_{key}" for key in ("legislator", "congress", "party")}
    tree = with_keys(first.posterior).map_over_datasets(
        lambda group: group.rename({old: new for old, new in names.items() if old in group.variables})
    )
    further = Fit(with_principal(silent, "line", "party-line"), tree)
    np.testing.assert_allclose(leave_one_out(further).elpd_i, first.loo().elpd_i)


def test_sensitivity_keeps_the_runs_options(wide_run, monkeypatch):
    refits = []

    def record(data, prior, **options):
        refits.append((data, prior))
        return wide_run.posterior

    monkeypatch.setattr(robustness, "sample_posterior", record)
    table = analysis.sensitivity(wide_run, without=["party_line"], method="mcmc")
    assert {"drift scale halved", "without party_line"} <= set(table["variant"]) and "drift" not in table
    assert all(prior.dimensions == 2 and prior.drift and "seat_covariates" in data for data, prior in refits)
    assert [data["line_signal"].values.any() for data, _ in refits] == [True] * (len(table) - 1) + [False]
    assert analysis.sensitivity(wide_run, priors={"plain": Prior()}, method="mcmc")["dimensions"][0] == 1
