import json
from dataclasses import replace
from importlib.resources import files

import numpy as np
import pandas as pd
import pytest

from party_loyalty import Prior, fit, published_scores
from party_loyalty.analysis.scores.descriptions import describe
from party_loyalty.published import EDITIONS
from party_loyalty.published.rebuild import kept_run, rebuild

FOLDER = files("party_loyalty.published")
CAUCUS = ["chamber", "congress", "party"]
ADDED = ["district", "start_year", "end_year", "in_majority", "rank", "out_of", "party_unity"]
TWO_DIM = [
    f"two_dim_{name}"
    for name in ("era", "ideal_point", "ideal_point_2", "loyalty", "loyalty_low", "loyalty_high", "verdict")
]


@pytest.fixture(scope="module")
def line():
    return published_scores("party-line")


@pytest.mark.parametrize("signal", EDITIONS)
def test_each_chamber_is_a_converged_default_fit(signal):
    scores, edition = published_scores(signal), EDITIONS[signal]
    assert set(scores["chamber"]) == set(edition.records)
    for chamber, record in edition.records.items():
        info, seats = json.loads((FOLDER / record).read_text()), scores[scores["chamber"] == chamber]
        assert info["diagnostics"]["converged"] and info["chamber"] == chamber
        assert info["signal_sources"] == [edition.positions]
        assert (info["options"]["method"], info["seed"]) == ("mcmc", 0)
        assert replace(Prior(**info["options"]["prior"]), free_line=None) == Prior()
        assert seats["congress"].unique().tolist() == list(edition.congresses)
    assert scores["delta_sd"].notna().equals(scores["verdict"].isin(["rebel", "loyalist", "unclear"]))


@pytest.mark.parametrize("signal", EDITIONS)
def test_the_columns_are_those_of_a_run_and_of_the_codebook(signal, small_run):
    scores, codebook = published_scores(signal), (FOLDER / "CODEBOOK.md").read_text(encoding="utf-8")
    further = TWO_DIM if EDITIONS[signal].eras else []
    assert set(scores) == {"chamber", *small_run.scores, "bioguide_id", "state", *ADDED, *further}
    assert [name for name in scores if f"`{name}`" not in codebook or not describe(name)] == []
    assert not scores.duplicated([*CAUCUS, "legislator"]).any()


@pytest.mark.parametrize("signal", EDITIONS)
def test_ranks_follow_loyalty_and_leave_out_circular_scores(signal):
    scores = published_scores(signal)
    assert scores["rank"].notna().equals(scores["loyalty"].notna() & ~scores["circular"])
    caucuses = scores.dropna(subset="rank").sort_values("rank").groupby(CAUCUS)
    assert caucuses["loyalty"].is_monotonic_decreasing.all()
    assert (caucuses["rank"].min() == 1).all() and (caucuses["out_of"].max() == caucuses.size()).all()


def test_two_dimensional_scores_come_from_every_era_that_converged_and_no_other(line):
    records = json.loads((FOLDER / EDITIONS["party-line"].era_records).read_text())
    assert len(records) == 2 * len(EDITIONS["party-line"].eras)
    for info in records:
        seats = line[
            (line["chamber"] == info["chamber"]) & line["congress"].isin(info["options"]["congresses"])
        ]
        assert set(seats["two_dim_ideal_point_2"].notna()) == {info["diagnostics"]["converged"]}
        assert info["options"]["prior"]["dimensions"] == 2


def test_names_of_signals():
    pd.testing.assert_frame_equal(published_scores("Builtin"), published_scores())
    with pytest.raises(ValueError, match="'president'; choose from speeches, party-line"):
        published_scores("president")


@pytest.mark.parametrize(
    ("chamber", "congress", "year", "party"),
    [
        ("house", 7, 1801, "Democratic-Republican"),
        ("house", 34, 1855, "Opposition"),
        ("house", 65, 1917, "D"),
        ("senate", 107, 2001, "D"),
        ("senate", 110, 2007, "D"),
        ("senate", 117, 2021, "D"),
        ("senate", 119, 2025, "R"),
    ],
)
def test_known_majorities(line, chamber, congress, year, party):
    seats = line[(line["chamber"] == chamber) & (line["congress"] == congress)]
    assert seats["in_majority"].equals(seats["party"] == party)
    assert set(zip(seats["start_year"], seats["end_year"], strict=True)) == {(year, year + 2)}


def test_party_unity_is_of_each_congress_own_two_parties(line):
    parties = line.dropna(subset="party_unity").groupby(["chamber", "congress"])["party"].agg(set)
    assert len(parties) == 2 * 119 and (parties.map(len) == 2).all()
    assert parties["house", 27] == {"D", "Whig"}


def test_a_refitted_slice_agrees(line, shared, tmp_path):
    edition = replace(
        EDITIONS["party-line"],
        congresses=range(110, 113),
        records={"senate": "senate.json"},
        eras=(range(111, 112),),
    )
    rebuild(edition, tmp_path / "runs", tmp_path, shared / "voteview", cores=1)
    again = pd.read_csv(tmp_path / edition.table).query("congress == 111").reset_index(drop=True)
    shipped = line.query("chamber == 'senate' and congress == 111").reset_index(drop=True)
    exact = ["legislator", "party", "state", "signal_votes", "defections", "in_majority", "party_unity"]
    pd.testing.assert_frame_equal(again[exact], shipped[exact])
    # The slice lacks the rest of each career, so it is close only where one cleavage dominates, as here.
    assert again["ideal_point"].corr(shipped["ideal_point"]) > 0.95
    assert again["loyalty"].corr(shipped["loyalty"]) > 0.8
    assert again["two_dim_ideal_point"].corr(shipped["two_dim_ideal_point"]) > 0.95
    assert np.isclose(again["delta_sd"].median(), shipped["delta_sd"].median(), rtol=0.25)


def test_a_kept_run_is_used_only_if_it_is_the_default_fit_of_the_votes(small_run, tmp_path):
    data = small_run.data
    replace(small_run).save(tmp_path / "kept")
    assert kept_run(data, Prior(), tmp_path / "kept").info["seconds"] == small_run.info["seconds"]
    fit(data, method="mode", progress=False).save(tmp_path / "mode")
    for votes, folder in [(data, "mode"), (data.assign(vote=-data["vote"]), "kept")]:
        with pytest.raises(ValueError, match="not a default fit of these votes"):
            kept_run(votes, Prior(), tmp_path / folder)
