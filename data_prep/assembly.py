"""One Congress's votes, and the Dataset that several make together."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr

from party_loyalty.data_prep.errors import DataError
from party_loyalty.data_prep.ledger import IDENTIFIERS, with_ledger

MAX_MATRIX_CELLS = 200 * 10**6
MAX_SPARSE_CELLS, MAX_CELLS_A_VOTE = 20 * 10**6, 25  # a fit pays as much for an empty cell as for a vote


def check_matrix_size(rollcalls: int, seats: int, votes: float = np.inf) -> None:
    """Refuse votes whose matrix would be too large, or large and nearly empty."""
    if rollcalls * seats > MAX_MATRIX_CELLS:
        raise DataError(
            f"{rollcalls:,} roll calls by {seats:,} seats is more than the limit of "
            f"{MAX_MATRIX_CELLS:,} cells; give the terms in a column 'congress', or load fewer"
        )
    if rollcalls * seats > max(MAX_SPARSE_CELLS, MAX_CELLS_A_VOTE * votes):
        raise DataError(
            f"{votes:,} votes fill under 1 in {MAX_CELLS_A_VOTE} of the cells of {rollcalls:,} roll calls by "
            f"{seats:,} seats, the limit above {MAX_SPARSE_CELLS:,} cells; give the terms in a column "
            "'congress', or load one chamber at a time"
        )


@dataclass
class SourceTerm:
    """A Congress as its source has it. Filters mark what to leave out, and ``assemble`` leaves it out."""

    congress: int
    vote: np.ndarray  # int8, roll calls by seats
    rollcalls: pd.DataFrame  # rollnumber, and any other variable of a roll call
    seats: pd.DataFrame  # legislator, party, is_leader, name, and any other variable of a legislator
    party_votes: dict[str, dict[str, np.ndarray]] = field(default_factory=dict)  # variable, party, roll call
    counts: Counter[str] = field(default_factory=Counter)
    few_votes: list[str] = field(default_factory=list)  # the names of the members dropped for that

    def __post_init__(self) -> None:
        self.kept_rollcalls = np.ones(len(self.rollcalls), dtype=bool)
        self.kept_seats = np.ones(len(self.seats), dtype=bool)

    def drop_rollcalls(self, cause: str, which: np.ndarray | pd.Series) -> int:
        """Leave out these roll calls, and return how many were still in."""
        return self._drop(self.kept_rollcalls, cause, np.asarray(which))

    def drop_seats(self, cause: str, which: np.ndarray | pd.Series) -> int:
        """Leave out these seats, and return how many were still in."""
        return self._drop(self.kept_seats, cause, np.asarray(which))

    def _drop(self, kept: np.ndarray, cause: str, which: np.ndarray) -> int:
        count = int((kept & which).sum())
        self.counts[cause] += count
        kept[which] = False
        return count

    def record_votes(self, variable: str, holders: np.ndarray | pd.Series) -> None:
        """Keep the vote of the seats that hold an office: a party has one if its holders who voted agree."""
        holders, party = np.asarray(holders), self.seats["party"].to_numpy()
        for name in set(party[holders]):
            cast = self.vote[:, holders & (party == name)]
            self.party_votes.setdefault(variable, {})[name] = agreed_vote(cast)

    def ledger_entry(self) -> dict[str, Any]:
        dropped = self.rollcalls[~self.kept_rollcalls].reindex(columns=IDENTIFIERS, fill_value=0)
        members = self.seats[~self.kept_seats].filter(["legislator", "party", "name", "bioguide_id"])
        return {
            "counts": dict(self.counts),
            "rollcalls": dropped.astype(object).to_numpy().tolist(),
            "members": members.astype(object).fillna("").to_dict("records"),
            "few_votes": self.few_votes,
            "parties": sorted(set(self.seats["party"])),
        }


def assemble(terms: Sequence[SourceTerm], **facts: Any) -> xr.Dataset:
    """The Dataset, still without signals, of what ``terms`` keep. ``facts`` go into its provenance."""
    rollcalls = pd.concat([t.rollcalls[t.kept_rollcalls].assign(rollcall_congress=t.congress) for t in terms])
    seats = pd.concat([t.seats[t.kept_seats].assign(congress=t.congress) for t in terms])
    parties = np.unique(_values(seats["party"]).astype(str))
    width = max(int(term.kept_seats.sum()) for term in terms)
    check_matrix_size(len(rollcalls), width)

    vote = np.zeros((len(rollcalls), width), dtype=np.int8)
    offices = dict.fromkeys(name for term in terms for name in term.party_votes)
    party_votes = {name: np.zeros((len(vote), len(parties)), np.int8) for name in offices}
    for term in terms:
        rows = (rollcalls["rollcall_congress"] == term.congress).to_numpy()
        vote[rows, : term.kept_seats.sum()] = term.vote[term.kept_rollcalls][:, term.kept_seats]
        for name, by_party in term.party_votes.items():
            for place in np.flatnonzero(np.isin(parties, list(by_party))):
                party_votes[name][rows, place] = by_party[parties[place]][term.kept_rollcalls]

    # A legislator's name and the like come from the last Congress that gives them.
    personal = seats.columns.drop(["congress", "party", "is_leader", "district"], errors="ignore")
    people = seats[personal].groupby("legislator").last()
    variables: dict[str, Any] = {"vote": (("rollcall", "column"), vote)}
    variables["signal"] = (("rollcall", "party"), np.zeros((len(vote), len(parties)), np.int8))
    variables |= {name: (("rollcall", "party"), values) for name, values in party_votes.items()}
    variables |= {name: ("rollcall", _values(rollcalls[name])) for name in rollcalls}
    of_seat = [key for key in ("legislator", "congress", "party", "state", "district") if key in seats]
    variables |= {f"seat_{key}": ("seat", _values(seats[key])) for key in of_seat}
    variables |= {"is_leader": ("seat", seats["is_leader"].to_numpy(dtype=bool))}
    variables |= {name: ("legislator", _values(people[name])) for name in people}
    coords = {
        "legislator": _values(people.index.to_series()),
        "congress": [term.congress for term in terms],
        "party": parties,
        "rollcall": np.arange(len(rollcalls)),
        "seat": np.arange(len(seats)),
    }
    return with_ledger(xr.Dataset(variables, coords), {t.congress: t.ledger_entry() for t in terms}, **facts)


def _values(column: pd.Series) -> np.ndarray:
    if pd.api.types.is_numeric_dtype(column):
        return column.to_numpy(copy=True)
    texts = column.fillna("").to_numpy(dtype=object, copy=True)
    # Fixed-width text is handier, but one long description would set the width of all.
    return texts.astype(str) if max(map(len, texts)) <= 64 else texts


def agreed_vote(cast: np.ndarray) -> np.ndarray:
    """For each row of votes, the side that all who voted took, or 0 if they differed or none voted."""
    return cast.max(axis=1, initial=0) + cast.min(axis=1, initial=0)
