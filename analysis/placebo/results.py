"""The real speeches beside their placebos."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from party_loyalty.analysis.placebo.experiment import REAL
from party_loyalty.analysis.placebo.statistics import CAUCUS, TAILS, Measured, mean_correlations, p_value
from party_loyalty.analysis.scores.members import interval

LEVEL = 0.05
_JOINT = ("mean_correlation", "spread", "gain")  # not the AIC, so that the verdict needs no group
STATISTIC_NAMES = {
    "mean_correlation": "Mean correlation with the other fits",
    "spread": "Spread of delta",
    "gain": "Gain in log-likelihood",
    "group_aic": "AIC for the group",
}


@dataclass(eq=False, repr=False)
class Placebo:
    """A finished batch. In ``fits`` and ``averages``, replicate 0 has the real speeches.

    ``fits`` has a row of statistics for each fit. ``averages`` has ``replicate, congress, party, loyalty``.
    ``seats`` places each seat's real delta among its own placebos. ``failed`` maps each replicate that failed
    to the cause.
    """

    design: str
    full: bool
    seed: int
    group: str | None
    fits: pd.DataFrame
    averages: pd.DataFrame
    seats: pd.DataFrame
    failed: dict[int, str]

    def __repr__(self) -> str:
        return (
            f"<Placebo: {self.design} design, {len(self.replicates)} replicates, {len(self.failed)} failed>"
        )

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
        """One test of the mean correlation, the spread and the gain together.

        Each fit is scored by its most extreme z-score among all the fits, in the statistics' own tails.
        """
        fits = self.fits.set_index("replicate")[list(_JOINT)]
        z = (fits - fits.mean()) / fits.std() * [1 if TAILS[name] == "high" else -1 for name in _JOINT]
        extremity = z.max(axis=1)
        return p_value(extremity[REAL], extremity.drop(REAL).to_numpy(), "high", len(self.failed))

    @property
    def distinct(self) -> bool | None:
        """Whether ``p_value`` is at most 5%. ``None`` if too few replicates have finished for it to be."""
        least = (1 + len(self.failed)) / (len(self.fits) + len(self.failed))
        return None if least > LEVEL else self.p_value <= LEVEL

    def verdict(self) -> str:
        """One sentence, from ``distinct``."""
        if self.distinct is None:
            return "Too few replicates have finished for a verdict: the 5% level needs at least 19."
        finding = "stand out" if self.distinct else "cannot be told"
        return f"The real speeches {finding} from {self.design} placebos (joint p = {self.p_value:.3g})."

    def summary(self) -> str:
        """The tests, the verdict and any failures, as text."""
        method = f"{'full refits' if self.full else 'shortcut'}, seed {self.seed}"
        names = STATISTIC_NAMES | {"group_aic": f"AIC for {self.group}"}
        table = self.tests.drop(columns="placebo_sd").rename(index=names).rename_axis(None)
        parties = self.party_tests["p_value"]
        lines = [
            f"Placebo test: {self.design} design, {len(self.replicates)} replicates, {method}",
            table.to_string(float_format=lambda value: f"{value:.3f}" if abs(value) < 10 else f"{value:.1f}"),
            f"Party averages with p <= {LEVEL}: {(parties <= LEVEL).sum()} of {len(parties)}",
            self.verdict(),
            "Speeches are not randomly assigned, so the test shows no cause.",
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


def tabulate(measured: Mapping[int, Measured], seats: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """``Placebo``'s ``fits``, ``averages`` and ``seats``, from the real fit and at least one placebo."""
    measured = dict(sorted(measured.items()))
    fits = pd.DataFrame([{"replicate": number} | fit.statistics for number, fit in measured.items()])
    fits.insert(1, "mean_correlation", mean_correlations(np.array([m.deviations for m in measured.values()])))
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
