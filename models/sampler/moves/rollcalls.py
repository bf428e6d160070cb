"""Update every roll call's alpha and betas. Given the members, roll calls are independent."""

import numpy as np

from party_loyalty.models.design import State
from party_loyalty.models.kernel.rollcalls import FREEDOM, Proposals, sample_rollcalls
from party_loyalty.models.kernel.votes import SLOPE, Terms
from party_loyalty.models.sampler.scope import Scope

# A roll call with a lone dissenter, or with none in either party, has a skewed posterior and gets more steps.
FURTHER_STEP_BELOW = (60, 14, 9)  # in alpha's typical curvature
SKEWED_BELOW = 80
_USUAL_FIRST = 0.25  # the share of sweeps in which a skewed one does not start with a Newton proposal


class RollcallMove:
    """Without ``proposals``, each of the scope's roll calls gets one plain Newton step."""

    def __init__(self, scope: Scope, proposals: Proposals | None = None) -> None:
        self.scope, self.proposals = (
            scope,
            proposals or newton_proposals(np.empty((len(scope.layout.vote), 0))),
        )
        self.steps = int(self.proposals.steps.sum())

    def __call__(self, state: State, rng: np.random.Generator) -> tuple[State, Terms]:
        scope, own = self.scope, np.array(state.rollcalls[self.scope.rows])
        noise = rng.standard_normal((self.steps, own.shape[1]))
        noise *= np.sqrt(FREEDOM / rng.chisquare(FREEDOM, (self.steps, 1)))
        threshold, precision = -rng.standard_exponential(self.steps), scope.design.rollcall_precision
        turn = int(rng.random() > _USUAL_FIRST)
        terms = sample_rollcalls(
            scope.layout, state.members, own, precision, self.proposals, turn, noise, threshold
        )
        return scope.with_rollcalls(state, own), terms


def newton_proposals(typical: np.ndarray) -> Proposals:
    rows = len(typical)
    return Proposals(np.ones(rows, np.int64), np.zeros(rows, bool), typical, np.empty((rows, 0, 0)))


def learn_proposals(scope: Scope, states: list[State], terms: Terms) -> Proposals:
    """From warm-up's ``states``, and their mean ``terms``."""
    size, typical = states[0].rollcalls.shape[1], terms.rollcall
    curvature = curvature_matrices(typical, size)
    steps = 1 + (curvature[:, 0, :1] < FURTHER_STEP_BELOW).sum(axis=1)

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
    return Proposals(steps.astype(np.int64), curvature[:, 0, 0] < SKEWED_BELOW, typical, usual)


def curvature_matrices(terms: np.ndarray, size: int) -> np.ndarray:
    """From rows of ``Terms.rollcall``, in ``size`` parameters."""
    curvature, (row, column) = np.empty((len(terms), size, size)), np.tril_indices(size)
    curvature[:, row, column] = curvature[:, column, row] = terms[:, SLOPE + size :]
    return curvature
