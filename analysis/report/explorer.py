"""The data behind the charts and the member search, as columns that the page's script reads."""

from typing import Any

import numpy as np
import pandas as pd

from party_loyalty.analysis.naming import ChamberWords
from party_loyalty.analysis.scores.fit import Fit
from party_loyalty.analysis.scores.members import scores_by_seat
from party_loyalty.data_prep.blocks import seat_legislators

_DECIMALS = {
    "ideal_point": 2,
    "ideal_point_sd": 2,
    "loyalty": 1,
    "loyalty_low": 1,
    "loyalty_high": 1,
    "expected_defections": 1,
}
_FLAGS = ["leans_on_other_terms", "is_leader", "circular"]
_DESCRIBED = ["congress", "rollnumber", "date", "bill", "question", "description"]
_LONGEST_DESCRIPTION = 300


def explorer_data(run: Fit, defiance: pd.DataFrame, terms: ChamberWords, followed: str) -> dict[str, Any]:
    """``seats.member`` is a row of ``members``, and ``defiance.rollcall`` is a row of ``rollcalls``."""
    data, scores = run.data, scores_by_seat(run)
    members = pd.DataFrame(
        {name: data[name].values for name in ("legislator", "name", "state") if name in data}
    )
    seats = scores[["congress", "party", *_DECIMALS, "verdict", "signal_votes", "defections"]].assign(
        **scores[_FLAGS].astype(int),
        member=seat_legislators(data),
        listed=np.bincount(defiance["seat"], minlength=len(scores)),
    )
    used, place = np.unique(defiance["rollcall"], return_inverse=True)
    rollcalls = run.rollcalls.filter(_DESCRIBED).iloc[used].astype(str)
    if "description" in rollcalls:
        text = rollcalls["description"]
        short = text.str.len() <= _LONGEST_DESCRIPTION
        rollcalls["description"] = text.where(short, text.str[:_LONGEST_DESCRIPTION] + "\u2026")
    votes = defiance.assign(rollcall=place, expected=(100 * defiance["expected"]).round().astype(int))
    return {
        "term": terms.word.title(),
        "terms": terms.plural,
        "followed": followed,
        "has_loyalty": run.prior.kind != "none",
        "parties": scores["party"].value_counts().index.tolist(),
        "members": _columns(members.astype(str)),
        "seats": _columns(seats.round(_DECIMALS)),
        "rollcalls": _columns(rollcalls),
        "defiance": _columns(votes.drop(columns="seat")),
    }


def _columns(table: pd.DataFrame) -> dict[str, list]:
    """JSON has null, but no NaN."""
    return {
        str(name): (column.astype(object).where(column.notna(), None) if column.hasnans else column).tolist()
        for name, column in table.items()
    }
