"""What each seat did on a principal's signals: the votes behind a score."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
import xarray as xr
from scipy.special import erfcx, ndtr

from party_loyalty.analysis.naming import evidence_of
from party_loyalty.data_prep.blocks import Principal, VoteBlock
from party_loyalty.models.posterior.predictor import predictor_blocks


def average_member_blocks(
    data: xr.Dataset, estimates: xr.Dataset, prefix: str = ""
) -> Iterator[tuple[VoteBlock, np.ndarray]]:
    """``predictor_blocks`` if everyone had a loyalty of 50 to one principal. Other pulls stay as they are."""
    if (name := f"{prefix}delta") in estimates:
        estimates = estimates.assign({name: xr.zeros_like(estimates[name])})
    return predictor_blocks(data, estimates)


def voting_record(
    data: xr.Dataset, estimates: xr.Dataset, principal: Principal, newcomer_sd: float
) -> pd.DataFrame:
    """By seat: ``signal_votes, defections, expected_defections, evidence`` and ``under_half``.

    ``under_half`` says that this term's votes alone, with delta ``N(0, newcomer_sd^2)`` and all else at its
    estimate, would give less than half of the seat's delta. That log posterior is concave, so its slope at
    the half tells on which side its mode lies.
    """
    half, prefix = np.zeros(data.sizes["seat"]), principal.prefix
    if f"{prefix}delta" in estimates:
        half[estimates[f"{prefix}seat"].values] = estimates[f"{prefix}delta"].values / 2
    kinds = evidence_of(data, prefix)
    sums, evidence = np.zeros((4, len(half))), np.full(len(half), "", object)
    for block, predictor in average_member_blocks(data, estimates, prefix):
        signal, size = block.heard(principal), block.vote.shape[1]
        heard = signal != 0
        seat, followed = np.nonzero(heard)[1], (block.vote * signal)[heard]
        towards = predictor[heard] * signal[heard]
        slope = followed * log_probit_slope(followed * (towards + half[block.seats][seat]))
        sums[:, block.seats] = [
            np.bincount(seat, w, size) for w in (None, followed < 0, ndtr(-towards), slope)
        ]
        evidence[block.seats] = _evidence(kinds[block.rows], principal, block)
    votes, defections, expected, slope = sums
    return pd.DataFrame(
        {
            "signal_votes": votes.astype(int),
            "defections": defections.astype(int),
            "expected_defections": expected,
            "evidence": np.where(votes > 0, evidence, ""),
            "under_half": half * (slope - half / newcomer_sd**2) < 0,
        }
    )


def log_probit_slope(z: np.ndarray) -> np.ndarray:
    return np.sqrt(2 / np.pi) / erfcx(-z / np.sqrt(2))


def _evidence(kinds: np.ndarray, principal: Principal, block: VoteBlock) -> np.ndarray:
    """By seat, the kinds of evidence for the positions that it heard, commonest first."""
    taken, audiences = principal.signal[block.rows] != 0, principal.audience[block.seats]
    texts = np.full(taken.shape[1], "", object)
    for audience in np.unique(audiences):
        texts[audience] = "+".join(pd.Series(kinds[taken[:, audience], audience]).value_counts().index)
    return texts[audiences]
