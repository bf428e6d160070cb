"""The model, as a list of effects. Everything that builds, samples or simulates it reads this list.

Pr(yea) = Phi(sum over effects of loading[roll call] * value[seat's unit] - alpha[roll call])
"""

from dataclasses import dataclass
from importlib import import_module

import numpy as np
import pandas as pd
import xarray as xr

from party_loyalty.data_prep.blocks import Principal, principals, seat_legislators, vote_blocks
from party_loyalty.data_prep.party_line import hears_party_line
from party_loyalty.models.priors import base
from party_loyalty.models.priors.covariates import with_covariates
from party_loyalty.models.priors.drift import Drift
from party_loyalty.models.priors.independent import Independent
from party_loyalty.models.priors.settings import Prior

DRIFT_DIM = "drift_seat"  # every seat, where ``seat`` holds only those with a pull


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
    """A dimension of ideology. Its loading is a free parameter of each roll call. All share their scales."""

    loading: str


@dataclass(frozen=True)
class Loyalty(Effect):
    """A principal's pull on the seats that hear it, which are its ``labels``. Its loading is the signal."""

    principal: Principal


def list_effects(data: xr.Dataset, prior: Prior) -> list[Effect]:
    """The dimensions of ideology, and then a pull for each principal that anyone heard."""
    seats = _spells(data)
    pulls = [_loyalty(data, seats, prior, one) for one in (principals(data) if prior.kind != "none" else [])]
    return [*_ideology(data, seats, prior), *filter(None, pulls)]


def _ideology(data: xr.Dataset, seats: pd.DataFrame, prior: Prior) -> list[Ideology]:
    if prior.drift:
        dim, labels, unit = DRIFT_DIM, np.arange(len(seats)), np.arange(len(seats))
    else:
        dim, labels, unit = "legislator", data["legislator"].values, seat_legislators(data)
    shared = Drift(seats, prior) if prior.drift else Independent(len(labels), 1)
    ends = ["", *(f"_{k + 1}" for k in range(1, prior.dimensions))]
    return [Ideology(f"ideal_point{end}", dim, labels, unit, shared, f"beta{end}") for end in ends]


def _loyalty(data: xr.Dataset, seats: pd.DataFrame, prior: Prior, principal: Principal) -> Loyalty | None:
    heard = np.concatenate([block.ever_heard(principal) for block in vote_blocks(data)])
    if not heard.any():
        return None
    prefix, kind = principal.prefix, import_module(f"{base.__package__}.{prior.kind.replace('-', '_')}")
    seats = seats.assign(party_line=hears_party_line(data, prefix))[heard]
    on_pull = kind.on_loyalty(seats, prior, prefix)
    if "seat_covariates" in data:
        covariates = pd.DataFrame(
            data["seat_covariates"].values[heard], seats.index, data["covariate"].values
        )
        on_pull = with_covariates(on_pull, seats, covariates, prior, prefix)
    unit = np.where(heard, np.cumsum(heard) - 1, -1)
    return Loyalty(f"{prefix}pull", f"{prefix}seat", np.flatnonzero(heard), unit, on_pull, principal)


def _spells(data: xr.Dataset) -> pd.DataFrame:
    """Each seat's keys and ``spell``, which a change of party ends, and a gap in service does not."""
    seats = pd.DataFrame({name: data[f"seat_{name}"].values for name in ("legislator", "congress", "party")})
    term = seats.groupby("legislator")["congress"].rank(method="dense")
    elsewhere = term - seats.groupby(["legislator", "party"]).cumcount()
    return seats.assign(spell=seats.groupby(["legislator", "party", elsewhere]).ngroup())
