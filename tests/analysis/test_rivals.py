import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm

import party_loyalty
from party_loyalty import analysis
from party_loyalty.analysis.rivals.party_effects import party_regression
from party_loyalty.analysis.rivals.tallies import party_majorities
from party_loyalty.cli import main

UNFILTERED = party_loyalty.Filters(unanimous=False, min_votes=0)


def chamber(parties, rows):
    """A row of y, n and . for each roll call, with a character for each member."""
    votes = [
        (member, rollcall, {"y": "yea", "n": "nay"}[vote], parties[member])
        for rollcall, row in enumerate(rows)
        for member, vote in enumerate(row)
        if vote != "."
    ]
    table = pd.DataFrame(votes, columns=["legislator", "rollcall", "vote", "party"])
    return party_loyalty.load_votes(table, [], filters=UNFILTERED)


@pytest.fixture(scope="module")
def whipped():
    """Parties overlap in ideology, and only the first 40 roll calls are pushed along party lines."""
    rng = np.random.default_rng(0)
    party = np.resize([-1, 1], 160)
    x = rng.normal(0.4 * party, 1)
    utility = 1.5 * x + rng.choice([-2, -1.5, 1.5, 2], (200, 1))
    utility[:40] = 0.5 * x + 1.5 * party
    yea = utility > rng.standard_normal(utility.shape)
    return chamber(np.where(party > 0, "R", "D"), np.where(yea, "y", "n"))


def test_party_unity_by_hand():
    data = chamber("DDDRRRI", ["yyynnny", "yynnny.", "yyyyynn", "yn.yyyn", "n.nyyyy"])
    assert analysis.unity_votes(data).tolist() == [True, True, False, False, True]
    table = analysis.party_unity(data)
    assert table["unity_votes"].tolist() == [3, 2, 3, 3, 3, 3, 0]
    np.testing.assert_allclose(table["party_unity"], [100, 100, 200 / 3, 100, 100, 200 / 3, np.nan])


def test_the_parties_can_be_chosen_and_are_checked():
    data = chamber("DDDRRRI", ["yyyyyyn", "yyynnny"])
    assert analysis.unity_votes(data, parties=["D", "I"]).tolist() == [True, False]
    with pytest.raises(ValueError, match="two of the parties"):
        analysis.party_unity(data, parties=["D", "Whig"])


def test_close_votes_exclude_the_bounds():
    data = chamber("DR" * 10, ["y" * yeas + "n" * (20 - yeas) for yeas in (7, 8, 12, 13)])
    assert analysis.close_votes(data).tolist() == [False, True, True, False]


def test_leadership_and_agenda_votes():
    data = chamber("DR", ["yn"] * 4)
    with pytest.raises(ValueError, match="whips"):
        analysis.leadership_votes(data)
    dims = ("rollcall", "party")
    data = data.assign(
        leader_vote=(dims, [[1, -1], [1, 1], [1, -1], [0, -1]]),
        whip_vote=(dims, [[1, -1], [1, 1], [1, 1], [1, -1]]),
    )
    assert analysis.leadership_votes(data).tolist() == [True, False, False, False]
    assert analysis.agenda_votes(data).to_dict("list") == {
        "D": [True, False, True, False],
        "R": [True, False, False, True],
    }
    assert analysis.rollcall_measures(data)["agenda_vote_R"].tolist() == [True, False, False, True]


def test_party_regression_equals_statsmodels():
    rng = np.random.default_rng(0)
    party, x = np.resize(["D", "R", "D", "R", "I"], 50), rng.normal(size=50)
    vote = rng.choice([-1, 0, 1], (3, 50))
    vote[1], vote[2] = np.where(party == "R", 1, -1), vote[2] * (party == "D")
    effects = party_regression(vote, x, party, ["D", "R"])
    used = (vote[0] != 0) & (party != "I")
    ols = sm.OLS(1.0 * (vote[0] > 0)[used], sm.add_constant(np.c_[party == "R", x][used])).fit()
    np.testing.assert_allclose(effects.loc[0], [ols.params[1], ols.bse[1], ols.pvalues[1]])
    assert effects.loc[1, "p_value"] < 1e-100
    assert effects.loc[2].isna().all()


def test_minozzi_volden_finds_the_whipped_votes(whipped):
    calls = analysis.minozzi_volden(whipped)
    assert calls.is_call[:40].all()
    assert calls.is_call[40:].mean() < 0.1
    assert (calls.members["party_calls"] == calls.is_call.sum()).all()


def test_each_term_compares_its_own_two_parties(whipped):
    votes = party_loyalty.data_prep.long_votes(whipped).query("legislator < 80")
    terms = [{"R": "Whig"}, {}, {"R": "D"}]
    votes = pd.concat(votes.replace({"party": new}).assign(congress=n) for n, new in enumerate(terms, 1))
    data = party_loyalty.load_votes(votes, [], filters=UNFILTERED)
    data["leader_vote"] = data["whip_vote"] = (("rollcall", "party"), party_majorities(data).to_numpy())
    members, rollcalls = analysis.rival_measures(data), analysis.rollcall_measures(data)
    rollcalls["agenda"] = rollcalls["agenda_vote_R"] | rollcalls["agenda_vote_Whig"]
    for table, columns in [
        (members, ["party_unity", "mv_loyalty"]),
        (rollcalls, ["unity_vote", "mv_status", "party_effect", "leadership_vote", "agenda"]),
    ]:
        whig, republican = (table.query(f"congress == {n}")[columns].reset_index(drop=True) for n in (1, 2))
        pd.testing.assert_frame_equal(whig, republican, atol=1e-3)
    scored = members.groupby("congress")[["party_unity", "mv_loyalty"]].count()
    assert scored.to_numpy().tolist() == [[80, 80], [80, 80], [0, 0]]
    assert rollcalls.dropna(subset="party_effect")["effect_of"].unique().tolist() == ["Whig", "R"]
    assert rollcalls["leadership_vote"].equals(rollcalls["unity_vote"]) and rollcalls["agenda"].any()


def test_snyder_groseclose_finds_the_effect(whipped):
    effects = analysis.snyder_groseclose(whipped)
    assert effects.index.tolist() == np.flatnonzero(analysis.close_votes(whipped)).tolist()
    assert effects.loc[:39, "party_effect"].between(0.6, 1).all()


def test_without_party_free_votes_there_are_no_scores():
    data = chamber("DDDRRR", ["yyynnn", "nnnyyy"] * 10)
    assert analysis.minozzi_volden(data).status.isna().all()
    assert analysis.rival_measures(data)["mv_loyalty"].isna().all()
    assert analysis.snyder_groseclose(data)["party_effect"].isna().all()


def test_vote_types():
    cases = [
        ("On Agreeing to the Amendment", "HR1", "", "amendment"),
        ("On Passage", "HR1", "", "final_passage"),
        ("On Motion to Concur in the Senate Amendment", "HR1", "", "final_passage"),
        ("On Agreeing to the Resolution", "HRES9", "Honoring a pope", "final_passage"),
        ("On Motion to Suspend the Rules and Pass, as Amended", "HR1", "", "suspension"),
        ("On the Resolution", "HRES9", "PROVIDING FOR CONSIDERATION OF H.R. 1", "rule"),
        ("On Ordering the Previous Question", "HRES9", "Providing for consideration", "other_procedure"),
        ("Recommit Conference Report withInstructions", "HR1", "", "other_procedure"),
        ("", "HR1", "", "unknown"),
    ]
    data = chamber("DR", ["yn"] * len(cases))
    assert (analysis.vote_types(data) == "unknown").all()
    *columns, expected = zip(*cases, strict=True)
    for name, values in zip(["question", "bill", "description"], columns, strict=True):
        data[name] = ("rollcall", list(values))
    assert tuple(analysis.vote_types(data)) == expected


def test_measures_command(whipped, tmp_path, capsys):
    party_loyalty.data_prep.long_votes(whipped).to_csv(tmp_path / "votes.csv", index=False)
    command = ["measures", "--votes", str(tmp_path / "votes.csv"), "--out", str(tmp_path / "out.csv")]
    assert main(command) == 0
    scores = ["party_unity", "mv_loyalty"]
    written = pd.read_csv(tmp_path / "out.csv")[scores]
    np.testing.assert_allclose(written, analysis.rival_measures(whipped)[scores], atol=1e-4)
    assert main(command) == 1
    assert "--overwrite" in capsys.readouterr().err


def test_measures_command_writes_the_roll_calls(whipped, tmp_path, capsys):
    votes, members, rollcalls = (str(tmp_path / f"{name}.csv") for name in "abc")
    party_loyalty.data_prep.long_votes(whipped).to_csv(votes, index=False)
    command = ["measures", "--votes", votes, "--out", members, "--overwrite", "--rollcalls"]
    assert main([*command, votes]) == 1
    assert "different files" in capsys.readouterr().err
    assert main([*command, rollcalls]) == 0
    table = pd.read_csv(rollcalls)
    assert (table["mv_status"][:40] == "call").all()
    assert table["party_effect"].notna().tolist() == table["close_vote"].tolist()
    effects = analysis.snyder_groseclose(whipped)["party_effect"]
    np.testing.assert_allclose(table["party_effect"].dropna(), effects, atol=1e-4)


def published(shared, name):
    return pd.read_csv(shared / "reference" / f"{name}.csv").rename(columns={"icpsr": "legislator"})


def test_party_unity_equals_voteviews(shared):
    filters = party_loyalty.Filters(speaker_elections=False, delegates=False)
    data = party_loyalty.load_voteview("101,107,116", data_dir=shared / "voteview", filters=filters)
    both = analysis.party_unity(data).merge(published(shared, "voteview_party_unity_by_member"))
    assert len(both) > 1300
    np.testing.assert_allclose(both["party_unity"], 100 * both["party_unity_score"])


def test_party_calls_agree_with_the_authors(shared):
    calls = analysis.minozzi_volden(party_loyalty.load_voteview(105, data_dir=shared / "voteview"))
    count = published(shared, "partycalls_by_congress").set_index("congress").loc[105, "party_calls"]
    assert calls.is_call.sum() == pytest.approx(count, rel=0.1)
    both = calls.members.merge(published(shared, "partycalls_by_member"))
    assert both["mv_loyalty"].corr(both["responsiveness_to_party_calls"]) > 0.97
