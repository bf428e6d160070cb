"""The tables of scores by seat and of estimates by roll call."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
import xarray as xr
from scipy.special import ndtr

from party_loyalty.analysis.scores.identification import withheld_seats
from party_loyalty.analysis.scores.keys import seat_keys
from party_loyalty.analysis.scores.leaders import leader_flags
from party_loyalty.analysis.scores.record import voting_record
from party_loyalty.data_prep.blocks import Principal, principals, seat_legislators
from party_loyalty.models.posterior.predictor import at_seats, dimension_ends
from party_loyalty.models.priors.settings import Prior

LOYALTY_COLUMNS = ["delta", "delta_sd", "loyalty", "loyalty_low", "loyalty_high"]
# Each principal has these, with its prefix in front.
PRINCIPAL_COLUMNS = [
    *LOYALTY_COLUMNS,
    *("signal_votes", "defections", "expected_defections", "verdict", "leans_on_other_terms"),
    *("circular", "evidence"),
]
_NEAR_FIFTY = 5  # points; a score this close to 50 claims too little to need a warning


def score_table(
    data: xr.Dataset,
    estimates: xr.Dataset,
    draws: xr.Dataset | None,
    identifications: Mapping[str, pd.DataFrame] | None,
    prior: Prior,
) -> pd.DataFrame:
    """Loyalty is ``100 * Phi(delta)``, averaged over ``draws``, with a 95% interval. A mode has no draws."""
    table = seat_keys(data)
    table.insert(2, "name", data["name"].values[seat_legislators(data)])
    for name in (f"ideal_point{end}" for end in dimension_ends(estimates)):
        sd = np.nan if draws is None else at_seats(data, estimates[name].copy(data=_sd(draws[name].values)))
        table[name], table[f"{name}_sd"] = at_seats(data, estimates[name]), sd
    for principal in principals(data):
        prefix = principal.prefix
        own = _principal_scores(data, estimates, draws, principal, (identifications or {}).get(prefix), prior)
        table = table.join(own[PRINCIPAL_COLUMNS].add_prefix(prefix) if prefix else own)
    if "term" in data:
        table["term"] = table["congress"].map(data["term"].to_series())
    return table.assign(**member_facts(data))


def principal_scores(scores: pd.DataFrame, prefix: str) -> pd.DataFrame:
    """``scores`` with one principal's columns under the plain names, such as ``loyalty`` and ``verdict``."""
    return scores.assign(**{name: scores[prefix + name] for name in PRINCIPAL_COLUMNS}) if prefix else scores


def _principal_scores(
    data: xr.Dataset,
    estimates: xr.Dataset,
    draws: xr.Dataset | None,
    principal: Principal,
    identification: pd.DataFrame | None,
    prior: Prior,
) -> pd.DataFrame:
    keys, record = seat_keys(data), voting_record(data, estimates, principal, prior.tau_median)
    table = _loyalty(estimates, draws, principal.prefix)
    table = table.reindex(index=keys.index, columns=LOYALTY_COLUMNS).astype(float)
    table = table.join(record[["signal_votes", "defections", "expected_defections"]])
    table["verdict"] = np.select(
        [table["delta"].isna(), table["loyalty_low"] > 50, table["loyalty_high"] < 50],
        ["no_signal", "loyalist", "rebel"],
        "" if draws is None else "unclear",
    )
    has_other_terms = table["delta"].groupby([keys["legislator"], keys["party"]]).transform("count") > 1
    if identification is not None:
        hidden = withheld_seats(data, identification) & table["delta"].notna().to_numpy()
        table.loc[hidden, "verdict"] = "not_identified"
        table.loc[hidden, [*LOYALTY_COLUMNS, "expected_defections"]] = np.nan
    stands_out, walk = (table["loyalty"] - 50).abs() >= _NEAR_FIFTY, prior.kind == "random-walk"
    table["leans_on_other_terms"] = has_other_terms & stands_out & record["under_half"] & walk

    table["is_leader"] = data["is_leader"].values
    linked = prior.kind not in ("independent", "none")  # a user's own prior may link terms as the walk does
    flags = leader_flags(keys.join([table["is_leader"], record["evidence"]]), walk=linked)
    return table.join([flags, record["evidence"]])


def member_facts(data: xr.Dataset) -> dict[str, np.ndarray]:
    """Each seat's ``bioguide_id`` and ``state``, where known. The state is that of its own Congress."""
    person = seat_legislators(data)
    facts = {name: data[name].values[person] for name in ("bioguide_id", "state") if name in data}
    return facts | ({"state": data["seat_state"].values} if "seat_state" in data else {})


def ends(ordered: pd.DataFrame, shown: int) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The first and last ``shown`` members of sorted scores, each end from its own half, outermost first."""
    halves = ordered[: len(ordered) // 2], ordered[len(ordered) // 2 :][::-1]
    low, high = (half.drop_duplicates("legislator").head(shown) for half in halves)
    return low, high


def rollcall_table(data: xr.Dataset, estimates: xr.Dataset) -> pd.DataFrame:
    """``cutpoint`` is the ratio of the estimates of alpha and beta, since a ratio of draws has no mean.

    With several dimensions it is where the cutting line crosses the first, for a member at 0 on the others.
    """
    described = ["rollnumber", "session", "clerk_rollnumber", "date", "bill", "question", "description"]
    table = pd.DataFrame(
        {"congress": data["rollcall_congress"].values}
        | {name: data[name].values for name in described if name in data}
        | {
            name: estimates[name].values
            for name in ["alpha", *(f"beta{end}" for end in dimension_ends(estimates))]
        }
    )
    table["cutpoint"] = table["alpha"] / table["beta"]
    for prefix in (principal.prefix for principal in principals(data)):
        signals = pd.DataFrame(data[f"{prefix}signal"].to_pandas()).reset_index(drop=True)
        table = table.join(
            (signals.loc[:, signals.any()] if prefix else signals).add_prefix(f"{prefix}signal_")
        )
    return table


def _sd(draws: np.ndarray) -> np.ndarray:
    return draws.std(axis=(0, 1), ddof=1, dtype=np.float64)


def _loyalty(estimates: xr.Dataset, draws: xr.Dataset | None, prefix: str) -> pd.DataFrame:
    if (name := f"{prefix}delta") not in estimates:
        return pd.DataFrame()
    table = pd.DataFrame({"delta": estimates[name].values}, estimates[f"{prefix}seat"].values)
    if draws is None:
        return table.assign(loyalty=100 * ndtr(table["delta"]))
    columns = []
    for part in np.array_split(draws[name].values, 1 + len(table) // 500, axis=2):
        loyalty = 100 * ndtr(np.ascontiguousarray(part.reshape(-1, part.shape[2]).T, np.float64))
        columns.append([_sd(part), loyalty.mean(axis=1), *np.quantile(loyalty, [0.025, 0.975], axis=1)])
    return table.assign(**dict(zip(LOYALTY_COLUMNS[1:], np.concatenate(columns, axis=1), strict=True)))
