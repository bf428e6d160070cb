"""How the roll calls absorb a displacement of the members, under the posterior's mean curvature.

Each roll call regresses the change in its votes' predictors on -1 and the ideal points, weighted by the
votes' curvature. What the regressions leave is the curvature of the members' posterior without the roll
calls.
"""

from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from party_loyalty.models.design import State
from party_loyalty.models.kernel.lanes import LANES
from party_loyalty.models.kernel.responses import PULLS
from party_loyalty.models.kernel.votes import add_vote_terms, curvature_at
from party_loyalty.models.sampler.scope import Scope


class TermRegression(NamedTuple):
    """One Congress. Its columns are the seats on which each effect acts."""

    rows: slice
    entry: np.ndarray  # of each column, in State.members
    source: np.ndarray  # of each column, in Regression.sources
    coupling: np.ndarray  # (parameter x rollcall, column), in the roll calls' sds
    whitener: np.ndarray  # (rollcall, parameter, parameter): the inverse of its curvature's Cholesky factor
    loading: np.ndarray  # (source, rollcall): the typical beta, or 1


class Regression:
    """For the effects and roll calls of ``scope``, averaged over ``states``."""

    def __init__(self, scope: Scope, states: list[State]) -> None:
        design, self.scope = scope.design, scope
        dimensions, effects = len(design.ideology), len(design.effects)
        self.sources = np.unique([e if e < dimensions else PULLS for e in scope.effects])
        self.members = np.mean([state.members for state in states], axis=0)
        by_prior = zip(*(state.scales.values for state in states), strict=True)
        self.scales = design.scales([np.mean(own, axis=0) for own in by_prior])
        self.seat_terms = np.zeros((curvature_at.py_func(effects, effects, 0), scope.design.entry.shape[1]))
        points = [(state.members, state.rollcalls[scope.rows]) for state in states]
        self.terms = [
            self._regress(place, points) for place in np.flatnonzero(np.diff(scope.terms[:, :2])).tolist()
        ]
        self.of_votes = scope.vote_curvature(self.seat_terms)

    def of_prior(self, displacements: Any) -> Any:
        return self.scope.design.prior_curvature(self.scales, displacements)

    def given_rollcalls(self, displacements: Any) -> Any:
        """The members' curvature with the roll calls held still, times a vector or a matrix's columns."""
        return self.of_votes @ displacements + self.of_prior(displacements)

    def absorbed(self, displacement: np.ndarray) -> np.ndarray:
        """The part of ``given_rollcalls(displacement)`` that the roll calls take away."""
        total, single = np.zeros(len(displacement)), displacement.astype(np.float32)
        for term in self.terms:
            total += np.bincount(term.entry, term.coupling @ single[term.entry] @ term.coupling, len(total))
        return total

    def absorbed_shares(self) -> np.ndarray:
        """For each of the members' values, the share of its own curvature that the roll calls take away."""
        absorbed = np.zeros(len(self.members))
        for term in self.terms:
            np.add.at(absorbed, term.entry, np.einsum("rc,rc->c", term.coupling, term.coupling))
        return absorbed / (self.of_votes.diagonal() + self.scales.precision)

    def passed_on(self, rollcall_slopes: np.ndarray) -> np.ndarray:
        """What the members' slopes lose when the roll calls take the Newton step for their own."""
        total = np.zeros(len(self.members))
        for term in self.terms:
            sds = np.einsum("rij,rj->ir", term.whitener, rollcall_slopes[term.rows])
            total += np.bincount(term.entry, sds.ravel() @ term.coupling, len(total))
        return total

    def rollcall_step(self, rollcall_slopes: np.ndarray, displacement: np.ndarray) -> np.ndarray:
        """The roll calls' Newton step for these slopes, once the members are displaced."""
        step = np.empty_like(rollcall_slopes)
        for term in self.terms:
            sds = np.einsum("rij,rj->ir", term.whitener, rollcall_slopes[term.rows])
            sds -= (term.coupling @ displacement[term.entry]).reshape(sds.shape)
            step[term.rows] = np.einsum("rij,ir->rj", term.whitener, sds)
        return step

    def follow(self, local: sparse.csr_array, spread: np.ndarray) -> tuple[list[Any], np.ndarray]:
        """For displacements as columns, sparse and dense: a row for each, of itself and then the responses.

        Also returns the displacements' products under ``absorbed``.
        """
        members, split, size = len(self.members), local.shape[1], self.terms[0].whitener.shape[1]
        shape = len(self.sources), size, len(self.scope)
        dense = np.zeros((spread.shape[1], members + np.prod(shape)), np.float32)
        dense[:, :members], places = spread.T, members + np.arange(np.prod(shape)).reshape(shape)
        own, absorbed = local.T.tocoo(), np.zeros((split + len(dense),) * 2)
        cells: list[Any] = [(own.data, own.row, own.col)]
        for term in self.terms:
            near = np.unique(local[term.entry].indices)
            both = np.hstack([local[term.entry][:, near].toarray(), spread[term.entry]], dtype=np.float32)
            total = np.zeros((len(term.coupling), both.shape[1]), np.float32)
            for s, loading in enumerate(term.loading):
                sds = term.coupling @ (both * (term.source == s)[:, None])
                total += sds
                response = term.whitener.mT @ sds.reshape(size, len(loading), -1).transpose(1, 0, 2)
                response = response.T / loading  # (displacement, parameter, rollcall)
                dense[:, places[s, :, term.rows]] = response[len(near) :]
                cells.append(
                    np.broadcast_arrays(response[: len(near)], near[:, None, None], places[s, :, term.rows])
                )
            used = np.append(near, split + np.arange(len(dense)))
            absorbed[np.ix_(used, used)] += total.T @ total
        values, *at = (np.concatenate([part.ravel() for part in parts]) for parts in zip(*cells, strict=True))
        rows = sparse.csr_array((values.astype(np.float32), np.array(at, np.int32)), (split, dense.shape[1]))
        rows.eliminate_zeros()
        return [part for part in (rows, dense) if part.shape[0]], absorbed

    def _regress(self, place: int, points: list[tuple[np.ndarray, np.ndarray]]) -> TermRegression:
        scope, design, layout = self.scope, self.scope.design, self.scope.layout
        rows, seats = slice(*scope.terms[place, :2]), slice(*scope.terms[place, 2:])
        dimensions, free = len(layout.dimensions), self.sources[self.sources != PULLS]
        row = layout.row[layout.terms[place, 0] : layout.terms[place, 2]]
        sums = np.zeros(
            (1 + dimensions * bool(len(free)), len(row), seats.stop - seats.start, LANES), np.float32
        )
        tile, lane = np.divmod(row.ravel().argsort()[rows.start - rows.stop :], LANES)
        totals = []
        for point in points:
            add_vote_terms(layout, place, *point, sums)
            totals.append((np.ones(sums.shape[2], np.float32) @ sums[0])[tile, lane])
        weight, *surprise = (of[tile, :, lane] for of in sums)
        weight /= len(points)
        # Where every vote is nearly certain, the link's error can put a total just below zero.
        shares = np.maximum(np.diff(totals, axis=0, prepend=0), 0) + 1e-9
        shares /= shares.sum(axis=0)
        betas = np.array([rollcalls[rows, 1:].T for _, rollcalls in points])
        beta = np.copysign(np.sqrt((shares[:, None] * betas**2).sum(axis=0)) + 1e-6, betas.sum(axis=0))

        basis = np.vstack([-np.ones(weight.shape[1]), self.members[layout.entry[:dimensions, seats]]])
        size = len(basis)
        curvature = (weight @ (basis[:, None] * basis).reshape(size * size, -1).T).reshape(-1, size, size)
        curvature += scope.design.rollcall_precision * np.eye(size)
        for k in free:  # a response to ideology moves log beta, whose volume holds it back
            curvature[:, 1 + k, 1 + k] += beta[k] ** -2
        whitener = np.linalg.inv(np.linalg.cholesky(curvature))
        by_parameter = whitener.transpose(1, 0, 2).astype(np.float32)
        whitened = by_parameter @ basis.astype(np.float32)

        loadings, couplings, entries, sources = {}, [], [], []
        for e in scope.effects:
            if e < dimensions:
                loadings[e] = beta[e, :, None].astype(np.float32)
            else:
                loadings[e] = design.signal[scope.numbers[rows]].take(
                    design.audience[e - dimensions, seats], axis=1
                )
            weighted = weight * loadings[e]
            for f, other in loadings.items():
                self.seat_terms[curvature_at.py_func(len(layout.entry), e, f), seats] = (
                    weighted * other
                ).sum(axis=0)
            coupling = whitened * weighted
            if e < dimensions:  # this is what ties a habitual dissenter to the betas of lopsided votes
                coupling -= by_parameter[..., 1 + e, None] * (surprise[e] / (len(points) * loadings[e]))
            couplings.append(coupling.reshape(-1, weight.shape[1]))
            entries.append(layout.entry[e, seats])
            sources.append(
                np.full(weight.shape[1], self.sources.searchsorted(e if e < dimensions else PULLS))
            )
        entry = np.concatenate(entries)
        coupling = np.hstack(couplings)
        coupling[:, entry < 0] = 0
        loading = np.array(
            [beta[source] if source != PULLS else np.ones(len(weight)) for source in self.sources]
        )
        return TermRegression(
            rows, np.maximum(entry, 0), np.concatenate(sources), coupling, whitener, loading
        )
