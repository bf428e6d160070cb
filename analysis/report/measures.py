"""The list of scores that the page can rank, plot and follow over a career. A new one is an entry here."""

from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Measure:
    """A column of the scores, with any 95% interval in ``COLUMN_low`` and ``_high``, or from ``COLUMN_sd``.

    ``verdict``, ``leaning`` and ``era`` name other columns. Only a loyalty has a verdict.
    """

    column: str
    label: str
    digits: int
    ends: tuple[str, str] = ("Lowest", "Highest")
    limits: tuple[float, float] | None = None
    average: float | None = None
    verdict: str = ""
    leaning: str = ""
    era: str = ""  # the values of different eras are on different scales
    dimension: int = 0  # of ideology, from 1
    across: str = "ideal_point"  # what a chart first sets it against


_LOYALTY = Measure("loyalty", "Loyalty", 1, ("Least loyal", "Most loyal"), (0, 100), 50, "verdict")
_FIRST_OF_TWO = Measure("two_dim_ideal_point", "First of two dimensions", 2, era="two_dim_era", dimension=1)

# The page opens on the first that has values.
MEASURES = [
    replace(_LOYALTY, leaning="leans_on_other_terms"),
    replace(
        _LOYALTY,
        column="two_dim_loyalty",
        label="Two-dimensional loyalty",
        verdict="two_dim_verdict",
        across=_FIRST_OF_TWO.column,
    ),
    Measure("ideal_point", "Ideal point", 2, dimension=1),
    *(Measure(f"ideal_point_{k}", f"Ideal point on dimension {k}", 2, dimension=k) for k in range(2, 6)),
    Measure("party_unity", "Party unity", 1),
    _FIRST_OF_TWO,
    replace(
        _FIRST_OF_TWO,
        column="two_dim_ideal_point_2",
        label="Second of two dimensions",
        dimension=2,
        across=_FIRST_OF_TWO.column,
    ),
]
