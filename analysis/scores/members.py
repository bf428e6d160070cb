"""Find members in a fit, and fetch their draws."""

import numpy as np
import pandas as pd
import xarray as xr
from scipy.special import ndtr

from party_loyalty.analysis.scores.fit import Fit
from party_loyalty.analysis.scores.table import rankable
from party_loyalty.data_prep.names import find_person

type Member = int | str


def find_member(data: xr.Dataset, member: Member) -> list[Member]:
    """The identifiers of one person, given an identifier or a name such as ``"Ron Paul"``.

    Case, accents and word order do not matter, and a word may be cut short. There is more than one identifier
    only if the source gave a new one to someone who changed party.
    """
    return find_person(
        data[[name for name in ("name", "bioguide_id") if name in data]].to_dataframe(), member
    )


def scored_seats(run: Fit, measures: pd.DataFrame | None = None, *, leaders: bool = False) -> pd.DataFrame:
    """The rows of ``run.scores`` that have a loyalty, indexed by seat, with any columns of ``measures``.

    Adds ``extremism``, the absolute ideal point, and ``in_majority``, true for each Congress's largest party.
    Leaders are left out unless asked for, since their scores are circular.
    """
    table, keys = run.scores.copy(), ["congress", "legislator", "party"]
    if measures is not None:
        added = measures[[*keys, *measures.columns.difference(table.columns)]]
        table = table.merge(added, how="left", validate="one_to_one")
    largest = pd.crosstab(table["congress"], table["party"]).idxmax(axis=1)
    table["in_majority"] = table["party"] == table["congress"].map(largest)
    table["extremism"] = table["ideal_point"].abs()
    table = table.dropna(subset="loyalty") if leaders else rankable(table)
    if table.empty:
        raise ValueError("this fit has no loyalty scores; see the verdicts in its table of scores")
    return table.rename_axis("seat")


def loyalty_draws(run: Fit, seats: pd.DataFrame, limit: int | None = None) -> np.ndarray:
    """Draw by row of ``seats``, which is part of ``scored_seats``. ``limit`` thins the draws evenly."""
    return 100 * ndtr(_draws(run, "delta", "seat", seats.index.to_numpy(), limit))


def ideal_point_draws(run: Fit, seats: pd.DataFrame, limit: int | None = None) -> np.ndarray:
    """Like ``loyalty_draws``, and from the same draws."""
    return _draws(run, "ideal_point", "legislator", seats["legislator"].to_numpy(), limit)


def _draws(run: Fit, name: str, dim: str, labels: np.ndarray, limit: int | None) -> np.ndarray:
    draws = run.draws[name]
    every = -(-draws.sizes["chain"] * draws.sizes["draw"] // limit) if limit else 1
    return draws[:, ::every].sel({dim: labels}).values.reshape(-1, len(labels)).astype(float)


def interval(draws: np.ndarray) -> np.ndarray:
    """The two ends of the central 95% interval over the first axis."""
    return np.quantile(draws, [0.025, 0.975], axis=0)
