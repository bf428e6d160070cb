"""What do a House's speeches add once two dimensions and the party line are in the model?"""

from typing import Any

import numpy as np
import pandas as pd
import xarray as xr

from party_loyalty.analysis.placebo.designs import make_lottery
from party_loyalty.analysis.placebo.experiment import signalled_log_likelihood, without_first_principal
from party_loyalty.analysis.placebo.results import LEVEL
from party_loyalty.analysis.placebo.statistics import p_value
from party_loyalty.data_prep import with_principal
from party_loyalty.models.design import Design, State, make_design
from party_loyalty.models.posterior.quantities import as_estimates
from party_loyalty.models.priors.settings import Prior
from party_loyalty.models.sampler.mode import climb
from party_loyalty.models.sampler.starts import find_mode
from party_loyalty.models.threads import one_blas_thread

# With the scale fixed, real speeches and placebos have the same room to fit.
PRIOR = Prior("independent", delta_sd=0.35, dimensions=2, free_line=())
_TOLERANCE = 0.02
METHOD = (
    "Gain is in log-likelihood on the roll calls with speeches, leaders apart, over a model with two "
    "dimensions and the party line. Fits are modes of single Houses, and pulls have a prior sd of "
    f"{PRIOR.delta_sd}. Placebos match the real roll calls in type and margin. The speeches stand out if p "
    f"is at most {LEVEL}, without allowance for the number of Houses."
)


def speech_gains(house: xr.Dataset, placebos: int, seed: int) -> dict[str, Any]:
    """A row of the table: the real speeches' ``gain`` among those of matched placebos."""
    congress, data = house["congress"].item(), with_principal(house, "line", "party-line")
    lottery, rng = make_lottery(data, "matched"), np.random.default_rng([seed, congress])
    with one_blas_thread():
        without = make_design(without_first_principal(data), PRIOR)
        mode = find_mode(without)
        baseline, converged, gains = as_estimates(without, mode.state), mode.converged, []
        for number in range(placebos + 1):
            spoken = lottery.placebo(data, baseline, rng) if number else lottery.real(data, rng)
            design = make_design(spoken, PRIOR)
            found = climb(design, _carried_over(without, mode.state, design), tolerance=_TOLERANCE)
            fitted, converged = as_estimates(design, found.state), converged and found.converged
            gains.append(
                signalled_log_likelihood(spoken, fitted) - signalled_log_likelihood(spoken, baseline)
            )
    real, others = gains[0], pd.Series(gains[1:])
    p = p_value(real, others.to_numpy(), "high")
    return {
        "congress": congress,
        "rollcalls": int(data["signal"].values.any(axis=1).sum()),
        "gain": real,
        "placebo_mean": others.mean(),
        "placebo_sd": others.std(),
        "ratio": real / others.mean(),
        "placebos": placebos,
        "p_value": p,
        "verdict": _verdict(p, placebos, converged),
        "converged": converged,
    }


def _carried_over(old: Design, state: State, new: Design) -> State:
    """A start for a design with one more effect, which is at its prior's mean."""
    known = {effect.name: state.members[at] for effect, at in zip(old.effects, old.places, strict=True)}
    members = np.concatenate([known.get(effect.name, effect.prior.mean) for effect in new.effects])
    return State(members, state.rollcalls, new.scales())


def _verdict(p: float, placebos: int, converged: bool) -> str:
    if not converged:
        return "not converged"
    if 1 / (placebos + 1) > LEVEL:
        return "too few placebos"
    return "stand out" if p <= LEVEL else "like placebos"
