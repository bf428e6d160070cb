"""What each seat's delta is, given its votes and a regression's controls.

A posterior mean keeps a slope whole only if its prior knew the controls and had the right width. So the fit's
prior is replaced with ``delta = controls @ gamma + random walk``, fitted by restricted maximum likelihood.
Its equations make the error uncorrelated with the controls and with the new mean, weighting seats by their
precision, even where that model of delta is wrong.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import linalg, sparse
from scipy.optimize import minimize
from statsmodels.tools.numdiff import approx_hess

from party_loyalty.analysis.regression.careers import Careers, walk_precision

_RIDGE = 1e-3  # a prior sd of 30 on gamma, so that controls may repeat each other
_STEP = 1e-3


@dataclass(frozen=True)
class Calibrated:
    """A normal distribution of delta for each row.

    Each column of ``mean_errors`` is an independent standard error of the calibration, as it moves the means.
    The first few are those of the walk's scales, which also move the sds by ``sd_errors``.
    """

    mean: np.ndarray
    sd: np.ndarray
    mean_errors: np.ndarray
    sd_errors: np.ndarray


def calibrate(careers: Careers, rows: np.ndarray, controls: np.ndarray) -> Calibrated:
    """For these ``rows`` of the table of scores, which may repeat, each with a row of ``controls``."""
    places = pd.Index(careers.rows).get_indexer(pd.Index(rows))
    kept = np.isin(careers.career, careers.career[places])
    seats = Careers(**{name: values[kept] for name, values in vars(careers).items()})
    places = (np.cumsum(kept) - 1)[places]
    design, sampled = _design(seats, places, controls), np.isin(np.arange(len(seats.rows)), places)

    def loss(scales: np.ndarray) -> float:
        return _Posterior(seats, design, sampled, scales).loss + scales @ scales / 2

    start = np.zeros(2 if sampled.all() else 3)
    best = minimize(loss, start, method="L-BFGS-B", bounds=[(-5, 3)] * len(start), options={"eps": 1e-5}).x
    curvatures, directions = np.linalg.eigh(approx_hess(best, loss, _STEP))
    errors = directions / np.sqrt(np.maximum(curvatures, 1))  # no wider than their prior
    fitted = _Posterior(seats, design, sampled, best)
    moved = [_Posterior(seats, design, sampled, best + _STEP * error) for error in errors.T]
    of_gamma = linalg.solve_triangular(fitted.root, fitted.carried[places].T, lower=True).T
    of_scales = np.column_stack([other.mean - fitted.mean for other in moved])[places] / _STEP
    variance = fitted.variance()
    sd = np.sqrt(variance[places] + (of_gamma**2).sum(axis=1))
    of_variance = np.column_stack([other.variance() - variance for other in moved])[places] / _STEP
    return Calibrated(
        fitted.mean[places], sd, np.hstack([of_scales, of_gamma]), of_variance / (2 * sd[:, None])
    )


def _design(seats: Careers, places: np.ndarray, controls: np.ndarray) -> sparse.csr_array:
    """A member's other terms take the controls of the nearest one in the sample, with their own gamma."""
    controls = controls - controls.mean(axis=0) * controls.all(axis=0)  # dummies stay sparse
    size = np.abs(controls).max(axis=0)
    varied = size > 1e-9
    columns = sparse.csr_array(np.column_stack([np.ones(len(places)), controls[:, varied] / size[varied]]))
    uses = np.bincount(places, minlength=len(seats.rows))
    averaging = sparse.csr_array(
        (1 / uses[places], (places, np.arange(len(places)))), (len(uses), len(places))
    )
    inside = averaging @ columns
    if uses.all():
        return inside
    table = pd.DataFrame({"career": seats.career, "congress": seats.congress, "place": np.arange(len(uses))})
    table = table.sort_values("congress")
    nearest = pd.merge_asof(
        table, table[uses[table.index] > 0], on="congress", by="career", direction="nearest"
    )
    outside = (
        sparse.diags_array(1.0 * (uses == 0)) @ inside[nearest.sort_values("place_x")["place_y"].to_numpy()]
    )
    return sparse.hstack([inside, outside[:, np.unique(outside.nonzero()[1])]], format="csr")


class _Posterior:
    """Delta with gamma integrated out, when the sds of the walk's start and step grow by ``exp(scales)``.

    A third scale stretches the ``sampled`` seats alone, since the controls explain more of those.
    """

    def __init__(
        self, seats: Careers, design: sparse.csr_array, sampled: np.ndarray, scales: np.ndarray
    ) -> None:
        variance = seats.variance * np.exp(2 * scales)[seats.later.astype(int)]
        stretch = np.exp(sampled * scales[2:].sum())
        walk = walk_precision(variance, seats.later)
        own, self.beside = walk.diagonal() / stretch**2, walk.diagonal(1) / (stretch[1:] * stretch[:-1])
        self.diagonal = own + seats.precision
        self.factor = _cholesky(self.diagonal, self.beside)
        weighted = walk @ (design.toarray() / stretch[:, None]) / stretch[:, None]
        solved = linalg.cho_solve_banded((self.factor, True), np.column_stack([seats.pull, weighted]))
        shrunk, self.carried = solved[:, 0], solved[:, 1:]  # how much of the prior's mean reaches the score
        information = design.T @ (seats.precision[:, None] * self.carried)
        self.root = linalg.cholesky(information + _RIDGE * np.eye(len(information)), lower=True)
        slope = seats.pull @ self.carried
        gamma = linalg.cho_solve((self.root, True), slope)
        self.mean = shrunk + self.carried @ gamma
        volume = (
            np.log(variance * stretch**2).sum() / 2
            + np.log(self.factor[0]).sum()
            + np.log(self.root.diagonal()).sum()
        )
        # The constant pull^2 / precision keeps the loss small, which the optimiser's tolerance needs.
        alone = np.divide(seats.pull, seats.precision, out=np.zeros(len(shrunk)), where=seats.precision > 0)
        self.loss = volume + (seats.pull @ (alone - shrunk) - slope @ gamma) / 2

    def variance(self) -> np.ndarray:
        """Given gamma: the diagonal of a tridiagonal matrix's inverse, from its pivots in both directions."""
        backward = _cholesky(self.diagonal[::-1], self.beside[::-1])[0, ::-1]
        return 1 / (self.factor[0] ** 2 + backward**2 - self.diagonal)


def _cholesky(diagonal: np.ndarray, beside: np.ndarray) -> np.ndarray:
    return linalg.cholesky_banded(np.array([diagonal, np.append(beside, 0)]), lower=True)
