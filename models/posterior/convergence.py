"""The rule by which a posterior counts as converged."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from party_loyalty.models.kernel.chain_statistics import ess_and_rhat
from party_loyalty.models.posterior.trace import Trace, stack

CHAINS = 4
MIN_ESS = 400
USUAL_RHAT, USUAL_SHARE = 1.01, 0.99
MAX_RHAT = 1.05

_PIECE = 1024


def diagnose(traces: Sequence[Trace], each: Callable = map, *, rollcalls: bool) -> pd.DataFrame:
    """Bulk ESS, tail ESS and R-hat of every alpha and beta, or else of all else that a fit reports."""
    quantities, draws = traces[0].quantities, [trace.draws for trace in traces]
    of_rollcalls = quantities.design.rollcall_names
    first = {name: values for name, values in draws[0][0].items() if (name in of_rollcalls) == rollcalls}
    pieces = [
        (name, slice(start, start + _PIECE) if values.ndim else ())
        for name, values in first.items()
        for start in range(0, values.size, _PIECE)
    ]

    def measure(piece: tuple[str, Any]) -> np.ndarray:
        values = np.atleast_3d(stack(traces, *piece))
        found = ess_and_rhat(values)
        # A constant, such as the delta of a party of one, has no R-hat. Ideal points would be stuck.
        if piece[0] != "ideal_point":
            found[2, (values == values[0, 0]).all(axis=(0, 1))] = 1
        return found

    statistics = each(measure, pieces)
    labels = [label for name in first for label in quantities.labels(name)]
    table = pd.DataFrame(np.concatenate(list(statistics), axis=1).T, labels, ["ess_bulk", "ess_tail", "rhat"])
    return table.assign(rollcall=rollcalls)


def judge(table: pd.DataFrame) -> dict[str, Any]:
    """The verdict on a table from ``diagnose``. ``failed`` names the quantities at fault, worst first.

    The usual R-hat is asked of the roll calls and of the rest apart, so that the many cannot cover for the
    few.
    """
    usual = table["rhat"] <= USUAL_RHAT
    share = usual.groupby(table["rollcall"].to_numpy()).transform("mean")
    passed = (table["ess_bulk"] >= MIN_ESS) & (table["rhat"] <= MAX_RHAT) & (usual | (share >= USUAL_SHARE))
    return {
        "converged": bool(passed.all()),
        "quantities": len(table),
        "min_ess_bulk": float(table["ess_bulk"].min()),
        "median_ess_bulk": float(table["ess_bulk"].median()),
        "min_ess_tail": float(table["ess_tail"].min()),
        "max_rhat": float(table["rhat"].max()),
        "share_rhat_ok": float(share.min()),
        "failed": table[~passed].sort_values("ess_bulk").index.tolist(),
    }


def shortfall(table: pd.DataFrame) -> float:
    """About how many times longer the chains must be. ESS and R-hat improve in line with their length."""
    by_rhat = (table.groupby("rollcall")["rhat"].quantile(USUAL_SHARE).max() - 1) / (USUAL_RHAT - 1)
    return float(np.nanmax([1.0, MIN_ESS / table["ess_bulk"].min(), by_rhat]))
