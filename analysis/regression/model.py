"""Does loyalty pay? A regression of any outcome on the scores, and a table of several."""

import warnings
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from party_loyalty.analysis.regression.calibration import calibrate
from party_loyalty.analysis.regression.careers import careers
from party_loyalty.analysis.regression.estimation import FAMILIES, NODES, Estimate, estimate
from party_loyalty.analysis.regression.formula import Design, Formula
from party_loyalty.analysis.regression.sample import Sample, count_causes, join, read_outcomes
from party_loyalty.analysis.scores.fit import Fit
from party_loyalty.analysis.scores.keys import KEYS, describe_row, find_seats, keys_as_columns
from party_loyalty.data_prep.files.tables import Source
from party_loyalty.models.posterior.levels import Caucuses


@dataclass(frozen=True, repr=False)
class Regression:
    """The result of ``regress``. Print it for a summary.

    Attributes
    ----------
    formula : str
        As given.
    family : str
        As given.
    coefficients : DataFrame
        By term: ``estimate``, ``std_error``, the 95% interval ``low`` and ``high``, and ``p_value``.
    n : int
        The rows that were fitted.
    clusters : dict
        The number of clusters of each kind.
    left_out : DataFrame
        The keys and the ``cause`` of every other row, under its label in the table of outcomes.

    Examples
    --------
    >>> import party_loyalty as pl
    >>> data = pl.simulate(40, 100, 2, signal_share=0.4).data
    >>> run = pl.fit(data, progress=False)
    >>> outcomes = run.scores[["congress", "legislator"]].assign(bills=run.scores.index % 7)
    >>> model = pl.analysis.regress("bills ~ loyalty", outcomes, run)
    >>> model.n
    80
    """

    formula: str
    family: str
    coefficients: pd.DataFrame
    n: int
    clusters: dict[str, int]
    left_out: pd.DataFrame

    def __repr__(self) -> str:
        clusters = " and ".join(f"{name} ({count:,})" for name, count in self.clusters.items())
        lines = [
            f"{self.formula} ({self.family})",
            self.coefficients.to_string(float_format="{:.4g}".format, na_rep="", index_names=False),
            f"{self.n:,} rows, clustered by {clusters}, allowing for the error in the scores.",
        ]
        if len(self.left_out):
            lines.append(f"{len(self.left_out):,} rows are left out: {count_causes(self.left_out)}.")
        if self.coefficients["estimate"].isna().any():
            lines.append("An empty term predicts some outcomes perfectly, so it has no finite estimate.")
        return "\n".join(lines)


def regress(
    formula: str,
    outcomes: Source,
    scores: Fit | pd.DataFrame,
    *,
    family: str = "linear",
    cluster: str | None = None,
) -> Regression:
    """Regress an outcome on loyalty and controls, allowing for the error in the scores.

    The model is ``E[y] = h(X(delta) @ b)`` in the true ``delta``. Each seat's ``delta`` gets a normal
    distribution given its member's votes and the controls, and the mean of ``y`` is averaged over it.

    Parameters
    ----------
    formula : str
        As in statsmodels, with ``loyalty`` or ``delta`` on the right, alone or in any terms. Other names are
        columns of ``outcomes`` or else of the scores, such as ``ideal_point``. ``np`` and ``log`` are known.
        A further principal's score is ``NAME_loyalty`` or ``NAME_delta``. A formula has one score.
    outcomes : DataFrame or path
        Has ``congress`` and one of ``legislator``, ``icpsr`` and ``bioguide_id``. A seat may have several
        rows. Rows that cannot be used are counted in a warning and listed in the result.
    scores : Run or DataFrame
        A sampled run, or ``published_scores()``. A table must come from a fit under the default prior,
        without covariates.
    family : {"linear", "logit", "count"}
        A count model is Poisson, whose clustered errors allow for any dispersion.
    cluster : str, optional
        A column to cluster by, as well as by member.

    Returns
    -------
    Regression

    Examples
    --------
    >>> import party_loyalty
    >>> scores = party_loyalty.published_scores().query("congress == 112 and not is_leader").dropna()
    >>> outcomes = scores[["congress", "legislator"]].assign(texan=scores["state"] == "TX")
    >>> model = party_loyalty.analysis.regress("texan ~ loyalty + party", outcomes, scores, family="logit")
    >>> model.coefficients.index.tolist()
    ['Intercept', 'party[T.R]', 'loyalty']
    """
    if family not in FAMILIES:
        raise ValueError(f"unknown family {family!r}; choose from {', '.join(FAMILIES)}")
    table = _score_table(scores)
    parsed = Formula(formula, table.columns)
    table = _with_score(table, parsed.prefix, scores)
    variables = parsed.variables | ({cluster} if cluster else set())
    given = read_outcomes(outcomes, variables)
    if cluster and cluster not in given and cluster not in table:
        raise ValueError(f"there is no column {cluster!r} to cluster by")
    terms = scores.data["term"].to_series() if isinstance(scores, Fit) and "term" in scores.data else None
    sample = join(given, table, variables, terms)
    _refuse_other_scores(sample, table, parsed.score_names.intersection(given.columns, variables))

    groups = {"legislator": table["legislator"].iloc[sample.seats]}
    groups |= {cluster: sample.rows[cluster]} if cluster and cluster != "legislator" else {}
    codes = {name: pd.factorize(values)[0] for name, values in groups.items()}
    if lone := [name for name in codes if not codes[name].any()]:
        raise ValueError(f"the rows have only one {lone[0]}, so errors cannot be clustered by it")
    found = fit_sample(parsed, sample, table, independent_sd(scores), family, list(codes.values()))
    if found.coefficients["estimate"].isna().all():
        raise ValueError(
            "loyalty has no finite coefficient: the outcome follows the scores more closely than their "
            "error allows, as it does if it is rare or was made from the same votes"
        )
    if len(sample.left_out):
        told = (
            f"{len(sample.left_out):,} of {len(given):,} rows are left out: {count_causes(sample.left_out)}"
        )
        warnings.warn(told, stacklevel=2)
    counts = {name: int(values.max()) + 1 for name, values in codes.items()}
    return Regression(formula, family, found.coefficients, len(sample.rows), counts, sample.left_out)


def fit_sample(
    formula: Formula,
    sample: Sample,
    scores: pd.DataFrame,
    prior_sd: float | None,
    family: str,
    clusters: list[np.ndarray],
    nodes: int = NODES,
) -> Estimate:
    """The method itself, on rows that have been matched."""
    design = Design(formula, sample.rows, scores["delta"].to_numpy(float)[sample.seats])
    _, least, most = FAMILIES[family]
    if len(outside := design.outcome[(design.outcome < least) | (design.outcome > most)]):
        raise ValueError(f"the outcome of a {family} model runs from {least} to {most}, not {outside[0]:g}")
    if np.ptp(design.outcome) == 0:
        raise ValueError("the outcome is the same in every row")
    calibrated = calibrate(careers(scores, prior_sd), sample.seats, design.controls())
    return estimate(design, calibrated, family, clusters, nodes)


def independent_sd(scores: Fit | pd.DataFrame) -> float | None:
    if isinstance(scores, Fit) and scores.own_model:
        raise ValueError(
            "regress takes the built-in prior out of the scores, and this run is of your own model; add the "
            "outcome to that model, or fit with a built-in prior"
        )
    return scores.prior.delta_sd if isinstance(scores, Fit) and scores.prior.kind == "independent" else None


def regression_table(models: Mapping[str, Regression]) -> pd.DataFrame:
    """Several regressions as one table, which ``save_table`` and ``to_latex`` set with a column per model.

    Parameters
    ----------
    models : dict
        A heading for each result of ``regress``.

    Returns
    -------
    DataFrame
        A row per ``model`` and ``term``, with its coefficients' columns and ``family, n, members, left_out``.

    Examples
    --------
    >>> import party_loyalty as pl
    >>> data = pl.simulate(40, 100, 2, signal_share=0.4).data
    >>> run = pl.fit(data, progress=False)
    >>> outcomes = run.scores[["congress", "legislator"]].assign(bills=run.scores.index % 7)
    >>> model = pl.analysis.regress("bills ~ loyalty", outcomes, run)
    >>> pl.analysis.save_table(pl.analysis.regression_table({"Bills": model}), "bills")
    """
    tables = {
        name: model.coefficients.assign(
            family=model.family, n=model.n, members=model.clusters["legislator"], left_out=len(model.left_out)
        )
        for name, model in models.items()
    }
    return pd.concat(tables, names=["model"]).reset_index()


def _score_table(scores: Fit | pd.DataFrame) -> pd.DataFrame:
    table = scores.scores if isinstance(scores, Fit) else scores
    if not isinstance(table, pd.DataFrame):
        raise ValueError("the scores are a run, as from open_run(folder), or published_scores()")
    table = keys_as_columns(table).reset_index(drop=True)
    if absent := [name for name in (*KEYS, "delta", "delta_sd") if name not in table]:
        raise ValueError(f"the scores have no column {absent[0]!r}")
    if (repeated := table.filter([*KEYS, "chamber"]).duplicated().to_numpy()).any():
        raise ValueError(f"the scores have more than one row for {describe_row(table, repeated)}")
    return table


def _with_score(table: pd.DataFrame, prefix: str, source: Fit | pd.DataFrame) -> pd.DataFrame:
    """The table with one principal's score under the plain names, and any ``prior_mean`` from covariates."""
    own = {name: prefix + name for name in ("delta", "delta_sd", "circular")}
    table = table.assign(**{name: table[column] for name, column in own.items() if column in table})
    if table["delta"].isna().all():
        raise ValueError(f"no seat has a score for {prefix}loyalty; see the column {prefix}verdict")
    if own["delta_sd"] not in table or not (table["delta_sd"] > 0).any() or (table["delta_sd"] <= 0).any():
        raise ValueError("the scores have no posterior sds; fit loyalty with method 'mcmc'")
    if not isinstance(source, Fit) or source.own_model or f"{prefix}gamma" not in source.estimates:
        return table
    data, seats = source.data, source.estimates[f"{prefix}seat"].values
    gamma = source.estimates[f"{prefix}gamma"]
    shift = data["seat_covariates"].sel(covariate=gamma[f"{prefix}covariate"].values).values @ gamma.values
    within = pd.Series(Caucuses(data, seats).split(shift[seats])[0], seats)
    return table.assign(prior_mean=within.reindex(find_seats(data, table)).to_numpy())


def _refuse_other_scores(sample: Sample, scores: pd.DataFrame, names: set[str]) -> None:
    """The outcomes may have been merged with the scores, or may have another variable of that name."""
    for name in names:
        theirs = pd.to_numeric(sample.rows[name], errors="coerce")
        if name not in scores or not np.allclose(theirs, scores[name].iloc[sample.seats], 0.01, 0.01):
            raise ValueError(f"the outcomes have a column {name!r} that is not these scores'; rename it")
