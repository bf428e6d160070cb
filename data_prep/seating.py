"""Members who sit with a party that is not their own."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from party_loyalty.data_prep.assembly import SourceTerm
from party_loyalty.data_prep.errors import DataError
from party_loyalty.data_prep.files.text import match_key
from party_loyalty.data_prep.names import find_person
from party_loyalty.data_prep.parties import NO_PARTY, party_spellings, unaffiliated

type SitsWith = Mapping[Any, str]


def seat_with_parties(terms: Sequence[SourceTerm], sits_with: SitsWith | None) -> list[dict[str, Any]]:
    """Give each member, or all with a party label, the party that they sit with. Returns who was moved.

    Of someone who has been both in a party and outside any, only the time outside moves.
    """
    if not sits_with:
        return []
    seats = pd.concat([term.seats for term in terms], keys=range(len(terms)))
    labels = sorted(set(seats["party"]))
    spellings = party_spellings(labels)
    party, moves = seats["party"].copy(), []
    # Labels come first, so that a single member can be an exception.
    for who, host in sorted(sits_with.items(), key=lambda item: match_key(item[0]) not in spellings):
        target = spellings.get(match_key(host), NO_PARTY if host == NO_PARTY else None)
        if target is None:
            raise DataError(f"sits_with: the party {host!r} is none of {', '.join(labels[:40])}")
        label = spellings.get(match_key(who))
        moved = _own_seats(seats, who, unaffiliated(labels)) if label is None else seats["party"] == label
        party[moved] = target
        people = seats[moved].drop_duplicates("legislator")
        moves.append(
            {
                "who": people["name"].iloc[0] if label is None else f"party {label}",
                "party": target,
                "legislators": people["legislator"].tolist(),
            }
        )
    for place, term in enumerate(terms):
        term.seats = term.seats.assign(party=party[place].to_numpy())
        _merge_seats(term)
    return moves


def _own_seats(seats: pd.DataFrame, who: Any, outside: list[str]) -> pd.Series:
    people = seats.drop_duplicates("legislator", keep="last").set_index("legislator")
    independent = seats["party"].isin(outside)
    try:
        own = seats["legislator"].isin(find_person(people, who))
    except DataError as error:
        # Among the few independents less is enough: King, or Bernie for Bernard Sanders.
        *given, surname = str(who).split() or [""]
        few = people[people.index.isin(seats["legislator"][independent])]
        try:
            own = seats["legislator"].isin(find_person(few, " ".join([*(g[:3] for g in given), surname])))
        except DataError:
            raise DataError(f"sits_with: {error}") from None
    own = own & independent if (own & independent).any() else own
    if len(parties := seats["party"][own].unique()) > 1:
        raise DataError(f"sits_with: {who!r} sat for {' and '.join(parties)}; give a party label instead")
    return own


def _merge_seats(term: SourceTerm) -> None:
    """Someone who was in both parties during a term now has one seat."""
    seat = term.seats.groupby(["legislator", "party"], sort=False).ngroup().to_numpy()
    kept = ~term.seats.duplicated(["legislator", "party"]).to_numpy()
    vote, leads, stays = term.vote[:, kept], term.seats["is_leader"].to_numpy(), term.kept_seats
    for extra in np.flatnonzero(~kept):
        vote[:, seat[extra]] += term.vote[:, extra]
    term.vote, term.kept_seats = vote, np.bincount(seat, stays) > 0
    term.seats = term.seats[kept].assign(is_leader=np.bincount(seat, leads) > 0)
