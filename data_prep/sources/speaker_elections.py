"""Find the roll calls that elect a Speaker, which Voteview codes as if they had yeas and nays."""

from functools import cache

import numpy as np
import pandas as pd

from party_loyalty.data_prep.errors import DataError
from party_loyalty.data_prep.files.tables import SHIPPED

_ELECTION = r"\W*(?:(?:on )?(?:the )?election (?:of|for)|to elect) (?:the |a )?speaker\b"
_LAST_WITH_CANDIDATE_CODES = 78
_UNPAIRED_SHARE = 0.15


@cache
def _listed() -> pd.DataFrame:
    return pd.read_csv(SHIPPED / "leadership" / "speaker_elections.csv")


def elects_speaker(congress: int, rollcalls: pd.DataFrame, cast: np.ndarray) -> np.ndarray:
    """Which roll calls of a House are in the shipped list, are worded as an election or are coded as one."""
    listed = _listed()
    wording = rollcalls["question"].where(rollcalls["question"] != "", rollcalls["description"])
    if congress > listed["congress"].max() and (wording == "").all():
        raise DataError(
            f"without the questions of Congress {congress} its elections of the Speaker would count as "
            f"votes; add Voteview's H{congress:03d}_rollcalls.csv"
        )
    found = rollcalls["rollnumber"].isin(listed["rollnumber"][listed["congress"] == congress])
    found |= wording.str.match(_ELECTION, case=False)
    if congress <= _LAST_WITH_CANDIDATE_CODES:
        found |= _has_candidate_codes(cast)
    return found.to_numpy()


def _has_candidate_codes(cast: np.ndarray) -> np.ndarray:
    """Old ballots give the candidates the codes 1, 2, 5 and 6, so both of the first two would read as yea.

    On a true question 2 and 5 are the two sides of a pair, and about equally common.
    """
    unpaired = (cast == 2).sum(axis=1) - (cast == 5).sum(axis=1)
    return unpaired > _UNPAIRED_SHARE * ((cast >= 1) & (cast <= 6)).sum(axis=1)
