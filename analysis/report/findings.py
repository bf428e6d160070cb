"""The figures at the top of the page."""

from typing import Any

import numpy as np
import pandas as pd

from party_loyalty.analysis.scores.fit import Fit
from party_loyalty.analysis.scores.table import ends, one_sided, rankable

_SHOWN = 8


def findings(run: Fit, defiance: pd.DataFrame) -> dict[str, Any]:
    """Counts, and the members at each end of loyalty or, where there is none, of ideology."""
    data, scores = run.data, run.scores
    ranked = rankable(scores)
    order = ranked.sort_values("loyalty") if len(ranked) else scores.sort_values("ideal_point")
    low, high = ends(order, _SHOWN)
    leaders = set(scores["legislator"][scores["is_leader"]]) & {*low["legislator"], *high["legislator"]}
    extremism = ranked["ideal_point"].abs()
    signalled = data["signal"].values.any(axis=1)
    return {
        "votes": np.count_nonzero(data["vote"].values),
        "signalled_rollcalls": signalled.sum(),
        "signalled_votes": scores["signal_votes"].sum(),
        "defiant_votes": len(defiance),
        "scores": len(ranked),
        "verdicts": ranked["verdict"].value_counts().to_dict(),
        "extremism_correlation": ranked["loyalty"].corr(extremism) if extremism.nunique() > 2 else None,
        "lowest": low,
        "highest": high,
        "once_leaders": leaders if len(ranked) and run.prior.kind == "random-walk" else set(),
        "one_sided": one_sided(ranked),
        "silent": np.setdiff1d(data["congress"].values, data["rollcall_congress"].values[signalled]).tolist(),
        "silent_parties": data["party"].values[~data["signal"].values.any(axis=0)].tolist(),
    }
