"""What was left out of a Dataset, Congress by Congress.

The attribute ``ledger`` holds JSON: for each Congress, the ``counts`` of exclusions by cause, the identifiers
of the dropped ``rollcalls`` and ``members``, the names of the members dropped for ``few_votes``, the source's
``parties``, and the ``sources`` of their signals. A further principal's are ``NAME_sources`` and
``NAME_counts``. It lets tables be checked against the source as it was before any filter, and keeps the
totals in ``provenance`` true when Congresses are selected.
"""

import json
from collections import Counter
from collections.abc import Collection, Mapping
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
    facts["exclusions"] = _totals(ledger, "counts")
    if further := provenance(data).get("principals"):
        facts["principals"] = {
            name: record | {"exclusions": _totals(ledger, f"{name}_counts")}
            for name, record in further.items()
        }
    return with_facts(data, **facts).assign_attrs(ledger=json.dumps(ledger))


def with_facts(data: xr.Dataset, **facts: Any) -> xr.Dataset:
    """``data`` with these ``facts`` in its provenance."""
    return data.assign_attrs(provenance=json.dumps(provenance(data) | facts))


def with_inputs(
    data: xr.Dataset, hashes: Mapping[str, str], role: str, replaced: Collection[str] = ()
) -> tuple[xr.Dataset, list[str]]:
    """``data`` with these files among its inputs, and their names there. One that is taken gains ``role``."""
    inputs = {
        name: digest for name, digest in provenance(data).get("inputs", {}).items() if name not in replaced
    }
    added = {f"{name} ({role})" if name in inputs else name: digest for name, digest in hashes.items()}
    return with_facts(data, inputs=inputs | added), list(added)


def _totals(ledger: Ledger, key: str) -> dict[str, int]:
    totals: Counter[str] = Counter()
    for entry in ledger.values():
        totals.update(entry.get(key, {}))
    return dict(totals)
