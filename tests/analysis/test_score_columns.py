"""The columns that say why a member has a score, and whether it can be ranked."""

import json
from dataclasses import replace

import numpy as np
import pytest
from scipy.optimize import minimize_scalar
from scipy.stats import norm

from party_loyalty import Run, analysis, fit
from party_loyalty.data_prep import long_votes


def signalled_votes(run):
    """Each with ``towards``, the predictor in the signal's direction at a loyalty of 50."""
    level = run.estimates["party_level"].to_series().rename("level").reset_index()
    votes = long_votes(run.data).query("signal != 0").merge(run.scores).merge(level)
    votes = votes.merge(run.rollcalls)
    return votes.eval("towards = signal * (beta * ideal_point - alpha) + level")


def test_defections_equal_a_count_over_every_vote(small_run):
    votes = signalled_votes(small_run)
    votes = votes.assign(against=votes["vote"] != votes["signal"], chance=norm.sf(votes["towards"]))
    sums = votes.groupby(["congress", "legislator"])[["against", "chance"]].sum()
    np.testing.assert_allclose(small_run.scores[["defections", "expected_defections"]], sums, rtol=1e-5)


def test_a_score_leans_if_its_own_votes_give_under_half(small_run):
    expected = []
    for (_, legislator), votes in signalled_votes(small_run).groupby(["congress", "legislator"]):
        followed, towards, seat = (
            (votes["vote"] * votes["signal"]).values,
            votes["towards"].values,
            votes.iloc[0],
        )
        alone = minimize_scalar(
            lambda d, y=followed, z=towards: d**2 / 0.32 - norm.logcdf(y * (z + d)).sum()
        ).x
        veteran = (small_run.scores["legislator"] == legislator).sum() > 1
        expected.append(veteran and abs(seat["loyalty"] - 50) >= 5 and alone / seat["delta"] < 0.5)
    assert small_run.scores["leans_on_other_terms"].tolist() == expected
    assert any(expected)


def test_a_rebel_with_no_defection_in_the_term_is_flagged(small_chamber):
    data = small_chamber.data.copy(deep=True)
    first = data["rollcall_congress"].values == 1
    signal = data["signal"].sel(party="D").values
    data["vote"].values[:, 0] = np.where(signal == 0, data["vote"].values[:, 0], np.where(first, -signal, 0))
    safe = ~first & (signal != 0)
    data["vote"].values[np.flatnonzero(safe)[:2], 0] = signal[safe][:2]
    before, after = fit(data, method="mode", progress=False).scores.query("legislator == 1").itertuples()
    assert (after.defections, after.leans_on_other_terms, before.leans_on_other_terms) == (0, True, False)
    assert after.loyalty < 30
    assert not fit(data, "independent", method="mode", progress=False).scores["leans_on_other_terms"].any()


def led(run, congress, prior="random-walk", evidence="speech_explicit"):
    """``run`` as if Member 2, who sat in both terms, had led the party in one."""
    data, posterior = run.data, run.posterior.copy()
    is_leader = (data["seat_legislator"] == 2) & (data["seat_congress"] == congress)
    posterior.attrs = posterior.attrs | {"prior": json.dumps({"kind": prior})}
    changed = Run(
        data.assign(is_leader=is_leader, evidence=data["evidence"].where(data["signal"] == 0, evidence)),
        posterior,
        {},
    )
    changed.identifications = run.identifications
    return changed


@pytest.mark.parametrize("congress", [1, 2])
def test_former_and_future_leaders_are_in_no_ranking(small_run, congress):
    run, other = led(small_run, congress), 3 - congress
    assert run.scores.query("ever_leader")["legislator"].tolist() == [2, 2]
    assert run.scores["circular"].equals(run.scores["ever_leader"])
    ranks = analysis.rank_intervals(run, congress=other).query("party == 'R'")
    assert 2 not in ranks["legislator"].tolist()
    assert ranks.eval("1 <= rank_low <= rank <= rank_high <= out_of == 29").all()
    assert ranks["rank"].corr(ranks["loyalty"]) < -0.9
    assert len(analysis.plot_chamber(run, congress=other).axes[0].collections[-1].get_offsets()) == 29
    assert analysis.group_logit(run.scores, range(4, 30, 2), congress=other).n == 29
    for term, words in [(congress, "own score is circular"), (other, "random walk carries")]:
        with pytest.raises(ValueError, match=words):
            analysis.compare_members(run, 2, 4, congress=term)


@pytest.mark.parametrize(
    ("options", "ranked_in"),
    [
        ({"prior": "independent"}, [2]),
        ({"evidence": "party_line"}, [1, 2]),
        ({"evidence": "president"}, [1, 2]),
    ],
)
def test_a_leaders_score_is_ranked_where_it_is_not_circular(small_run, options, ranked_in):
    run = led(small_run, 1, **options)
    assert analysis.rank_intervals(run).query("legislator == 2")["congress"].tolist() == ranked_in
    assert run.scores["ever_leader"].sum() == 2


def test_a_seat_has_the_state_of_its_own_congress(small_run):
    data = small_run.data
    states = np.where(data["seat_congress"] == 1, "NY", "OH")
    data = data.assign(seat_state=("seat", states), state=("legislator", ["OH"] * data.sizes["legislator"]))
    for table in (replace(small_run, data=data).scores, analysis.rival_measures(data)):
        assert table["state"].tolist() == states.tolist()


def test_the_summary_counts_positions_of_each_kind(small_run):
    signalled = small_run.data["signal"].values != 0
    evidence = np.where(signalled, "speech_explicit", "")
    evidence[tuple(np.argwhere(signalled)[:6].T)] = "speaking_day"
    data = small_run.data.assign(evidence=(("rollcall", "party"), evidence))
    summary = replace(small_run, data=data).summary()
    assert f"6 of the {signalled[:200].sum()} positions in term 1 are inferred" in summary
    assert f"{signalled.sum() - 6} of the {signalled.sum()} positions in terms 1\u20132 are model" in summary
