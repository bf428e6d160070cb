"""Decide which way a leader stood on a roll call."""

import numpy as np
import xarray as xr

from party_loyalty.data_prep.record.links import Link


def spoken_direction(link: Link) -> int:
    """+1 or -1 as the leader's appeals have it, on the question as put; 0 if they are silent or split."""
    question = link.roll.question.lower()
    sets_aside = link.relation == "next" and (
        link.roll.kind == "table" or "refer" in question or "postpone" in question
    )
    sides = [
        -appeal.direction if sets_aside and appeal.topic == "measure" else appeal.direction
        for appeal in link.appeals
    ]
    return int(np.sign(sum(sides))) if 2 * abs(sum(sides)) >= len(sides) else 0


class Ballots:
    """The votes of one Congress, looked up by roll number."""

    def __init__(self, data: xr.Dataset) -> None:
        self._row = {number: row for row, number in enumerate(data["rollnumber"].values.tolist())}
        self._vote = data["vote"].values
        self._legislator, self._party = data["seat_legislator"].values, data["seat_party"].values
        self._floor_leader = data["leader_vote"].to_pandas()

    def direction(self, link: Link) -> tuple[int, str]:
        """The side (0 if unknown) and its source: ``vote``, ``words`` or ``floor_leader``."""
        officer, row = link.speech.officer, self._row[link.roll.number]
        votes = self._vote[row]
        own, spoken = int(votes[self._legislator == officer.icpsr].sum()), spoken_direction(link)
        party = votes[self._party == officer.party]
        # A floor leader who sees a vote lost joins the other side, to be entitled to move to reconsider.
        tactical = spoken == 1 and own == -1 and (party == 1).sum() > 4 * (party == -1).sum()
        if own and not (tactical and officer.role == "majority_leader"):
            return own, "vote"
        if spoken:
            return spoken, "words"
        return int(self._floor_leader[officer.party].iloc[row]), "floor_leader"
