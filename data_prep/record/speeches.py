"""Collect what the leaders said, with the business that was pending, and where each roll call was taken."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from party_loyalty.data_prep.record.citations import cited_measures
from party_loyalty.data_prep.record.granules import Granule
from party_loyalty.data_prep.record.officers import Officer
from party_loyalty.data_prep.record.proceedings import Question, follow
from party_loyalty.data_prep.record.turns import CHAIR, REPORTER, heading, split_turns

type Place = tuple[str, int, int, float, int]  # a granule's order, then the turn within it

_AFTER_ALL_PARTS = 99
_TIMED_DEBATE = re.compile(
    r"\bI (?:\w+ ){0,4}yield (?:\S+ ){1,4}(?:minutes?|time)|strike the (?:last|requisite)"
)


@dataclass
class Speech:
    """All that one leader said in one granule on one pending question.

    ``later`` holds the questions put in the granule after the leader began. ``cited`` counts the measures
    that anyone named in it. ``debate`` tells time-controlled debate from one-minutes and colloquies.
    """

    officer: Officer
    granule: str
    place: Place
    heading: str
    measure: str
    pending: Question | None
    later: list[Question]
    cited: Counter[str]
    debate: bool
    turns: list[str]

    @property
    def date(self) -> str:
        return self.place[0]


@dataclass
class Tally:
    """Where the Record prints a roll call, and the question as the chair put it."""

    place: Place
    question: Question


def _placed(granules: Iterable[Granule], tallies: list[Tally]) -> Iterator[Granule]:
    """The granules, with those that have no page last, when ``tallies`` holds the others' roll calls.

    One that prints roll calls belongs just before the day's next. Any other stays at the start of its day,
    where a speech can still bear on all the day's votes.
    """
    unpaged = []
    for granule in granules:
        if granule.order[2]:
            yield granule
        else:
            unpaged.append((max((turn.roll for turn in split_turns(granule.text)), default=0), granule))
    for last_roll, granule in sorted(unpaged, key=lambda pair: -pair[0]):
        if last_roll:
            later = [t.place for t in tallies if t.place[0] == granule.date and t.question.roll > last_roll]
            day, part, page, item, _ = min(later, default=(granule.date, _AFTER_ALL_PARTS, 0, 0, 0))
            granule = replace(granule, order=(day, part, page, item - 0.01))
        yield granule


def collect(
    granules: Iterable[Granule], officers: list[Officer]
) -> tuple[list[Speech], list[Tally], set[str]]:
    """The leaders' speeches and the tallies, each in the Record's order, and the days that were read."""
    speeches: list[Speech] = []
    tallies: list[Tally] = []
    days = set()
    for granule in _placed(granules, tallies):
        days.add(granule.date)
        serving = [officer for officer in officers if officer.start <= granule.date <= officer.end]
        turns = split_turns(granule.text)
        proceedings = follow(turns)
        tallies += [Tally((*granule.order, put.position), put) for put in proceedings.put if put.roll]
        found: dict[tuple[Officer, str, Question | None], list[int]] = {}
        for position, turn in enumerate(turns):
            if officer := next((officer for officer in serving if officer.spoke(turn)), None):
                key = (officer, proceedings.measures[position], proceedings.under_debate(position))
                found.setdefault(key, []).append(position)
        if not found:
            continue
        spoken = " ".join(turn.text for turn in turns if turn.speaker not in (CHAIR, REPORTER))
        cited, debate = Counter(cited_measures(spoken)), bool(_TIMED_DEBATE.search(spoken))
        for (officer, measure, pending), positions in found.items():
            start = max(positions, key=lambda position: len(turns[position].text))
            speeches.append(
                Speech(
                    officer=officer,
                    granule=granule.id,
                    place=(*granule.order, start),
                    heading=heading(granule.text),
                    measure=measure,
                    pending=pending,
                    later=[put for put in proceedings.put if put.position > start],
                    cited=cited,
                    debate=debate,
                    turns=[turns[position].text for position in positions],
                )
            )
    return sorted(speeches, key=lambda s: s.place), sorted(tallies, key=lambda t: t.place), days
