"""The parties' positions and the votes against them, packed by term so that the page opens few at a time."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import ndtr

from party_loyalty.analysis.report.packing import columns, pack
from party_loyalty.analysis.report.sources import speeches
from party_loyalty.analysis.scores.fit import Fit
from party_loyalty.analysis.scores.record import average_member_blocks
from party_loyalty.data_prep.blocks import VoteBlock

LONGEST_TEXT = 300
_NUMBERS = ["session", "clerk_rollnumber"]
_TEXTS = ["rollnumber", "date", "bill", "question", "description"]


@dataclass(frozen=True)
class PackedVotes:
    """``terms`` lists ``kept`` of the ``signalled`` roll calls. ``shortened`` says that a text was cut."""

    terms: dict[int, str]
    kept: int
    signalled: int
    shortened: bool


@dataclass(frozen=True)
class _Term:
    """``chance`` is by roll call and seat: for a defection, the percent chance of following, else -1."""

    rollcalls: pd.DataFrame
    positions: pd.DataFrame
    chance: np.ndarray

    def largest(self, share: float) -> np.ndarray:
        """That share of the signalled roll calls: those on which a party had the most defectors."""
        defectors = self.positions.groupby("row")["defectors"].max()
        return np.sort(defectors.nlargest(round(share * len(defectors))).index.to_numpy())

    def pack(self, rows: np.ndarray) -> str:
        """``gaps`` are the steps from one defection to the next through the matrix, row by row."""
        positions, chance = self.positions[self.positions["row"].isin(rows)], self.chance[rows].ravel()
        cells = np.flatnonzero(chance >= 0)
        return pack(
            {
                "rollcalls": columns(self.rollcalls.iloc[rows]),
                "positions": columns(positions.assign(row=np.searchsorted(rows, positions["row"]))),
                "gaps": np.diff(cells, prepend=0).tolist(),
                "chances": chance[cells].tolist(),
            }
        )


def packed_votes(run: Fit, room: int) -> PackedVotes:
    """Every signalled roll call if they fit in ``room`` bytes, and else each term's largest rebellions."""
    data, spoken = run.data, speeches(run.data)
    texts = pd.DataFrame({name: data[name].values for name in _TEXTS if name in data}).astype(str)
    whole = texts.map(len) <= LONGEST_TEXT
    whole["rollnumber"] = True  # an address needs all of it
    texts = texts.where(whole, texts.map(lambda text: text[:LONGEST_TEXT] + "\u2026"))
    rollcalls = texts.assign(**{name: data[name].values for name in _NUMBERS if name in data})
    terms = {
        block.congress: _term(run, block, predictor, rollcalls[block.rows], spoken)
        for block, predictor in average_member_blocks(data, run.estimates)
        if block.signal.any()
    }
    signalled, share = sum(term.positions["row"].nunique() for term in terms.values()), 1.0
    while True:
        kept = {number: rows for number, term in terms.items() if len(rows := term.largest(share))}
        packed = {number: terms[number].pack(rows) for number, rows in kept.items()}
        if (size := sum(map(len, packed.values()))) <= room or not packed:
            return PackedVotes(packed, sum(map(len, kept.values())), signalled, not whole.all(axis=None))
        share *= 0.9 * max(room, 0) / size


def _term(
    run: Fit, block: VoteBlock, predictor: np.ndarray, rollcalls: pd.DataFrame, spoken: pd.DataFrame
) -> _Term:
    signal, member = block.signal, np.eye(run.data.sizes["party"], dtype=np.float32)[block.party]
    voters, defied = (signal != 0) @ member, block.vote * signal < 0
    row, party = np.nonzero(voters)
    positions = pd.DataFrame(
        {
            "row": row,
            "rollnumber": rollcalls["rollnumber"].to_numpy()[row],
            "party": run.data["party"].values[party].astype(str),
            "direction": run.data["signal"].values[block.rows][row, party],
            "evidence": run.data["evidence"].values[block.rows][row, party].astype(str),
            "voters": voters[row, party].astype(int),
            "defectors": (defied @ member)[row, party].astype(int),
        }
    )
    if len(said := spoken[spoken["congress"] == block.congress].drop(columns="congress")):
        positions = positions.merge(said, "left", ["rollnumber", "party", "direction", "evidence"])
    chance = np.where(defied, np.rint(100 * ndtr(signal * predictor)), -1).astype(np.int8)
    return _Term(rollcalls, positions.drop(columns="rollnumber"), chance)
