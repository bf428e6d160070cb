"""Passes over the votes: the log-likelihood with its slopes and curvatures, by roll call or by seat.

A vote's predictor is ``-alpha`` plus, for each effect, the seat's value times the roll call's loading. The
first effects are the dimensions of ideology, loaded by ``beta``; the rest are pulls, loaded by a signal. A
row of ``rollcalls`` holds alpha and then each beta, and ``members`` holds every effect's values.

The *terms* of n parameters are a value, n slopes, and the lower triangle of the curvature, which is minus the
second derivative. A pass can be made in ``parts``. Each sum is made whole in one of them, so that their
number does not change it.
"""

from typing import NamedTuple

import numpy as np

from party_loyalty.models.kernel.jit import compiled, inner
from party_loyalty.models.kernel.lanes import LANES, Lanes, Registers, filled, load, registers, store, total
from party_loyalty.models.kernel.link import f32, note_votes, vote_terms
from party_loyalty.models.kernel.look_up import batch_size
from party_loyalty.models.kernel.tiles import Layout, Term, gather, open_term, scatter, share

VALUE, SLOPE, CURVATURE = range(3)  # the terms of one parameter; with more, the slopes start at SLOPE


class Terms(NamedTuple):
    """The log-likelihood and its derivatives, summed over each roll call's votes and each seat's."""

    rollcall: np.ndarray  # (rollcall, term) in alpha and the betas
    seat: np.ndarray  # (term, seat) in the effects


@inner
def curvature_at(size: int, i: int, j: int) -> int:
    """The place among the terms of ``size`` parameters of the curvature in ``i`` and ``j <= i``."""
    return 1 + size + i * (i + 1) // 2 + j


@compiled
def make_room(layout: Layout) -> tuple[np.ndarray, np.ndarray]:
    """For a Congress's values, and for a tile's terms."""
    size = 1 + len(layout.dimensions)
    values = np.empty((layout.vote.shape[1], len(layout.effects)), f32)
    return values, np.empty((curvature_at(size, size, 0), LANES), f32)


@inner
def read_tile(layout: Layout, tile: int, table: np.ndarray, room: np.ndarray, into: Registers) -> None:
    gather(layout, tile, table, room)
    for column in range(1 + len(layout.dimensions)):
        into[column] = load(room, (column,))


@inner
def write_tile(layout: Layout, tile: int, lanes: Registers, room: np.ndarray, table: np.ndarray) -> None:
    for column in range(table.shape[1]):
        store(room, (column,), lanes[column])
    scatter(layout, tile, room, table)


@inner
def _batch_from(first: int, end: int) -> range:
    return range(1 if batch_size() == 1 else min(batch_size(), end - first))


@inner
def _count(sums: Registers, parameters: tuple, loaded: tuple, loadings: Registers, terms: tuple) -> None:
    """Add votes to the terms of ``parameters``, of which only the first few are ``loaded``."""
    size, used = len(parameters), len(loaded)
    value, slope, curvature = terms
    sums[VALUE] += value
    for i in range(used):
        sums[SLOPE + i] += slope * loadings[i]
        weighted = curvature * loadings[i]
        for j in range(used):
            if j <= i:
                sums[curvature_at(size, i, j)] += weighted * loadings[j]


@inner
def _predict(layout: Layout, term: Term, tile: int, column: int, rollcall: Registers) -> Lanes:
    dimensions = len(layout.dimensions)
    predictor = rollcall[1] * term.values[column, 0] - rollcall[0]
    for k in range(1, dimensions):
        predictor += rollcall[1 + k] * term.values[column, k]
    if tile >= term.signalled:
        for e in range(dimensions, len(layout.effects)):
            audience = layout.audience[e - dimensions, term.seat + column]
            predictor += load(layout.signal, (tile, audience)) * term.values[column, e]
    return predictor


@inner
def score_tile(layout: Layout, term: Term, tile: int, rollcall: Registers, score: Registers) -> None:
    """Put the terms of the tile's roll calls in ``score``."""
    parameters = (0, *layout.dimensions)
    size, at, loadings, sums, batch = len(parameters), registers(), registers(), registers(), registers()
    for i in range(size):
        at[i] = rollcall[i]
    for place in range(curvature_at(size, size, 0)):
        sums[place] = filled(0)
    loadings[0] = filled(-1)
    for first in range(0, len(term.values), batch_size()):
        for i in _batch_from(first, len(term.values)):
            predictor = _predict(layout, term, tile, first + i, at)
            note_votes(batch, i, load(layout.vote, (tile, first + i)), predictor)
        for i in _batch_from(first, len(term.values)):
            for k in range(size - 1):
                loadings[1 + k] = filled(term.values[first + i, k])
            _count(sums, parameters, parameters, loadings, vote_terms(batch, i))
    for place in range(curvature_at(size, size, 0)):
        score[place] = sums[place]


@compiled
def by_rollcall(
    layout: Layout, members: np.ndarray, rollcalls: np.ndarray, terms: np.ndarray, part: int, parts: int
) -> None:
    """Write ``Terms.rollcall``."""
    (values, room), rollcall, score = make_room(layout), registers(), registers()
    for place in range(len(layout.terms)):
        term = open_term(layout, place, share(len(layout.row), part, parts), members, values)
        for tile in range(*term.tiles):
            read_tile(layout, tile, rollcalls, room, rollcall)
            score_tile(layout, term, tile, rollcall, score)
            write_tile(layout, tile, score, room, terms)


@inner
def _score_seat(layout: Layout, term: Term, column: int, rollcalls: np.ndarray, terms: np.ndarray) -> None:
    dimensions, size, seat = len(layout.dimensions), len(layout.effects), term.seat + column
    own, loadings, sums, batch = registers(), registers(), registers(), registers()
    for e in range(size):
        own[e] = filled(term.values[column, e])
    for place in range(curvature_at(size, size, 0)):
        sums[place] = filled(0)

    def loading(tile: int, e: int) -> Lanes:
        if e < dimensions:
            return load(rollcalls, (tile, 1 + e))
        return load(layout.signal, (tile, layout.audience[e - dimensions, seat]))

    def count(start: int, end: int, loaded: tuple) -> None:
        for first in range(start, end, batch_size()):
            for i in _batch_from(first, end):
                predictor = 0 - load(rollcalls, (first + i, 0))
                for e in range(len(loaded)):
                    predictor += loading(first + i, e) * own[e]
                note_votes(batch, i, load(layout.vote, (first + i, column)), predictor)
            for i in _batch_from(first, end):
                for e in range(len(loaded)):
                    loadings[e] = loading(first + i, e)
                _count(sums, layout.effects, loaded, loadings, vote_terms(batch, i))

    count(term.tiles[0], term.signalled, layout.dimensions)
    count(term.signalled, term.tiles[1], layout.effects)
    for place in range(curvature_at(size, size, 0)):
        terms[place, seat] = total(sums[place])


@compiled
def by_seat(
    layout: Layout, members: np.ndarray, rollcalls: np.ndarray, terms: np.ndarray, part: int, parts: int
) -> None:
    """Write ``Terms.seat``."""
    (values, _), (start, stop) = make_room(layout), share(terms.shape[1], part, parts)
    tiles = np.empty((len(layout.row), rollcalls.shape[1], LANES), f32)
    for place in range(len(layout.terms)):
        first, end = max(start, layout.terms[place, 3]), min(stop, layout.terms[place, 4])
        if first < end:
            term = open_term(layout, place, (0, len(tiles)), members, values)
            for tile in range(*term.tiles):
                gather(layout, tile, rollcalls, tiles[tile])
            for seat in range(first, end):
                _score_seat(layout, term, seat - term.seat, tiles, terms)


@compiled
def member_slopes(entry: np.ndarray, seat_terms: np.ndarray, size: int) -> np.ndarray:
    """The log-likelihood's gradient in ``members``."""
    slopes = np.zeros(size)
    for effect in range(len(entry)):
        for seat in range(entry.shape[1]):
            if entry[effect, seat] >= 0:
                slopes[entry[effect, seat]] += seat_terms[SLOPE + effect, seat]
    return slopes


@compiled
def add_vote_terms(
    layout: Layout, place: int, members: np.ndarray, rollcalls: np.ndarray, sums: np.ndarray
) -> None:
    """To ``sums (1 + any dimensions, tile, column, lane)`` of the Congress at this ``place``, add each vote's
    curvature, and its slope in each dimension."""
    (values, room), rollcall, batch = make_room(layout), registers(), registers()
    term = open_term(layout, place, (0, len(layout.row)), members, values)
    for tile in range(*term.tiles):
        read_tile(layout, tile, rollcalls, room, rollcall)
        for column in range(len(term.values)):
            predictor = _predict(layout, term, tile, column, rollcall)
            note_votes(batch, 0, load(layout.vote, (tile, column)), predictor)
            _, slope, curvature = vote_terms(batch, 0)
            for k in range(len(sums)):
                at = k, tile - term.tiles[0], column
                store(sums, at, load(sums, at) + (slope * rollcall[k] if k else curvature))


@compiled
def value_and_gradient(
    dimensions: tuple[int, ...],
    effects: tuple[int, ...],
    members: np.ndarray,
    rollcalls: np.ndarray,
    vote: np.ndarray,
    signal: np.ndarray,
    row: np.ndarray,
    terms: np.ndarray,
    audience: np.ndarray,
    entry: np.ndarray,
) -> tuple[np.ndarray, ...]:
    """For PyTensor, whose arrays come one by one, with any strides and lengths."""
    size, dense = 1 + len(dimensions), np.ascontiguousarray
    if rollcalls.shape != (row.max() + 1, size) or len(members) <= entry.max():
        raise ValueError("the model needs one value for each roll call, legislator and seat")
    layout = Layout(dense(vote), dense(signal), row, terms, audience, entry, dimensions, effects)
    of_rollcalls = np.empty((len(rollcalls), curvature_at(size, size, 0)))
    of_seats = np.empty((curvature_at(len(effects), len(effects), 0), entry.shape[1]))
    by_rollcall(layout, members, rollcalls, of_rollcalls, 0, 1)
    by_seat(layout, members, rollcalls, of_seats, 0, 1)
    return (
        np.array(of_rollcalls[:, VALUE].sum()),
        member_slopes(entry, of_seats, len(members)),
        of_rollcalls[:, SLOPE : SLOPE + size].copy(),
    )
