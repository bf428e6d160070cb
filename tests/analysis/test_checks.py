import numpy as np
import pytest

import party_loyalty
from party_loyalty import analysis
from party_loyalty.analysis.checks.holdout import split_votes
from party_loyalty.analysis.scores.fit import Fit
from party_loyalty.data_prep import long_votes, with_positions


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


def test_a_hidden_vote_does_not_reach_the_party_line(small_chamber):
    data = with_positions(small_chamber.data, "party-line")
    training, test, _ = split_votes(data, 0.3, seed=0)
    flipped = with_positions(data.assign(vote=training["vote"] - test["vote"].values), "party-line")
    assert (flipped["signal"] != data["signal"]).any()
    other_training, other_test, _ = split_votes(flipped, 0.3, seed=0)
    np.testing.assert_array_equal(other_test["vote"], -test["vote"])
    np.testing.assert_array_equal(other_training["signal"], training["signal"])
    np.testing.assert_array_equal(other_test["signal"], test["signal"])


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
