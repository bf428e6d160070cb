"""Decide which way a leader stood on a roll call."""

from dataclasses import replace

import numpy as np
import xarray as xr

from party_loyalty.data_prep.record.docket import RollCall
from party_loyalty.data_prep.record.officers import Officer
from party_loyalty.data_prep.record.stance import Appeal


def as_put(appeal: Appeal, roll: RollCall) -> Appeal:
    """An appeal as a side on the question put: whoever is for a measure is against setting it aside."""
    question = roll.question.lower()
    sets_aside = roll.kind == "table" or (
        roll.kind == "other" and ("refer" in question or "postpone" in question)
    )
    inverted = sets_aside and appeal.topic == "measure"
    return replace(appeal, direction=-appeal.direction) if inverted else appeal


def spoken_direction(appeals: list[Appeal]) -> int:
    """+1 or -1 as the appeals have it; 0 if they are silent or split."""
    balance = sum(appeal.direction for appeal in appeals)
    return int(np.sign(balance)) if 2 * abs(balance) >= len(appeals) else 0


class LeaderVotes:
    """The votes of one Congress, looked up by roll number."""

    def __init__(self, data: xr.Dataset) -> None:
        self._row = {number: row for row, number in enumerate(data["rollnumber"].values.tolist())}
        self._vote = data["vote"].values
        self._legislator, self._party = data["seat_legislator"].values, data["seat_party"].values
        self._deputies = {
            "floor_leader": data["leader_vote"].to_pandas(),
            "whip": data["whip_vote"].to_pandas(),
        }

    def own_vote(self, officer: Officer, roll: RollCall, appeals: list[Appeal]) -> int:
        """The leader's vote; 0 if there is none, or if it was cast for a procedural reason."""
        votes = self._vote[self._row[roll.number]]
        own = int(votes[self._legislator == officer.icpsr].sum())
        if own == -1 and officer.role == "majority_leader" and spoken_direction(appeals) == 1:
            # A floor leader who sees a vote lost joins the other side, to be entitled to move to reconsider.
            party = votes[self._party == officer.party]
            return 0 if (party == 1).sum() > 4 * (party == -1).sum() else own
        return own

    def direction(self, officer: Officer, roll: RollCall, appeals: list[Appeal]) -> tuple[int, str]:
        """The side (0 if unknown) and its source: ``vote``, ``words``, ``floor_leader`` or ``whip``."""
        if own := self.own_vote(officer, roll, appeals):
            return own, "vote"
        if spoken := spoken_direction(appeals):
            return spoken, "words"
        for office, votes in self._deputies.items():
            if side := int(votes[officer.party].iloc[self._row[roll.number]]):
                return side, office
        return 0, ""
