"""Find members in a fit, and fetch their draws."""

import numpy as np
import pandas as pd
import xarray as xr
from scipy.special import ndtr

from party_loyalty.analysis.scores.fit import Fit
from party_loyalty.analysis.scores.keys import ABSENT, KEYS, describe_row, find_seats
from party_loyalty.analysis.scores.leaders import rankable
from party_loyalty.analysis.scores.majority import in_majority
from party_loyalty.data_prep.blocks import seat_legislators
from party_loyalty.data_prep.names import find_person

type Member = int | str


def find_member(data: xr.Dataset, member: Member) -> list[Member]:
    """The identifiers of one person, given an identifier or a name such as ``"Ron Paul"``.

    Case, accents and word order do not matter, and a word may be cut short. There is more than one identifier
    only if the source gave a new one to someone who changed party.

    Parameters
    ----------
    data : Dataset
        Votes and signals, from ``load_voteview``, ``load_votes`` or ``simulate``.
    member : int or str
        An identifier or a name.

    Returns
    -------
    list

    Examples
    --------
    >>> import party_loyalty as pl
    >>> data = pl.simulate(40, 100, 2, signal_share=0.4).data
    >>> pl.analysis.find_member(data, "member 12")
    [12]
    """
    return find_person(
        data[[name for name in ("name", "bioguide_id") if name in data]].to_dataframe(), member
    )


def scores_by_seat(run: Fit) -> pd.DataFrame:
    """A copy of ``run.scores`` indexed by seat and in that order, even if its owner has sorted it."""
    return run.scores.set_axis(pd.Index(find_seats(run.data, run.scores), name="seat")).sort_index()


def scored_seats(run: Fit, measures: pd.DataFrame | None = None, *, leaders: bool = False) -> pd.DataFrame:
    """The rows of ``run.scores`` that have a loyalty, indexed by seat, with any columns of ``measures``.

    Adds ``extremism``, the absolute ideal point, and ``in_majority``, true for each Congress's largest party.
    Leaders' ``circular`` scores are left out unless asked for.

    Parameters
    ----------
    run : Run
        From ``fit`` or ``open_run``.
    measures : DataFrame, optional
        Further columns, by ``congress, legislator, party``.
    leaders : bool
        Keep circular scores.

    Returns
    -------
    DataFrame

    Examples
    --------
    >>> import party_loyalty as pl
    >>> data = pl.simulate(40, 100, 2, signal_share=0.4).data
    >>> run = pl.fit(data, progress=False)
    >>> table = pl.analysis.scored_seats(run)
    >>> "extremism" in table
    True
    """
    table = scores_by_seat(run)
    if measures is not None:
        table = table.join(_by_seat(run.data, measures)[measures.columns.difference([*table, *KEYS])])
    table["in_majority"] = in_majority(run.data)[table.index]
    table["extremism"] = table["ideal_point"].abs()
    table = table.dropna(subset="loyalty") if leaders else rankable(table)
    if table.empty:
        raise ValueError("this fit has no loyalty scores; see the verdicts in its table of scores")
    return table


def _by_seat(data: xr.Dataset, measures: pd.DataFrame) -> pd.DataFrame:
    """``measures`` may cover more than the fit does."""
    seats = pd.Index(find_seats(data, measures, strict=False))
    if (seats == ABSENT).all():
        raise ValueError("no row of the measures is a seat of this fit")
    if (repeated := seats.duplicated() & (seats != ABSENT)).any():
        raise ValueError(f"the measures have more than one row for {describe_row(measures, repeated)}")
    return measures.set_axis(seats)[seats != ABSENT]


def loyalty_draws(run: Fit, seats: pd.DataFrame, limit: int | None = None) -> np.ndarray:
    """Draw by row of ``seats``: any table of scored seats with ``congress, legislator, party``.

    Its order and index do not matter. ``limit`` thins the draws evenly.

    Parameters
    ----------
    run : Run
        From ``fit`` or ``open_run``.
    seats : DataFrame
        The seats.
    limit : int, optional
        About how many draws to keep.

    Returns
    -------
    ndarray
        ``100 * Phi(delta)``, draws by seats.

    Examples
    --------
    >>> import party_loyalty as pl
    >>> data = pl.simulate(40, 100, 2, signal_share=0.4).data
    >>> run = pl.fit(data, progress=False)
    >>> found = pl.analysis.loyalty_draws(run, pl.analysis.scored_seats(run).head(3))
    >>> found.shape[1]
    3
    """
    return seat_loyalty_draws(run, find_scored_seats(run, seats), limit)


def find_scored_seats(run: Fit, seats: pd.DataFrame) -> np.ndarray:
    """``find_seats``, refusing a seat without a score, since even a withheld one has draws."""
    found = find_seats(run.data, seats)
    scores = scores_by_seat(run).loc[found]
    if (unscored := scores["loyalty"].isna().to_numpy()).any():
        raise ValueError(
            f"{unscored.sum():,} of {len(found):,} rows have no loyalty score, such as "
            f"{describe_row(seats, unscored)} ({scores['verdict'][unscored].iloc[0]}); leave them out"
        )
    return found


def seat_loyalty_draws(run: Fit, seats: np.ndarray, limit: int | None = None) -> np.ndarray:
    """``loyalty_draws`` of seats that have been found."""
    return 100 * ndtr(_draws(run, "delta", "seat", seats, limit))


def ideal_point_draws(run: Fit, seats: pd.DataFrame, limit: int | None = None) -> np.ndarray:
    """Like ``loyalty_draws``, and from the same draws."""
    members = run.data["legislator"].values[seat_legislators(run.data)[find_seats(run.data, seats)]]
    return _draws(run, "ideal_point", "legislator", members, limit)


def _draws(run: Fit, name: str, dim: str, labels: np.ndarray, limit: int | None) -> np.ndarray:
    draws = run.draws[name]
    every = -(-draws.sizes["chain"] * draws.sizes["draw"] // limit) if limit else 1
    return np.concatenate(draws[:, ::every].sel({dim: labels}).values, dtype=float)


def interval(draws: np.ndarray) -> np.ndarray:
    """The two ends of the central 95% interval over the first axis."""
    return np.quantile(draws, [0.025, 0.975], axis=0)
