import numpy as np
import pandas as pd
import pytest


@pytest.fixture
def chamber():
    """A long table of 2 terms, 8 members and 30 divided roll calls a term, with votes as +1 and -1."""
    rng = np.random.default_rng(0)
    cells = pd.MultiIndex.from_product([[1, 2], range(1, 31), range(101, 109)])
    votes = cells.to_frame(index=False, name=["congress", "rollcall", "legislator"])
    votes["party"] = np.where(votes["legislator"] < 105, "Red", "Blue")
    votes["vote"] = rng.permuted(np.tile([1, 1, 1, 1, 1, -1, -1, -1], (60, 1)), axis=1).ravel()
    return votes


@pytest.fixture
def stances():
    rows = [(1, 3, "Red", 1), (1, 3, "Blue", -1), (2, 7, "Red", -1)]
    return pd.DataFrame(rows, columns=["congress", "rollcall", "party", "direction"])


@pytest.fixture
def site(tmp_path):
    """An invented 112th House in Voteview's layout, with every kind of row that the filters drop.

    Roll call 1 elects the Speaker and 2 is unanimous but for the President and the delegate.
    """
    members = pd.DataFrame(
        [
            (99911, "USA", 100, "PRESIDENT, A"),
            (1, "DC", 100, "DELEGATE, B"),
            (2, "NY", 100, "MUÑOZ, C"),
            (3, "NY", 100, "LEADER, D"),
            (4, "TX", 200, "WHIP, E"),
            (5, "VT", 328, "ALONE, F"),
            (6, "TX", 200, "BRIEF, G"),
            (99342, "GA", 200, "SWITCHER, H"),
        ],
        columns=["icpsr", "state_abbrev", "party_code", "bioname"],
    ).assign(congress=112)
    numbers = np.arange(1, 31)
    rollcalls = pd.DataFrame(
        {
            "congress": 112,
            "rollnumber": numbers,
            "date": [f"2011-03-{day:02d}" for day in numbers],
            "session": 1,
            "clerk_rollnumber": numbers + 1,
            "vote_question": ["Election of the Speaker"] + ["On Passage"] * 29,
        }
    )
    cast = np.random.default_rng(1).choice([1, 2, 3, 4, 5, 6], (30, 8))
    cast[:, 3], cast[:, 4] = 1, 6
    cast[1] = [6, 6, 1, 1, 1, 1, 1, 1]
    cast[5:, 6] = 0
    cast[10:13, 2] = [7, 8, 9]
    votes = pd.DataFrame(
        {
            "congress": 112,
            "rollnumber": numbers.repeat(8),
            "icpsr": np.tile(members["icpsr"], 30),
            "cast_code": cast.ravel(),
        }
    )
    for kind, table in {"members": members, "rollcalls": rollcalls, "votes": votes}.items():
        (tmp_path / "site" / kind).mkdir(parents=True)
        table.to_csv(tmp_path / "site" / kind / f"H112_{kind}.csv", index=False)
    return tmp_path / "site"
