"""Does a measure of loyalty tell a group's members from the rest of their party? (The paper's Table 2.)"""

import re
import warnings
from collections.abc import Iterable
from dataclasses import dataclass
from os import PathLike

import numpy as np
import pandas as pd
from statsmodels.genmod.families import Binomial
from statsmodels.genmod.generalized_linear_model import GLM
from statsmodels.tools.sm_exceptions import PerfectSeparationWarning

from party_loyalty.analysis.scores.keys import KEYS, keys_as_columns
from party_loyalty.data_prep import load_group
from party_loyalty.data_prep.files.tables import match_key

type Group = str | PathLike[str] | pd.DataFrame | Iterable[int | str]
_FURTHER = ("_loyalty", "_delta")  # how the scores of a further principal end


@dataclass(frozen=True)
class GroupLogit:
    """``coefficients`` has ``estimate, std_error, p_value`` for the intercept, ideal point and measure.

    ``predicted`` counts those with a fitted probability above a half, and ``predicted_correctly`` those of
    them in the group. If the predictors separate the group perfectly there is no finite estimate, so the
    coefficients are empty and the deviance is its limit, zero.

    Attributes
    ----------
    coefficients : DataFrame
        By term.
    n : int
        The members compared.
    in_group : int
        Those of them in the group.
    predicted : int
        Those predicted to be in it.
    predicted_correctly : int
        Those who are both.
    log_likelihood : float
        At the estimates.
    deviance : float
        ``-2 * log_likelihood``.
    aic : float
        ``deviance + 2 * terms``.
    bic : float
        ``deviance + log(n) * terms``.

    Examples
    --------
    >>> import party_loyalty as pl
    >>> data = pl.simulate(40, 100, 2, signal_share=0.4).data
    >>> run = pl.fit(data, progress=False)
    >>> caucus = list(range(2, 40, 6))
    >>> pl.analysis.group_logit(run.scores, caucus).coefficients.index[-1]
    'loyalty'
    """

    coefficients: pd.DataFrame
    n: int
    in_group: int
    predicted: int
    predicted_correctly: int
    log_likelihood: float
    deviance: float
    aic: float
    bic: float


def group_members(group: Group) -> pd.Index:
    """The identifiers' match keys, for a shipped group, a file, a table with ``legislator``, or a list."""
    if isinstance(group, str):
        group = load_group(group)
    elif isinstance(group, PathLike):
        group = load_group(str(group.__fspath__()))
    members = load_group(group)["legislator"] if isinstance(group, pd.DataFrame) else list(group)
    return pd.Index([match_key(member) for member in members]).unique()


def group_sample(
    scores: pd.DataFrame,
    group: Group,
    measures: Iterable[str] = ("loyalty",),
    *,
    congress: int | None = None,
    among: Group | None = None,
) -> pd.DataFrame:
    """The rows of ``scores`` on which a group is compared with its party, with ``in_group`` added.

    They are the seats of one Congress, by default the last, that have all the ``measures`` and belong to a
    party of one of the group's members. ``among`` keeps only these legislators, such as those re-elected.
    A seat that is ``circular`` is left out, and one that a merge repeated counts once.
    """
    scores, measures = keys_as_columns(scores), list(measures)
    if absent := [name for name in (*KEYS, *measures) if name not in scores]:
        raise ValueError(f"the scores have no column {absent[0]!r}")
    congress = scores["congress"].max() if congress is None else congress
    sample = scores[scores["congress"] == congress].dropna(subset=measures)
    sample = sample.drop_duplicates([*KEYS, *measures])
    further = [re.sub("(loyalty|delta)$", "circular", name) for name in measures if name.endswith(_FURTHER)]
    flags = [name for name in further if name in sample] or ["circular"]
    sample = sample[~sample.filter(flags).isin([True]).any(axis=1)]
    if sample.empty:
        raise ValueError(f"nobody has a score for {' and '.join(measures)} in Congress {congress}")
    if among is not None:
        sample = sample[sample["legislator"].map(match_key).isin(group_members(among))]
    sample = sample.assign(in_group=sample["legislator"].map(match_key).isin(group_members(group)))
    if not sample["in_group"].any():
        raise ValueError(f"no member of the group has a score in Congress {congress}")
    sample = sample[sample["party"].isin(sample["party"][sample["in_group"]])]
    if (whole := sample.groupby("party")["in_group"].all()).any():
        raise ValueError(
            f"the group holds the whole party {whole.idxmax()}, leaving nobody to compare it with"
        )
    return sample


def group_logit(
    scores: pd.DataFrame,
    group: Group,
    measure: str = "loyalty",
    *,
    congress: int | None = None,
    among: Group | None = None,
) -> GroupLogit:
    """Regress membership of ``group`` on ideal point and ``measure``, within the group's party.

    ``scores`` needs ``congress, legislator, party, ideal_point`` and the measure, as ``run.scores`` has.
    If the group spans parties, loyalty is each member's standing in their own. Each further dimension in
    ``scores``, such as ``ideal_point_2``, adds a term.

        Pr(in group) = logistic(a + b * ideal_point + c * measure)

    Parameters
    ----------
    scores : DataFrame
        A row per seat.
    group : list, DataFrame, path or str
        Legislators' identifiers, a table of them, or the name of a shipped group.
    measure : str
        A column of ``scores``, such as a further principal's ``NAME_loyalty``.
    congress : int, optional
        By default the last.
    among : list, DataFrame, path or str, optional
        Compare only with these legislators, such as those re-elected.

    Returns
    -------
    GroupLogit

    Examples
    --------
    >>> import party_loyalty as pl
    >>> data = pl.simulate(40, 100, 2, signal_share=0.4).data
    >>> run = pl.fit(data, progress=False)
    >>> caucus = list(range(2, 40, 6))
    >>> found = pl.analysis.group_logit(run.scores, caucus)
    >>> found.n
    20
    """
    predictors = [*(name for name in ideal_point_columns(scores) if name != measure), measure]
    sample = group_sample(scores, group, predictors, congress=congress, among=among)
    return fit_logit(sample["in_group"].to_numpy(), sample[predictors])


def ideal_point_columns(scores: pd.DataFrame) -> list[str]:
    return ["ideal_point", *scores.filter(regex=r"^ideal_point_\d$")]


def fit_logit(in_group: np.ndarray, predictors: pd.DataFrame) -> GroupLogit:
    """A logit with an intercept, by maximum likelihood."""
    terms = ["intercept", *predictors]
    design = np.column_stack([np.ones(len(in_group)), predictors.to_numpy(float)])
    if np.linalg.matrix_rank(design) < len(terms):
        raise ValueError(f"{' and '.join(predictors)} do not vary independently among these members")
    with warnings.catch_warnings(), np.errstate(over="ignore", divide="ignore"):
        warnings.simplefilter("ignore", PerfectSeparationWarning)
        result = GLM(in_group.astype(float), design, family=Binomial()).fit()
        columns = {"estimate": result.params, "std_error": result.bse, "p_value": result.pvalues}
        predicted = result.fittedvalues > 0.5  # statsmodels computes its results when they are first read
        separated = bool((predicted == in_group).all())
        log_likelihood = 0.0 if separated else float(result.llf)
    coefficients = pd.DataFrame(np.nan if separated else columns, terms, list(columns))
    return summarise_logit(coefficients, in_group, predicted, log_likelihood)


def summarise_logit(
    coefficients: pd.DataFrame, in_group: np.ndarray, predicted: np.ndarray, log_likelihood: float
) -> GroupLogit:
    return GroupLogit(
        coefficients=coefficients,
        n=len(in_group),
        in_group=int(in_group.sum()),
        predicted=int(predicted.sum()),
        predicted_correctly=int((predicted & in_group).sum()),
        log_likelihood=log_likelihood,
        deviance=-2 * log_likelihood,
        aic=2 * len(coefficients) - 2 * log_likelihood,
        bic=float(np.log(len(in_group))) * len(coefficients) - 2 * log_likelihood,
    )
