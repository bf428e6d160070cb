"""The short account of a fit that the command line prints."""

import numpy as np
import pandas as pd
import xarray as xr

from party_loyalty.analysis.naming import ChamberWords, followed
from party_loyalty.analysis.scores.fit import Fit
from party_loyalty.analysis.scores.leaders import rankable
from party_loyalty.analysis.scores.table import ends
from party_loyalty.data_prep.notes import loading_notes
from party_loyalty.models.posterior.convergence import USUAL_RHAT

_SHOWN = 5
_MOST_REFUSALS = 8
_SOURCES = {
    "model-labelled from leaders' speeches": ["speech_explicit", "speech_implied"],
    "inferred from the days on which leaders spoke": ["speaking_day"],
    "coded by rules from the Congressional Record": ["rule_coded"],
    "the party line: the way most of the party voted": ["party_line"],
    "those that the President announced, for his own party": ["president"],
}


def summarise(run: Fit) -> str:
    data, positive, terms = run.data, run.posterior.attrs["positive_side"], ChamberWords.of(run.data)
    lines = [
        f"{np.count_nonzero(data['vote'].values):,} votes by {data.sizes['legislator']:,} legislators on "
        f"{data.sizes['rollcall']:,} roll calls in {terms.name(data['congress'].values)}.",
        f"Prior: {run.prior.kind}. Method: {run.method}. Positive side: {positive}.",
        *loading_notes(data),
        *_ranking(run, terms),
        "",
        *_diagnostics(run),
    ]
    if run.prior.kind != "none":
        lines += (
            _positions(data, terms) + _free_line(run, terms) + unsupported_lines(run.identification, terms)
        )
    return "\n".join(lines)


def unsupported_lines(identification: pd.DataFrame, terms: ChamberWords) -> list[str]:
    """A line for each party whose loyalty cannot be told from its ideology, with the first reason."""
    refused = identification[~identification["supported"].astype(bool)]
    lines = [
        f"No scores for party {party} in {terms.name(rows['congress'])}: {rows['reason'].iloc[0]}"
        + (f" (in {rows['congress'].iloc[0]})" if rows["reason"].nunique() > 1 else "")
        for party, rows in refused.groupby("party")
    ]
    if (more := len(lines) - _MOST_REFUSALS) > 1:
        lines[_MOST_REFUSALS:] = [f"{more} more parties lack some scores; the report lists them all."]
    return lines


def _ranking(run: Fit, terms: ChamberWords) -> list[str]:
    ranked = rankable(run.scores).sort_values("loyalty")
    if ranked.empty:
        return []
    least, most = ends(ranked, _SHOWN)
    lines = [
        "",
        f"Loyalty to {followed(run.data)} runs from 0 to 100, within party and {terms.word}.",
        "50 is the average co-partisan with the same ideology. Expected defections are those at 50.",
        *("", "Least loyal", *_members(least, terms)),
        *("", "Most loyal", *_members(most, terms)),
    ]
    notes = []
    if pd.concat([least, most])["leans_on_other_terms"].any():
        notes.append(f"* This score leans on the member's other {terms.plural}.")
    if run.scores["circular"].any():
        notes.append("Leaders' circular scores are not ranked.")
    return [*lines, "", *notes] if notes else lines


def _members(seats: pd.DataFrame, terms: ChamberWords) -> list[str]:
    return [
        f"  {seat.loyalty:5.1f}{'*' if seat.leans_on_other_terms else ' '}"
        + (f"[{seat.loyalty_low:5.1f}, {seat.loyalty_high:5.1f}] " if pd.notna(seat.loyalty_low) else "")
        + f" {seat.name} ({seat.party})"
        + (f", {terms.name([seat.congress])}" if terms.several else "")
        + f": defected on {seat.defections} of {seat.signal_votes}, expected {seat.expected_defections:.1f}"
        for seat in seats.itertuples()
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


def _free_line(run: Fit, terms: ChamberWords) -> list[str]:
    if not run.prior.free_line:
        return []
    return [
        f"In {terms.name(run.prior.free_line)} the party line's level is free, so ideal points there measure "
        "what cuts across the parties. Fit more terms together to keep the main cleavage."
    ]


def _positions(data: xr.Dataset, terms: ChamberWords) -> list[str]:
    rows, parties = np.nonzero(data["signal"].values)
    congress, evidence = data["rollcall_congress"].values[rows], data["evidence"].values[rows, parties]
    lines = []
    if len(silent := np.setdiff1d(data["congress"].values, congress)):
        lines.append(f"No positions, and so no loyalty scores, in {terms.name(silent)}.")
    for words, kinds in _SOURCES.items():
        if len(found := congress[np.isin(evidence, kinds)]):
            total = np.isin(congress, found).sum()
            share = "Positions" if len(found) == total else f"{len(found):,} of the {total:,} positions"
            lines.append(
                f"{share} in {terms.name(found)} {'is' if len(found) == 1 < total else 'are'} {words}."
            )
    return lines
