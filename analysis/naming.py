"""What to call a chamber, its terms and its signals."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
import xarray as xr

from party_loyalty.data_prep.blocks import principals
from party_loyalty.data_prep.congresses import format_congresses
from party_loyalty.data_prep.dataset import provenance
from party_loyalty.data_prep.party_line import EVIDENCE as PARTY_LINE

# The kinds of evidence whose positions are not the leaders' own, and whom a member then follows.
_FOLLOWED = {PARTY_LINE: "the party line", "president": "the President"}
LEADERS = "the leaders"
_OF_LEADERS = {"speech_explicit", "speech_implied", "speaking_day", "rule_coded"}
FIRST_PRINCIPAL = "party"  # the name of the one whose columns have no prefix


def principal_name(prefix: str) -> str:
    return prefix.removesuffix("_") or FIRST_PRINCIPAL


def principal_prefix(data: xr.Dataset, name: str | None) -> str:
    """What stands before the columns of the principal that a user named; by default the first."""
    prefixes = {principal_name(principal.prefix): principal.prefix for principal in principals(data)}
    if name and name not in prefixes:
        raise ValueError(f"there is no principal {name!r}; choose from {', '.join(prefixes)}")
    return prefixes[name] if name else ""


def from_leaders(evidence: str) -> bool:
    """Whether a position of this kind is the leaders' own. One from a user's table is taken to be."""
    return evidence not in _FOLLOWED


def followed(data: xr.Dataset, prefix: str = "") -> str:
    """Whom a loyal member follows, such as ``the leaders``, ``the party line`` or a further principal."""
    kinds = set(pd.unique(evidence_of(data, prefix)[data[f"{prefix}signal"].values != 0]))
    if not prefix:
        return followed_under(kinds)
    name, words = principal_name(prefix), followed_under(kinds)
    if not (kinds and (kinds <= _OF_LEADERS or kinds <= _FOLLOWED.keys())):
        return name
    return words if name.replace("_", " ") in words.lower() else f"{words} ({name})"


def evidence_of(data: xr.Dataset, prefix: str = "") -> np.ndarray:
    """How each of a principal's positions is known. Those added to a Dataset by hand are the user's."""
    if f"{prefix}evidence" in data:
        return data[f"{prefix}evidence"].values
    return np.where(data[f"{prefix}signal"].values != 0, "user", "")


def followed_under(kinds: Iterable[str]) -> str:
    """The same for positions with these kinds of evidence."""
    names = {_FOLLOWED.get(kind, LEADERS) for kind in kinds} or {LEADERS}
    return names.pop() if len(names) == 1 else "the party\u2019s position"


@dataclass(frozen=True)
class ChamberWords:
    """Voteview's chambers sit in Congresses, and any other in terms."""

    word: str
    plural: str
    chamber: str
    several: bool

    @classmethod
    def of(cls, data: xr.Dataset) -> Self:
        chamber, several = provenance(data).get("chamber"), data.sizes["congress"] > 1
        if chamber in ("house", "senate") and "nominate_dim1" in data:
            return cls.of_congress(chamber, several=several)
        return cls("term", "terms", (chamber or "").title(), several)

    @classmethod
    def of_congress(cls, chamber: str, *, several: bool) -> Self:
        return cls("Congress", "Congresses", f"US {chamber.title()}", several)

    def name(self, numbers: Iterable[int]) -> str:
        """Such as ``Congress 112`` or ``terms 1-3``."""
        distinct = set(numbers)
        spans = format_congresses(distinct).replace("-", "\u2013")
        return f"{self.plural if len(distinct) > 1 else self.word} {spans}"
