"""A run as the page shows it: a panel for each principal."""

import numpy as np
import pandas as pd

from party_loyalty.analysis.naming import ChamberWords, followed, principal_name
from party_loyalty.analysis.report.panels import Panel
from party_loyalty.analysis.scores.fit import Fit
from party_loyalty.analysis.scores.members import scores_by_seat
from party_loyalty.data_prep.blocks import addressed_seats, principals


def run_panels(run: Fit) -> list[Panel]:
    """Those of the principals that took a position, or else the first, which still has the ideal points."""
    data, everyone = run.data, principals(run.data)
    term_names = data["term"].to_series().astype(str).to_dict() if "term" in data else {}
    survival, coefficients = run.survival, _coefficients(run)
    return [
        Panel(
            name := principal_name(principal.prefix),
            scores_by_seat(run, name),
            ChamberWords.of(data),
            followed(data, principal.prefix),
            term_names,
            principal.prefix,
            drift=not run.drift.empty,
            survival=pd.DataFrame() if survival is None else survival[survival["principal"] == name],
            coefficients=coefficients[coefficients["principal"] == name],
        )
        for principal in [principal for principal in everyone if principal.signal.any()] or everyone[:1]
    ]


def _coefficients(run: Fit) -> pd.DataFrame:
    """With each covariate's own sd, which puts them on one axis, and the interval in words."""
    table = run.coefficients
    if table.empty:
        return table
    sides = [table["low"] > 0, table["high"] < 0, table["low"].notna()]
    return table.assign(
        covariate_sd=table["covariate"].map(
            run.data["seat_covariates"][addressed_seats(run.data)].std("seat").to_series()
        ),
        reading=np.select(sides, ["More loyalty", "Less loyalty", "No clear difference"], ""),
    )
