"""The model, as a list of effects. Everything that builds, samples or simulates it reads this list.

Pr(yea) = Phi(sum over effects of loading[roll call] * value[seat's unit] - alpha[roll call])
"""

from dataclasses import dataclass
from importlib import import_module

import numpy as np
import pandas as pd
import xarray as xr

from party_loyalty.data_prep.blocks import Principal, principals, seat_legislators, seat_parties, vote_blocks
from party_loyalty.data_prep.party_line import party_line_terms
from party_loyalty.models.priors import base
from party_loyalty.models.priors.independent import Independent
from party_loyalty.models.priors.settings import Prior


@dataclass(frozen=True)
class Effect:
    """A value for each unit, with a prior. ``dim`` names the units, and ``labels`` are its coordinate."""

    name: str
    dim: str
    labels: np.ndarray
    unit: np.ndarray  # by seat; -1 where the effect does not act
    prior: base.EffectPrior


@dataclass(frozen=True)
class Ideology(Effect):
    """A dimension of ideology. Its loading is a free parameter of each roll call."""

    loading: str


@dataclass(frozen=True)
class Loyalty(Effect):
    """A principal's pull on the seats that hear it, which are its ``labels``. Its loading is the signal."""

    principal: Principal


def list_effects(data: xr.Dataset, prior: Prior, dimensions: int = 1) -> list[Effect]:
    """The dimensions of ideology, and then a pull for each principal that anyone heard."""
    legislators, unit = data["legislator"].values, seat_legislators(data)
    effects: list[Effect] = [
        Ideology(
            f"ideal_point{end}",
            "legislator",
            legislators,
            unit,
            Independent(len(legislators), 1),
            f"beta{end}",
        )
        for end in ["", *(f"_{k + 1}" for k in range(1, dimensions))]
    ]
    for principal in principals(data) if prior.kind != "none" else []:
        heard = np.concatenate([block.heard(principal).any(axis=0) for block in vote_blocks(data)])
        if heard.any():
            prefix, kind = (
                principal.prefix,
                import_module(f"{base.__package__}.{prior.kind.replace('-', '_')}"),
            )
            on_pull = kind.on_loyalty(
                _spells(data).assign(party_line=_hears_party_line(data) & (not prefix))[heard], prior, prefix
            )
            unit = np.where(heard, np.cumsum(heard) - 1, -1)
            effects.append(
                Loyalty(f"{prefix}pull", f"{prefix}seat", np.flatnonzero(heard), unit, on_pull, principal)
            )
    return effects


def _hears_party_line(data: xr.Dataset) -> np.ndarray:
    congress = np.searchsorted(data["congress"].values, data["seat_congress"].values)
    return party_line_terms(data)[congress, seat_parties(data)]


def _spells(data: xr.Dataset) -> pd.DataFrame:
    """Each seat's keys and ``spell``, which a change of party ends, and a gap in service does not."""
    seats = pd.DataFrame({name: data[f"seat_{name}"].values for name in ("legislator", "congress", "party")})
    term = seats.groupby("legislator")["congress"].rank(method="dense")
    elsewhere = term - seats.groupby(["legislator", "party"]).cumcount()
    return seats.assign(spell=seats.groupby(["legislator", "party", elsewhere]).ngroup())
