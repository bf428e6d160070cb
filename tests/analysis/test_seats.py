"""Rows are matched to draws by their keys, whatever a table has been through."""

import io

import numpy as np
import pandas as pd
import pytest

from party_loyalty import analysis
from party_loyalty.analysis.scores.fit import Fit
from party_loyalty.analysis.scores.keys import KEYS, find_seats, seat_keys
from party_loyalty.analysis.scores.members import ideal_point_draws
from party_loyalty.data_prep.files.writing import write_csv

JOURNEYS = {
    "merge": lambda seats: seats[["legislator"]][::-1].drop_duplicates().merge(seats),
    "merge that renames party": lambda seats: seats.merge(seats[KEYS][::-1], on=["congress", "legislator"]),
    "sort and reset": lambda seats: seats.sort_values("loyalty", ignore_index=True),
    "keys as the index": lambda seats: seats[::-1].set_index(KEYS),
    "repeated rows": lambda seats: pd.concat([seats, seats[:3]]),
    "csv": lambda seats: pd.read_csv(io.StringIO(seats[::-1].to_csv(index=False))),
    "text": lambda seats: seats.astype(dict.fromkeys(KEYS, str)),
    "floats and categories": lambda seats: seats.astype({"legislator": float, "party": "category"}),
}


@pytest.mark.parametrize("journey", JOURNEYS.values(), ids=JOURNEYS)
def test_rows_keep_their_own_draws(small_run, journey):
    seats = analysis.scored_seats(small_run).query("congress == 2 and party == 'R'")
    moved = journey(seats)
    np.testing.assert_allclose(analysis.loyalty_draws(small_run, moved).mean(axis=0), moved["loyalty"])
    np.testing.assert_allclose(
        ideal_point_draws(small_run, moved).mean(axis=0), moved["ideal_point"], atol=1e-6
    )
    found, expected = (
        analysis.contrast(small_run, table.query("loyalty > 50"), table.query("loyalty <= 50"))
        for table in (moved, seats)
    )
    assert found == expected


@pytest.mark.parametrize("journey", ["sort and reset", "keys as the index", "csv", "text"])
def test_measures_and_logits_follow_the_keys(small_run, journey):
    measures = JOURNEYS[journey](small_run.scores.assign(copy=small_run.scores["loyalty"]))
    seats = analysis.scored_seats(small_run, measures)
    np.testing.assert_allclose(seats["copy"], seats["loyalty"])
    found, expected = (analysis.group_logit(table, range(2, 30, 2)) for table in (measures, small_run.scores))
    assert found.aic == pytest.approx(expected.aic)


def test_reordering_a_runs_own_scores_changes_nothing(small_run):
    run = Fit(small_run.data, small_run.posterior)
    run.scores = small_run.scores.sort_values("loyalty", ignore_index=True)
    pd.testing.assert_frame_equal(analysis.rank_intervals(run), analysis.rank_intervals(small_run))


@pytest.mark.parametrize("label", ["00{}", "-a{}"])
def test_labels_that_a_file_changes_are_found(small_chamber, tmp_path, label):
    data, parties = small_chamber.data, {"D": "NA", "R": "07"}
    data = data.assign(
        seat_legislator=("seat", [label.format(number) for number in data["seat_legislator"].values]),
        seat_party=("seat", [parties[party] for party in data["seat_party"].values]),
    ).assign_coords(
        legislator=[label.format(n) for n in data["legislator"].values], party=[*parties.values()]
    )
    write_csv(seat_keys(data), tmp_path / "seats.csv")
    assert find_seats(data, pd.read_csv(tmp_path / "seats.csv")).tolist() == list(range(data.sizes["seat"]))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda seats: seats.assign(congress=9), "not seats of this fit, such as congress 9, legislator 1"),
        (lambda seats: seats.assign(party="R"), "60 of 120 rows are not seats"),
        (lambda seats: seats.assign(legislator=np.nan), "not seats of this fit"),
        (lambda seats: seats.drop(columns="congress"), "no column 'congress'"),
        (lambda seats: seats.drop(columns="legislator"), "with the columns"),
        (lambda seats: seats.iloc[0], "rows of a DataFrame"),
    ],
)
def test_rows_that_are_not_the_runs_are_refused(small_run, change, message):
    with pytest.raises(ValueError, match=message):
        analysis.loyalty_draws(small_run, change(small_run.scores))


def test_a_withheld_score_gives_no_draws(small_run):
    run = Fit(small_run.data, small_run.posterior)
    run.identifications = {"": small_run.identification.assign(supported=lambda table: table["party"] == "R")}
    assert run.scores.query("party == 'D'")["expected_defections"].isna().all()
    with pytest.raises(ValueError, match=r"no loyalty score.*not_identified"):
        analysis.loyalty_draws(run, run.scores)
