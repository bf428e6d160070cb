"""The real fit beside their placebos."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from party_loyalty.analysis.placebo.designs import DESIGNS, PlaceboDesign
from party_loyalty.analysis.placebo.experiment import REAL
from party_loyalty.analysis.placebo.statistics import CAUCUS, TAILS, Measured, mean_correlations, p_value
from party_loyalty.analysis.scores.members import interval
from party_loyalty.analysis.unconverged import warn_caller

LEVEL = 0.05
TABLES = ("fits", "averages", "seats")
UNCONVERGED_RUN = "the run itself did not converge, so fit it again first"
STATISTIC_NAMES = {
    "mean_correlation": "Mean correlation with the other fits",
    "spread": "Spread of delta",
    "gain": "Gain in log-likelihood",
    "group_aic": "AIC for the group",
}


@dataclass(eq=False, repr=False)
class Placebo:
    """A finished batch: read ``summary()`` and ``tests``. Replicate 0 has the real speeches.

    Attributes
    ----------
    design : str
        How the placebos were drawn.
    full : bool
        Whether the refits were complete.
    seed : int
        Of the random numbers.
    group : str or None
        The name of the group that was tested.
    fits : DataFrame
        A row of statistics for each fit.
    averages : DataFrame
        ``replicate, congress, party, loyalty``, where loyalty is the paper's, with the party's level in it.
    seats : DataFrame
        Each seat's real delta among its own placebos.
    failed : dict
        The cause for each replicate that failed.
    doubts : list of str
        Reasons to withhold the verdict.
    redirected : int
        The real positions that the placebos' rule turned round.
    format_version : int
        That of the run folder.
    kept : list of str
        The further principals, which stay in the model of every fit.

    Examples
    --------
    >>> import party_loyalty as pl
    >>> data = pl.simulate(40, 100, 2, signal_share=0.4).data
    >>> run = pl.fit(data, progress=False)
    >>> batch = pl.placebo(run, 3, cores=1, progress=False)
    >>> batch.tests.index.tolist()
    ['mean_correlation', 'spread', 'gain']
    """

    design: str
    full: bool
    seed: int
    group: str | None
    fits: pd.DataFrame
    averages: pd.DataFrame
    seats: pd.DataFrame
    failed: dict[int, str]
    doubts: list[str] = field(default_factory=list)
    redirected: int = 0
    format_version: int = 2
    kept: list[str] = field(default_factory=list)

    def __repr__(self) -> str:
        return (
            f"<Placebo: {self.design} design, {len(self.replicates)} replicates, {len(self.failed)} failed>"
        )

    @property
    def plan(self) -> PlaceboDesign:
        return DESIGNS[self.design]

    @property
    def method(self) -> str:
        return "full refits" if self.full else self.plan.quick_method

    @property
    def replicates(self) -> pd.DataFrame:
        """A row per placebo, as in ``replicates.csv``."""
        return self.fits[self.fits["replicate"] != REAL].reset_index(drop=True)

    @property
    def placebo_averages(self) -> pd.DataFrame:
        """``averages`` without the real speeches: the band of ``plot_party_averages``."""
        return self.averages[self.averages["replicate"] != REAL].reset_index(drop=True)

    @property
    def tests(self) -> pd.DataFrame:
        """A row per statistic: ``real``, the placebos' mean, sd and central 95%, ``tail`` and ``p_value``."""
        fits = self.fits.set_index("replicate")
        rows = {name: self._test(fits[name], tail) for name, tail in TAILS.items() if name in fits}
        return pd.DataFrame.from_dict(rows, orient="index").rename_axis("statistic")

    @property
    def party_tests(self) -> pd.DataFrame:
        """The same for each party's mean loyalty in each Congress, with two-sided p-values."""
        caucuses = self.averages.set_index("replicate").groupby(CAUCUS)["loyalty"]
        rows = [dict(zip(CAUCUS, key, strict=True)) | self._test(values, "both") for key, values in caucuses]
        return pd.DataFrame(rows)

    @property
    def p_value(self) -> float:
        """One test of the design's statistics together, without the AIC, so that it needs no group.

        Each fit is scored by its most extreme z-score among all the fits, in the statistics' own tails.
        """
        fits = self.fits.set_index("replicate")[list(self.plan.statistics)]
        z = (fits - fits.mean()) / fits.std() * [1 if TAILS[name] == "high" else -1 for name in fits]
        extremity = z.max(axis=1)
        return p_value(extremity[REAL], extremity.drop(REAL).to_numpy(), "high", len(self.failed))

    @property
    def distinct(self) -> bool | None:
        """Whether ``p_value`` is at most 5%. ``None`` if there are doubts, or too few replicates."""
        least = (1 + len(self.failed)) / (len(self.fits) + len(self.failed))
        return None if self.doubts or least > LEVEL else self.p_value <= LEVEL

    def verdict(self) -> str:
        """One sentence, from ``distinct``."""
        if self.doubts:
            return f"NO VERDICT on the {self.design} placebos: {'; '.join(self.doubts)}."
        if self.distinct is None:
            return "Too few replicates have finished for a verdict: the 5% level needs at least 19."
        finding = "stand out" if self.distinct else "cannot be told"
        return f"The {self.plan.real} {finding} from {self.design} placebos (joint p = {self.p_value:.3g})."

    def warn_if_withheld(self) -> None:
        if self.doubts:
            warn_caller(self.verdict())

    def notes(self) -> list[str]:
        """What to know in reading the results."""
        notes = [self.plan.caution]
        if self.kept:
            notes.append(
                f"The test is of the first principal. The others ({', '.join(self.kept)}) stay in the model. "
                f"{self.plan.others}, and the gain is over ideology and them together."
            )
        if self.redirected:
            notes.append(
                f"In this test {self.redirected:,} real positions are turned round, so that like the "
                "placebos they follow the leader's vote, or else the party's majority."
            )
        if self.format_version == 1:
            notes.append(
                "Release 0.1.0 made this batch: its seats' scores include the party's level, and it did not "
                "check its shortcut."
            )
        return notes

    def summary(self) -> str:
        """The tests, the verdict and any failures, as text."""
        names = STATISTIC_NAMES | {"group_aic": f"AIC for {self.group}"}
        table = self.tests.drop(columns="placebo_sd").rename(index=names).rename_axis(None)
        parties = self.party_tests["p_value"]
        method = f"{self.method}, seed {self.seed}"
        lines = [
            f"Placebo test: {self.design} design, {len(self.replicates)} replicates, {method}",
            table.to_string(float_format=lambda value: f"{value:.3f}" if abs(value) < 10 else f"{value:.1f}"),
            f"Party averages with p <= {LEVEL}: {(parties <= LEVEL).sum()} of {len(parties)}",
            self.verdict(),
            *self.notes(),
        ]
        failures = [f"Replicate {number} FAILED: {cause}" for number, cause in self.failed.items()]
        return "\n".join(lines + failures)

    def _test(self, values: pd.Series, tail: str) -> dict[str, object]:
        real, placebos = values[REAL], values.drop(REAL)
        low, high = interval(placebos.dropna().to_numpy()) if placebos.notna().any() else (np.nan, np.nan)
        return {
            "real": real,
            "placebo_mean": placebos.mean(),
            "placebo_sd": placebos.std(),
            "placebo_low": low,
            "placebo_high": high,
            "tail": tail,
            "p_value": p_value(real, placebos.to_numpy(), tail, len(self.failed)),
        }


def tabulate(measured: Mapping[int, Measured], seats: pd.DataFrame, design: str) -> dict[str, Any]:
    """``Placebo``'s ``TABLES``, from the real fit and at least one placebo."""
    measured = dict(sorted(measured.items()))
    fits = pd.DataFrame([{"replicate": number} | fit.statistics for number, fit in measured.items()])
    if "mean_correlation" in DESIGNS[design].statistics:
        deviations = np.array([fit.deviations for fit in measured.values()])
        fits.insert(1, "mean_correlation", mean_correlations(deviations))
    averages = pd.concat({number: fit.averages for number, fit in measured.items()}, names=["replicate"])
    return {"fits": fits, "averages": averages.reset_index(), "seats": _place_seats(measured, seats)}


def _place_seats(measured: Mapping[int, Measured], seats: pd.DataFrame) -> pd.DataFrame:
    real = measured[REAL].seats
    deltas, loyalties = (
        pd.concat([fit.seats[name] for number, fit in measured.items() if number != REAL], axis=1)
        for name in ("delta", "loyalty")
    )
    mean, sd, count = deltas.mean(axis=1), deltas.std(axis=1), deltas.count(axis=1)
    table = seats[["congress", "legislator", "name", "party"]].assign(
        loyalty=real["loyalty"],
        placebo_loyalty=loyalties.mean(axis=1),
        delta=real["delta"],
        placebo_mean=mean,
        placebo_sd=sd,
        z=(real["delta"] - mean) / sd,
        percentile=100 * deltas.lt(real["delta"], axis=0).sum(axis=1) / count,
        placebos=count,
    )
    return table.reset_index(drop=True)
