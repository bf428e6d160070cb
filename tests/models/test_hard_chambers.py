"""Chambers at the edge of the model give a sound answer or a clear message."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import ndtr

from party_loyalty import DataError, fit, load_votes, simulate
from party_loyalty.data_prep import long_votes
from party_loyalty.models.design import make_design


@pytest.fixture(scope="module")
def chamber():
    return simulate(legislators=50, rollcalls=160, congresses=3, signal_share=0.3, turnover=0.1, seed=4)


@pytest.fixture
def votes(chamber):
    return long_votes(chamber.data)


def load(votes, **options):
    positions = votes.query("signal != 0").drop_duplicates(["congress", "rollnumber", "party"])
    positions = positions[["congress", "rollnumber", "party"]].assign(direction=positions["signal"])
    return load_votes(votes.drop(columns="signal"), positions, **options)


def fitted(votes, **options):
    run = fit(load(votes, **options), progress=False, cores=1)
    assert run.converged
    return run.scores.set_index(["legislator", "congress"]).sort_index()


def walk_of(data):
    (pull,) = make_design(data).loyalty
    return data["seat_legislator"].values[pull.labels], pull.prior.inner


def veterans(votes):
    return votes.groupby("legislator")["congress"].nunique().loc[lambda terms: terms == 3].index


def test_a_member_who_never_dissents_and_a_speaker_with_few_votes(votes):
    faithful, speaker = veterans(votes)[:2]
    whipped = (votes["legislator"] == faithful) & (votes["signal"] != 0)
    votes.loc[whipped, "vote"] = votes.loc[whipped, "signal"]
    scores = fitted(votes[(votes["legislator"] != speaker) | (votes["rollnumber"] <= 25)], leaders=[speaker])
    assert (scores.loc[faithful, "verdict"] == "loyalist").all()
    assert scores.loc[faithful, "delta"].max() < 4
    assert scores.loc[speaker, "is_leader"].all()
    for column in ("ideal_point_sd", "delta_sd"):
        assert scores.loc[speaker, column].min() > scores[column].median()


def test_perfect_party_line_voting_gives_no_scores(votes):
    votes = votes.query("congress == 1").copy()
    votes["vote"] = np.where((votes["party"] == "R") == (votes["rollnumber"] % 2 == 0), 1, -1)
    votes["signal"] = votes["vote"] * votes["signal"].abs()
    scores = fit(load(votes), progress=False, cores=1, max_draws=400).scores
    assert set(scores["verdict"]) == {"not_identified"}
    assert scores["loyalty"].isna().all()
    assert ((scores["ideal_point"] > 0) == (scores["party"] == "R")).all()


def test_a_gap_in_service_or_in_signals_widens_the_step(votes):
    absent = veterans(votes)[0]
    data = load(votes[(votes["legislator"] != absent) | (votes["congress"] != 2)])
    seats, walk = walk_of(data)
    assert walk.elapsed[seats == absent].tolist() == [1, 2]

    votes.loc[votes["congress"] == 2, "signal"] = 0
    _, walk = walk_of(load(votes))
    assert set(walk.elapsed[walk.walks.depth > 0]) == {2}
    scores = fitted(votes)
    assert set(scores.xs(2, level="congress")["verdict"]) == {"no_signal"}
    assert (scores["loyalty"].isna() == (scores.index.get_level_values("congress") == 2)).all()


def test_a_change_of_party_starts_a_new_walk(votes):
    member = veterans(votes)[0]
    away = (votes["legislator"] == member) & (votes["congress"] == 2)
    votes.loc[away, "party"] = "X"
    seats, walk = walk_of(load(votes))
    assert walk.walks.depth[seats == member].tolist() == [0] * 3


def test_one_party_only(chamber, votes):
    scores = fitted(votes.query("party == 'D'"))
    x = scores.groupby("legislator")["ideal_point"].first()
    assert x.iloc[0] > 0
    assert abs(np.corrcoef(x, chamber.truth["ideal_point"].sel(legislator=x.index.values))[0, 1]) > 0.9


@pytest.mark.parametrize("method", ["mcmc", "mode"])
@pytest.mark.parametrize("shared_members", [0, 1])
def test_congresses_that_share_too_few_members_are_refused(votes, method, shared_members):
    renamed = (votes["congress"] == 3) & ~votes["legislator"].isin(veterans(votes)[:shared_members])
    votes.loc[renamed, "legislator"] += 1000
    with pytest.raises(DataError, match=r"Congress 3 .* not on one scale"):
        fit(load(votes), method=method, progress=False)


def test_a_party_too_small_for_an_average_has_no_scores(votes):
    pair = votes["legislator"].isin(veterans(votes)[:2])
    votes = votes.assign(party=votes["party"].mask(pair, "X"))
    positions = (
        votes.query("party == 'X'")
        .drop_duplicates(["congress", "rollnumber"])
        .set_index(["congress", "rollnumber"])
    )
    votes.loc[pair, "signal"] = votes[pair].join(
        positions["signal"].rename("own"), ["congress", "rollnumber"]
    )["own"]
    run = fit(load(votes), method="mode", progress=False)
    assert set(run.scores.query("party == 'X'")["verdict"]) == {"not_identified"}
    assert run.identification.query("party == 'X'")["reason"].str.contains("too few members").all()
    assert run.scores.query("party != 'X'")["loyalty"].notna().all()


def test_every_draw_is_centred_within_party_and_term_without_the_leaders(votes):
    run = fit(load(votes, leaders=veterans(votes)[:2]), progress=False, cores=1)
    delta = run.draws["delta"].isel(seat=~run.scores["is_leader"].values)
    assert np.abs(delta.groupby(["seat_congress", "seat_party"]).mean()).max() < 1e-6
    assert run.draws["party_level"].std(["chain", "draw"]).min() > 0.03


def test_government_against_opposition(shared):
    folder = shared.parent / "cases" / "gov-opposition"
    run = fit(load_votes(folder / "votes.csv", folder / "positions.csv"), progress=False)
    scores = run.scores.merge(
        pd.read_csv(folder / "truth.csv").rename(columns={"d": "pull"})[["legislator", "pull"]]
    )
    truth = 100 * ndtr(scores["pull"] - scores.groupby("party")["pull"].transform("mean"))
    assert run.converged
    assert 0.9 < truth.between(scores["loyalty_low"], scores["loyalty_high"]).mean() < 0.995
    assert run.estimates["tau_party"].max() < 0.7
