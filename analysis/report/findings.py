"""The figures at the top of the page."""

from typing import Any

import numpy as np

from party_loyalty.analysis.scores.fit import Fit
from party_loyalty.analysis.scores.leaders import rankable
from party_loyalty.analysis.scores.members import scores_by_seat
from party_loyalty.analysis.scores.table import ends
from party_loyalty.data_prep.blocks import signalled_rollcalls

_SHOWN = 8


def findings(run: Fit) -> dict[str, Any]:
    """Counts, and the members at each end of loyalty or, where there is none, of ideology."""
    data, scores = run.data, scores_by_seat(run)
    ranked = rankable(scores)
    order = ranked.sort_values("loyalty") if len(ranked) else scores.sort_values("ideal_point")
    low, high = ends(order, _SHOWN)
    extremism = ranked["ideal_point"].abs()
    signalled = signalled_rollcalls(data)
    return {
        "votes": np.count_nonzero(data["vote"].values),
        "signalled_rollcalls": len(signalled),
        "signalled_votes": scores["signal_votes"].sum(),
        "defiant_votes": scores["defections"].sum(),
        "scores": len(ranked),
        "verdicts": ranked["verdict"].value_counts().to_dict(),
        "extremism_correlation": ranked["loyalty"].corr(extremism) if extremism.nunique() > 2 else None,
        "lowest": low,
        "highest": high,
        "leaning": ranked["leans_on_other_terms"].sum(),
        "circular": scores["circular"].any(),
        "silent": np.setdiff1d(data["congress"].values, data["rollcall_congress"].values[signalled]).tolist(),
        "silent_parties": data["party"].values[~data["signal"].values.any(axis=0)].tolist(),
    }
