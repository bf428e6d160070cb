"""The paper's party averages, which include the party's level and so are no scores."""

import numpy as np
import pandas as pd
from scipy.special import ndtr

from party_loyalty.analysis.scores.fit import Fit
from party_loyalty.analysis.scores.keys import ABSENT, CAUCUS, label_places
from party_loyalty.analysis.scores.members import interval, scored_seats
from party_loyalty.models.posterior.levels import pull


def party_averages(run: Fit, placebo_averages: pd.DataFrame | None = None) -> pd.DataFrame:
    """Each party's mean of ``100 * Phi(delta + party_level)``, beside what placebo positions give.

    The columns are ``congress, party, in_majority, loyalty``, its 95% interval ``low, high``, and the
    placebos' central 95%, ``placebo_low, placebo_high``. The roll calls' parameters can absorb a party's
    level, and it soaks up misfit, so only an average outside that band says anything. ``placebo_averages``
    is a placebo batch's table of that name; a party or Congress that it lacks is left out. With several
    principals these are the first one's averages.

    Parameters
    ----------
    run : Run
        From ``fit`` or ``open_run``.
    placebo_averages : DataFrame
        A batch's ``placebo_averages``.

    Returns
    -------
    DataFrame

    Examples
    --------
    >>> import party_loyalty as pl
    >>> data = pl.simulate(40, 100, 2, signal_share=0.4).data
    >>> run = pl.fit(data, progress=False)
    >>> batch = pl.placebo(run, 3, cores=1, progress=False)
    >>> table = pl.analysis.party_averages(run, batch.placebo_averages)
    >>> len(table)
    4
    """
    bands = _placebo_bands(run, placebo_averages)
    rows = []
    for (congress, party), caucus in scored_seats(run).groupby(CAUCUS):
        if (congress, party) in bands:
            pulls = pull(run.draws.sel(seat=caucus.index.to_numpy()))
            means = 100 * ndtr(pulls.values.astype(float)).mean(axis=-1).ravel()
            found = means.mean(), *interval(means), *bands[congress, party]
            rows.append((congress, party, caucus["in_majority"].iloc[0], *found))
    if not rows:
        raise ValueError("the placebo averages are of other parties or Congresses than this fit's scores")
    columns = [*CAUCUS, "in_majority", "loyalty", "low", "high", "placebo_low", "placebo_high"]
    return pd.DataFrame(rows, columns=columns)


def _placebo_bands(run: Fit, averages: pd.DataFrame | None) -> dict[tuple, np.ndarray]:
    if not isinstance(averages, pd.DataFrame) or not {"replicate", *CAUCUS, "loyalty"} <= set(averages):
        raise ValueError(
            "scores average 50 in every party, and the votes barely identify a party's level, so its average "
            "is given only beside placebos: pass party_loyalty.placebo(run).placebo_averages"
        )
    averages = averages.dropna(subset="loyalty")
    congresses, parties = (run.data.indexes[name] for name in CAUCUS)
    places = [label_places(run.data.indexes[name], averages[name]) for name in CAUCUS]
    return {
        (congresses[congress], parties[party]): interval(values.to_numpy())
        for (congress, party), values in averages["loyalty"].groupby(places)
        if ABSENT not in (congress, party)
    }
