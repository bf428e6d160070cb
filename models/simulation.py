"""Simulated chambers with known ideal points and loyalties."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import xarray as xr

from party_loyalty.data_prep.assembly import SourceTerm, assemble
from party_loyalty.data_prep.covariates import with_covariates
from party_loyalty.data_prep.principals import with_principal
from party_loyalty.data_prep.signals import with_positions
from party_loyalty.models.design import Design, State, make_design
from party_loyalty.models.posterior.predictor import predictor_blocks
from party_loyalty.models.posterior.quantities import as_estimates
from party_loyalty.models.priors.base import EffectPrior
from party_loyalty.models.priors.settings import Prior, as_prior


@dataclass(frozen=True)
class Chamber:
    """The result of ``simulate``.

    Attributes
    ----------
    data : Dataset
        Votes and signals, for ``fit``.
    truth : Dataset
        The parameters, in the shape and on the scale of a fit's ``estimates``.

    Examples
    --------
    >>> import party_loyalty as pl
    >>> sorted(pl.simulate(20, 40, 1, prior="none").truth)
    ['alpha', 'beta', 'ideal_point']
    """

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
    dimensions: int | None = None,
    drift: bool | None = None,
    principals: Sequence[str] = (),
    covariates: int = 0,
    seed: int = 0,
) -> Chamber:
    """A two-party chamber with ``legislators`` seats and ``rollcalls`` votes in each Congress.

    Each party's leaders speak on ``signal_share`` of the roll calls, for the side that its average member
    prefers. Loyalties come from ``prior``, with the walk's scales at their medians and no party levels.

    Parameters
    ----------
    legislators : int
        Seats in each Congress.
    rollcalls : int
        In each Congress.
    congresses : int
        How many.
    signal_share : float
        The share of roll calls on which each party takes a position.
    turnover : float
        The share of members replaced after each Congress.
    absence : float
        The share of votes not cast.
    prior : str or Prior
        ``"random-walk"``, ``"independent"``, ``"none"``, or a ``Prior`` with other numbers.
    dimensions : int, optional
        Of ideology. Those after the first cut across the parties.
    drift : bool, optional
        Let ideal points follow a random walk, whose step is the prior's median.
    principals : list of str
        Names of further principals. Each asks everyone for a random side on ``signal_share`` of the votes.
    covariates : int
        How many standard normal covariates, ``z1``, ``z2``, ..., shift loyalty.
    seed : int
        Of the random numbers.

    Returns
    -------
    Chamber

    Examples
    --------
    >>> import party_loyalty as pl
    >>> chamber = pl.simulate(legislators=40, rollcalls=100, congresses=2)
    >>> chamber.data["vote"].shape
    (200, 40)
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
    data = with_positions(data, pd.DataFrame(positions) if len(row) else [])
    data = _with_others(data, principals, covariates, signal_share, rng)
    design = make_design(data, replace(as_prior(prior, dimensions, drift), level_sd=0))
    state = draw_from_prior(design, rng, median_scales=True)
    further = len(design.ideology) - 1
    starts = np.vstack([x, rng.normal(0, 1, (further, len(x)))])
    drawn, legislator = design.ideal_points(state.members), design.unit_legislators
    first = np.unique(legislator, return_index=True)[1]
    state = design.with_ideal_points(state, drawn - drawn[:, first[legislator]] + starts[:, legislator])
    further_betas = rng.normal(0, 0.7, (further, len(beta)))
    truth = as_estimates(design, state._replace(rollcalls=np.column_stack([alpha, beta, *further_betas])))
    return Chamber(simulate_votes(design.data, truth, rng), truth)


def simulate_votes(data: xr.Dataset, parameters: xr.Dataset, rng: np.random.Generator) -> xr.Dataset:
    """A copy of ``data`` in which every vote that was cast is drawn anew from the model.

    Parameters
    ----------
    data : Dataset
        Votes and signals, from ``load_voteview``, ``load_votes`` or ``simulate``.
    parameters : Dataset
        A run's ``estimates``, or a chamber's ``truth``.
    rng : numpy.random.Generator
        The source of the noise.

    Returns
    -------
    Dataset

    Examples
    --------
    >>> import numpy as np
    >>> import party_loyalty as pl
    >>> chamber = pl.simulate(20, 40, 1)
    >>> again = pl.models.simulate_votes(chamber.data, chamber.truth, np.random.default_rng(1))
    """
    vote = np.zeros_like(data["vote"].values)
    for block, predictor in predictor_blocks(data, parameters):
        yea = predictor > rng.standard_normal(predictor.shape)
        vote[block.rows, : yea.shape[1]] = np.abs(block.vote) * np.where(yea, np.int8(1), np.int8(-1))
    return data.assign(vote=data["vote"].copy(data=vote))


def draw_from_prior(design: Design, rng: np.random.Generator, *, median_scales: bool = False) -> State:
    def draw(prior: EffectPrior, count: int = 1) -> tuple[np.ndarray, np.ndarray]:
        scales = prior.draw_scales(rng, 0.0 if median_scales else 1.0)
        return np.concatenate([prior.draw(scales, rng) for _ in range(count)]), scales

    pulls = [draw(prior) for prior in design.priors[1:]]
    rollcalls = rng.normal(0, design.prior.rollcall_sd, (1 + len(design.ideology), len(design.vote)))
    values, scales = zip(draw(design.priors[0], len(design.ideology)), *pulls, strict=True)
    return State(np.concatenate(values), rollcalls.T.copy(), design.scales(scales))


def _with_others(
    data: xr.Dataset, principals: Sequence[str], covariates: int, share: float, rng: np.random.Generator
) -> xr.Dataset:
    rollcalls = pd.DataFrame({"congress": data["rollcall_congress"], "rollcall": data["rollnumber"]})
    for name in [principals] if isinstance(principals, str) else principals:
        spoken = rollcalls[rng.random(len(rollcalls)) < share]
        table = spoken.assign(direction=rng.choice(["yea", "nay"], len(spoken)), evidence="simulated")
        data = with_principal(data, name, table)
    seats = pd.DataFrame({key: data[f"seat_{key}"] for key in ("legislator", "congress")})
    values = {f"z{k + 1}": rng.standard_normal(len(seats)) for k in range(covariates)}
    return with_covariates(data, seats.assign(**values)) if values else data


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
    return assemble(terms, chamber=None, inputs={}, numbered_terms=True, simulated=True)
