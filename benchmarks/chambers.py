"""Simulated chambers that ``party_loyalty.simulate`` does not make, as the tables that a user would load."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import ndtr

KEYS = ["congress", "legislator", "party"]


@dataclass(frozen=True)
class Recipe:
    """Parties are spread evenly from left to right. Each wants what its average member prefers."""

    sizes: tuple[int, ...]
    rollcalls: int
    terms: int = 1
    signalled: float = 0.25
    levels: tuple[float, ...] | float = 0.0
    tau: float = 0.4
    omega: float = 0.25
    camps: bool = False  # the left half governs, and the right half always asks for the opposite


def make(recipe: Recipe, seed: int) -> tuple[pd.DataFrame, pd.DataFrame, pd.DataFrame]:
    """Votes, positions, and the truth by seat. A tenth of the members leave each term."""
    rng, size, parties = np.random.default_rng(seed), sum(recipe.sizes), len(recipe.sizes)
    party, centres = np.repeat(np.arange(parties), recipe.sizes), np.linspace(-0.9, 0.9, parties)
    labels, levels = np.array([f"P{k}" for k in range(parties)]), np.broadcast_to(recipe.levels, parties)
    ids, x, walk = np.arange(size), rng.normal(centres[party], 0.4), rng.normal(0, recipe.tau, size)
    votes, positions, truth = [], [], []
    for term in range(1, recipe.terms + 1):
        alpha, beta = rng.normal(0, [[0.9], [1.6]], (2, recipe.rollcalls))
        wish = np.sign(np.outer(beta, centres) - alpha[:, None])
        spoke = rng.random(wish.shape) < recipe.signalled
        if recipe.camps:
            wish, spoke = wish[:, :1] * np.where(centres < 0, 1, -1), spoke[:, [0] * parties]
        predictor = np.outer(beta, x) - alpha[:, None] + (wish * spoke)[:, party] * (levels[party] + walk)
        row, column = np.nonzero(rng.random(predictor.shape) > 0.03)
        vote = np.where(predictor > rng.standard_normal(predictor.shape), "yea", "nay")[row, column]
        seats = pd.DataFrame({"congress": term, "legislator": ids, "party": labels[party], "delta": walk})
        votes.append(seats[KEYS].iloc[column].assign(rollcall=row, vote=vote))
        row, column = np.nonzero(spoke)
        direction = np.where(wish[row, column] > 0, "yea", "nay")
        positions.append(
            pd.DataFrame({"congress": term, "rollcall": row, "party": labels[column], "direction": direction})
        )
        truth.append(seats.assign(delta=walk - seats.groupby("party")["delta"].transform("mean")))
        new = rng.random(size) < 0.1
        ids, x = np.where(new, ids + size * term, ids), np.where(new, rng.normal(centres[party], 0.4), x)
        walk = np.where(new, rng.normal(0, recipe.tau, size), rng.normal(walk, recipe.omega))
    return tuple(pd.concat(parts, ignore_index=True) for parts in (votes, positions, truth))


def beside_truth(scores: pd.DataFrame, truth: pd.DataFrame) -> pd.DataFrame:
    """The scores, with ``true_delta`` and whether each interval has ``covered`` the true loyalty."""
    both = scores.merge(truth.rename(columns={"delta": "true_delta"}), on=KEYS)
    covered = (100 * ndtr(both["true_delta"])).between(both["loyalty_low"], both["loyalty_high"])
    return both.assign(covered=covered.where(both["loyalty"].notna()).astype(float))
