"""Recognise a leader in the Record, which prints a surname and, if another member shares it, a state."""

import re
import unicodedata
from collections import Counter
from dataclasses import dataclass

import pandas as pd
import xarray as xr

from party_loyalty.data_prep.congresses import opening_day
from party_loyalty.data_prep.errors import DataError
from party_loyalty.data_prep.files.tables import Source
from party_loyalty.data_prep.record.turns import Turn
from party_loyalty.data_prep.sources.leaders import ROLES, WHIPS, read_leaders

_STATE_NAMES = """
    AL Alabama, AK Alaska, AZ Arizona, AR Arkansas, CA California, CO Colorado, CT Connecticut,
    DE Delaware, FL Florida, GA Georgia, HI Hawaii, ID Idaho, IL Illinois, IN Indiana, IA Iowa,
    KS Kansas, KY Kentucky, LA Louisiana, ME Maine, MD Maryland, MA Massachusetts, MI Michigan,
    MN Minnesota, MS Mississippi, MO Missouri, MT Montana, NE Nebraska, NV Nevada, NH New Hampshire,
    NJ New Jersey, NM New Mexico, NY New York, NC North Carolina, ND North Dakota, OH Ohio, OK Oklahoma,
    OR Oregon, PA Pennsylvania, RI Rhode Island, SC South Carolina, SD South Dakota, TN Tennessee,
    TX Texas, UT Utah, VT Vermont, VA Virginia, WA Washington, WV West Virginia, WI Wisconsin,
    WY Wyoming,
"""
_STATES = dict(re.findall(r"([A-Z]{2}) ([\w ]+),", _STATE_NAMES))


def _printed_name(name: str) -> tuple[str, str]:
    """Surname and first name as the Record prints them, from Voteview's ``LUJÁN, Ben Ray``."""
    surname, _, given = (
        unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode().upper().partition(",")
    )
    return surname.strip(), "".join(given.split()[:1])


@dataclass(frozen=True)
class Officer:
    """One term of one leader. ``state`` is a postal code; dates are ISO and inclusive."""

    name: str
    role: str
    party: str
    bioguide_id: str
    icpsr: int
    start: str
    end: str
    surname: str
    first_name: str
    state: str
    has_namesake: bool

    def spoke(self, turn: Turn) -> bool:
        """Whether a turn is this leader's. A bare surname that another member shares is nobody's."""
        if not turn.speaker.endswith(self.surname) or (turn.state and turn.state != _STATES.get(self.state)):
            return False
        if turn.speaker == self.surname:
            return bool(turn.state) or not self.has_namesake
        return turn.speaker.split()[0] == self.first_name


def officers(data: xr.Dataset, leaders: Source | None, *, whips: bool) -> list[Officer]:
    """The spells in office during the one Congress in ``data``, checked against its members."""
    congress = int(data["congress"].item())
    opens, closes = (pd.Timestamp(opening_day(congress + step)) for step in (0, 1))
    roles = [role for role in ROLES if whips or role not in WHIPS]
    spells = read_leaders(leaders).fillna({"end": closes})
    spells = spells[spells["role"].isin(roles) & (spells["start"] < closes) & (spells["end"] > opens)]
    advice = "pass an up-to-date roster with --leaders"
    if vacant := [role for role in roles if role not in set(spells["role"])]:
        raise DataError(
            f"the table of leaders has no {' or '.join(vacant)} for Congress {congress}; {advice}"
        )

    members = data[["name", "state", "bioguide_id"]].to_dataframe()
    names = {icpsr: _printed_name(name) for icpsr, name in members["name"].items()}
    bearers = Counter(_printed_name(name)[0] for name in members.drop_duplicates()["name"])
    found = []
    for spell in spells.to_dict("records"):
        icpsr = spell["icpsr"]
        if icpsr not in names or names[icpsr][0] not in " ".join(_printed_name(spell["name"])):
            raise DataError(
                f"unknown leader: no member of Congress {congress} is {spell['name']} with ICPSR id {icpsr} "
                f"({spell['role']}); {advice}"
            )
        surname, first_name = names[icpsr]
        found.append(
            Officer(
                name=spell["name"],
                role=spell["role"],
                party=spell["party"],
                bioguide_id=members["bioguide_id"][icpsr],
                icpsr=icpsr,
                start=str(spell["start"].date()),
                end=str(spell["end"].date()),
                surname=surname,
                first_name=first_name,
                state=members["state"][icpsr],
                has_namesake=bearers[surname] > 1,
            )
        )
    # Blunt was whip and acting leader at once, and speaks in the higher office.
    return sorted(found, key=lambda officer: ROLES.index(officer.role))
