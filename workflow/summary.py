"""The short account of a fit that the command line prints."""

from collections.abc import Iterable

import numpy as np
import pandas as pd
import xarray as xr

from party_loyalty.analysis.fit import Fit
from party_loyalty.analysis.scores import rankable
from party_loyalty.models.convergence import USUAL_RHAT

_SHOWN = 5
_SOURCES = {
    "model-labelled from leaders' speeches": ["speech_explicit", "speech_implied"],
    "inferred from the days on which leaders spoke": ["speaking_day"],
    "coded by rules from the Congressional Record": ["rule_coded"],
}


def summarise(run: Fit) -> str:
    data, positive = run.data, run.posterior.attrs["positive_side"]
    lines = [
        f"{np.count_nonzero(data['vote'].values):,} votes by {data.sizes['legislator']:,} legislators on "
        f"{data.sizes['rollcall']:,} roll calls in Congress {_spans(data['congress'].values)}.",
        f"Prior: {run.prior.kind}. Method: {run.method}. Positive side: {positive}.",
    ]
    ranked = rankable(run.scores).sort_values("loyalty")
    if len(ranked):
        lines += ["", "Loyalty runs from 0 to 100; 50 is a typical co-partisan with the same ideology."]
        lines += ["", "Least loyal", *_members(ranked), "", "Most loyal", *_members(ranked[::-1])]
    lines += ["", *_diagnostics(run)]
    if run.prior.kind != "none":
        lines += _positions(data) + unsupported_lines(run.identification)
    return "\n".join(lines)


def unsupported_lines(identification: pd.DataFrame) -> list[str]:
    """A line for each party whose loyalty cannot be told from its ideology, with the first reason."""
    refused = identification[~identification["supported"].astype(bool)]
    return [
        f"No scores for party {party} in Congress {_spans(rows['congress'])}: {rows['reason'].iloc[0]}"
        + (f" (in {rows['congress'].iloc[0]})" if rows["reason"].nunique() > 1 else "")
        for party, rows in refused.groupby("party")
    ]


def _members(ranked: pd.DataFrame) -> list[str]:
    return [
        f"  {seat.loyalty:5.1f}"
        + (f" [{seat.loyalty_low:5.1f}, {seat.loyalty_high:5.1f}]" if pd.notna(seat.loyalty_low) else "")
        + f"  {seat.name} ({seat.party}), Congress {seat.congress}"
        for seat in ranked.drop_duplicates("legislator").head(_SHOWN).itertuples()
    ]


def _diagnostics(run: Fit) -> list[str]:
    found = run.diagnostics
    verdict = "Converged" if run.converged else "NOT CONVERGED"
    if run.method == "mode":
        return [
            f"{verdict} after {found['sweeps']} sweeps: largest gradient {found['gradient']:.2g}, "
            f"tolerance {found['tolerance']:g}. A mode has no intervals or verdicts."
        ]
    lines = [
        f"{verdict} after {found['chains']} chains of {found['draws']:,} draws: smallest bulk ESS "
        f"{found['min_ess_bulk']:.0f}, smallest tail ESS {found['min_ess_tail']:.0f}, largest R-hat "
        f"{found['max_rhat']:.3f}, {found['share_rhat_ok']:.1%} of R-hats at most {USUAL_RHAT}."
    ]
    if found.get("divergences"):
        lines.append(f"NUTS had {found['divergences']:,} divergent transitions.")
    if failed := found["failed"]:
        lines.append(f"{len(failed):,} quantities failed, all named in run.json: {', '.join(failed[:8])}")
    return lines


def _positions(data: xr.Dataset) -> list[str]:
    rows, parties = np.nonzero(data["signal"].values)
    congress, evidence = data["rollcall_congress"].values[rows], data["evidence"].values[rows, parties]
    lines = []
    if len(silent := np.setdiff1d(data["congress"].values, congress)):
        lines.append(f"Congress {_spans(silent)} has no positions, so it has no loyalty scores.")
    for words, kinds in _SOURCES.items():
        if len(found := np.unique(congress[np.isin(evidence, kinds)])):
            lines.append(f"Congress {_spans(found)} rests on positions {words}.")
    return lines


def _spans(numbers: Iterable[int]) -> str:
    """Such as ``103-105, 107``."""
    values = np.unique(list(numbers))
    runs = np.split(values, np.flatnonzero(np.diff(values) > 1) + 1)
    return ", ".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else f"{run[0]}" for run in runs)
