"""Keep a chain's standardised draws in bounded memory, and arrange them for ArviZ."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import xarray as xr

from party_loyalty.models.design import State
from party_loyalty.models.posterior.names import keyed_draws
from party_loyalty.models.posterior.quantities import Draws, Quantities

MOST_DRAWS = 1200  # a chain; past it every other draw is dropped
JOINT_DRAWS = 25  # a chain
# Draws of alpha and beta, over all chains: as many as fit in this many numbers, within these bounds.
ROLLCALL_NUMBERS, ROLLCALL_DRAWS = 10**7, (100, 1000)
_BATCH = 25


class Thinned[T](list[T]):
    """Evenly spaced items, at most ``most`` and at least half as many."""

    def __init__(self, most: int) -> None:
        self.most, self.every, self.seen = most, 1, 0

    def offer(self, item: T) -> None:
        self.seen += 1
        if self.seen % self.every == 0:
            self.append(item)
        if len(self) > self.most:
            del self[::2]
            self.every *= 2


class Trace:
    """One chain's draws, never thinned to under ``least``. Those of alpha and beta have half precision."""

    def __init__(self, quantities: Quantities, least: int = 0) -> None:
        self.quantities, self.states = quantities, Thinned[Any](2 * JOINT_DRAWS)
        self.rollcall_sums = dict.fromkeys(quantities.design.rollcall_names, np.zeros(1))
        self._draws, self._waiting = Thinned[Draws](max(MOST_DRAWS, 2 * least)), list[tuple[State, Draws]]()
        self.statistics, self.divergences = Thinned[dict[str, Any]](self._draws.most), 0

    def __len__(self) -> int:
        return self.states.seen

    def record(
        self, state: State, statistics: dict[str, Any] | None = None, variables: Draws | None = None
    ) -> None:
        """``statistics`` are the sampler's, and ``variables`` those of a user's own model."""
        self.states.offer(variables or state)
        self.statistics.offer(statistics := statistics or {})
        self.divergences += int(statistics.get("diverging", 0))
        self._waiting.append((state, self.quantities.beside(variables or {})))
        if len(self._waiting) == _BATCH:
            self._name_waiting()

    @property
    def draws(self) -> Thinned[Draws]:
        self._name_waiting()
        return self._draws

    def _name_waiting(self) -> None:
        if not self._waiting:
            return
        batch = self.quantities.of([state for state, _ in self._waiting])
        self.rollcall_sums = {
            name: total + batch[name].sum(axis=0) for name, total in self.rollcall_sums.items()
        }
        kinds = {name: np.float16 if name in self.rollcall_sums else np.float32 for name in batch}
        for k, (_, others) in enumerate(self._waiting):
            self._draws.offer(
                {name: values[k].astype(kinds[name]) for name, values in batch.items()} | others
            )
        self._waiting = []


def stack(traces: Sequence[Trace], name: str, part: slice | tuple[()] = ()) -> np.ndarray:
    """A quantity, or a part of it, as one array ``(chain, draw, ...)``."""
    return np.array([[draw[name][part] for draw in trace.draws] for trace in traces])


def groups(traces: Sequence[Trace]) -> dict[str, xr.Dataset]:
    """The groups ``posterior``, ``rollcalls``, ``sample_stats``, ``joint`` and ``estimates``."""
    quantities, summed = traces[0].quantities, traces[0].rollcall_sums
    draws = {name: stack(traces, name) for name in quantities.dims if name not in summed}
    means = {name: values.mean(axis=(0, 1), dtype=np.float64) for name, values in draws.items()}
    means |= {name: np.mean([t.rollcall_sums[name] / len(t) for t in traces], axis=0) for name in summed}
    posterior = quantities.dataset(draws)
    statistics = {
        name: (("chain", "draw"), np.array([[of[name] for of in trace.statistics] for trace in traces]))
        for name in traces[0].statistics[0]
    }
    return {
        "posterior": posterior,
        "rollcalls": _rollcalls(traces),
        "sample_stats": xr.Dataset(statistics, {dim: posterior[dim] for dim in ("chain", "draw")}),
        "joint": quantities.joint([trace.states[-JOINT_DRAWS:] for trace in traces]),
        "estimates": quantities.dataset(means),
    }


def whole_draws(tree: xr.DataTree, most: int | None = None) -> xr.Dataset:
    """Evenly spaced draws of all the votes' parameters. Runs of format 1 have them only in ``joint``."""
    draws = tree["rollcalls" if "rollcalls" in tree.children else "joint"].to_dataset()
    if most is not None:
        draws = draws.isel(draw=_spaced(draws.sizes["draw"], -(-most // draws.sizes["chain"])))
    return draws if "ideal_point" in draws else draws.merge(keyed_draws(tree), join="left", compat="override")


def _rollcalls(traces: Sequence[Trace]) -> xr.Dataset:
    """Alpha and beta at some of the draws of the group ``posterior``, whose numbers they keep."""
    first, names = traces[0].draws, traces[0].rollcall_sums
    count = np.clip(ROLLCALL_NUMBERS // sum(first[0][name].size for name in names), *ROLLCALL_DRAWS)
    kept, dims = _spaced(len(first), -(-count // len(traces))), ("chain", "draw", "rollcall")
    values = {
        name: np.array([[t.draws[k][name] for k in kept] for t in traces], np.float32) for name in names
    }
    coords = np.arange(len(traces)), kept, np.arange(first[0]["alpha"].size)
    return xr.Dataset({name: (dims, of) for name, of in values.items()}, dict(zip(dims, coords, strict=True)))


def _spaced(length: int, most: int) -> np.ndarray:
    return np.arange(min(most, length)) * length // min(most, length)
