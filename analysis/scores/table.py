"""The tables of scores by seat and of estimates by roll call."""

import numpy as np
import pandas as pd
import xarray as xr
from scipy.special import ndtr

LOYALTY_COLUMNS = ["delta", "delta_sd", "loyalty", "loyalty_low", "loyalty_high"]
_CAUCUS = 10  # fewer members can all lie on one side by chance


def score_table(
    data: xr.Dataset, estimates: xr.Dataset, draws: xr.Dataset | None, identification: pd.DataFrame | None
) -> pd.DataFrame:
    """Loyalty is ``100 * Phi(delta)``, averaged over ``draws``, with a 95% interval. A mode has no draws."""
    person = data.indexes["legislator"].get_indexer(data["seat_legislator"].values)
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
    table["signal_votes"], evidence = _signals_heard(data)

    verdict = np.select(
        [table["delta"].isna(), table["loyalty_low"] > 50, table["loyalty_high"] < 50],
        ["no_signal", "loyalist", "rebel"],
        "" if draws is None else "unclear",
    )
    table = table.assign(verdict=verdict, is_leader=data["is_leader"].values, evidence=evidence)
    if identification is not None:
        refused = identification.loc[~identification["supported"].astype(bool), ["congress", "party"]]
        hidden = pd.MultiIndex.from_frame(table[["congress", "party"]]).isin(
            pd.MultiIndex.from_frame(refused)
        )
        table.loc[hidden & table["delta"].notna(), "verdict"] = "not_identified"
        table.loc[hidden, LOYALTY_COLUMNS] = np.nan
    return table.assign(
        **{name: data[name].values[person] for name in ("bioguide_id", "state") if name in data}
    )


def rankable(scores: pd.DataFrame) -> pd.DataFrame:
    """The seats that have a score, without the leaders, whose own scores are circular."""
    return scores[scores["loyalty"].notna() & ~scores["is_leader"]]


def ends(ordered: pd.DataFrame, shown: int) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The first and last ``shown`` members of sorted scores, each end from its own half, outermost first."""
    halves = ordered[: len(ordered) // 2], ordered[len(ordered) // 2 :][::-1]
    low, high = (half.drop_duplicates("legislator").head(shown) for half in halves)
    return low, high


def one_sided(ranked: pd.DataFrame) -> dict[str, list[int]]:
    """By party, the Congresses in which nine in ten scores lie on one side of 50."""
    above = (ranked["loyalty"] > 50).groupby([ranked["party"], ranked["congress"]]).agg(["mean", "size"])
    found = above[(above["size"] >= _CAUCUS) & ~above["mean"].between(0.1, 0.9, inclusive="neither")]
    return {str(party): rows["congress"].tolist() for party, rows in found.reset_index().groupby("party")}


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


def _signals_heard(data: xr.Dataset) -> tuple[np.ndarray, np.ndarray]:
    """Each seat's number of votes on its party's signals, and their kinds of evidence, commonest first."""
    counts, kinds = np.zeros(data.sizes["seat"], int), np.full(data.sizes["seat"], "", object)
    seats = data[["seat_congress", "seat_party"]].to_dataframe().groupby(["seat_congress", "seat_party"])
    for (congress, party), members in seats.indices.items():
        side = data.indexes["party"].get_loc(party)
        rows = (data["rollcall_congress"].values == congress) & (data["signal"].values[:, side] != 0)
        columns = members - np.searchsorted(data["seat_congress"].values, congress)
        counts[members] = np.count_nonzero(data["vote"].values[rows][:, columns], axis=0)
        kinds[members] = "+".join(pd.Series(data["evidence"].values[rows, side]).value_counts().index)
    return counts, np.where(counts > 0, kinds, "")
