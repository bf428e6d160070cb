"""The model in PyMC. This is its definition: the fast sampler is tested against it."""

from typing import Any

import numpy as np
import pymc as pm
import pytensor.tensor as pt
import xarray as xr

from party_loyalty.models import walk
from party_loyalty.models.design import Design, make_design
from party_loyalty.models.priors import Prior
from party_loyalty.models.pymc.likelihood import log_likelihood
from party_loyalty.models.target import State, log_scale_prior_mean, step_precision

_SCALES = ("tau", "omega")


def build_model(data: xr.Dataset, prior: str | Prior = "random-walk") -> pm.Model:
    """The model of ``data``, with the dimensions ``legislator``, ``rollcall``, ``seat`` and ``party``.

    Its draws are not standardised: the votes leave the scale free, and the priors hold it only loosely.
    """
    design = make_design(data, prior)
    with pm.Model(coords=model_coords(data, prior), model=None) as model:
        x = pm.Normal("ideal_point", 0, 1, dims="legislator")
        alpha = pm.Normal("alpha", 0, design.prior.rollcall_sd, dims="rollcall")
        beta = pm.Normal("beta", 0, design.prior.rollcall_sd, dims="rollcall")
        if design.has_scales:
            delta = _random_walk(design)
        else:
            delta = pm.Normal("delta", 0, design.prior.delta_sd, dims="seat") if len(design.seats) else None
        observe_votes(data, x, alpha, beta, delta)
    return model


def model_coords(data: xr.Dataset, prior: str | Prior = "random-walk") -> dict[str, np.ndarray]:
    """Coordinates for a model. ``seat`` holds the positions in ``data`` of the seats with a delta."""
    design = make_design(data, prior)
    coords = {
        "legislator": data["legislator"].values,
        "rollcall": np.arange(data.sizes["rollcall"]),
        "column": np.arange(data.sizes["column"]),
        "seat": design.seats,
        "party": design.parties,
    }
    return {dim: labels for dim, labels in coords.items() if len(labels)}


def observe_votes(data: xr.Dataset, ideal_point: Any, alpha: Any, beta: Any, delta: Any = None) -> Any:
    """Add the observed variable ``vote`` to the current model, whatever the priors of its parameters.

    Its log-probability is one number for all votes. Simulated votes are 0 wherever none was cast.
    """
    design = make_design(data, "none" if delta is None else "independent")
    layout, columns = design.layout, data.sizes["column"]
    congress = data.indexes["congress"].get_indexer(data["rollcall_congress"].values)

    def logp(vote: Any, *parameters: Any) -> Any:
        padding = pt.zeros((len(layout.vote), layout.vote.shape[1] - columns), "int8")
        padded = pt.concatenate([pt.cast(vote, "int8"), padding], axis=1)
        return log_likelihood(layout._replace(vote=padded), *parameters)

    def dist(x: Any, alpha: Any, beta: Any, delta: Any, size: Any) -> Any:
        x = x[layout.column_legislator[:, :columns]][congress]
        delta = pt.concatenate([delta, [0.0]])[layout.column_delta[:, :columns]][congress]
        signal = pt.as_tensor(layout.signal[:, :columns])[layout.signal_row]
        utility = pm.Normal.dist(beta[:, None] * x - alpha[:, None] + delta * signal)
        return pt.cast(pt.sign(utility), "int8") * np.abs(data["vote"].values)

    return pm.CustomDist(
        "vote",
        *(ideal_point, alpha, beta, np.zeros(0) if delta is None else delta),
        dist=dist,
        logp=logp,
        signature="(n),(j),(j),(s)->(j,c)",
        observed=data["vote"].values,
        dims=("rollcall", "column"),
    )


def _random_walk(design: Design) -> Any:
    """Non-centred, which is what NUTS needs: delta is a running sum of scaled standard normal steps."""
    prior, links, party_scales = design.prior, design.walk, []
    for name, centre in zip(_SCALES, log_scale_prior_mean(design), strict=True):
        overall = pm.Normal(f"log_{name}", centre, prior.overall_sd)
        by_party = pm.Normal(f"log_{name}_party", overall, prior.party_sd, dims="party")
        pm.Deterministic(name, pt.exp(overall))
        party_scales.append(pm.Deterministic(f"{name}_party", pt.exp(by_party), dims="party"))
    sd = pt.stack(party_scales)[(links.previous >= 0).astype(int), links.party] * np.sqrt(links.elapsed)
    steps = pm.Normal("delta_step", 0, 1, dims="seat") * sd

    by_walk = pt.zeros((links.path.max() + 1, links.depth.max() + 1))[links.path, links.depth].set(steps)
    return pm.Deterministic("delta", by_walk.cumsum(axis=1)[links.path, links.depth], dims="seat")


def to_point(design: Design, state: State) -> dict[str, np.ndarray]:
    """A state as the values of the model's free variables."""
    point = {"ideal_point": state.x, "alpha": state.alpha, "beta": state.beta}
    if design.has_scales:
        precision = step_precision(design, state.log_party_scale)
        point["delta_step"] = walk.steps(design.walk, state.delta) * np.sqrt(precision)
        for k, name in enumerate(_SCALES):
            point[f"log_{name}"] = np.asarray(state.log_scale[k])
            point[f"log_{name}_party"] = state.log_party_scale[k]
    elif len(design.seats):
        point["delta"] = state.delta
    return point


def to_state(design: Design, point: dict[str, np.ndarray]) -> State:
    """The inverse of ``to_point``."""
    values = {name: np.array(value, np.float64) for name, value in point.items()}
    delta, log_scale, by_party = (
        values.get("delta", np.zeros(0)),
        log_scale_prior_mean(design),
        np.zeros((2, 0)),
    )
    if design.has_scales:
        log_scale = np.array([values[f"log_{name}"] for name in _SCALES])
        by_party = np.array([values[f"log_{name}_party"] for name in _SCALES])
        steps = values["delta_step"] / np.sqrt(step_precision(design, by_party))
        delta = walk.unroll(design.walk, steps, np.ones(len(steps)))
    return State(values["ideal_point"], values["alpha"], values["beta"], delta, log_scale, by_party)
