"""The kernel's passes over a layout, each shared among the threads that its caller may use."""

import numpy as np

from party_loyalty.models.kernel.rollcalls import settle_rollcalls
from party_loyalty.models.kernel.tiles import Layout
from party_loyalty.models.kernel.votes import by_rollcall, by_seat, curvature_at
from party_loyalty.models.threads import in_parts


def empty_terms(rollcalls: np.ndarray) -> np.ndarray:
    rows, size = rollcalls.shape
    return np.empty((rows, curvature_at.py_func(size, size, 0)))


def rollcall_terms(layout: Layout, members: np.ndarray, rollcalls: np.ndarray) -> np.ndarray:
    terms = empty_terms(rollcalls)
    in_parts(by_rollcall, layout.vote.size, layout, members, rollcalls, terms)
    return terms


def seat_terms(layout: Layout, members: np.ndarray, rollcalls: np.ndarray) -> np.ndarray:
    effects, seats = layout.entry.shape
    terms = np.empty((curvature_at.py_func(effects, effects, 0), seats))
    in_parts(by_seat, layout.vote.size, layout, members, rollcalls, terms)
    return terms


def settled(
    layout: Layout, members: np.ndarray, rollcalls: np.ndarray, precision: float, tolerance: float
) -> tuple[np.ndarray, np.ndarray, float]:
    """The roll calls at their conditional modes, their terms, and the largest gradient left."""
    rollcalls, terms, left = rollcalls.copy(), empty_terms(rollcalls), np.empty((len(rollcalls), 1))
    arguments = layout, members, rollcalls, precision, float(tolerance), terms, left
    in_parts(settle_rollcalls, layout.vote.size, *arguments)
    return rollcalls, terms, float(left.max(initial=0))
