"""Lines along which one legislator moves: their ideal point, with their other values following on average."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from party_loyalty.data_prep.blocks import seat_legislators, vote_blocks
from party_loyalty.models.design import Scales
from party_loyalty.models.kernel.lines import Spells
from party_loyalty.models.sampler.scope import Scope


class Lines(NamedTuple):
    """A line for each of some legislators."""

    members: sparse.csr_array  # (line, entry of State.members)
    steps: sparse.csr_array  # (line, step of the priors)
    spells: Spells
    bounds: np.ndarray  # of each line's votes


class Careers:
    """For a scope with every roll call, whose seats have these mean ``terms``."""

    def __init__(self, scope: Scope, dimension: int, scales: Scales, terms: np.ndarray) -> None:
        self.scope, design, blocks = scope, scope.design, scope.blocks
        self.legislator, size = seat_legislators(design.data), design.data.sizes["legislator"]
        cast = np.concatenate([np.count_nonzero(block.vote, axis=0) for block in vote_blocks(design.data)])
        self.votes = np.bincount(self.legislator, cast, size).astype(np.int64)

        # A drifting career is anchored at its middle term.
        units = design.unit_legislators
        terms_served = np.bincount(units)
        middle = np.argsort(units, kind="stable")[terms_served.cumsum() - (terms_served + 1) // 2]
        self.dimension, self.anchor = dimension, design.units[dimension].start + middle
        placed = np.isin(blocks.entry, self.anchor).astype(float)
        covariance = blocks.factor(scales, terms).solve(placed)
        self.variance = np.bincount(blocks.legislator, placed * covariance, size)  # of the anchor
        self.direction = blocks.moved(
            np.zeros(len(design.mean)), covariance / self.variance[blocks.legislator]
        )
        cells = self.direction[blocks.entry], (blocks.legislator, blocks.entry)
        self._members = sparse.csr_array(cells, (size, len(design.mean)))

    def lines(self, legislators: np.ndarray) -> Lines:
        design, place = self.scope.design, np.full(len(self.votes), len(legislators))
        place[legislators] = np.arange(len(legislators))
        seats = np.flatnonzero(place[self.legislator] < len(legislators))
        seats = seats[np.argsort(place[self.legislator[seats]], kind="stable")]
        term = design.terms[design.terms[:, 3].searchsorted(seats, "right")]
        bounds, members = np.append(0, self.votes[legislators].cumsum()), self._members[legislators]
        cast = [
            first + np.flatnonzero(design.vote[first:end, seat - start])
            for seat, (first, end, start, _) in zip(seats, term, strict=True)
        ]
        row, counts = np.concatenate(cast).astype(np.uint32), list(map(len, cast))
        vote = design.vote[row, np.repeat(seats - term[:, 2], counts)].astype(np.float32)
        signal = np.ascontiguousarray(
            design.signal[row, np.repeat(design.audience[:, seats], counts, axis=1)]
        )
        entry = np.ascontiguousarray(design.entry[:, seats].T)
        spells = Spells(entry, np.cumsum([0, *counts]), row, vote, signal, self.direction)
        return Lines(members, (design.step_matrix @ members.T).T.tocsr(), spells, bounds)
