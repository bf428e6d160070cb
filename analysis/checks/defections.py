"""Posterior predictive checks: does the model produce as many defections as the chamber did?"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import xarray as xr

from party_loyalty.analysis.checks.draws import joint_draws, rollcalls_to_check
from party_loyalty.analysis.scores.fit import Fit
from party_loyalty.analysis.scores.members import scores_by_seat
from party_loyalty.data_prep.blocks import vote_blocks
from party_loyalty.models import simulate_votes


@dataclass(frozen=True)
class DefectionCheck:
    """The result of ``defection_check``.

    Each table has the ``observed`` votes against the party's position, the ``expected`` number with its 95%
    interval ``low, high``, and ``p_value``: the share of simulations with more, plus half of those that tie.

    Attributes
    ----------
    members : DataFrame
        A row per seat.
    rollcalls : DataFrame
        A row per party position.

    Examples
    --------
    >>> import party_loyalty as pl
    >>> data = pl.simulate(40, 100, 2, signal_share=0.4).data
    >>> run = pl.fit(data, progress=False)
    >>> check = pl.analysis.defection_check(run)
    >>> surprising = check.members.query("p_value < 0.025")
    """

    members: pd.DataFrame
    rollcalls: pd.DataFrame

    def summary(self) -> pd.DataFrame:
        """The totals, and the percentage of rows whose count is below or above its interval."""
        return pd.DataFrame(
            {
                "unit": unit,
                "rows": len(table),
                "observed": table["observed"].sum(),
                "expected": table["expected"].sum(),
                "percent_below": 100 * (table["observed"] < table["low"]).mean(),
                "percent_above": 100 * (table["observed"] > table["high"]).mean(),
            }
            for unit, table in vars(self).items()
        )


def defection_check(run: Fit, *, seed: int = 0) -> DefectionCheck:
    """Simulate the signalled roll calls anew from each joint draw, and count votes against the signal.

    The signals stay as they were observed, a party line too. Unlike ``expected_defections`` in the scores,
    ``expected`` includes each member's own loyalty. Defections are from the first principal; any others pull
    on the simulated votes as they were fitted.

    Parameters
    ----------
    run : Run
        From ``fit`` or ``open_run``.
    seed : int
        Of the random numbers.

    Returns
    -------
    DefectionCheck

    Examples
    --------
    >>> import party_loyalty as pl
    >>> data = pl.simulate(40, 100, 2, signal_share=0.4).data
    >>> run = pl.fit(data, progress=False)
    >>> found = pl.analysis.defection_check(run)
    >>> found.summary()["unit"].tolist()
    ['members', 'rollcalls']
    """
    if run.method == "mode":
        raise ValueError("a predictive check needs posterior draws; fit with method 'mcmc'")
    if not run.data["signal"].values.any():
        raise ValueError("defections are counted from the first principal, which took no position")
    rows, rng = rollcalls_to_check(run.data), np.random.default_rng(seed)
    data = run.data.isel(rollcall=rows)
    by_seat, by_position = _defections(data)
    simulated = [_defections(simulate_votes(data, parameters, rng)) for parameters in joint_draws(run, rows)]
    seat_draws, position_draws = map(np.array, zip(*simulated, strict=True))

    members = scores_by_seat(run)[["congress", "legislator", "name", "party", "signal_votes"]]
    members = members.join(_compare(by_seat, seat_draws))
    row, party = np.nonzero(data["signal"].values)
    positions = pd.DataFrame(
        {
            "congress": data["rollcall_congress"].values[row],
            "rollnumber": data["rollnumber"].values[row],
            "party": data["party"].values[party],
        }
    )
    return DefectionCheck(
        members[members["signal_votes"] > 0].reset_index(drop=True),
        positions.join(_compare(by_position, position_draws)),
    )


def _defections(data: xr.Dataset) -> tuple[np.ndarray, np.ndarray]:
    """Counts by seat, and by position in order of roll call and party."""
    taken, member = data["signal"].values != 0, np.eye(data.sizes["party"], dtype=np.float32)
    by_seat, by_position = [], []
    for block in vote_blocks(data):
        against = block.vote * block.signal < 0
        by_seat.append(against.sum(axis=0))
        by_position.append((against @ member[block.party])[taken[block.rows]].astype(np.int32))
    return np.concatenate(by_seat), np.concatenate(by_position)


def _compare(observed: np.ndarray, simulated: np.ndarray) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "observed": observed,
            "expected": simulated.mean(axis=0),
            "low": np.quantile(simulated, 0.025, axis=0, method="lower"),
            "high": np.quantile(simulated, 0.975, axis=0, method="higher"),
            "p_value": (np.sign(simulated - observed).mean(axis=0) + 1) / 2,
        }
    )
