"""The list of scores that the page can rank, plot and follow over a career. A new one is an entry here."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Measure:
    """A column of the scores. Its 95% interval, if it has one, is in ``COLUMN_low`` and ``COLUMN_high``.

    ``ends`` name its low and high ends. A score that is ``signalled`` shares the seat's verdict and flags.
    """

    column: str
    label: str
    digits: int
    ends: tuple[str, str] = ("Lowest", "Highest")
    limits: tuple[float, float] | None = None
    average: float | None = None
    signalled: bool = False


# The page opens on the first that has values.
MEASURES = [
    Measure("loyalty", "Loyalty", 1, ("Least loyal", "Most loyal"), (0, 100), 50, signalled=True),
    Measure("ideal_point", "Ideal point", 2),
    Measure("party_unity", "Party unity", 1),
]
