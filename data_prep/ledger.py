"""What was left out of a Dataset, Congress by Congress.

The attribute ``ledger`` holds JSON: for each Congress, the ``counts`` of exclusions by cause, the identifiers
of the dropped ``rollcalls``, the names of the members dropped for ``few_votes``, the source's ``parties``,
and the ``sources`` of their signals. It lets positions be checked against the source as it was before any
filter, and keeps the totals in ``provenance`` true when Congresses are selected.
"""

import json
from collections import Counter
from typing import Any

import xarray as xr

from party_loyalty.data_prep.dataset import provenance

type Ledger = dict[int, dict[str, Any]]

IDENTIFIERS = ["rollnumber", "session", "clerk_rollnumber"]


def read_ledger(data: xr.Dataset) -> Ledger:
    """The entry of each Congress in ``data``."""
    stored = json.loads(data.attrs.get("ledger", "{}"))
    return {
        congress: stored.get(str(congress), {"counts": {}, "rollcalls": [], "parties": []})
        for congress in data["congress"].values.tolist()
    }


def with_ledger(data: xr.Dataset, ledger: Ledger, **facts: Any) -> xr.Dataset:
    """``data`` with this ledger, and with its totals and ``facts`` in the provenance."""
    totals: Counter[str] = Counter()
    for entry in ledger.values():
        totals.update(entry["counts"])
    facts = provenance(data) | facts | {"exclusions": dict(totals)}
    return data.assign_attrs(provenance=json.dumps(facts), ledger=json.dumps(ledger))
