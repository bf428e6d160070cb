"""The short account of a fit that the command line prints."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
import xarray as xr

from party_loyalty.analysis.naming import (
    ChamberWords,
    evidence_of,
    followed,
    principal_name,
    principal_prefix,
)
from party_loyalty.analysis.scores.fit import Fit
from party_loyalty.analysis.scores.leaders import rankable
from party_loyalty.analysis.scores.survival import overall_outcome
from party_loyalty.analysis.scores.table import ends, principal_scores
from party_loyalty.data_prep.blocks import principals
from party_loyalty.data_prep.notes import loading_notes
from party_loyalty.models.posterior.convergence import USUAL_RHAT
from party_loyalty.models.posterior.predictor import dimension_ends

_SHOWN, _SHOWN_OF_SEVERAL = 5, 3
_MOST_REFUSALS = 8
_MOST_SURVIVAL_LINES, _LATEST_TERMS = 6, 4
_SOURCES = {
    "model-labelled from leaders' speeches": ["speech_explicit", "speech_implied"],
    "inferred from the days on which leaders spoke": ["speaking_day"],
    "coded by rules from the Congressional Record": ["rule_coded"],
    "the party line: the way most of the party voted": ["party_line"],
    "those that the President announced, for his own party": ["president"],
}


def summarise(run: Fit) -> str:
    data, positive, terms = run.data, run.posterior.attrs["positive_side"], ChamberWords.of(run.data)
    prefixes, dimensions = [p.prefix for p in principals(data)], len(dimension_ends(run.estimates))
    lines = [
        f"{np.count_nonzero(data['vote'].values):,} votes by {data.sizes['legislator']:,} legislators on "
        f"{data.sizes['rollcall']:,} roll calls in {terms.name(data['congress'].values)}.",
        f"Prior: {run.prior.kind}. Method: {run.method}. Positive side: {positive}."
        + (f" Dimensions: {dimensions}." if dimensions > 1 else ""),
        *loading_notes(data),
        *_rankings(run, prefixes, terms),
        *_survival(run, terms),
        *_parameters(run, terms),
        "",
        *_diagnostics(run),
    ]
    if run.prior.kind != "none":
        lines += [line for prefix in prefixes for line in _positions(data, prefix, terms)]
        lines += _free_line(run, terms) + unsupported_lines(data, run.identifications)
    return "\n".join(lines)


def unsupported_lines(data: xr.Dataset, identifications: Mapping[str, pd.DataFrame]) -> list[str]:
    """A line for each principal and party whose scores are withheld, with the first reason."""
    lines, terms = [], ChamberWords.of(data)
    for prefix, checked in identifications.items():
        scores = f"scores of loyalty to {followed(data, prefix)}" if len(identifications) > 1 else "scores"
        refused = checked.assign(among=checked.get("among", ""))[~checked["supported"].astype(bool)]
        lines += [
            f"No {scores} for {'part of ' if among else ''}party {party} in {terms.name(rows['congress'])}: "
            + rows["reason"].iloc[0]
            + (f" (in {rows['congress'].iloc[0]})" if rows["reason"].nunique() > 1 else "")
            for (party, among), rows in refused.groupby(["party", "among"])
        ]
    if (more := len(lines) - _MOST_REFUSALS) > 1:
        lines[_MOST_REFUSALS:] = [f"{more} more parties lack some scores; the report lists them all."]
    return lines


def _rankings(run: Fit, prefixes: list[str], terms: ChamberWords) -> list[str]:
    lines: list[str] = []
    notes = {}
    for prefix in prefixes:
        scores = principal_scores(run.scores, prefix)
        if (ranked := rankable(scores).sort_values("loyalty")).empty:
            continue
        least, most = ends(ranked, _SHOWN if len(prefixes) == 1 else _SHOWN_OF_SEVERAL)
        whom = f" to {followed(run.data, prefix)}"
        of_all, of_one = (whom, "") if len(prefixes) == 1 else ("", whom)
        alike = "ideology and other loyalties" if of_one else "ideology"
        lines = lines or [
            "",
            f"Loyalty{of_all} runs from 0 to 100, within party and {terms.word}.",
            f"50 is the average co-partisan with the same {alike}. Expected defections are those at 50.",
        ]
        lines += ["", f"Least loyal{of_one}", *_members(least, terms)]
        lines += ["", f"Most loyal{of_one}", *_members(most, terms)]
        if pd.concat([least, most])["leans_on_other_terms"].any():
            also = " or covariates" if len(run.coefficients) else ""
            notes[0] = f"* This score leans on the member's other {terms.plural}{also}."
        if scores["circular"].any():
            notes[1] = "Leaders' circular scores are not ranked."
    return [*lines, "", *(notes[k] for k in sorted(notes))] if notes else lines


def _survival(run: Fit, terms: ChamberWords) -> list[str]:
    """For each principal a sentence, and a line for each party and term or, if those are many, each party."""
    if (table := run.survival) is None:
        return []
    lines = []
    for name, rows in table.groupby("principal", sort=False):
        whom = f" of loyalty to {followed(run.data, principal_prefix(run.data, str(name)))}"
        verdicts = f": {rows['surviving_verdicts'].sum():,} of {rows['verdicts'].sum():,} verdicts remain"
        lines += [
            "",
            f"With one more dimension of ideology, the scores{whom if len(principals(run.data)) > 1 else ''} "
            f"{overall_outcome(rows)}{verdicts if rows['verdicts'].any() else ''}.",
        ]
        if len(rows) <= _MOST_SURVIVAL_LINES:
            lines += [
                f"  {row.party}{f', {terms.name([row.congress])}' if terms.several else ''}: {row.outcome} "
                f"(r = {row.correlation:z.2f}, with {row.spread:.0%} of their spread)"
                for row in rows.itertuples()
            ]
        else:
            largest = rows.groupby("party")["scored"].sum().nlargest(_MOST_SURVIVAL_LINES // 2).index
            lines += [_party_survival(rows[rows["party"] == party], terms) for party in largest]
    if not table["survives"].all():
        lines.append(
            "Where they do not, they may measure that dimension and not loyalty. See run.survival, and "
            f"fit with --dimensions {run.prior.dimensions + 1}."
        )
    return lines


def _party_survival(rows: pd.DataFrame, terms: ChamberWords) -> str:
    lost = rows["congress"][~rows["survives"]]
    line = (
        f"  {rows['party'].iloc[0]}: mostly survive in {len(rows) - len(lost)} of {len(rows)} {terms.plural}"
    )
    if lost.empty:
        return line
    more = f" and {len(lost) - _LATEST_TERMS} earlier" if len(lost) > _LATEST_TERMS else ""
    return f"{line}; mostly do not in {terms.name(lost[-_LATEST_TERMS:])}{more}"


def _parameters(run: Fit, terms: ChamberWords) -> list[str]:
    def figures(estimate: float, low: float, high: float) -> str:
        return f"{estimate:.3g}" + (f" [{low:.3g}, {high:.3g}]" if pd.notna(low) else "")

    lines, several = [], len(principals(run.data)) > 1
    if len(coefficients := run.coefficients.dropna(subset="coefficient")):
        lines += ["", f"Change in delta for one unit of a covariate, within party and {terms.word}"]
        lines += [
            f"  {covariate}{f' ({principal})' if several else ''}: {figures(estimate, low, high)}"
            for principal, covariate, estimate, _, low, high in coefficients.to_numpy()
        ]
    if steps := [figures(*row) for row in run.drift[["step", "low", "high"]].to_numpy()]:
        lines += ["", f"Ideal points drift. The sd of their step in one {terms.word} is {'; '.join(steps)}."]
    return lines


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


def _positions(data: xr.Dataset, prefix: str, terms: ChamberWords) -> list[str]:
    rows, audiences = np.nonzero(data[f"{prefix}signal"].values)
    congress, evidence = data["rollcall_congress"].values[rows], evidence_of(data, prefix)[rows, audiences]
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
    return [f"{principal_name(prefix)}: {line}" for line in lines] if len(principals(data)) > 1 else lines
