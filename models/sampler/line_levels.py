"""Decide where the party line's level cannot stay pinned.

Where a party is split across the main cleavage, as the Senate's Democrats were over civil rights, a pinned
level can strain the fit until that party's pulls are only a steep multiple of its ideal points. Such a
Congress gets free levels. Its ideal points are then the cleavage that cuts across the parties.
"""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import pandas as pd

from party_loyalty.data_prep.party_line import party_line_congresses
from party_loyalty.models.design import Design, make_design
from party_loyalty.models.sampler.mode import climb
from party_loyalty.models.sampler.starts import rough_mode

MOST_TILT = 0.8  # the sd of the part of a party's pulls that is linear in its ideal points
_LEAST_MEMBERS = 10

type Watch = Callable[[np.ndarray], None]


class _StrainError(Exception):
    """Its arguments are the Congresses to free."""


def with_settled_levels[T](design: Design, fit: Callable[[Design, Watch], T]) -> T:
    """Call ``fit`` with a prior whose ``free_line`` is no longer left to the data.

    The strain can lie far from the peak, so ``fit`` shows its members to the watch, which may start it again.
    """
    lines = {
        e: set(party_line_congresses(design.data, effect.principal.prefix))
        for e, effect in zip(design.pulls, design.loyalty, strict=True)
    }
    if design.prior.free_line is not None or not any(lines.values()):
        return fit(design, lambda members: None)

    def strained(members: np.ndarray) -> set[int]:
        found = set[int]()
        for e in (e for e in lines if lines[e]):
            tilt = tilts(design, members, e)
            found |= {int(congress) for congress, _ in tilt.index[tilt > MOST_TILT]} & lines[e]
        return found

    def watch(members: np.ndarray) -> None:
        if found := strained(members) - free:
            raise _StrainError(*found)

    free = strained(climb(design, rough_mode(design), tolerance=0.05, max_sweeps=150).state.members)
    while True:
        prior = replace(design.prior, free_line=tuple(sorted(free)))
        design = make_design(design.data, prior)
        try:
            return fit(design, watch)
        except _StrainError as strain:
            free.update(strain.args)


def tilts(design: Design, members: np.ndarray, effect: int = -1) -> pd.Series:
    """Of a pull, by Congress and party."""
    seats, dimensions = design.effects[effect].labels, len(design.ideology)
    values = pd.DataFrame(members[design.entry[[*range(dimensions), effect]][:, seats]].T)

    def tilt(caucus: pd.DataFrame) -> float:
        x, pull = np.hsplit((caucus - caucus.mean()).to_numpy(), [dimensions])
        return float((x @ np.linalg.lstsq(x, pull)[0]).std()) if len(x) >= _LEAST_MEMBERS else 0.0

    return values.groupby(
        [design.data[name].values[seats] for name in ("seat_congress", "seat_party")]
    ).apply(tilt)
