"""A formula's variables, and its design matrix at any values of the score."""

import ast
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
import pandas as pd
import patsy
from scipy.linalg import qr
from scipy.special import ndtr

MAX_COLUMNS = 2500
_FUNCTIONS = {"np": np, "log": np.log, "log1p": np.log1p, "exp": np.exp, "sqrt": np.sqrt}


class Formula:
    """``prefix`` is that of the score among ``scores`` that it uses: empty for ``loyalty`` and ``delta``."""

    def __init__(self, text: str, scores: pd.Index) -> None:
        with _explaining():
            self.description = patsy.ModelDesc.from_formula(text)
            outcome = {name for term in self.description.lhs_termlist for name in _names(term)}
            terms = {term: _names(term) for term in self.description.rhs_termlist}
        if len(self.description.lhs_termlist) != 1:
            raise ValueError("a formula has one outcome, as in 'bills ~ loyalty + ideal_point'")
        self.variables = outcome.union(*terms.values())
        prefixes = [name.removesuffix("delta") for name in scores if str(name).endswith("delta")]
        named = {prefix: {f"{prefix}loyalty", f"{prefix}delta"} for prefix in prefixes}
        if any(outcome & names for names in named.values()):
            raise ValueError("a score cannot be the outcome, since its prior has shrunk it")
        used = [prefix for prefix, names in named.items() if names & self.variables]
        if len(used) != 1:
            raise ValueError("the formula must use one score, as loyalty or as delta")
        self.prefix, self.score_names = used[0], named[used[0]]
        self.score_terms = [term for term, names in terms.items() if names & self.score_names]


class Design:
    """The ``outcome`` and the ``matrix`` at the posterior means. The ``scored`` columns hold the score."""

    def __init__(self, formula: Formula, rows: pd.DataFrame, delta: np.ndarray) -> None:
        self.prefix, self.rows = formula.prefix, rows.filter(formula.variables)
        with _explaining():
            infos = patsy.incr_dbuilders(
                formula.description,
                lambda: iter([self._table(delta[None])]),
                patsy.EvalEnvironment([_FUNCTIONS]),
                "raise",
            )
        self.names = infos[1].column_names
        if len(infos[0].column_names) > 2 or any(
            factor.type != "numerical" and factor.categories != (False, True)
            for factor in infos[0].factor_infos.values()
        ):
            raise ValueError("the outcome must be a number, or True and False")
        if len(self.names) > min(MAX_COLUMNS, len(rows) - 2):
            raise ValueError(
                f"the formula has {len(self.names):,} coefficients for {len(rows):,} rows; it needs fewer "
                f"than the rows, and at most {MAX_COLUMNS:,}"
            )
        self.outcome = self._build(infos[0], delta[None])[0, :, -1]
        self.matrix = self._build(infos[1], delta[None])[0]
        self._score_info = infos[1].subset([term.name() for term in formula.score_terms])
        self.scored = pd.Index(self.names).get_indexer(pd.Index(self._score_info.column_names))
        lengths = np.linalg.norm(self.matrix, axis=0)
        left = np.abs(qr(self.matrix, mode="r")[0].diagonal())
        if (repeats := left <= 1e-9 * lengths).any():
            name = self.names[repeats.argmax()]
            raise ValueError(f"{name} does not vary apart from the other terms in these rows; leave one out")

    def score_columns(self, delta: np.ndarray) -> np.ndarray:
        """The ``scored`` columns for each row of ``delta``, as values by rows by columns."""
        return self._build(self._score_info, delta)

    def controls(self) -> np.ndarray:
        """The matrix if all had one score, which leaves the controls and whatever moderates the score."""
        matrix = self.matrix.copy()
        matrix[:, self.scored] = self.score_columns(np.full((1, len(matrix)), 0.1))[0]
        return matrix

    def _table(self, delta: np.ndarray) -> pd.DataFrame:
        table = self.rows.iloc[np.tile(np.arange(len(self.rows)), len(delta))].reset_index(drop=True)
        scores = {"delta": delta.ravel(), "loyalty": 100 * ndtr(delta.ravel())}
        return table.assign(**{self.prefix + name: values for name, values in scores.items()})

    def _build(self, info: patsy.DesignInfo, delta: np.ndarray) -> np.ndarray:
        with _explaining():
            keep_all = patsy.NAAction(NA_types=[])
            matrix = np.asarray(patsy.build_design_matrices([info], self._table(delta), keep_all)[0])
        if not (finite := np.isfinite(matrix).all(axis=0)).all():
            raise ValueError(f"{info.column_names[finite.argmin()]} is not a finite number in every row")
        return matrix.reshape(*delta.shape, -1)


def _names(term: patsy.Term) -> set[str]:
    """Those of columns, bare or in ``Q("...")``, among others."""
    names = set()
    for node in (node for factor in term.factors for node in ast.walk(ast.parse(factor.code))):
        match node:
            case ast.Name(id=name) | ast.Call(func=ast.Name(id="Q"), args=[ast.Constant(value=str(name))]):
                names.add(name)
    return names


@contextmanager
def _explaining() -> Iterator[None]:
    try:
        with np.errstate(all="ignore"):
            yield
    except (patsy.PatsyError, SyntaxError) as error:
        raise ValueError(f"the formula cannot be used: {str(error).splitlines()[0]}") from error
