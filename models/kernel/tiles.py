"""Votes in tiles of sixteen roll calls of one Congress, so that one instruction takes sixteen votes."""

from typing import NamedTuple

import numpy as np

from party_loyalty.models.kernel.jit import compiled, inner
from party_loyalty.models.kernel.lanes import LANES


class Layout(NamedTuple):
    """A Congress's signalled tiles come last. Tuples' lengths are compiled in, so that loops unroll."""

    vote: np.ndarray  # (tile, column, lane) int8
    signal: np.ndarray  # (tile, audience, lane) float32
    row: np.ndarray  # (tile, lane): its roll call, or -1
    terms: np.ndarray  # by Congress: first tile, first signalled tile, end tile, first seat, end seat
    audience: np.ndarray  # (pull, seat)
    entry: np.ndarray  # (effect, seat): index into `members`, or -1
    dimensions: tuple[int, ...]  # 0, 1, ...
    effects: tuple[int, ...]  # 0, 1, ...: the dimensions, and then the pulls


class Term(NamedTuple):
    """Some tiles of a Congress, with its ``values (column, effect)``."""

    tiles: tuple[int, int]
    signalled: int
    seat: int
    values: np.ndarray


def tiled(row: np.ndarray, table: np.ndarray) -> np.ndarray:
    """A row for each roll call as ``(tile, ..., lane)`` by ``Layout.row``, with zeros in the spare lanes."""
    padded = np.concatenate([table, np.zeros((1, *table.shape[1:]), table.dtype)])
    return np.ascontiguousarray(np.moveaxis(padded[row], 1, -1))


@inner
def share(size: int, part: int, parts: int) -> tuple[int, int]:
    return size * part // parts, size * (part + 1) // parts


@compiled
def open_term(
    layout: Layout, term: int, tiles: tuple[int, int], members: np.ndarray, room: np.ndarray
) -> Term:
    """Those of ``tiles`` that are this Congress's. ``room`` is for its values."""
    own = max(tiles[0], layout.terms[term, 0]), min(tiles[1], layout.terms[term, 2])
    first, end = layout.terms[term, 3], layout.terms[term, 4]
    for seat in range(first, end if own[0] < own[1] else first):
        for e in range(len(layout.effects)):
            room[seat - first, e] = members[layout.entry[e, seat]] if layout.entry[e, seat] >= 0 else 0.0
    return Term(own, layout.terms[term, 1], first, room[: end - first])


@inner
def gather(layout: Layout, tile: int, table: np.ndarray, into: np.ndarray) -> None:
    """The tile's rows of ``table``, as ``(column, lane)``."""
    for lane in range(LANES):
        row = layout.row[tile, lane]
        for column in range(table.shape[1]):
            into[column, lane] = table[row, column] if row >= 0 else 0.0


@inner
def scatter(layout: Layout, tile: int, lanes: np.ndarray, table: np.ndarray) -> None:
    for lane in range(LANES):
        row = layout.row[tile, lane]
        for column in range(table.shape[1] if row >= 0 else 0):
            table[row, column] = lanes[column, lane]
