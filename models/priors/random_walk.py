"""A random walk over each member's terms, whose two scales are pooled over the parties."""

from typing import Any

import numpy as np
import pandas as pd

from party_loyalty.models.priors.base import EffectPrior, Point, Variables
from party_loyalty.models.priors.level import with_level
from party_loyalty.models.priors.settings import Prior
from party_loyalty.models.priors.walks import Walks, improve_log_sd, step_log_sd

_NAMES = ("tau", "omega")  # the sd of a walk's start, and of its step over one Congress


def on_loyalty(seats: pd.DataFrame, settings: Prior, prefix: str) -> EffectPrior:
    return with_level(RandomWalk(seats, settings, prefix), seats, settings, settings.level_sd)


class RandomWalk(EffectPrior):
    """``seats`` has ``congress``, ``party`` and the ``spell`` whose walk it is on, in order of Congress.

    The scales are log tau and log omega overall, then each party's log tau, then each party's log omega.
    """

    def __init__(self, seats: pd.DataFrame, settings: Prior, prefix: str) -> None:
        self.settings, self.prefix, self.units = settings, prefix, len(seats)
        self.walks = Walks(seats["congress"], seats["spell"])
        self.steps, self.mean, self.elapsed = self.walks.steps, np.zeros(self.units), self.walks.elapsed

        parties, party = np.unique(seats["party"], return_inverse=True)
        self.parent = np.repeat([0, 1], len(parties))  # of each party's scale
        self.medians = np.log([settings.tau_median, settings.omega_median])
        self.median_scales = np.append(self.medians, self.medians[self.parent])
        self.scale_sd = np.append([settings.overall_sd] * 2, [settings.party_sd] * len(self.parent))
        self.scale_of_step = 2 + self.walks.later * len(parties) + party
        self.group_of_scale = np.append([-1, -1], np.tile(np.arange(len(parties)), 2))
        self.counts = self._by_scale(self.elapsed)

    def precision(self, scales: np.ndarray) -> np.ndarray:
        return np.exp(-2 * scales)[self.scale_of_step] / self.elapsed

    def log_density_of_scales(self, scales: np.ndarray) -> np.ndarray:
        return -(((scales - np.append(self.medians, scales[self.parent])) / self.scale_sd) ** 2) / 2

    def draw_scales(self, rng: np.random.Generator, spread: float) -> np.ndarray:
        offsets = rng.normal(0, spread * self.scale_sd)
        return self.median_scales + offsets + np.append([0, 0], offsets[self.parent])

    def move_scales(self, scales: np.ndarray, squares: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        """Each party's scales, then the overall ones, then both levels together."""
        sums, party = self._by_scale(squares), scales[2:]
        offset, scaled = party - scales[self.parent], sums * np.exp(-2 * party)
        party = party + step_log_sd(offset, self.settings.party_sd, self.counts, scaled, rng)
        mean, sd = self._overall_given(party)
        overall = rng.normal(mean, sd)
        # Where the votes say little, as about omega in one Congress, the two hold each other back.
        counts, scaled = (np.bincount(self.parent, of) for of in (self.counts, sums * np.exp(-2 * party)))
        together = step_log_sd(overall - self.medians, self.settings.overall_sd, counts, scaled, rng)
        return np.concatenate([overall + together, party + together[self.parent]])

    def improve_scales(self, scales: np.ndarray, squares: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        party = scales[2:]
        offset, scaled = party - scales[self.parent], self._by_scale(squares) * np.exp(-2 * party)
        step, party_sd = improve_log_sd(offset, self.settings.party_sd, self.counts, scaled)
        party = party + step
        overall, sd = self._overall_given(party)
        return np.append(overall, party), np.append([sd, sd], party_sd)

    def named_scales(self, scales: np.ndarray) -> Variables:
        return self._name(self.prefix, np.exp(scales))

    def pymc(self, name: str, dim: str) -> Any:
        import pymc as pm
        import pytensor.tensor as pt

        prefix, by_party = self.prefix, []
        for scale, median in zip(_NAMES, self.medians, strict=True):
            overall = pm.Normal(f"{prefix}log_{scale}", median, self.settings.overall_sd)
            own = pm.Normal(
                f"{prefix}log_{scale}_party", overall, self.settings.party_sd, dims=f"{prefix}party"
            )
            pm.Deterministic(prefix + scale, pt.exp(overall))
            by_party.append(pm.Deterministic(f"{prefix}{scale}_party", pt.exp(own), dims=f"{prefix}party"))
        return self.walks.pymc(name, dim, pt.concatenate(by_party)[self.scale_of_step - 2])

    def free_variables(self, name: str, dim: str, values: np.ndarray, scales: np.ndarray) -> Variables:
        steps = self.steps @ values * np.sqrt(self.precision(scales))
        return {f"{name}_step": ((dim,), steps)} | self._name(f"{self.prefix}log_", scales)

    def from_point(self, name: str, point: Point) -> tuple[np.ndarray, np.ndarray]:
        scales = np.hstack(
            [point[f"{self.prefix}log_{scale}{of}"] for of in ("", "_party") for scale in _NAMES]
        )
        return self.values_of(point[f"{name}_step"] / np.sqrt(self.precision(scales))), scales

    def _name(self, start: str, scales: np.ndarray) -> Variables:
        named: Variables = {start + name: ((), scales[..., k]) for k, name in enumerate(_NAMES)}
        for k, name in enumerate(_NAMES):
            named[f"{start}{name}_party"] = (f"{self.prefix}party",), scales[..., 2:][..., self.parent == k]
        return named

    def _by_scale(self, squares: np.ndarray) -> np.ndarray:
        """Sum squared steps, each for one Congress, over those that each party's scale governs."""
        return np.bincount(self.scale_of_step, squares / self.elapsed, len(self.median_scales))[2:]

    def _overall_given(self, party: np.ndarray) -> tuple[np.ndarray, float]:
        """The mean and sd of log tau and log omega, given the parties'."""
        overall, each = self.settings.overall_sd**-2, self.settings.party_sd**-2
        precision = overall + each * len(party) / 2
        return (overall * self.medians + each * np.bincount(self.parent, party)) / precision, precision**-0.5
