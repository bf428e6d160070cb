"""The scores that ship with the package. ``rebuild`` makes them, and ``CODEBOOK.md`` explains them."""

from dataclasses import dataclass
from importlib.resources import files
from itertools import pairwise, starmap

import pandas as pd


@dataclass(frozen=True)
class Edition:
    """One table of scores. ``records`` names the file that holds the ``run.json`` of each chamber's fit.

    Each of the ``eras`` also has a fit in two dimensions, whose records are in the file ``era_records``.
    """

    positions: str
    congresses: range
    table: str
    records: dict[str, str]
    eras: tuple[range, ...] = ()
    era_records: str = ""


EDITIONS = {
    "speeches": Edition("builtin", range(103, 120), "scores.csv", {"house": "run.json"}),
    "party-line": Edition(
        "party-line",
        range(1, 120),
        "party-line.csv.xz",
        {"house": "party-line-house.json", "senate": "party-line-senate.json"},
        # The party systems, which began in 1789, 1825, 1855, 1897, 1933 and 1969. The last is cut in 1995.
        tuple(starmap(range, pairwise([1, 19, 34, 55, 73, 91, 104, 120]))),
        "party-line-two-dim.json",
    ),
}


def published_scores(signal: str = "speeches") -> pd.DataFrame:
    """Loyalty scores for the US Congress, with no fitting or network.

    Parameters
    ----------
    signal : {"speeches", "party-line"}
        Loyalty to the leaders' floor speeches in the 103rd-119th Houses, or to the party line in the
        1st-119th Houses and Senates. ``"builtin"``, as in ``positions``, also names the first.

    Returns
    -------
    DataFrame
        A row per chamber, Congress, member and party. ``CODEBOOK.md``, beside this file, has the columns.

    Examples
    --------
    >>> import party_loyalty
    >>> scores = party_loyalty.published_scores("party-line")
    >>> sorted(scores["chamber"].unique())
    ['house', 'senate']
    """
    wanted = str(signal).strip().lower().replace("_", "-").replace(" ", "-")
    for name, edition in EDITIONS.items():
        if wanted in (name, edition.positions):
            with (files(__name__) / edition.table).open("rb") as source:
                packing = "xz" if edition.table.endswith(".xz") else None
                table = pd.read_csv(source, compression=packing, low_memory=False)
            return table.fillna({"evidence": ""})
    raise ValueError(f"no scores are published for {signal!r}; choose from {', '.join(EDITIONS)}")
