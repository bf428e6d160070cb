"""Tables for a manuscript. They need only the LaTeX package booktabs."""

from itertools import groupby
from numbers import Integral, Real
from pathlib import Path

import numpy as np
import pandas as pd

from party_loyalty.analysis.labels import label
from party_loyalty.data_prep.files.writing import atomic, write_csv

_ESCAPES = str.maketrans(
    {character: "\\" + character for character in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}"}
    | {chr(control): " " for control in [*range(32), *range(127, 160)]}
    | {"[": "{[}", "*": "{*}"}  # at the start of a row, they would be read as part of the line break
)
_ABOUT_MODEL = {"family": "Model", "n": "N", "members": "Members", "left_out": "Rows left out"}
_STAR = r"\rlap{$^*$}"
_WRAP_BEYOND = 30  # characters
_RAGGED = r"\rightskip=0pt plus 1fil\relax "  # \raggedright would redefine the row's line break


class _Markup(str):
    """A cell that is LaTeX already."""


def to_latex(table: pd.DataFrame, *, caption: str = "", note: str = "") -> str:
    """A ``table`` environment. Every cell, the caption and the note are set as plain text.

    Row labels are printed unless they are mere numbers. The results of ``logit_table`` and
    ``regression_table`` are turned to have a column per model, with standard errors and stars.

    Parameters
    ----------
    table : DataFrame
        Any table.
    caption : str
        Set above the table.
    note : str
        Set below the table.

    Returns
    -------
    str

    Examples
    --------
    >>> import party_loyalty as pl
    >>> data = pl.simulate(40, 100, 2, signal_share=0.4).data
    >>> found = pl.analysis.to_latex(pl.analysis.party_unity(data).head())
    >>> "toprule" in found
    True
    """
    table = _with_row_labels(table)
    if {"group", "measure", "coefficient", "intercept_p_value"} <= set(table):
        spans, heads, table = _spans(table["group"]), ["", *table["measure"]], _logit_layout(table)
        note = f"Logit coefficients, with standard errors. * p < 0.05. {note}".strip()
    elif {"model", "term", "estimate", "std_error", "p_value", *_ABOUT_MODEL} <= set(table):
        spans, heads, table = [], ["", *table["model"].unique()], _regression_layout(table)
        note = (
            f"Clustered standard errors, which allow for the error in the scores. * p < 0.05. {note}".strip()
        )
    else:
        spans, heads = [], list(table)
    layout = [_alignment(column) for _, column in table.items()]
    columns = [
        [_RAGGED + cell if alignment.startswith("p") else cell for cell in _cells(column)]
        for alignment, (_, column) in zip(layout, table.items(), strict=True)
    ]
    lines = [
        r"\begin{table}[htbp]",
        r"\centering\footnotesize\setlength{\tabcolsep}{4pt}",
        *([rf"\caption{{{_escape(caption)}}}\smallskip"] if caption else []),
        rf"\begin{{tabular}}{{{''.join(layout)}}}",
        r"\toprule",
        *spans,
        " & ".join(_heading(label(head)) for head in heads) + r" \\",
        r"\midrule",
        *(" & ".join(row) + r" \\" for row in zip(*columns, strict=True)),
        r"\bottomrule",
        r"\end{tabular}",
        *([rf"\par\smallskip\parbox{{\linewidth}}{{{_escape(note)}}}"] if note else []),
        r"\end{table}",
    ]
    return "\n".join(lines) + "\n"


def save_table(
    table: pd.DataFrame,
    stem: str | Path,
    *,
    caption: str = "",
    note: str = "",
    printed: pd.DataFrame | None = None,
) -> None:
    """Write ``STEM.csv`` and ``STEM.tex``. ``printed`` is a part of the table for LaTeX, to fit a page.

    Parameters
    ----------
    table : DataFrame
        Any table.
    stem : path
        The files' name, without an ending.
    caption : str
        Set above the table.
    note : str
        Set below the table.
    printed : DataFrame, optional
        What LaTeX shows, if not all.

    Examples
    --------
    >>> import party_loyalty as pl
    >>> data = pl.simulate(40, 100, 2, signal_share=0.4).data
    >>> pl.analysis.save_table(pl.analysis.party_unity(data), "unity", caption="Party unity")
    """
    write_csv(_with_row_labels(table), f"{stem}.csv", float_format="%.10g")
    with atomic(f"{stem}.tex") as scratch:
        scratch.write_text(
            to_latex(table if printed is None else printed, caption=caption, note=note), "utf-8"
        )


def _with_row_labels(table: pd.DataFrame) -> pd.DataFrame:
    numbered = table.index.name is None and pd.api.types.is_integer_dtype(table.index)
    return table if numbered or table.index.name in table else table.reset_index()


def _spans(groups: pd.Series) -> list[str]:
    """A heading and a rule over each group's models, which start in the second column."""
    cells, rules, first = [""], [], 2
    for name, models in groupby(groups):
        width = len(list(models))
        cells.append(rf"\multicolumn{{{width}}}{{c}}{{{_escape(name)}}}")
        rules.append(rf"\cmidrule(lr){{{first}-{first + width - 1}}}")
        first += width
    return [" & ".join(cells) + r" \\", "".join(rules)]


def _escape(text: object) -> str:
    return text if isinstance(text, _Markup) else str(text).translate(_ESCAPES)


def _heading(text: str) -> str:
    """A word to a line, so that a heading is little wider than its numbers."""
    words = [_escape(word) for word in str(text).split()]
    return r"\shortstack{" + r"\\".join(words) + "}" if len(words) > 1 else "".join(words)


def _alignment(column: pd.Series) -> str:
    if pd.api.types.is_numeric_dtype(column) or any(isinstance(cell, _Markup) for cell in column):
        return "r"
    longest = max((len(str(cell)) for cell in column), default=0)
    return (
        "l" if longest <= _WRAP_BEYOND else rf"p{{{0.2 if longest <= 3 * _WRAP_BEYOND else 0.35}\linewidth}}"
    )


def _cells(column: pd.Series) -> list[str]:
    """Numbers in a column get the same decimals: three or four digits, and enough to tell them apart."""
    numbers = column.dropna() if pd.api.types.is_float_dtype(column) else pd.Series([0.0])
    largest, spread = numbers.abs().max(), numbers.max() - numbers.min()
    decimals = 0 if largest >= 1000 else 1 if largest >= 10 else 2 if largest > 1 else 4
    if 1e-6 < spread < 1:
        decimals = max(decimals, min(int(np.ceil(-np.log10(spread))), 6))
    return [
        _number(cell, decimals) if isinstance(cell, Real) else "" if pd.isna(cell) else _escape(cell)
        for cell in column
    ]


def _number(value: Real | float, decimals: int) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if np.isnan(float(value)):
        return ""
    return (str(value) if isinstance(value, Integral) else f"{value:z.{decimals}f}").replace("-", "$-$")


def _logit_layout(table: pd.DataFrame) -> pd.DataFrame:
    rows = []
    for name, estimate, prefix in [
        ("Loyalty measure", "coefficient", ""),
        ("Ideal point", "ideal_point", "ideal_point_"),
        ("Intercept", "intercept", "intercept_"),
    ]:
        stars = np.where(table[f"{prefix}p_value"] < 0.05, _STAR, "")
        rows.append(
            [name, *(_Markup(_number(b, 3) + star) for b, star in zip(table[estimate], stars, strict=True))]
        )
        rows.append(
            ["", *(_Markup(f"({error:.3f})" if error > 0 else "") for error in table[f"{prefix}std_error"])]
        )
    for name in (
        "aic",
        "bic",
        "log_likelihood",
        "deviance",
        "predicted",
        "predicted_correctly",
        "in_group",
        "n",
    ):
        decimals = 1 if name in ("aic", "bic", "log_likelihood", "deviance") else 0
        rows.append([label(name), *(_Markup(_number(value, decimals)) for value in table[name])])
    return pd.DataFrame(rows, dtype=object)


def _regression_layout(table: pd.DataFrame) -> pd.DataFrame:
    models, rows = table["model"].unique(), []
    for name, term in table.groupby("term", sort=False):
        term = term.set_index("model").reindex(models)
        errors = term["std_error"][term["std_error"] > 0]
        decimals = int(np.clip(1 - np.floor(np.log10(errors.min())), 3, 10)) if len(errors) else 3
        stars = np.where(term["p_value"] < 0.05, _STAR, "")
        estimates = [_Markup(_number(b, decimals) + s) for b, s in zip(term["estimate"], stars, strict=True)]
        rows.append([label(name), *estimates])
        rows.append(["", *(_Markup(f"({e:.{decimals}f})" if e > 0 else "") for e in term["std_error"])])
    about = table.drop_duplicates("model")
    rows += [[words, *map(str, about[name])] for name, words in _ABOUT_MODEL.items()]
    return pd.DataFrame(rows, dtype=object)
