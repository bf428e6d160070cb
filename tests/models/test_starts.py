"""Groups that vote on different roll calls come out on one scale, or are refused."""

import numpy as np
import pandas as pd
import pytest

from party_loyalty import DataError, fit, load_votes


def two_chambers(seed, bridge, *, terms=False):
    """Votes with the truth. The ``bridge`` holds the ideal points of those who sit in both."""
    rng = np.random.default_rng(seed)
    x = np.concatenate([bridge, rng.normal(np.resize([-0.8, 0.8], 50), 0.4)])
    parts = []
    for number, own in enumerate(np.split(len(bridge) + np.arange(50), [32])):
        members = np.append(np.arange(len(bridge)), own).astype(int)
        yea = np.outer(rng.normal(0, 2, 80), x[members]) - rng.normal(0, 1, (80, 1)) > rng.normal(
            size=(80, len(members))
        )
        rollcall, column = np.indices(yea.shape).reshape(2, -1)
        cells = {
            "legislator": members[column],
            "rollcall": 100 * number + rollcall,
            "vote": yea.ravel().astype(int),
        }
        parts.append(pd.DataFrame(cells | {"congress": 1 + number * terms}))
    return load_votes(
        pd.concat(parts).assign(party=lambda t: np.where(x[t["legislator"]] > 0, "R", "D")), []
    ), x


@pytest.mark.parametrize("terms", [False, True])
def test_few_shared_members_do_not_mirror_a_chamber(terms):
    for seed in range(20):
        data, truth = two_chambers(seed, [-0.2, 0.9, 1.1], terms=terms)
        found = fit(data, "none", method="mode", progress=False).estimates["ideal_point"]
        assert np.corrcoef(found, truth)[0, 1] > 0.9


@pytest.mark.parametrize("bridge", [[], [0.5]])
def test_groups_without_two_shared_members_are_refused(bridge):
    with pytest.raises(
        DataError, match=r"3\d members .* and 18 members .* not on one scale; fit each chamber"
    ):
        fit(two_chambers(0, bridge)[0], "none", progress=False)


def test_a_link_that_cannot_tell_left_from_right_is_refused():
    data = two_chambers(0, [0.3, 0.3])[0]
    data["vote"].values[:, 1] = data["vote"].values[:, 0]
    with pytest.raises(DataError, match="linked by only 2 members"):
        fit(data, "none", method="mode", progress=False)


def test_the_bridged_case(shared):
    folder = shared.parent / "cases" / "two-chambers-bridged"
    scores = fit(load_votes(folder / "votes.csv", []), "none", progress=False).scores
    truth = pd.read_csv(folder / "truth.csv")
    assert abs(scores.merge(truth)[["ideal_point", "true_x"]].corr().iloc[0, 1]) > 0.9


@pytest.mark.parametrize("case", ["two-chambers-unbridged", "blocs"])
def test_the_unbridged_cases(shared, case):
    with pytest.raises(DataError, match="not on one scale"):
        fit(load_votes(shared.parent / "cases" / case / "votes.csv"), progress=False)
