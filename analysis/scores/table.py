"""The tables of scores by seat and of estimates by roll call."""

import numpy as np
import pandas as pd
import xarray as xr
from scipy.special import ndtr

from party_loyalty.analysis.scores.keys import CAUCUS
from party_loyalty.analysis.scores.leaders import leader_flags
from party_loyalty.analysis.scores.record import voting_record
from party_loyalty.data_prep.blocks import seat_legislators
from party_loyalty.models.priors.settings import Prior

LOYALTY_COLUMNS = ["delta", "delta_sd", "loyalty", "loyalty_low", "loyalty_high"]
_NEAR_FIFTY = 5  # points; a score this close to 50 claims too little to need a warning


def score_table(
    data: xr.Dataset,
    estimates: xr.Dataset,
    draws: xr.Dataset | None,
    identification: pd.DataFrame | None,
    prior: Prior,
) -> pd.DataFrame:
    """Loyalty is ``100 * Phi(delta)``, averaged over ``draws``, with a 95% interval. A mode has no draws."""
    person, walk = seat_legislators(data), prior.kind == "random-walk"
    table = pd.DataFrame(
        {
            "congress": data["seat_congress"].values,
            "legislator": data["seat_legislator"].values,
            "name": data["name"].values[person],
            "party": data["seat_party"].values,
            "ideal_point": estimates["ideal_point"].values[person],
            "ideal_point_sd": np.nan if draws is None else _sd(draws["ideal_point"].values)[person],
        }
    )
    table = table.join(_loyalty(estimates, draws).reindex(columns=LOYALTY_COLUMNS).astype(float))
    record = voting_record(data, estimates, prior.tau_median)
    table = table.join(record[["signal_votes", "defections", "expected_defections"]])
    table["verdict"] = np.select(
        [table["delta"].isna(), table["loyalty_low"] > 50, table["loyalty_high"] < 50],
        ["no_signal", "loyalist", "rebel"],
        "" if draws is None else "unclear",
    )
    has_other_terms = table.groupby(["legislator", "party"])["delta"].transform("count") > 1
    if identification is not None:
        refused = identification.loc[~identification["supported"].astype(bool), CAUCUS]
        hidden = pd.MultiIndex.from_frame(table[CAUCUS]).isin(pd.MultiIndex.from_frame(refused))
        hidden &= table["delta"].notna().to_numpy()
        table.loc[hidden, "verdict"] = "not_identified"
        table.loc[hidden, [*LOYALTY_COLUMNS, "expected_defections"]] = np.nan
    stands_out = (table["loyalty"] - 50).abs() >= _NEAR_FIFTY
    table["leans_on_other_terms"] = has_other_terms & stands_out & record["under_half"] & walk

    table["is_leader"] = data["is_leader"].values
    linked = prior.kind not in ("independent", "none")  # a user's own prior may link terms as the walk does
    table = table.join(leader_flags(table.join(record["evidence"]), walk=linked)).join(record["evidence"])
    if "term" in data:
        table["term"] = table["congress"].map(data["term"].to_series())
    return table.assign(**member_facts(data))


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
    """``cutpoint`` is the ratio of the estimates of alpha and beta, since a ratio of draws has no mean."""
    described = ["rollnumber", "session", "clerk_rollnumber", "date", "bill", "question", "description"]
    table = pd.DataFrame(
        {"congress": data["rollcall_congress"].values}
        | {name: data[name].values for name in described if name in data}
        | {name: estimates[name].values for name in ("alpha", "beta")}
    )
    table["cutpoint"] = table["alpha"] / table["beta"]
    return table.join(data["signal"].to_pandas().add_prefix("signal_").reset_index(drop=True))


def _sd(draws: np.ndarray) -> np.ndarray:
    return draws.std(axis=(0, 1), ddof=1, dtype=np.float64)


def _loyalty(estimates: xr.Dataset, draws: xr.Dataset | None) -> pd.DataFrame:
    if "delta" not in estimates:
        return pd.DataFrame()
    table = pd.DataFrame({"delta": estimates["delta"].values}, estimates["seat"].values)
    if draws is None:
        return table.assign(loyalty=100 * ndtr(table["delta"]))
    columns = []
    for part in np.array_split(draws["delta"].values, 1 + len(table) // 500, axis=2):
        loyalty = 100 * ndtr(np.ascontiguousarray(part.reshape(-1, part.shape[2]).T, np.float64))
        columns.append([_sd(part), loyalty.mean(axis=1), *np.quantile(loyalty, [0.025, 0.975], axis=1)])
    return table.assign(**dict(zip(LOYALTY_COLUMNS[1:], np.concatenate(columns, axis=1), strict=True)))
