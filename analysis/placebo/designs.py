"""The list of placebo designs. A new design is a lottery and an entry here."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar, Protocol

import numpy as np
import xarray as xr

from party_loyalty.analysis.placebo.simulated import simulated_votes
from party_loyalty.analysis.placebo.speeches import matched_speeches, uniform_speeches
from party_loyalty.data_prep.party_line import party_line_congresses


class Lottery(Protocol):
    """Makes the Dataset of each fit. ``standard`` is from ``fit_standard``, for the real votes."""

    keeps_votes: ClassVar[bool]

    def real(self, data: xr.Dataset, rng: np.random.Generator) -> xr.Dataset: ...

    def placebo(self, data: xr.Dataset, standard: xr.Dataset, rng: np.random.Generator) -> xr.Dataset: ...


@dataclass(frozen=True)
class PlaceboDesign:
    """``statistics`` are those of the joint test. The other fields are words for the results."""

    lottery: Callable[[xr.Dataset], Lottery]
    drawn: str
    statistics: tuple[str, ...] = ("mean_correlation", "spread", "gain")
    real: str = "real speeches"
    quick_method: str = "shortcut"
    caution: str = "Speeches are not randomly assigned, so the test shows no cause."
    others: str = "Every placebo keeps their real signals"


DESIGNS = {
    "uniform": PlaceboDesign(
        uniform_speeches, "A placebo puts as many positions as the real ones on roll calls drawn at random."
    ),
    "matched": PlaceboDesign(
        matched_speeches,
        "A placebo puts the positions on random roll calls that match the real ones in type and margin.",
    ),
    "simulated": PlaceboDesign(
        simulated_votes,
        "A placebo is a chamber simulated from the fitted ideology, without the loyalty under test.",
        statistics=("spread", "gain"),  # its scores are noise, so their correlations say nothing
        real="real votes",
        quick_method="posterior modes",
        caution="Whatever else the standard model misses, such as a further dimension, stands out too.",
        others="Their fitted pulls act on the simulated votes, from which any party line is derived again",
    ),
}


def default_design(data: xr.Dataset) -> str:
    return "simulated" if party_line_congresses(data) else "uniform"


def make_lottery(data: xr.Dataset, design: str) -> Lottery:
    if design not in DESIGNS:
        raise ValueError(f"unknown design {design!r}; choose from {', '.join(DESIGNS)}")
    return DESIGNS[design].lottery(data)
