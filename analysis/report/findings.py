"""The figures at the top of the page."""

from typing import Any

import numpy as np
import pandas as pd

from party_loyalty.analysis.fit import Fit
from party_loyalty.analysis.scores import rankable

_SHOWN = 8


def findings(run: Fit, defiance: pd.DataFrame) -> dict[str, Any]:
    """Counts, and the members at each end of loyalty or, where there is none, of ideology."""
    data, scores = run.data, run.scores
    ranked = rankable(scores)
    order = ranked.sort_values("loyalty") if len(ranked) else scores.sort_values("ideal_point")
    low, high = order[: len(order) // 2], order[len(order) // 2 :][::-1]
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
        "lowest": low.drop_duplicates("legislator").head(_SHOWN),
        "highest": high.drop_duplicates("legislator").head(_SHOWN),
        "silent": np.setdiff1d(data["congress"].values, data["rollcall_congress"].values[signalled]).tolist(),
    }
