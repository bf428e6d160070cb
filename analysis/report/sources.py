"""Where the positions came from."""

import numpy as np
import pandas as pd
import xarray as xr

from party_loyalty.analysis.naming import evidence_of
from party_loyalty.data_prep.dataset import provenance
from party_loyalty.data_prep.files.tables import file_hash
from party_loyalty.data_prep.positions import BUILTIN

# Each kind of evidence: its name on the page, and how such a position was made.
EVIDENCE = {
    "speech_explicit": (
        "Stated in a speech",
        "Model-labelled: a language model read a leader\u2019s floor speech in the Congressional Record and "
        "found the position stated.",
    ),
    "speech_implied": (
        "Implied by a speech",
        "Model-labelled: a language model read a leader\u2019s floor speech in the Congressional Record and "
        "found the position implied, though not stated.",
    ),
    "speaking_day": (
        "Guessed from a speaking day",
        "Model-labelled, and weak: knowing only that a leader spoke that day, a model chose the likeliest "
        "roll call. The direction is the leader\u2019s own vote, where one was cast.",
    ),
    "rule_coded": ("Coded by rules", "Coded by rules from the text of the Congressional Record."),
    "party_line": ("Party line", "The way most of the party voted, wherever no single member decides that."),
    "president": (
        "The President",
        "The President\u2019s announced position, as Voteview records it, for his party.",
    ),
    "simulated": ("Simulated", "Simulated. These are not a real legislature\u2019s positions."),
}
MODEL_LABELLED = {"speech_explicit", "speech_implied", "speaking_day"}
_POSITION = ["congress", "rollnumber", "party", "direction", "evidence"]


def describe(kind: str) -> tuple[str, str]:
    """A kind that is not in ``EVIDENCE`` is a user's own label."""
    return EVIDENCE.get(kind, (kind, "Supplied by whoever made this run."))


def evidence_kinds(scores: pd.DataFrame) -> set[str]:
    """Those on which a table of scores rests."""
    return {kind for kinds in scores["evidence"].dropna().unique() for kind in kinds.split("+") if kind}


def evidence_table(data: xr.Dataset, prefix: str) -> pd.DataFrame:
    """A principal's kinds of evidence, commonest first, with their ``positions`` and ``congresses``."""
    rollcall, party = np.nonzero(data[f"{prefix}signal"].values)
    congress = pd.Series(data["rollcall_congress"].values[rollcall])
    kinds = congress.groupby(evidence_of(data, prefix)[rollcall, party])
    table = pd.DataFrame({"positions": kinds.size(), "congresses": kinds.unique()})
    return table.sort_values("positions", ascending=False, kind="stable")


def speeches(data: xr.Dataset) -> pd.DataFrame:
    """The ``speech`` behind each shipped position. Empty unless the run was made from that very table."""
    if file_hash(BUILTIN) not in provenance(data).get("inputs", {}).values():
        return pd.DataFrame(columns=[*_POSITION, "speech"])
    table = pd.read_csv(BUILTIN, dtype={"rollnumber": str})
    place = (", Congressional Record " + table["granule"].fillna(table["page"])).fillna("")
    speech = table["leader"] + (", " + table["speech_date"]).fillna("") + place
    return table.assign(speech=speech).groupby(_POSITION, as_index=False)["speech"].agg("; ".join)
