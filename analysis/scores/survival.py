"""How much of the scores rests on the number of dimensions: the same votes, with one more."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
import xarray as xr
from scipy.special import ndtri

from party_loyalty.analysis.naming import principal_name
from party_loyalty.analysis.scores.fit import Fit
from party_loyalty.analysis.scores.keys import CAUCUS
from party_loyalty.analysis.scores.leaders import rankable
from party_loyalty.analysis.scores.members import scores_by_seat
from party_loyalty.data_prep.blocks import principals
from party_loyalty.models.posterior.levels import MIN_CAUCUS
from party_loyalty.models.priors.settings import MAX_DIMENSIONS
from party_loyalty.models.sampler.widening import one_more_dimension

# Half of the variance in common, and half of the spread. benchmarks/survival.py tries them on simulations.
LEAST_CORRELATION, LEAST_SPREAD = 0.7, 0.5
OUTCOMES = {True: "mostly survive", False: "mostly do not"}
COLUMNS = [
    *("principal", *CAUCUS, "scored", "correlation", "spread"),
    *("verdicts", "surviving_verdicts", "survives", "outcome"),
]
_SIDES = {"rebel": -1, "loyalist": 1}


def obstacle(run: Fit) -> str | None:
    """Why the scores of this fit cannot be tried under one more dimension, if so."""
    if run.own_model:
        return "this run is of your own model; give that one more dimension and compare the scores"
    if run.prior.dimensions >= MAX_DIMENSIONS:
        return f"this run has {MAX_DIMENSIONS} dimensions, the most that a fit can have"
    if run.scores.filter(regex="(^|_)delta$").isna().all(axis=None):
        return "this run has no loyalty scores"
    return None


def survival_table(run: Fit) -> pd.DataFrame:
    """A row per principal, Congress and party with ranked scores, against a mode with one more dimension.

    ``correlation`` is that of the two deltas, and ``spread`` the new sd over the old. A verdict survives if
    the new 95% interval excludes 50 on the same side. The scores mostly survive if both the correlation and
    the spread reach their limits.
    """
    if reason := obstacle(run):
        raise ValueError(f"survival under one more dimension cannot be checked: {reason}")
    wider = one_more_dimension(run.data, run.prior, run.estimates)
    rows = [row for principal in principals(run.data) for row in _caucuses(run, wider, principal.prefix)]
    return pd.DataFrame(rows, columns=COLUMNS)


def _caucuses(run: Fit, wider: xr.Dataset, prefix: str) -> Iterator[tuple]:
    if f"{prefix}delta" not in wider:
        return
    name = principal_name(prefix)
    seats = rankable(scores_by_seat(run, name))
    delta, sd = (
        wider[prefix + part].sel({f"{prefix}seat": seats.index.to_numpy()}).values
        for part in ("delta", "delta_sd")
    )
    side = seats["verdict"].map(_SIDES).astype(float)
    yield from _compare(name, seats.assign(wider=delta, upheld=side * delta > ndtri(0.975) * sd))


def published_survival(scores: pd.DataFrame) -> pd.DataFrame:
    """``survival_table`` for one chamber's published scores, wherever they have a ``two_dim_loyalty``."""
    seats = rankable(scores).reindex(
        columns=[*CAUCUS, "loyalty", "verdict", "two_dim_loyalty", "two_dim_verdict"]
    )
    seats = seats.dropna(subset="two_dim_loyalty")
    # The table has no two-dimensional delta, so both come from loyalties, which may round to 0 or 100.
    delta, wider = ndtri(seats[["loyalty", "two_dim_loyalty"]].clip(1e-3, 100 - 1e-3).to_numpy(float).T / 100)
    upheld = seats["verdict"].isin(_SIDES) & (seats["verdict"] == seats["two_dim_verdict"])
    return pd.DataFrame(
        _compare(principal_name(""), seats.assign(delta=delta, wider=wider, upheld=upheld)), columns=COLUMNS
    )


def overall_outcome(rows: pd.DataFrame) -> str:
    """What rows of ``survival_table`` say together of "the scores"."""
    if rows["survives"].all():
        return OUTCOMES[True]
    return "survive only in part" if rows["survives"].any() else "mostly do not survive"


def _compare(name: str, seats: pd.DataFrame) -> Iterator[tuple]:
    """Each seat has a ``delta``, a ``wider`` one, a ``verdict``, and whether that is ``upheld``."""
    seats = seats.assign(judged=seats["verdict"].isin(_SIDES))
    for keys, caucus in seats.groupby(CAUCUS):
        if len(caucus) >= MIN_CAUCUS:
            correlation = np.corrcoef(caucus["delta"], caucus["wider"])[0, 1]
            spread = caucus["wider"].std() / caucus["delta"].std()
            survives = bool(correlation >= LEAST_CORRELATION and spread >= LEAST_SPREAD)
            counts = caucus[["judged", "upheld"]].sum()
            yield name, *keys, len(caucus), correlation, spread, *counts, survives, OUTCOMES[survives]
