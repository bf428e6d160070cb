"""The votes that members cast against their leaders."""

import numpy as np
import pandas as pd
from scipy.special import ndtr

from party_loyalty.analysis.scores.fit import Fit
from party_loyalty.models.posterior.predictor import predictor_blocks


def defiant_votes(run: Fit) -> pd.DataFrame:
    """A row per vote against the position of the member's party, in order of ``seat`` and ``rollcall``.

    ``vote`` is +1 or -1, ``expected`` is the chance of following the leaders on ideology alone, and
    ``defiers`` of the party's ``voters`` voted the same way.
    """
    signalled = np.flatnonzero(run.data["signal"].values.any(axis=1))
    data = run.data.isel(rollcall=signalled)
    ideology = run.estimates[["ideal_point", "alpha", "beta"]].isel(rollcall=signalled)
    parts = []
    for block, predictor in predictor_blocks(data, ideology):
        rows, seats, vote, own, signal = block.rows, block.seats, block.vote, block.party, block.signal
        defied = vote * signal < 0
        membership = np.eye(data.sizes["party"], dtype=np.float32)[own]
        column, row = np.nonzero(defied.T)
        part = {
            "seat": seats.start + column,
            "rollcall": signalled[rows][row],
            "vote": vote[row, column],
            "expected": ndtr(signal[row, column] * predictor[row, column]),
            "defiers": (defied @ membership)[row, own[column]].astype(int),
            "voters": (np.abs(vote) @ membership)[row, own[column]].astype(int),
        }
        parts.append(pd.DataFrame(part))
    return pd.concat(parts, ignore_index=True)
