"""From the Record and the roll calls to a table of positions."""

import logging
import os
from dataclasses import dataclass
from datetime import date, timedelta
from pathlib import Path

import pandas as pd

from party_loyalty.data_prep.congresses import Congresses, parse_congresses
from party_loyalty.data_prep.errors import DataError
from party_loyalty.data_prep.files.tables import Source
from party_loyalty.data_prep.filters import Filters
from party_loyalty.data_prep.record.confidence import Weights, confidence, shipped_weights
from party_loyalty.data_prep.record.direction import LeaderVotes
from party_loyalty.data_prep.record.docket import MAX_DAYS_BEFORE_VOTE, Docket
from party_loyalty.data_prep.record.govinfo import fetch_days
from party_loyalty.data_prep.record.granules import read_granules
from party_loyalty.data_prep.record.links import Link, links
from party_loyalty.data_prep.record.officers import officers
from party_loyalty.data_prep.record.speeches import collect
from party_loyalty.data_prep.sources.voteview import load_voteview

type Folder = str | os.PathLike[str]

COLUMNS = [
    *("congress", "chamber", "rollnumber", "session", "clerk_rollnumber", "vote_date", "bill", "party"),
    *("direction", "leader", "bioguide_id", "role", "speech_date", "evidence", "granule"),
    *("confidence", "direction_from", "question", "sentence"),
]
MIN_CONFIDENCE = 0.5
_FIRST_CONGRESS, _FIRST_DAY = 103, "1994-01-01"
_log = logging.getLogger(__name__)


def derive_positions(
    congresses: Congresses,
    *,
    record: Folder | None = None,
    data_dir: Folder | None = None,
    leaders: Source | None = None,
    whips: bool = False,
    min_confidence: float = MIN_CONFIDENCE,
) -> pd.DataFrame:
    """The positions that the House's leaders took on the floor: a row per leader and roll call.

    The table has the columns of the shipped one, with ``evidence`` set to ``rule_coded``, and then
    ``confidence``, ``direction_from``, ``question`` and ``sentence``. Days with roll calls but no Record are
    logged, and listed in ``attrs["missing_days"]``.

    Parameters
    ----------
    congresses : int, str or iterable of int
        Such as ``112``, ``range(103, 114)`` or ``"103,105-107"``.
    record : path, optional
        A folder or archive of govinfo's granules. By default they are downloaded into the user's cache.
    data_dir : path, optional
        Voteview's files, in one folder or in ``votes/``, ``members/`` and ``rollcalls/``. By default they are
        downloaded into the user's cache.
    leaders : path, optional
        Replaces the shipped table of House leaders; see ``data_prep.read_leaders``.
    whips : bool
        Add the whips to the Speaker and the two floor leaders.
    min_confidence : float
        Leave out links between a speech and a roll call that are less sure.

    Returns
    -------
    DataFrame

    Examples
    --------
    >>> import party_loyalty as pl
    >>> positions = pl.derive_positions(117)  # doctest: +SKIP
    """
    numbers = parse_congresses(congresses)
    if numbers[0] < _FIRST_CONGRESS:
        raise DataError(f"the online Record starts in 1994, in the 103rd Congress, so not with {numbers[0]}")
    if not 0 <= min_confidence <= 1:
        raise DataError(f"the minimum confidence must be between 0 and 1, not {min_confidence}")
    weights, tables, missing = shipped_weights(), [], []
    for congress in numbers:
        reading = read_congress(congress, record=record, data_dir=data_dir, leaders=leaders, whips=whips)
        tables.append(reading.positions(weights, min_confidence))
        missing += reading.missing_days
    if missing:
        _log.warning("No Record for %d of the days with roll calls: %s", len(missing), ", ".join(missing))
    table = pd.concat(tables, ignore_index=True)
    table.attrs["missing_days"] = missing
    return table


@dataclass
class Reading:
    """One Congress as read: every link between a speech and a roll call, not yet scored."""

    congress: int
    links: list[Link]
    rollcalls: pd.DataFrame
    leader_votes: LeaderVotes
    missing_days: list[str]

    def positions(self, weights: Weights, min_confidence: float = MIN_CONFIDENCE) -> pd.DataFrame:
        """Each leader's best link to each roll call, if it is good enough and has a direction."""
        rows = []
        for link in self.links:
            if (chance := confidence(link, weights)) < min_confidence:
                continue
            officer = link.speech.officer
            direction, source = self.leader_votes.direction(officer, link.roll, link.appeals)
            if direction:
                rows.append(
                    {
                        "rollnumber": link.roll.number,
                        "vote_date": link.roll.date,
                        "bill": link.roll.bill.lower(),
                        "party": officer.party,
                        "direction": direction,
                        "leader": officer.name,
                        "bioguide_id": officer.bioguide_id,
                        "role": officer.role,
                        "speech_date": link.speech.date,
                        "granule": link.speech.granule,
                        "confidence": round(chance, 3),
                        "direction_from": source,
                        "question": link.roll.question,
                        "sentence": link.sentence,
                    }
                )
        table = pd.DataFrame(rows, columns=COLUMNS).astype(
            {"rollnumber": int, "direction": int, "confidence": float}
        )
        table = table.sort_values(
            ["rollnumber", "party", "leader", "confidence"], ascending=[True, True, True, False]
        )
        table = table.drop_duplicates(["rollnumber", "party", "leader"], ignore_index=True)
        clerk = self.rollcalls.set_index("rollnumber")
        numbering = {
            name: clerk[name][table["rollnumber"]].to_numpy() for name in ("session", "clerk_rollnumber")
        }
        return table.assign(congress=self.congress, chamber="House", evidence="rule_coded", **numbering)


def read_congress(
    congress: int,
    *,
    record: Folder | None = None,
    data_dir: Folder | None = None,
    leaders: Source | None = None,
    whips: bool = False,
) -> Reading:
    """Read the Record of one Congress against its roll calls."""
    keep_all = Filters(delegates=False, speaker_elections=False, unanimous=False, min_votes=0)
    data = load_voteview(congress, data_dir=data_dir, positions=[], filters=keep_all, leaders=leaders)
    roster = officers(data, leaders, whips=whips)
    fields = ["rollnumber", "session", "clerk_rollnumber", "date", "bill", "question", "description"]
    rollcalls = pd.DataFrame({name: data[name].values for name in fields})
    rollcalls = rollcalls[rollcalls["date"] >= _FIRST_DAY]
    if not ((rollcalls["clerk_rollnumber"] > 0) & (rollcalls["question"] != "")).any():
        raise DataError(f"the roll calls of Congress {congress} lack date, clerk_rollnumber or vote_question")
    vote_days = set(rollcalls["date"])
    # The eve too: debate often comes the day before, and a vote after midnight is in that issue.
    paths = fetch_days(_with_days_before(vote_days, 1)) if record is None else [Path(record).expanduser()]
    granules = read_granules(paths, _with_days_before(vote_days, MAX_DAYS_BEFORE_VOTE))
    speeches, tallies, days_read = collect(granules, roster)
    if not days_read:
        raise DataError(
            f"{record or 'govinfo'}: no House granule of Congress {congress}; "
            "files must keep govinfo's names, such as CREC-2005-07-20-pt1-PgH6196.htm"
        )
    docket, leader_votes = Docket(rollcalls, tallies), LeaderVotes(data)
    printed = {roll.date for roll in docket.rolls if roll.tally}
    found = [link for speech in speeches for link in links(speech, docket, leader_votes)]
    return Reading(congress, found, rollcalls, leader_votes, sorted(vote_days - days_read - printed))


def _with_days_before(days: set[str], count: int) -> set[str]:
    return {str(date.fromisoformat(day) - timedelta(days=back)) for day in days for back in range(count + 1)}
