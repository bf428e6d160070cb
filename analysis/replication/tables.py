"""The paper's four tables, as DataFrames, for any fit."""

from collections.abc import Mapping
from dataclasses import asdict

import numpy as np
import pandas as pd
import xarray as xr

from party_loyalty.analysis.checks.accuracy import fit_statistics, rollcall_fit
from party_loyalty.analysis.naming import LEADERS, followed
from party_loyalty.analysis.question_types import vote_types
from party_loyalty.analysis.regression.estimation import NODES
from party_loyalty.analysis.regression.formula import Formula
from party_loyalty.analysis.regression.model import fit_sample, independent_sd
from party_loyalty.analysis.regression.sample import join
from party_loyalty.analysis.rivals.leadership import agenda_votes, knows_leaders_votes, leadership_votes
from party_loyalty.analysis.rivals.measures import seats_with_rivals
from party_loyalty.analysis.rivals.party_calls import PartyCalls, minozzi_volden
from party_loyalty.analysis.rivals.tallies import close_votes, two_parties
from party_loyalty.analysis.rivals.unity import unity_votes
from party_loyalty.analysis.scores.fit import Fit
from party_loyalty.analysis.scores.logit import Group, GroupLogit, fit_logit, group_sample, summarise_logit
from party_loyalty.data_prep.blocks import signalled_rollcalls


def vote_type_table(data: xr.Dataset, *, calls: PartyCalls | None = None) -> pd.DataFrame:
    """Table 1. For each metric, its ``rollcalls``, their ``percent_of_rollcalls``, and their split by type.

    The split is in percent of those whose type is known; ``unknown`` counts the rest. Only roll calls in
    ``data`` count, so by default no unanimous ones. Leadership and agenda votes need the whips' votes.

    Parameters
    ----------
    data : Dataset
        Votes and signals, from ``load_voteview``, ``load_votes`` or ``simulate``.
    calls : PartyCalls, optional
        The result of ``minozzi_volden``, to save computing it again.

    Returns
    -------
    DataFrame

    Examples
    --------
    >>> import party_loyalty as pl
    >>> data = pl.simulate(40, 100, 2, signal_share=0.4).data
    >>> table = pl.analysis.vote_type_table(data)
    """
    signal = data["signal"].to_pandas() != 0
    positions = "Leader positions" if followed(data) == LEADERS else "Party positions"
    metrics = {f"{positions} ({party})": signal[party] for party in signal.columns[signal.any()]}
    if knows_leaders_votes(data):
        metrics["Party leadership"] = leadership_votes(data)
        metrics |= {f"Party agenda ({party})": votes for party, votes in agenda_votes(data).items()}
    metrics |= {
        "Party unity": unity_votes(data),
        "Close": close_votes(data),
        "Minozzi-Volden": (calls or minozzi_volden(data)).is_call,
        "All roll calls": np.ones(len(signal), bool),
    }
    types = vote_types(data)
    counts = pd.DataFrame([types[np.asarray(chosen)].value_counts(sort=False) for chosen in metrics.values()])
    counts = counts.set_axis(counts.columns.tolist(), axis=1).reset_index(drop=True)
    total, known = counts.sum(axis=1), counts.drop(columns="unknown")
    table = pd.DataFrame(
        {"metric": list(metrics), "rollcalls": total, "percent_of_rollcalls": 100 * total / len(types)}
    )
    return table.join(100 * known.div(known.sum(axis=1), axis=0)).join(counts["unknown"])


def logit_table(
    run: Fit,
    groups: Mapping[str, Group],
    *,
    measures: pd.DataFrame | None = None,
    congress: int | None = None,
    among: Group | None = None,
    draws: int = 200,
) -> pd.DataFrame:
    """Table 2. A row per group and measure: a logit of membership on ideal point and that measure.

    ``groups`` maps a label to a group. ``measures`` is the result of ``rival_measures``, and the comparison
    is with the group's party. A group's logits share one sample, without ``circular`` seats.
    To predict an event, fit only the Congresses before it: ideal points and the walk draw on later votes.

    The measure ``loyalty_draws`` allows for the error in the scores, as ``regress`` does. Each member's
    probability is averaged over ``draws`` values of their loyalty, and ``draws=0`` leaves the row out.

    Parameters
    ----------
    run : Run
        From ``fit`` or ``open_run``.
    groups : dict
        A label for each group: identifiers, a table of them, or the name of a shipped group.
    measures : DataFrame, optional
        The result of ``rival_measures``, which is otherwise computed.
    congress : int, optional
        By default the last.
    among : list, DataFrame, path or str, optional
        Compare only with these legislators, such as those re-elected.
    draws : int
        Values of each member's loyalty, for the row ``loyalty_draws``. A run of your own model has no such
        row.

    Returns
    -------
    DataFrame

    Examples
    --------
    >>> import party_loyalty as pl
    >>> data = pl.simulate(40, 100, 2, signal_share=0.4).data
    >>> run = pl.fit(data, progress=False)
    >>> caucus = list(range(2, 40, 6))
    >>> table = pl.analysis.logit_table(run, {"Caucus": caucus})
    """
    seats, rivals = seats_with_rivals(run, measures)
    names = ["loyalty", *rivals]
    rows = []
    for label, group in groups.items():
        sample = group_sample(seats, group, names, congress=congress, among=among)
        outcome = sample["in_group"].to_numpy()
        models = {name: _logit_row(fit_logit(outcome, sample[["ideal_point", name]])) for name in names}
        if draws and run.method != "mode" and not run.own_model:
            models["loyalty_draws"] = _corrected_logit(run, sample, draws)
        rows += [{"group": label, "measure": name, **row} for name, row in models.items()]
    return pd.DataFrame(rows)


_TERMS = [
    ("intercept", "intercept_std_error", "intercept_p_value"),
    ("ideal_point", "ideal_point_std_error", "ideal_point_p_value"),
    ("coefficient", "std_error", "p_value"),
]


def _logit_row(logit: GroupLogit) -> dict[str, float]:
    statistics = asdict(logit)
    coefficients = statistics.pop("coefficients").to_numpy()
    return dict(zip(np.ravel(_TERMS[::-1]).tolist(), coefficients[::-1].ravel(), strict=True)) | statistics


def _corrected_logit(run: Fit, sample: pd.DataFrame, nodes: int) -> dict[str, float]:
    scores, outcome = run.scores, sample["in_group"].to_numpy()
    formula = Formula("in_group ~ ideal_point + loyalty", scores.columns)
    rows, members = join(sample, scores, formula.variables), [np.arange(len(sample))]
    found = fit_sample(formula, rows, scores, independent_sd(run), "logit", members, max(nodes, NODES))
    log_likelihood = np.log(np.where(outcome, found.fitted, 1 - found.fitted)).sum()
    coefficients = found.coefficients[["estimate", "std_error", "p_value"]]
    return _logit_row(summarise_logit(coefficients, outcome, found.fitted > 0.5, log_likelihood))


def gains_table(run: Fit, standard: Fit, *, top: int | None = 10) -> pd.DataFrame:
    """Table 3. The roll calls with the largest ``gain`` in votes classified correctly over ``standard``.

    Parameters
    ----------
    run : Run
        From ``fit`` or ``open_run``.
    standard : Run
        A fit of the same votes with ``prior="none"``.
    top : int or None
        How many roll calls; None gives all.

    Returns
    -------
    DataFrame

    Examples
    --------
    >>> import party_loyalty as pl
    >>> data = pl.simulate(40, 100, 2, signal_share=0.4).data
    >>> run = pl.fit(data, progress=False)
    >>> standard = pl.fit(data, "none", progress=False)
    >>> table = pl.analysis.gains_table(run, standard, top=3)
    >>> len(table)
    3
    """
    _check_same_votes(run, standard)
    data = run.data
    ours, theirs = rollcall_fit(data, run.estimates), rollcall_fit(standard.data, standard.estimates)
    signal = data["signal"].values
    stances = np.where(signal > 0, " yea", " nay")
    described = [name for name in ("date", "bill", "question", "description") if name in data]
    table = pd.DataFrame(
        {
            "congress": data["rollcall_congress"].values,
            **{name: data[name].values for name in ("rollnumber", *described)},
            "vote_type": vote_types(data),
            "positions": [
                ", ".join(
                    f"{party}{stance}"
                    for party, stance in zip(data["party"].values[taken], row[taken], strict=True)
                )
                for row, taken in zip(stances, signal != 0, strict=True)
            ],
            "yeas": ours["yeas"],
            "nays": ours["nays"],
            "correct_standard": theirs["correct"],
            "correct": ours["correct"],
            "gain": ours["correct"] - theirs["correct"],
        }
    )
    if {"bill", "description"} <= set(table):
        # An amendment has no description of its own, so it borrows one from another vote on its bill.
        own = table["description"].mask(table["description"] == "")
        bills = own.groupby([table["congress"], table["bill"].mask(table["bill"] == "")])
        table["description"] = own.fillna(bills.transform("last")).fillna("")
    return table.sort_values("gain", ascending=False, kind="stable", ignore_index=True)[:top]


def fit_table(run: Fit, standard: Fit) -> pd.DataFrame:
    """Table 4. The ``fit_statistics`` of ``standard`` and of ``run``, on the same votes.

    ``percent_correct_signalled`` is for the roll calls on which a party took a position. ``r`` correlates the
    two fits' ideal points, and ``r_PARTY`` does so within each of the two largest parties.

    Parameters
    ----------
    run : Run
        From ``fit`` or ``open_run``.
    standard : Run
        A fit of the same votes with ``prior="none"``.

    Returns
    -------
    DataFrame

    Examples
    --------
    >>> import party_loyalty as pl
    >>> data = pl.simulate(40, 100, 2, signal_share=0.4).data
    >>> run = pl.fit(data, progress=False)
    >>> standard = pl.fit(data, "none", progress=False)
    >>> table = pl.analysis.fit_table(run, standard)
    """
    _check_same_votes(run, standard)
    data = run.data
    signalled = np.isin(np.arange(data.sizes["rollcall"]), signalled_rollcalls(data))
    table = pd.DataFrame(
        {
            "prior": model.prior.kind,
            **fit_statistics(model),
            "percent_correct_signalled": fit_statistics(model, signalled)["percent_correct"],
        }
        for model in (standard, run)
    ).astype({"votes": int, "parameters": int})
    ours, theirs = (model.estimates["ideal_point"].to_series() for model in (run, standard))
    table["r"] = [np.nan, ours.corr(theirs)]
    for party in two_parties(data):
        members = np.unique(data["seat_legislator"].values[data["seat_party"].values == party])
        table[f"r_{party}"] = [np.nan, ours.loc[members].corr(theirs)]
    return table


def _check_same_votes(run: Fit, standard: Fit) -> None:
    if not all(run.data[name].equals(standard.data[name]) for name in ("vote", "seat_legislator")):
        raise ValueError("the two fits are of different votes, so they cannot be compared")
