"""What a reader of the results should know about how the votes were loaded."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd
import xarray as xr

from party_loyalty.data_prep.blocks import vote_blocks
from party_loyalty.data_prep.dataset import provenance
from party_loyalty.data_prep.files.text import is_missing
from party_loyalty.data_prep.ledger import read_ledger

_SHOWN = 8
_THIN = 1 / 3  # of the term's largest turnout


def loading_notes(data: xr.Dataset) -> list[str]:
    """A sentence for each thing that the loader dropped, renamed or was unsure of."""
    return [*_members(data), *_rollcalls(data), *_principals(data), *covariate_notes(data)]


def principal_warnings(data: xr.Dataset, name: str) -> Iterator[str]:
    """What of a further principal's tables reached nobody."""
    record = provenance(data)["principals"][name]
    if strangers := record["unmatched"]:
        yield f"The votes lack {counted(len(strangers), 'member')} of {name}'s groups: {some(strangers)}."
    if count := record["exclusions"].get("positions_with_leaders_divided"):
        yield (
            f"In {counted(count, 'case')} {name} told the same members different things on a roll call, "
            "so they have no position from it there."
        )


def covariate_notes(data: xr.Dataset) -> Iterator[str]:
    """What of the covariates' table was not used."""
    record = provenance(data).get("covariates", {})
    if left_out := record.get("left_out"):
        yield f"Not taken as covariates, unless named in --keep-covariates: {some(left_out)}."
    if strangers := record.get("unmatched"):
        yield f"The votes lack {counted(len(strangers), 'member')} with covariates: {some(strangers)}."


def _principals(data: xr.Dataset) -> Iterator[str]:
    for name, record in provenance(data).get("principals", {}).items():
        if record["everyone"]:
            yield f"Positions of {name} that name no party or group are addressed to everyone."
        yield from principal_warnings(data, name)


def _members(data: xr.Dataset) -> Iterator[str]:
    facts = provenance(data)
    if count := facts.get("exclusions", {}).get("members_with_few_votes"):
        names = [name for entry in read_ledger(data).values() for name in entry.get("few_votes", [])]
        limit = facts.get("filters", {}).get("min_votes", "the least number of")
        whom = f": {some(list(dict.fromkeys(names)))}" if names else ""
        yield f"Dropped {counted(count, 'seat')} with under {limit} votes in a term (--min-votes){whom}."
    parties = pd.Series(data["party"].values, dtype="str")
    for label in parties[is_missing(parties)] if len(parties) > 1 else []:
        count = len(set(data["seat_legislator"].values[data["seat_party"].values == label]))
        yield (
            f"The party {label!r}, of {counted(count, 'member')}, is taken to mean that the party is "
            "missing: they are grouped together, and have no party line."
        )
    for move in facts.get("sits_with", []):
        yield f"As asked, {move['who']} is counted under {move['party']}."


def _rollcalls(data: xr.Dataset) -> Iterator[str]:
    facts = provenance(data)
    if "term" in data:
        numbers = [
            f"{n} is {name}" for n, name in zip(data["congress"].values, data["term"].values, strict=True)
        ]
        yield f"Terms are numbered: {some(numbers)}."
    if skipped := facts.get("skipped_tables"):
        yield f"Sheets or tables that were not read: {some(skipped)}."
    if count := facts.get("exclusions", {}).get("rollcalls_with_few_voters"):
        yield f"Dropped {counted(count, 'roll call')} with under {facts['filters']['min_voters']} voters."
    elif "rollcall_columns" in facts:  # a user's own table: Voteview has floor votes only
        turnouts = [np.count_nonzero(block.vote, axis=1) for block in vote_blocks(data)]
        if count := sum(int((turnout < _THIN * turnout.max()).sum()) for turnout in turnouts):
            yield (
                f"Turnout is under a third of the largest on {counted(count, 'roll call')}. "
                "If those are committees' votes, --min-voters leaves them out."
            )


def counted(number: int, noun: str) -> str:
    """Such as ``1 seat`` or ``1,200 seats``."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def some(items: Sequence[str], shown: int = _SHOWN) -> str:
    """The first few, and how many more there are."""
    return "; ".join(items[:shown]) + (f"; and {len(items) - shown:,} more" if len(items) > shown else "")
