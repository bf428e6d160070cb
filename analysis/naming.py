"""What to call a chamber and its terms."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import xarray as xr

from party_loyalty.data_prep.congresses import format_congresses
from party_loyalty.data_prep.dataset import provenance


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
            return cls("Congress", "Congresses", f"US {chamber.title()}", several)
        return cls("term", "terms", (chamber or "").title(), several)

    def name(self, numbers: Iterable[int]) -> str:
        """Such as ``Congress 112`` or ``terms 1-3``."""
        distinct = set(numbers)
        spans = format_congresses(distinct).replace("-", "\u2013")
        return f"{self.plural if len(distinct) > 1 else self.word} {spans}"
