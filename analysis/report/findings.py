"""The figures behind the opening sentences."""

from typing import Any

import numpy as np
import pandas as pd

from party_loyalty.analysis.report.panels import Panel
from party_loyalty.analysis.report.sources import evidence_kinds, evidence_table
from party_loyalty.analysis.scores.fit import Fit
from party_loyalty.analysis.scores.identification import MIN_RELIABILITY
from party_loyalty.analysis.scores.keys import CAUCUS, KEYS
from party_loyalty.analysis.scores.leaders import rankable


def score_findings(scores: pd.DataFrame) -> dict[str, Any]:
    """What a table of scores says by itself."""
    ranked = rankable(scores)
    extremism = ranked["ideal_point"].abs()
    extremism -= extremism.groupby([ranked[key] for key in ["panel", *CAUCUS] if key in ranked]).transform(
        "mean"
    )
    return {
        "scores": len(ranked),
        "intervals": ranked["loyalty_low"].notna().any(),
        "verdicts": ranked["verdict"].value_counts().to_dict(),
        "width": (ranked["loyalty_high"] - ranked["loyalty_low"]).median(),
        "signalled_votes": scores["signal_votes"].sum(),
        "defections": scores["defections"].sum(),
        "usual_votes": ranked["signal_votes"].median(),
        "extremism_correlation": ranked["loyalty"].corr(extremism) if extremism.nunique() > 2 else None,
        "leaning": ranked["leans_on_other_terms"].sum(),
        "unscored": scores["loyalty"].isna().sum(),
        "unsignalled": (scores["signal_votes"] == 0).sum(),
        "evidence": evidence_kinds(scores),
    }


def signal_agreement(scores: pd.DataFrame) -> float | None:
    """The correlation between the two scores of each seat that is in two of the ``panel``s, if any is."""
    ranked = rankable(scores)
    pairs = ranked[ranked.duplicated(["chamber", *KEYS], keep=False)].groupby(["chamber", *KEYS])["loyalty"]
    return pairs.first().corr(pairs.last()) if pairs.ngroups > 2 else None


def run_findings(run: Fit, panel: Panel) -> dict[str, Any]:
    """What only the run's votes and checks can tell of one principal."""
    checked = run.identifications[panel.prefix] if run.prior.kind != "none" else None
    heard = {key: panel.scores.groupby(key)["signal_votes"].sum() for key in CAUCUS}
    found = {
        "signalled_rollcalls": run.data[f"{panel.prefix}signal"].values.any(axis=1).sum(),
        "silent": heard["congress"].index[heard["congress"] == 0].tolist(),
        "silent_parties": heard["party"].index[heard["party"] == 0].tolist(),
        "kinds": evidence_table(run.data, panel.prefix),
    }
    if checked is None or checked.empty:
        return found | dict.fromkeys(["checked", "refused", "borrowing"], pd.DataFrame())
    supported = checked["supported"].astype(bool)
    borrowing = supported & (checked["own_reliability"] < MIN_RELIABILITY)
    outcome = np.select(
        [~supported, borrowing],
        ["Withheld", "Given, but the votes here say little"],
        "Given",
    )
    tone = np.select([~supported, borrowing], ["fail", "weak"], "pass")
    return found | {
        "checked": checked.assign(
            outcome=outcome, tone=tone, why=checked["reason"].mask(supported, "")
        ).sort_values("tone", key=lambda tones: tones.map(["fail", "weak", "pass"].index), kind="stable"),
        "refused": checked[~supported],
        "borrowing": checked[borrowing],
    }
