import numpy as np
import pandas as pd

from party_loyalty import Filters, load_votes
from party_loyalty.analysis.scores.majority import in_majority, party_sizes


def test_a_member_and_their_replacement_hold_one_seat():
    """Three Reds serve throughout, one of them often absent. Two Blue seats each change hands."""
    served = {"r1": range(10), "r2": range(10), "r3": [0, 9]}
    served |= {"b1": range(5), "b2": range(5, 10), "b3": range(3), "b4": range(3, 10)}
    votes = pd.DataFrame(
        {"legislator": name, "party": "Red" if name[0] == "r" else "Blue", "rollcall": rollcall}
        for name, rollcalls in served.items()
        for rollcall in rollcalls
    )
    votes["vote"] = np.where(votes["party"] == "Red", "yea", "nay")
    data = load_votes(votes, filters=Filters(min_votes=0))
    assert party_sizes(data).iloc[0].round(6).to_dict() == {"Blue": 2, "Red": 3}
    assert np.array_equal(in_majority(data), data["seat_party"] == "Red")
