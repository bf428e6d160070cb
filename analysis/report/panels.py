"""The tables of scores that a page shows, and the data that its scripts read of them."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

import pandas as pd

from party_loyalty.analysis.naming import ChamberWords
from party_loyalty.analysis.report.measures import MEASURES, Measure
from party_loyalty.analysis.report.packing import columns
from party_loyalty.analysis.scores.keys import CAUCUS
from party_loyalty.data_prep.congresses import opening_day

_TEXTS = ["party", "state"]
_Z = 1.96  # sds on each side of a 95% interval
_COUNTS = ["signal_votes", "defections"]
_FLAGS = ["leans_on_other_terms", "is_leader", "circular"]


@dataclass(frozen=True)
class Panel:
    """One chamber under one signal. ``scores`` has the columns of ``scores.csv``; ``key`` is for addresses.

    ``term_names`` are the source's names for terms that it does not number. ``prefix`` is that of a run's
    further principal, whose columns have lost it here. The last two tables are like those of a ``Fit``.
    """

    key: str
    scores: pd.DataFrame
    terms: ChamberWords
    followed: str
    term_names: dict[int, str] = field(default_factory=dict)
    prefix: str = ""
    drift: bool = False
    survival: pd.DataFrame = field(default_factory=pd.DataFrame)
    coefficients: pd.DataFrame = field(default_factory=pd.DataFrame)

    @property
    def from_voteview(self) -> bool:
        return self.terms.word == "Congress"

    @property
    def title(self) -> str:
        return f"{self.terms.chamber + ', loyalty' if self.terms.chamber else 'Loyalty'} to {self.followed}"

    @property
    def lenders(self) -> str:
        """What a score may lean on, after ``other``."""
        return self.terms.plural + ("" if self.coefficients.empty else " or covariates")

    def span(self) -> str:
        """Such as ``Congresses 103-113 (1993-2015)``."""
        return self.name(self.scores["congress"].unique().tolist())

    def name(self, numbers: Sequence[int]) -> str:
        """Terms by their numbers, with their years or the source's names."""
        numbers = sorted(set(numbers))
        if self.term_names:
            ends = dict.fromkeys(self.term_names[number] for number in (numbers[0], numbers[-1]))
            return f"{self.terms.name(numbers)} ({' to '.join(ends)})"
        years = f" ({_years(numbers[0])[0]}\u2013{_years(numbers[-1])[1]})" if self.from_voteview else ""
        return self.terms.name(numbers) + years

    def term(self, number: int) -> dict[str, Any]:
        """A term's ``label`` for sentences, its ``short`` one for tables, and any ``years``."""
        if not self.from_voteview:
            name = self.term_names.get(number)
            return {"number": number, "label": name or f"term {number}", "short": name or str(number)}
        suffix = "th" if number % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
        first, last = _years(number)
        return {
            "number": number,
            "label": f"{number}{suffix} Congress ({first}\u2013{last})",
            "short": f"{number}{suffix} ({first}\u2013{last if last % 100 == 1 else str(last)[2:]})",
            "years": [first, last],
        }


def _years(congress: int) -> tuple[int, int]:
    return int(opening_day(congress)[:4]), int(opening_day(congress + 1)[:4])


def panel_data(panels: Sequence[Panel]) -> dict[str, Any]:
    """``seats.person`` is a row of ``people``, who are one across parties, identifiers and panels.

    A column of ``seats`` that is None is the first panel's.
    """
    tables = [panel.scores.reset_index(drop=True) for panel in panels]
    known = pd.concat([table.filter(["congress", "legislator", "name", "bioguide_id"]) for table in tables])
    known = known.astype({"legislator": str}).reset_index(drop=True)
    bioguide = known.get("bioguide_id", pd.Series("", known.index)).fillna("")
    known["id"] = bioguide.mask(bioguide == "", known["legislator"])
    people = known.sort_values("congress", kind="stable").drop_duplicates("id", keep="last").sort_values("id")
    person, start = pd.Index(people["id"]).get_indexer(pd.Index(known["id"])), 0
    described: list[dict[str, Any]] = []
    for panel, table in zip(panels, tables, strict=True):
        measures = [m for m in MEASURES if m.column in table and table[m.column].notna().any()]
        seats = _seats(table, measures).assign(person=person[start : start + len(table)])
        start += len(table)
        described.append(
            {
                "key": panel.key,
                "title": panel.title,
                "chamber": panel.terms.chamber,
                "followed": panel.followed,
                "principal": panel.prefix,
                "drift": panel.drift,
                "word": panel.terms.word,
                "plural": panel.terms.plural,
                "lenders": panel.lenders,
                "voteview": panel.from_voteview,
                "intervals": bool(table["ideal_point_sd"].notna().any()),
                "terms": [panel.term(number) for number in sorted(table["congress"].unique().tolist())],
                "measures": [asdict(measure) for measure in measures],
                "seats": columns(seats),
                "survival": columns(panel.survival),
                "coefficients": columns(panel.coefficients),
            }
        )
    for later in described[1:]:  # a run's principals share their members and ideal points
        first = described[0]["seats"]
        later["seats"] = {
            name: None if own == first.get(name) else own for name, own in later["seats"].items()
        }
    return {"people": columns(people[["id", "name"]].astype(str)), "panels": described}


def _seats(scores: pd.DataFrame, measures: list[Measure]) -> pd.DataFrame:
    """Rank 1 is the highest in the party and term, and a circular score has none. A given rank is kept."""
    seats = scores[["congress", *_COUNTS]].assign(
        **scores.filter(_TEXTS).fillna("").astype(str),
        **scores[_FLAGS].astype(int),
        legislator=scores["legislator"].astype(str),
        expected_defections=scores["expected_defections"].round(1),
    )
    for measure in measures:
        name = measure.column
        seats = seats.join(_estimate(scores, name).round(measure.digits))
        for column in filter(scores.__contains__, [measure.verdict, measure.era]):
            seats[column] = scores[column].convert_dtypes().astype("string").fillna("")
        ranked = scores[name].mask(scores["circular"] & bool(measure.verdict))
        rank = ranked.groupby([scores[key] for key in CAUCUS]).rank(method="min", ascending=False)
        seats[f"{name}_rank"] = scores.get(f"{name}_rank", rank).astype("Int64")
    return seats


def _estimate(scores: pd.DataFrame, name: str) -> pd.DataFrame:
    if f"{name}_sd" not in scores:
        return scores.filter([name, f"{name}_low", f"{name}_high"])
    value, reach = scores[name], _Z * scores[f"{name}_sd"]
    return pd.DataFrame({name: value, f"{name}_low": value - reach, f"{name}_high": value + reach})
