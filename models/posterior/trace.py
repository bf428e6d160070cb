"""Keep a chain's standardised draws in bounded memory, and arrange them for ArviZ."""

from collections.abc import Sequence

import numpy as np
import xarray as xr

from party_loyalty.models.design import State
from party_loyalty.models.posterior.quantities import Draws, Quantities

MOST_DRAWS = 1200  # a chain; past it every other draw is dropped
JOINT_DRAWS = 25  # a chain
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
    """One chain's draws. Those of alpha and beta serve only the diagnostics, in half precision."""

    def __init__(self, quantities: Quantities) -> None:
        self.quantities, self.states = quantities, Thinned[State](2 * JOINT_DRAWS)
        self.rollcall_sums = dict.fromkeys(quantities.design.rollcall_names, np.zeros(1))
        self._draws, self._waiting = Thinned[Draws](MOST_DRAWS), list[State]()

    def __len__(self) -> int:
        return self.states.seen

    def record(self, state: State) -> None:
        self.states.offer(state)
        self._waiting.append(state)
        if len(self._waiting) == _BATCH:
            self._name_waiting()

    @property
    def draws(self) -> Thinned[Draws]:
        self._name_waiting()
        return self._draws

    def _name_waiting(self) -> None:
        if not self._waiting:
            return
        batch = self.quantities.of(self._waiting)
        self.rollcall_sums = {
            name: total + batch[name].sum(axis=0) for name, total in self.rollcall_sums.items()
        }
        kinds = {name: np.float16 if name in self.rollcall_sums else np.float32 for name in batch}
        for k in range(len(self._waiting)):
            self._draws.offer({name: values[k].astype(kinds[name]) for name, values in batch.items()})
        self._waiting = []


def stack(traces: Sequence[Trace], name: str, part: slice | tuple[()] = ()) -> np.ndarray:
    """A quantity, or a part of it, as one array ``(chain, draw, ...)``."""
    return np.array([[draw[name][part] for draw in trace.draws] for trace in traces])


def groups(traces: Sequence[Trace]) -> dict[str, xr.Dataset]:
    """The groups ``posterior``, ``joint`` and ``estimates``."""
    quantities, summed = traces[0].quantities, traces[0].rollcall_sums
    draws = {name: stack(traces, name) for name in quantities.dims if name not in summed}
    means = {name: values.mean(axis=(0, 1), dtype=np.float64) for name, values in draws.items()}
    means |= {name: np.mean([t.rollcall_sums[name] / len(t) for t in traces], axis=0) for name in summed}
    return {
        "posterior": quantities.dataset(draws),
        "joint": _joint(traces),
        "estimates": quantities.dataset(means),
    }


def _joint(traces: Sequence[Trace]) -> xr.Dataset:
    """A few draws of everything, with the model's free variables, so that PyMC can predict from them."""
    quantities, chains = traces[0].quantities, []
    for trace in traces:
        states = trace.states[-JOINT_DRAWS:]
        free = [quantities.design.free_variables(state) for state in states]
        chains.append(
            {name: np.array([of[name][1] for of in free]) for name in free[0]} | quantities.of(states)
        )
    values = {name: np.array([chain[name] for chain in chains], np.float32) for name in chains[0]}
    return quantities.dataset(values, {name: dims for name, (dims, _) in free[0].items()})
