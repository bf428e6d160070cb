"""Update every roll call's alpha and betas. Given the members, roll calls are independent."""

import numpy as np

from party_loyalty.models.design import State
from party_loyalty.models.kernel.lanes import LANES
from party_loyalty.models.kernel.rollcalls import FREEDOM, Proposals, sample_rollcalls
from party_loyalty.models.kernel.tiles import tiled
from party_loyalty.models.kernel.votes import SLOPE, Terms
from party_loyalty.models.passes import empty_terms, seat_terms
from party_loyalty.models.sampler.scope import Scope
from party_loyalty.models.threads import in_parts

# A roll call with a lone dissenter, or with none in either party, has a skewed posterior and gets more steps.
FURTHER_STEP_BELOW = (60, 14, 9)  # in alpha's typical curvature
SKEWED_BELOW = 80
_USUAL_FIRST = 0.25  # the share of sweeps in which a skewed one does not start with a Newton proposal


class RollcallMove:
    """Newton steps, steadied by any ``typical`` terms. With ``usual`` Gaussians, some get more steps."""

    def __init__(
        self, scope: Scope, typical: np.ndarray | None = None, usual: np.ndarray | None = None
    ) -> None:
        self.scope, self.layout, nothing = scope, scope.layout, np.empty((len(scope), 0))
        curvature = np.full(len(self.layout.row), np.inf)
        if typical is not None and usual is not None:
            own = typical[:, SLOPE + 1 + len(scope.design.ideology)]
            self.layout = scope.design.lay_out(scope.numbers, own)
            curvature = np.append(own, np.inf)[self.layout.row].min(axis=1)
        steps = 1 + (curvature[:, None] < FURTHER_STEP_BELOW).sum(axis=1)
        tables = (
            tiled(self.layout.row, (nothing if of is None else of).astype(np.float32))
            for of in (typical, usual)
        )
        self.proposals = Proposals(np.append(0, steps.cumsum()), curvature < SKEWED_BELOW, *tables)

    def __call__(self, state: State, rng: np.random.Generator) -> tuple[State, Terms]:
        scope, layout, own = self.scope, self.layout, np.array(state.rollcalls[self.scope.rows])
        steps, terms = self.proposals.bounds[-1], empty_terms(own)
        noise = rng.standard_normal((steps, own.shape[1], LANES), np.float32)
        noise *= np.sqrt(FREEDOM / _chi_squared((steps, 1, LANES), rng))
        threshold, turn = (
            -rng.standard_exponential((steps, LANES), np.float32),
            int(rng.random() > _USUAL_FIRST),
        )
        at, precision = (layout, state.members, own), scope.design.rollcall_precision
        in_parts(
            sample_rollcalls, layout.vote.size, *at, precision, self.proposals, turn, noise, threshold, terms
        )
        return scope.with_rollcalls(state, own), Terms(terms, seat_terms(*at))


def _chi_squared(shape: tuple[int, ...], rng: np.random.Generator) -> np.ndarray:
    """Quicker than the generator's own, for an even ``FREEDOM``."""
    return -2 * np.log((1 - rng.random((FREEDOM // 2, *shape), np.float32)).prod(axis=0))


def learn_rollcall_move(scope: Scope, states: list[State], terms: Terms) -> RollcallMove:
    """From warm-up's ``states``, and their mean ``terms``."""
    size = states[0].rollcalls.shape[1]
    curvature = curvature_matrices(terms.rollcall, size)
    draws = np.array([state.rollcalls[scope.rows] for state in states], np.float32).transpose(1, 2, 0)
    mean = draws.mean(axis=2, dtype=float)
    draws -= mean[..., None]
    # The curvature's share keeps a roll call that hardly moved in warm-up from being pinned there.
    covariance = 0.8 * np.einsum("ris,rjs->rij", draws, draws) / len(states)
    covariance = covariance + 0.2 * np.linalg.inv(curvature + scope.design.rollcall_precision * np.eye(size))
    lower = np.linalg.cholesky(np.linalg.inv(covariance))
    root = np.diagonal(lower, axis1=1, axis2=2)
    usual = np.concatenate([lower / root[:, None], mean[:, None]], axis=1)
    usual[:, range(size), range(size)] = root**2
    return RollcallMove(scope, terms.rollcall, usual.reshape(len(usual), -1))


def curvature_matrices(terms: np.ndarray, size: int) -> np.ndarray:
    """From rows of ``Terms.rollcall``, in ``size`` parameters."""
    curvature, (row, column) = np.empty((len(terms), size, size)), np.tril_indices(size)
    curvature[:, row, column] = curvature[:, column, row] = terms[:, SLOPE + size :]
    return curvature
