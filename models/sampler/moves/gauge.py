"""Shift and stretch the ideological scale. Alpha and beta follow exactly, so only the priors have a say."""

import math

import numpy as np

from party_loyalty.models.design import Design
from party_loyalty.models.target import State


def shift(design: Design, state: State, noise: float) -> None:
    """Shift x by its Gaussian conditional's mean plus ``noise`` sds."""
    precision = design.prior.rollcall_sd**-2
    curvature = len(state.x) + precision * (state.beta @ state.beta)
    slope = -state.x.sum() - precision * (state.alpha @ state.beta)
    amount = slope / curvature + noise / math.sqrt(curvature)
    state.x, state.alpha = state.x + amount, state.alpha + amount * state.beta


def stretch(state: State, log_factor: float) -> None:
    state.x, state.beta = state.x * math.exp(log_factor), state.beta * math.exp(-log_factor)


def best_stretch(design: Design, state: State, volume: float) -> tuple[float, float, float]:
    """The u that maximises ``volume * u - (A exp(2u) + B exp(-2u)) / 2``, with the two summands' sizes there.

    A and B are the priors' sums of squares for x and beta.
    """
    members, rollcalls = state.x @ state.x, state.beta @ state.beta / design.prior.rollcall_sd**2
    squared = (volume + math.sqrt(volume**2 + 4 * members * rollcalls)) / (2 * members)
    return math.log(squared) / 2, members * squared, rollcalls / squared


def move_gauge(design: Design, state: State, rng: np.random.Generator) -> None:
    """An exact draw of the shift, and an independence step for the stretch from its Laplace approximation."""
    shift(design, state, rng.standard_normal())
    volume = len(state.x) - len(state.beta)
    best, members, rollcalls = best_stretch(design, state, volume)
    curvature = 2 * (members + rollcalls)

    def log_weight(u: float) -> float:
        return volume * u - (members * math.exp(2 * u) + rollcalls * math.exp(-2 * u) - curvature * u * u) / 2

    proposal = rng.standard_normal() / math.sqrt(curvature)
    if log_weight(proposal) - log_weight(-best) > -rng.standard_exponential():
        stretch(state, best + proposal)
