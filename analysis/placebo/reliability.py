"""The rule by which the shortcut's short chains can be trusted. All errors are in posterior sds."""

from collections.abc import Sequence

import numpy as np
import xarray as xr

from party_loyalty.analysis.scores.fit import Fit

MAX_ERRORS = {"delta": 1 / 3, "party_level": 1.0}
# A chain worth 11 independent draws has this drift on average, and a steady trend has 1.7.
MAX_DRIFT, MAX_DRIFTING = 0.6, 0.1
_ADVICE = "so use --full --overwrite"


def shortcut_errors(short: xr.DataTree, run: Fit) -> dict[str, float]:
    """How far the shortcut's fit of a run's own signals is from the run's, as root mean squares."""
    return {
        name: _in_sds(short["estimates"].to_dataset()[name] - run.estimates[name], run.draws[name])
        for name in MAX_ERRORS
    }


def chain_drift(delta: xr.DataArray) -> float:
    """How far the deltas' means move between the two halves of the draws, as a root mean square."""
    half = delta.sizes["draw"] // 2
    first, second = (
        delta.isel(draw=part).mean(["chain", "draw"]) for part in (slice(half), slice(half, None))
    )
    return _in_sds(second - first, delta)


def error_doubts(errors: dict[str, float]) -> list[str]:
    return [
        f"the shortcut misses the run's own {name} by {error:.2f} posterior sds "
        f"(the limit is {MAX_ERRORS[name]:.2f}), {_ADVICE}"
        for name, error in errors.items()
        if not error <= MAX_ERRORS[name]
    ]


def drift_doubts(drifts: Sequence[float]) -> list[str]:
    """The first drift is the real fit's."""
    drifting = ~(np.array(drifts) <= MAX_DRIFT)
    if drifting[0] or drifting.mean() > MAX_DRIFTING:
        return [f"{drifting.sum()} of the shortcut's {len(drifts)} chains were still drifting, {_ADVICE}"]
    return []


def _in_sds(difference: xr.DataArray, draws: xr.DataArray) -> float:
    values = draws.transpose("chain", "draw", ...)
    sd = values.isel(chain=0, draw=0, drop=True).copy(data=values.values.std(axis=(0, 1)))
    return float(np.sqrt(((difference / sd.where(sd > 1e-6)) ** 2).mean()))  # a party of one has no spread
