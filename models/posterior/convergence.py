"""The rule by which a posterior counts as converged."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from party_loyalty.models.design import Design
from party_loyalty.models.posterior.chain_statistics import mixing

CHAINS = 4
MIN_ESS = 400
USUAL_RHAT, USUAL_SHARE = 1.01, 0.99
MAX_RHAT = 1.05


def diagnose(design: Design, draws: dict[str, np.ndarray], each: Callable = map) -> pd.DataFrame:
    """Bulk ESS, tail ESS and R-hat of every ideal point, delta, prior scale and party mean of delta."""
    data, seats = design.data, design.seats
    terms = (
        pd.Series(data["seat_party"].values[seats], dtype=str) + ", " + _text(data["seat_congress"][seats])
    )
    labels = {
        "ideal_point": _text(data["legislator"]),
        "delta": _text(data["seat_legislator"][seats]) + ", " + terms,
        "tau": ["overall"],
        "omega": ["overall"],
        "tau_party": design.parties,
        "omega_party": design.parties,
    }
    quantities = {name: np.atleast_3d(values) for name, values in draws.items()}
    if "delta" in draws:
        groups = terms.groupby(terms).indices
        labels["party_mean"] = list(groups)
        means = [draws["delta"][..., members].mean(axis=-1) for members in groups.values()]
        quantities["party_mean"] = np.stack(means, axis=-1)
    pieces = [piece for values in quantities.values() for piece in np.array_split(values, CHAINS, axis=2)]
    statistics = np.concatenate(list(each(mixing, [piece for piece in pieces if piece.size])), axis=1)
    index = [f"{name}[{label}]" for name in quantities for label in labels[name]]
    return pd.DataFrame(statistics.T, index, ["ess_bulk", "ess_tail", "rhat"])


def judge(table: pd.DataFrame) -> dict[str, Any]:
    """The verdict on a table from ``diagnose``. ``failed`` names the quantities at fault, worst first."""
    usual = table["rhat"] <= USUAL_RHAT
    passed = (table["ess_bulk"] >= MIN_ESS) & (table["rhat"] <= MAX_RHAT)
    if usual.mean() < USUAL_SHARE:
        passed &= usual
    return {
        "converged": bool(passed.all()),
        "quantities": len(table),
        "min_ess_bulk": float(table["ess_bulk"].min()),
        "median_ess_bulk": float(table["ess_bulk"].median()),
        "min_ess_tail": float(table["ess_tail"].min()),
        "max_rhat": float(table["rhat"].max()),
        "share_rhat_ok": float(usual.mean()),
        "failed": table[~passed].sort_values("ess_bulk").index.tolist(),
    }


def shortfall(table: pd.DataFrame) -> float:
    """About how many times longer the chains must be. ESS and R-hat improve in line with their length."""
    by_rhat = (table["rhat"].quantile(USUAL_SHARE) - 1) / (USUAL_RHAT - 1)
    return float(np.nanmax([1.0, MIN_ESS / table["ess_bulk"].min(), by_rhat]))


def _text(values: Any) -> pd.Series:
    return pd.Series(np.asarray(values)).astype(str)
