"""Simulated chambers with known ideal points and loyalties."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import xarray as xr

from party_loyalty.data_prep.assembly import SourceTerm, assemble
from party_loyalty.data_prep.signals import with_positions
from party_loyalty.models import walk
from party_loyalty.models.design import Design, make_design
from party_loyalty.models.posterior.orientation import standardise
from party_loyalty.models.posterior.predictor import predictor_blocks
from party_loyalty.models.posterior.trace import labelled, named
from party_loyalty.models.priors import Prior
from party_loyalty.models.target import State, log_scale_prior_mean, step_precision


@dataclass(frozen=True)
class Chamber:
    """``truth`` has the shape and the scale of a fit's ``estimates``."""

    data: xr.Dataset
    truth: xr.Dataset


def simulate(
    legislators: int = 100,
    rollcalls: int = 300,
    congresses: int = 3,
    *,
    signal_share: float = 0.2,
    turnover: float = 0.15,
    absence: float = 0.03,
    prior: str | Prior = "random-walk",
    seed: int = 0,
) -> Chamber:
    """A two-party chamber with ``legislators`` seats and ``rollcalls`` votes in each Congress.

    Each party's leaders speak on ``signal_share`` of the roll calls, for the side that its average member
    prefers. Loyalties come from ``prior``, with the walk's scales at their medians.
    """
    if legislators < 4 or rollcalls < 2 or congresses < 1:
        raise ValueError("a chamber needs at least 4 legislators, 2 roll calls and 1 Congress")
    if not all(0 <= share <= 1 for share in (signal_share, turnover, absence)):
        raise ValueError("signal_share, turnover and absence must be between 0 and 1")
    rng = np.random.default_rng(seed)
    centres = {"D": -0.8, "R": 0.8}
    data = _empty_chamber(legislators, rollcalls, congresses, turnover, absence, rng)
    party = data["seat_party"].to_series().groupby(data["seat_legislator"].values).first()
    x = rng.normal(party.map(centres), 0.5)
    alpha, beta = rng.normal(0, [[0.9], [1.4]], (2, data.sizes["rollcall"]))

    row, speaker = np.nonzero(rng.random((len(alpha), 2)) < signal_share)
    positions = {
        "congress": data["rollcall_congress"].values[row],
        "rollcall": data["rollnumber"].values[row],
        "party": np.array([*centres])[speaker],
        "direction": np.where(beta[row] * np.array([*centres.values()])[speaker] > alpha[row], "yea", "nay"),
        "evidence": "simulated",
    }
    design = make_design(with_positions(data, pd.DataFrame(positions) if len(row) else []), prior)
    state = replace(draw_from_prior(design, rng, median_scales=True), x=x, alpha=alpha, beta=beta)
    truth = labelled(design, named(standardise(state, x)))
    return Chamber(simulate_votes(design.data, truth, rng), truth)


def simulate_votes(data: xr.Dataset, parameters: xr.Dataset, rng: np.random.Generator) -> xr.Dataset:
    """A copy of ``data`` in which every vote that was cast is drawn anew from the model."""
    vote = np.zeros_like(data["vote"].values)
    for block, predictor in predictor_blocks(data, parameters):
        rows, cast = block.rows, block.vote
        yea = predictor > rng.standard_normal(predictor.shape)
        vote[rows, : cast.shape[1]] = np.abs(cast) * np.where(yea, np.int8(1), np.int8(-1))
    return data.assign(vote=data["vote"].copy(data=vote))


def draw_from_prior(design: Design, rng: np.random.Generator, *, median_scales: bool = False) -> State:
    prior, spread = design.prior, 0.0 if median_scales else 1.0
    log_scale = rng.normal(log_scale_prior_mean(design), spread * prior.overall_sd)
    log_party_scale = rng.normal(log_scale[:, None], spread * prior.party_sd, (2, len(design.parties)))
    steps = rng.normal(0, step_precision(design, log_party_scale) ** -0.5)
    alpha, beta = rng.normal(0, prior.rollcall_sd, (2, len(design.layout.vote)))
    delta = walk.unroll(design.walk, steps, np.ones(len(steps)))
    return State(rng.standard_normal(design.n_legislators), alpha, beta, delta, log_scale, log_party_scale)


def _empty_chamber(
    legislators: int,
    rollcalls: int,
    congresses: int,
    turnover: float,
    absence: float,
    rng: np.random.Generator,
) -> xr.Dataset:
    """The rosters, with a yea wherever a vote will be cast."""
    ids, party = np.arange(1, legislators + 1), np.resize(["D", "R"], legislators)
    terms = []
    for congress in range(1, congresses + 1):
        seats = pd.DataFrame({"legislator": ids, "party": party, "is_leader": False})
        seats = seats.assign(name=[f"Member {number}" for number in ids]).sort_values("legislator")
        cast = (rng.random((rollcalls, legislators)) >= absence).astype(np.int8)
        terms.append(
            SourceTerm(congress, cast, pd.DataFrame({"rollnumber": np.arange(1, rollcalls + 1)}), seats)
        )
        leaving = rng.permutation(legislators)[: round(turnover * legislators)]
        ids = ids.copy()
        ids[leaving] = ids.max() + 1 + np.arange(len(leaving))
    return assemble(terms, chamber=None, inputs={}, numbered_terms=True)
