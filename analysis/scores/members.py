"""Find members in a fit, and fetch their draws."""

import numpy as np
import pandas as pd
import xarray as xr
from scipy.special import ndtr

from party_loyalty.analysis.naming import principal_prefix
from party_loyalty.analysis.scores.fit import Fit
from party_loyalty.analysis.scores.keys import ABSENT, KEYS, describe_row, find_seats
from party_loyalty.analysis.scores.leaders import rankable
from party_loyalty.analysis.scores.majority import in_majority
from party_loyalty.analysis.scores.table import principal_scores
from party_loyalty.data_prep.blocks import seat_legislators
from party_loyalty.data_prep.names import find_person
from party_loyalty.models.posterior.predictor import dimension_ends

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


def scores_by_seat(run: Fit, principal: str | None = None) -> pd.DataFrame:
    """A copy of ``run.scores`` indexed by seat and in that order, even if its owner has sorted it.

    The columns of ``principal`` take the place of the first one's.
    """
    scores = principal_scores(run.scores, principal_prefix(run.data, principal))
    return scores.set_axis(pd.Index(find_seats(run.data, scores), name="seat")).sort_index()


def scored_seats(
    run: Fit, measures: pd.DataFrame | None = None, *, leaders: bool = False, principal: str | None = None
) -> pd.DataFrame:
    """The rows of ``run.scores`` that have a loyalty, indexed by seat, with any columns of ``measures``.

    Adds ``extremism``, the absolute ideal point on the first dimension, and ``in_majority``, true for each
    Congress's largest party. Leaders' ``circular`` scores are left out unless asked for. With ``principal``,
    ``loyalty``, ``verdict`` and the like are that one's.

    Parameters
    ----------
    run : Run
        From ``fit`` or ``open_run``.
    measures : DataFrame, optional
        Further columns, by ``congress, legislator, party``.
    leaders : bool
        Keep circular scores.
    principal : str, optional
        The name of a further principal; by default the first.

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
    table = scores_by_seat(run, principal)
    if measures is not None:
        table = table.join(_by_seat(run.data, measures)[measures.columns.difference([*table, *KEYS])])
    table["in_majority"] = in_majority(run.data)[table.index]
    table["extremism"] = table["ideal_point"].abs()
    table = table.dropna(subset="loyalty") if leaders else rankable(table)
    if table.empty:
        whose = f" for {principal}" if principal else ""
        raise ValueError(f"this fit has no loyalty scores{whose}; see the verdicts in its table of scores")
    return table


def _by_seat(data: xr.Dataset, measures: pd.DataFrame) -> pd.DataFrame:
    """``measures`` may cover more than the fit does."""
    seats = pd.Index(find_seats(data, measures, strict=False))
    if (seats == ABSENT).all():
        raise ValueError("no row of the measures is a seat of this fit")
    if (repeated := seats.duplicated() & (seats != ABSENT)).any():
        raise ValueError(f"the measures have more than one row for {describe_row(measures, repeated)}")
    return measures.set_axis(seats)[seats != ABSENT]


def loyalty_draws(
    run: Fit, seats: pd.DataFrame, limit: int | None = None, *, principal: str | None = None
) -> np.ndarray:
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
    principal : str, optional
        The name of a further principal; by default the first.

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
    return seat_loyalty_draws(run, find_scored_seats(run, seats, principal), principal, limit)


def find_scored_seats(run: Fit, seats: pd.DataFrame, principal: str | None = None) -> np.ndarray:
    """``find_seats``, refusing a seat without a score, since even a withheld one has draws."""
    found = find_seats(run.data, seats)
    scores = scores_by_seat(run, principal).loc[found]
    if (unscored := scores["loyalty"].isna().to_numpy()).any():
        raise ValueError(
            f"{unscored.sum():,} of {len(found):,} rows have no loyalty score, such as "
            f"{describe_row(seats, unscored)} ({scores['verdict'][unscored].iloc[0]}); leave them out"
        )
    return found


def seat_loyalty_draws(
    run: Fit, seats: np.ndarray, principal: str | None = None, limit: int | None = None
) -> np.ndarray:
    """``loyalty_draws`` of seats that have been found."""
    return 100 * ndtr(_draws(run, principal_prefix(run.data, principal) + "delta", seats, limit))


def ideal_point_column(run: Fit, dimension: int) -> str:
    """The name of a dimension, counted from 1, in the scores and the draws."""
    ends = dict(enumerate(dimension_ends(run.estimates), 1))
    if dimension not in ends:
        raise ValueError(f"there is no dimension {dimension!r}; this fit has {len(ends)}")
    return f"ideal_point{ends[dimension]}"


def ideal_point_draws(
    run: Fit, seats: pd.DataFrame, limit: int | None = None, *, dimension: int = 1
) -> np.ndarray:
    """Like ``loyalty_draws``, and from the same draws."""
    return _draws(run, ideal_point_column(run, dimension), find_seats(run.data, seats), limit)


def _draws(run: Fit, name: str, seats: np.ndarray, limit: int | None) -> np.ndarray:
    """Ideal points that do not drift are the only draws that are kept by legislator, and not by seat."""
    draws = run.draws[name]
    unit, every = draws.dims[-1], -(-draws.sizes["chain"] * draws.sizes["draw"] // limit) if limit else 1
    labels = (
        run.data["legislator"].values[seat_legislators(run.data)[seats]] if unit == "legislator" else seats
    )
    return np.concatenate(draws[:, ::every].sel({unit: labels}).values, dtype=float)


def interval(draws: np.ndarray) -> np.ndarray:
    """The two ends of the central 95% interval over the first axis."""
    return np.quantile(draws, [0.025, 0.975], axis=0)
