"""The statistics of each fit. The real speeches and the placebos go through the same functions."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from party_loyalty.analysis.placebo.designs import DESIGNS
from party_loyalty.analysis.placebo.experiment import Replicate
from party_loyalty.analysis.scores.logit import group_logit, ideal_point_columns

CAUCUS = ["congress", "party"]
# The tail in which each statistic lies if the real speeches are special.
TAILS = {"mean_correlation": "low", "spread": "high", "gain": "high", "group_aic": "low"}


@dataclass(frozen=True)
class NamedGroup:
    """Members to predict, by identifier. ``among`` limits those with whom they are compared."""

    name: str
    members: list[str]
    among: list[str] | None = None


@dataclass(frozen=True)
class Measured:
    """``seats`` has ``delta`` and ``loyalty``, empty for a seat that heard none of this fit's signals."""

    statistics: dict[str, float]
    averages: pd.Series  # of the paper's uncentred loyalty, by Congress and party
    seats: pd.DataFrame
    deviations: np.ndarray  # of delta from the average of its party and Congress
    drift: float
    redirected: int  # signals that point the other way from the run's


def measure(
    fit: Replicate, seats: pd.DataFrame, real_signal: np.ndarray, group: NamedGroup | None
) -> Measured:
    """``seats`` is the run's ``scored_seats``. One with no delta in this fit counts as its party's mean."""
    scores = pd.DataFrame({"delta": fit.delta, "loyalty": fit.loyalty}, dtype=float).loc[seats.index]
    caucuses = [seats[name] for name in CAUCUS]
    means = scores.groupby(caucuses).transform("mean").fillna({"delta": 0, "loyalty": 50})
    filled = scores.fillna(means)
    deviations = (filled["delta"] - means["delta"]).to_numpy()
    statistics = {"spread": deviations.std(), "gain": fit.gain}
    if group:
        own = zip(ideal_point_columns(seats), np.atleast_2d(fit.ideal_point)[:, seats.index], strict=True)
        table = seats.assign(loyalty=filled["loyalty"], **dict(own))
        statistics["group_aic"] = group_logit(table, group.members, among=group.among).aic
    statistics["overlap"] = (fit.signal[real_signal != 0] != 0).mean()
    statistics["seconds"] = fit.seconds
    uncentred = pd.Series(fit.uncentred, dtype=float, name="loyalty").loc[seats.index]
    redirected = int(np.count_nonzero(fit.signal * real_signal < 0))
    return Measured(statistics, uncentred.groupby(caucuses).mean(), scores, deviations, fit.drift, redirected)


def measure_names(design: str, group: NamedGroup | None) -> list[str]:
    return [*DESIGNS[design].statistics, *(["group_aic"] if group else []), "overlap", "seconds"]


def unit_rows(deviations: np.ndarray) -> np.ndarray:
    """Rows whose products are the fits' correlations within parties and Congresses."""
    return deviations / np.maximum(np.linalg.norm(deviations, axis=-1, keepdims=True), 1e-12)


def mean_correlations(deviations: np.ndarray) -> np.ndarray:
    """Each row's mean correlation with all the others, without forming every pair."""
    units = unit_rows(deviations)
    return (units * (units.sum(axis=0) - units)).sum(axis=1) / (len(units) - 1)


def p_value(real: float, placebos: np.ndarray, tail: str, failed: int = 0) -> float:
    """``(1 + k) / (1 + n)``, where k placebos are at least as extreme. Ties and failures count towards k.

    ``tail`` is ``"low"``, ``"high"`` or ``"both"``: the distance from the mean of all the fits.
    """
    values = np.append(real, placebos)
    extremity = {"low": -values, "high": values, "both": np.abs(values - np.nanmean(values))}[tail]
    milder = int(np.count_nonzero(extremity[1:] < extremity[0]))
    return (len(values) + failed - milder) / (len(values) + failed)
