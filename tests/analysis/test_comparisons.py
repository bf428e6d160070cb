import numpy as np
import pandas as pd
import pytest
import xarray as xr
from scipy.stats import norm

from party_loyalty import analysis
from party_loyalty.analysis.rivals.rank_gaps import rank_gaps
from party_loyalty.analysis.scores.fit import Fit

PEOPLE = {
    1: ("PAUL, Ronald Ernest", "P1"),
    2: ("PAULSEN, Erik", "P2"),
    3: ("VELÁZQUEZ, Nydia M.", "V1"),
    4: ("SMITH, Christopher Henry", "S1"),
    5: ("SMITH, Lamar", "S2"),
    6: ("DEAL, Nathan", "D1"),
    96: ("DEAL, Nathan", "D1"),
}


@pytest.fixture(scope="module")
def roster():
    table = pd.DataFrame(PEOPLE, ["name", "bioguide_id"]).T.rename_axis("legislator")
    return xr.Dataset.from_dataframe(table)


@pytest.fixture(scope="module")
def veterans(small_run):
    """The Republicans of both Congresses, from the least loyal in the second."""
    scores = small_run.scores.query("party == 'R'")
    scores = scores[scores.duplicated("legislator")]
    return scores.sort_values("loyalty")["legislator"].tolist()


def draws_of(run, legislator, congress):
    delta = run.draws["delta"]
    seat = (delta["seat_legislator"] == legislator) & (delta["seat_congress"] == congress)
    return 100 * norm.cdf(delta.values[..., seat.values].ravel())


@pytest.mark.parametrize(
    ("asked", "found"),
    [("Ron Paul", [1]), ("paul", [1]), ("velazquez", [3]), ("Chris Smith", [4]), (5, [5]), ("Deal", [6, 96])],
)
def test_members_are_found_by_name_or_id(roster, asked, found):
    assert analysis.find_member(roster, asked) == found


@pytest.mark.parametrize(
    ("asked", "message"),
    [("Smith", "Lamar"), ("Nobody", "no member"), ("", "no member"), ("Nate Deal", "perhaps DEAL")],
)
def test_unclear_names_are_refused(roster, asked, message):
    with pytest.raises(ValueError, match=message):
        analysis.find_member(roster, asked)


def test_two_members_are_compared_draw_by_draw(small_run, veterans):
    first, second = veterans[12], veterans[8]
    gap = draws_of(small_run, first, 2) - draws_of(small_run, second, 2)
    result = analysis.compare_members(small_run, f"Member {first}", second, congress=2)
    expected = [gap.mean(), *np.quantile(gap, [0.025, 0.975]), (gap > 0).mean()]
    np.testing.assert_allclose(list(vars(result).values()), expected, atol=1e-3)


def test_change_is_the_later_congress_minus_the_earlier(small_run, veterans):
    change = draws_of(small_run, veterans[0], 2) - draws_of(small_run, veterans[0], 1)
    assert analysis.loyalty_change(small_run, veterans[0]).difference == pytest.approx(
        change.mean(), abs=1e-3
    )
    with pytest.raises(ValueError, match="two Congresses"):
        analysis.loyalty_change(small_run, veterans[0], 2, 2)


def test_a_group_is_compared_with_its_own_party(small_run, veterans):
    party = small_run.scores.query("congress == 2 and party == 'R'")
    means = party.groupby(party["legislator"].isin(veterans[:5]))["loyalty"].mean()
    result = analysis.compare_group(small_run, veterans[:5])
    assert result.difference == pytest.approx(means[True] - means[False], abs=1e-3)
    with pytest.raises(ValueError, match="whole party R"):
        analysis.compare_group(small_run, [*party["legislator"], 1])


def test_a_group_across_parties_is_compared_by_standing(small_run):
    seats = small_run.scores.query("congress == 2")
    group = seats.nsmallest(12, "loyalty")
    result = analysis.compare_group(small_run, group)
    assert group["party"].nunique() == 2
    assert result.difference == pytest.approx(
        group["loyalty"].mean() - seats.drop(group.index)["loyalty"].mean()
    )
    assert "standing within party" in str(result)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("party == 'D'", "party == 'R'"),
        ("congress == 1", "congress == 2"),
        ("in_majority", "not in_majority"),
        ("party == 'D' and legislator != 1", "party == 'R' and legislator != 2"),
        ("party == 'D' and loyalty < 50", "party == 'R'"),
        ("party == 'D'", "congress > 0"),
    ],
)
def test_whole_parties_and_terms_are_not_compared(small_run, first, second):
    seats = analysis.scored_seats(small_run)
    with pytest.raises(ValueError, match="average 50"):
        analysis.contrast(small_run, seats.query(first), seats.query(second))


@pytest.mark.parametrize(
    ("first", "second"),
    [("legislator == 2", "party == 'R'"), ("party == 'D' and loyalty < 50", "party == 'R' and loyalty > 50")],
)
def test_parts_of_parties_are_compared(small_run, first, second):
    one, other = (analysis.scored_seats(small_run).query(side) for side in (first, second))
    expected = one["loyalty"].mean() - other["loyalty"].mean()
    assert analysis.contrast(small_run, one, other).difference == pytest.approx(expected)


def test_party_averages_hold_the_level_and_need_their_placebos(small_run):
    with pytest.raises(ValueError, match="only beside placebos"):
        analysis.party_averages(small_run)
    posterior = small_run.posterior.copy(deep=True)
    posterior["posterior"]["party_level"].loc[{"party": "R"}] = 1
    placebos = pd.DataFrame({"replicate": range(41), "congress": 2, "party": "R", "loyalty": range(30, 71)})
    (row,) = analysis.party_averages(Fit(small_run.data, posterior), placebos).itertuples()
    delta = small_run.draws["delta"].sel(seat=small_run.scores.query("congress == 2 and party == 'R'").index)
    assert row.loyalty == pytest.approx(100 * norm.cdf(delta + 1).mean())
    assert (row.placebo_low, row.placebo_high) == pytest.approx((31, 69))
    with pytest.raises(ValueError, match="other parties"):
        analysis.party_averages(small_run, placebos.assign(party="Whig"))


def test_rank_gaps_by_hand():
    seats = pd.DataFrame({"congress": 1, "party": list("DDDRR"), "unity": [70, 90, np.nan, 80, 85]})
    gaps = rank_gaps(seats, "unity", np.array([60, 40, 50, 10, 20]))
    np.testing.assert_array_equal(gaps, [-50, 50, np.nan, 0, 0])
