"""A fitted model: what every analysis starts from."""

import json
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import pandas as pd
import xarray as xr

from party_loyalty.analysis.scores import table as scores
from party_loyalty.analysis.scores.identification import check_principals
from party_loyalty.analysis.scores.parameters import coefficient_table, drift_table
from party_loyalty.analysis.unconverged import warn_caller
from party_loyalty.models.effects import DRIFT_DIM
from party_loyalty.models.posterior.names import keyed_draws, with_names
from party_loyalty.models.posterior.predictor import dimension_ends
from party_loyalty.models.priors.settings import Prior
from party_loyalty.models.sampling import stored_prior

_ADVICE = {"mode": "method 'mcmc'", "external": "four or more chains, more draws and no divergences"}


class _Numbers[T](cached_property[T]):
    """A cached table that warns at every use if the fit did not converge."""

    def __get__(self, fit: Any, owner: type | None = None) -> Any:
        if fit is not None:
            fit.warn_if_unconverged()
        return super().__get__(fit, owner)

    def __set__(self, fit: Any, table: T) -> None:  # without this, Python would go straight to the cache
        vars(fit)[self.attrname] = table


@dataclass(eq=False, repr=False)
class Fit:
    """The votes and signals, and the tree that ``sample_posterior`` made of them."""

    data: xr.Dataset
    posterior: xr.DataTree

    def __post_init__(self) -> None:
        self.posterior = with_names(self.data, self.posterior)

    def __repr__(self) -> str:
        sizes = self.data.sizes
        return (
            f"<{type(self).__name__}: {sizes['legislator']:,} legislators, {sizes['rollcall']:,} roll calls, "
            f"prior {self.prior.kind}, method {self.method}, {'' if self.converged else 'NOT '}converged>"
        )

    @property
    def prior(self) -> Prior:
        """Of kind ``custom`` if the fit is of a user's own model with a pull."""
        return stored_prior(self.posterior)

    @property
    def own_model(self) -> str | None:
        """The fingerprint of the user's own PyMC model, if the fit is of one."""
        return self.posterior.attrs.get("model")

    @property
    def method(self) -> str:
        return self.posterior.attrs["method"]

    @property
    def diagnostics(self) -> dict[str, Any]:
        return json.loads(self.posterior.attrs["diagnostics"])

    @property
    def converged(self) -> bool:
        return self.diagnostics["converged"]

    def warn_if_unconverged(self) -> None:
        if not self.converged:
            advice = _ADVICE.get(self.method, "a larger max_draws (--max-draws)")
            advice += ", or with fewer dimensions if one is empty" * (self.prior.dimensions > 1)
            warn_caller(
                f"the fit under prior {self.prior.kind} did not converge, so its numbers may be wrong; "
                f"fit again with {advice}"
            )

    @property
    def draws(self) -> xr.Dataset:
        """The posterior draws. ``legislator`` is the identifier, and ``seat`` the row of ``scores``."""
        if self.method == "mode":
            raise ValueError("this fit is a posterior mode and has no draws; fit with method 'mcmc'")
        self.warn_if_unconverged()
        return keyed_draws(self.posterior)

    @property
    def estimates(self) -> xr.Dataset:
        """The posterior mean, or the mode, of every parameter."""
        self.warn_if_unconverged()
        return self.posterior["estimates"].to_dataset()

    @property
    def _draws_if_any(self) -> xr.Dataset | None:
        return None if self.method == "mode" else self.draws

    @cached_property
    def identifications(self) -> dict[str, pd.DataFrame]:
        """``identification`` for each principal, by the prefix of its columns."""
        estimates = self.posterior["estimates"].to_dataset()  # only these tell of a user's own model
        dimensions, drift = len(dimension_ends(estimates)), DRIFT_DIM in estimates.dims
        return check_principals(self.data, replace(self.prior, dimensions=dimensions, drift=drift))

    @property
    def identification(self) -> pd.DataFrame:
        """Whether the votes can tell loyalty to the first principal from the rest, by party and Congress."""
        return self.identifications[""]

    @_Numbers
    def scores(self) -> pd.DataFrame:
        """A row per seat, as in ``scores.csv``."""
        checks = None if self.prior.kind == "none" else self.identifications
        return scores.score_table(self.data, self.estimates, self._draws_if_any, checks, self.prior)

    @_Numbers
    def coefficients(self) -> pd.DataFrame:
        """A row per principal and covariate: the change in delta for one unit, with its 95% interval."""
        checks = {} if self.own_model or self.prior.kind == "none" else self.identifications
        return coefficient_table(self.estimates, self._draws_if_any, checks)

    @_Numbers
    def drift(self) -> pd.DataFrame:
        """A row per dimension that drifts: the sd of an ideal point's step in a term, with its interval."""
        return drift_table(self.estimates, self._draws_if_any)

    @property
    def survival(self) -> pd.DataFrame | None:
        """How the scores fare under one more dimension, if that is on record. Nothing is fitted here."""
        return None

    @_Numbers
    def rollcalls(self) -> pd.DataFrame:
        """A row per roll call, as in ``rollcalls.csv``."""
        return scores.rollcall_table(self.data, self.estimates)
