"""Each principal's positions and the votes against them, packed by term so that a page opens only a few."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import xarray as xr
from scipy.special import ndtr

from party_loyalty.analysis.naming import evidence_of
from party_loyalty.analysis.report.packing import columns, pack
from party_loyalty.analysis.report.sources import speeches
from party_loyalty.analysis.scores.fit import Fit
from party_loyalty.analysis.scores.record import average_member_blocks
from party_loyalty.data_prep.blocks import Principal, VoteBlock, principals

LONGEST_TEXT = 300
_NUMBERS = ["session", "clerk_rollnumber"]
_TEXTS = ["rollnumber", "date", "bill", "question", "description"]


@dataclass(frozen=True)
class PackedVotes:
    """``terms``, by prefix and number, lists ``kept`` of the ``signalled`` roll calls.

    ``shortened`` says that a text was cut.
    """

    terms: dict[str, str]
    kept: int
    signalled: int
    shortened: bool


@dataclass(frozen=True)
class _Term:
    """``chance`` is by roll call and seat: for a defection, the percent chance of following, else -1.

    A position is heard by one of the ``blocs``, the seats that share a party and an audience.
    """

    rollcalls: pd.DataFrame
    positions: pd.DataFrame
    chance: np.ndarray
    blocs: np.ndarray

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
                "blocs": self.blocs.tolist(),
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
        f"{who.prefix}{block.congress}": _term(run, who, block, predictor, rollcalls[block.rows], spoken)
        for who in principals(data)
        for block, predictor in average_member_blocks(data, run.estimates, who.prefix)
        if block.heard(who).any()
    }
    signalled, share = sum(term.positions["row"].nunique() for term in terms.values()), 1.0
    while True:
        kept = {number: rows for number, term in terms.items() if len(rows := term.largest(share))}
        packed = {number: terms[number].pack(rows) for number, rows in kept.items()}
        if (size := sum(map(len, packed.values()))) <= room or not packed:
            return PackedVotes(packed, sum(map(len, kept.values())), signalled, not whole.all(axis=None))
        share *= 0.9 * max(room, 0) / size


def _term(
    run: Fit,
    principal: Principal,
    block: VoteBlock,
    predictor: np.ndarray,
    rollcalls: pd.DataFrame,
    spoken: pd.DataFrame,
) -> _Term:
    data, prefix = run.data, principal.prefix
    pairs, blocs = np.unique([block.party, principal.audience[block.seats]], axis=1, return_inverse=True)
    signal, member = block.heard(principal), np.eye(pairs.shape[1], dtype=np.float32)[blocs.ravel()]
    voters, defied = (signal != 0) @ member, block.vote * signal < 0
    row, bloc = np.nonzero(voters)
    party, audience = pairs[:, bloc]
    positions = pd.DataFrame(
        {
            "row": row,
            "rollnumber": rollcalls["rollnumber"].to_numpy()[row],
            "bloc": bloc,
            "party": data["party"].values[party].astype(str),
            "group": _groups(data, prefix, pairs)[bloc],
            "direction": principal.signal[block.rows][row, audience],
            "evidence": evidence_of(data, prefix)[block.rows][row, audience].astype(str),
            "voters": voters[row, bloc].astype(int),
            "defectors": (defied @ member)[row, bloc].astype(int),
        }
    )
    if len(said := spoken[spoken["congress"] == block.congress].drop(columns="congress")):
        positions = positions.merge(said, "left", ["rollnumber", "party", "direction", "evidence"])
    chance = np.where(defied, np.rint(100 * ndtr(signal * predictor)), -1).astype(np.int8)
    return _Term(rollcalls, positions.drop(columns="rollnumber"), chance, blocs.ravel())


def _groups(data: xr.Dataset, prefix: str, pairs: np.ndarray) -> np.ndarray:
    """What sets each bloc apart within its party, from its audience's label, such as ``R+freedom caucus``."""
    parties = data["party"].values[pairs[0]].astype(str)
    labels = data[f"{prefix}group"].values[pairs[1]].astype(str) if f"{prefix}group" in data else parties
    divided = np.bincount(pairs[0])[pairs[0]] > 1
    return np.array(
        [
            label.removeprefix(f"{party}+") if label != party else "the rest" * bool(split)
            for party, label, split in zip(parties, labels, divided, strict=True)
        ]
    )
