"""A Congress's roll calls, joined to the places where the Record prints them."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import date, timedelta
from math import log

import pandas as pd

from party_loyalty.data_prep.questions import is_on_special_rule, is_suspension, question_kind
from party_loyalty.data_prep.record.citations import cited_measures
from party_loyalty.data_prep.record.speeches import Speech, Tally

MAX_DAYS_BEFORE_VOTE = 14


@dataclass(eq=False)
class RollCall:
    """A roll call. ``governs`` lists the measures that a special rule brings to the floor."""

    number: int
    date: str
    bill: str
    question: str
    kind: str
    title_words: frozenset[str]
    governs: list[str]
    tally: Tally | None = None

    @property
    def is_suspension(self) -> bool:
        return is_suspension(self.question)

    def is_on(self, measure: str) -> bool:
        """Whether the vote is on ``measure``, alone or in a bundle."""
        put = self.tally.question if self.tally else None
        return bool(measure) and (
            measure == self.bill
            or (put is not None and not self.bill and measure in (put.measure, *put.bundle))
        )


def words(text: str) -> frozenset[str]:
    """The stems by which a speech is compared with a title."""
    return frozenset(word[:6] for word in re.findall(r"[a-z]{3,}", text.lower()))


def days_between(earlier: str, later: str) -> int:
    return (date.fromisoformat(later) - date.fromisoformat(earlier)).days


class Docket:
    """Roll calls in order, from a table with the roll-call variables of the vote Dataset."""

    def __init__(self, table: pd.DataFrame, tallies: list[Tally]) -> None:
        self.rolls: list[RollCall] = []
        by_clerk_number = defaultdict(list)
        for row in table.sort_values(["date", "rollnumber"]).to_dict("records"):
            bill, title = re.sub(r"\W", "", row["bill"]).upper(), row["description"]
            roll = RollCall(
                row["rollnumber"],
                row["date"],
                bill,
                row["question"],
                question_kind(row["question"]),
                words(title),
                cited_measures(title) if is_on_special_rule(row["question"], bill, title) else [],
            )
            self.rolls.append(roll)
            by_clerk_number[row["clerk_rollnumber"]].append(roll)
        self._dates = [roll.date for roll in self.rolls]
        for tally in tallies:  # the Clerk's numbers restart each session, so the date picks among them
            for roll in by_clerk_number[tally.question.roll]:
                if abs(days_between(roll.date, tally.place[0])) <= 5 and roll.tally is None:
                    roll.tally = tally
        counts = Counter(word for title in {roll.title_words for roll in self.rolls} for word in title)
        self._rarity = {word: log(1 + len(self.rolls) / count) for word, count in counts.items()}

    def after(self, speech: Speech) -> list[RollCall]:
        """The roll calls in the two weeks after a speech, other than routine ones such as the Journal."""
        day = date.fromisoformat(speech.date)
        first = bisect_left(
            self._dates, str(day - timedelta(days=1))
        )  # an issue may finish yesterday's sitting
        window = self.rolls[
            first : bisect_right(self._dates, str(day + timedelta(days=MAX_DAYS_BEFORE_VOTE)))
        ]
        past = max(
            (roll.number for roll in window if roll.tally and roll.tally.place < speech.place), default=0
        )
        return [
            roll
            for roll in window
            if roll.number > past and roll.kind != "routine" and (roll.tally or roll.date >= speech.date)
        ]

    def likeness(self, roll: RollCall, text: frozenset[str]) -> float:
        """The share of a roll call's title that ``text`` repeats, with rare words weighing more."""
        whole = sum(self._rarity[word] for word in sorted(roll.title_words))
        return sum(self._rarity[word] for word in sorted(roll.title_words & text)) / whole if whole else 0.0
