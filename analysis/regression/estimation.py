"""Fit an outcome's mean, averaged over what each seat's score may be, by quasi-likelihood."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import stats
from statsmodels.genmod import families
from statsmodels.regression.linear_model import WLS
from statsmodels.stats.sandwich_covariance import cov_cluster, cov_cluster_2groups

from party_loyalty.analysis.regression.calibration import Calibrated
from party_loyalty.analysis.regression.formula import Design

# Each family, and the outcomes that it takes.
FAMILIES = {
    "linear": (families.Gaussian, -np.inf, np.inf),
    "logit": (families.Binomial, 0, 1),
    "count": (families.Poisson, 0, np.inf),
}
NODES = 17  # values of each score, evenly spaced over 4 sds either side
_MOST_STEPS = 100
_EDGE = 1e-12


@dataclass(frozen=True)
class Estimate:
    """A coefficient that grows without bound is empty, and all are if one of the score's does."""

    coefficients: pd.DataFrame
    fitted: np.ndarray


def estimate(
    design: Design, scores: Calibrated, family: str, clusters: list[np.ndarray], nodes: int = NODES
) -> Estimate:
    """``clusters`` has one or two arrays of codes. The errors add the calibration's to the clustered ones."""
    mean = _Mean(design, scores, FAMILIES[family][0](), nodes)
    beta, moving = _solve(mean)
    fitted, slopes, at_nodes = mean.at(beta)
    result = WLS(design.outcome - fitted, slopes, 1 / mean.family.variance(fitted)).fit()

    # Stein's lemma gives the slopes in a normal's mean and sd from the same nodes.
    by_mean, by_sd = (mean.weights * [mean.z, mean.z**2 - 1]) @ at_nodes / scores.sd
    response = result.model.pinv_wexog * np.sqrt(result.model.weights)
    errors = (response * by_mean) @ scores.mean_errors
    errors[:, : scores.sd_errors.shape[1]] += (response * by_sd) @ scores.sd_errors
    std_error = np.sqrt(_clustered(result, clusters) + (errors**2).sum(axis=1))

    t = stats.t(min(codes.max() for codes in clusters))
    reach = t.ppf(0.975) * std_error
    table = pd.DataFrame(
        {"estimate": beta, "std_error": std_error, "low": beta - reach, "high": beta + reach},
        pd.Index(design.names, name="term"),
    )
    table["p_value"] = 2 * t.sf(np.abs(table["estimate"] / table["std_error"]))
    table.loc[moving | moving[design.scored].any()] = np.nan
    return Estimate(table, fitted)


class _Mean:
    def __init__(self, design: Design, scores: Calibrated, family: families.Family, nodes: int) -> None:
        self.design, self.family, self.z = design, family, np.linspace(-4, 4, nodes)
        self.weights = stats.norm.pdf(self.z) / stats.norm.pdf(self.z).sum()
        self.varying = design.score_columns(scores.mean + scores.sd * self.z[:, None])
        self.fixed = design.matrix.copy()
        self.fixed[:, design.scored] = 0

    def at(self, beta: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Each row's mean, its slopes in ``beta``, and its value at each node."""
        link, scored = self.family.link, self.design.scored
        predictor = self.fixed @ beta + self.varying @ beta[scored]
        if not isinstance(self.family, families.Gaussian):
            predictor = predictor.clip(np.log(_EDGE), 100)
        at_nodes, steepness = link.inverse(predictor), self.weights[:, None] * link.inverse_deriv(predictor)
        slopes = self.fixed * steepness.sum(axis=0)[:, None]
        slopes[:, scored] = np.einsum("kn,knc->nc", steepness, self.varying)
        return self.weights @ at_nodes, slopes, at_nodes


def _solve(mean: _Mean) -> tuple[np.ndarray, np.ndarray]:
    """Fisher scoring. Gives the coefficients, and which were still moving when the fit stopped improving."""
    family, outcome, matrix = mean.family, mean.design.outcome, mean.design.matrix
    beta = WLS(family.link(family.starting_mu(outcome)), matrix).fit().params
    fitted, slopes, _ = mean.at(beta)
    deviance = family.deviance(outcome, fitted)
    for _ in range(_MOST_STEPS):
        step = WLS(outcome - fitted, slopes, 1 / family.variance(fitted)).fit().params
        for share in 0.5 ** np.arange(20):
            fitted, slopes, _ = mean.at(beta + share * step)
            if (gain := deviance - family.deviance(outcome, fitted)) >= -1e-10 * deviance:
                break
        beta, deviance = beta + share * step, deviance - gain
        if isinstance(family, families.Gaussian):
            return beta, np.zeros(len(beta), bool)
        if gain < 1e-10 * (deviance + 1):
            break
    separated = deviance < 1e-3 and isinstance(family, families.Binomial) and np.isin(outcome, [0, 1]).all()
    return beta, (np.abs(step) * np.abs(matrix).max(axis=0) > 0.1) | separated


def _clustered(result: object, clusters: list[np.ndarray]) -> np.ndarray:
    if len(clusters) == 1:
        return cov_cluster(result, clusters[0]).diagonal()
    both, *each = (covariance.diagonal() for covariance in cov_cluster_2groups(result, *clusters))
    return np.where(both > 0, both, np.maximum(*each))  # a two-way variance can be negative
