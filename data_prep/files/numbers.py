"""A column of measurements, as people write them."""

import numpy as np
import pandas as pd

from party_loyalty.data_prep.files.tables import literal, refuse_errors, refuse_rows
from party_loyalty.data_prep.files.text import is_missing

_ANSWERS = dict.fromkeys(["true", "t", "yes", "y"], "1") | dict.fromkeys(["false", "f", "no", "n"], "0")
_THOUSANDS = r"[+-]?[1-9]\d{0,2}(?:,\d{3})+(?:\.\d+)?"
_THOUSANDS_POINTS = r"[+-]?[1-9]\d{0,2}(?:\.\d{3})+(?:,\d+)?"
_EITHER = r"[+-]?[1-9]\d{0,2},\d{3}"
_LARGEST = 1e100  # its square must still be a number


def numbers(table: pd.DataFrame, column: str, advice: str) -> np.ndarray:
    """Floats, NaN where missing. Yes is 1, no is 0, and ``55%`` is 55. ``advice`` is for any other text.

    The column must show whether its commas mark decimals or thousands.
    """
    table = table[[column]].set_axis(["cell"], axis=1)
    missing, holds = is_missing(table["cell"]), f"{column} is {{cell!r}}"
    texts = table["cell"].mask(missing, "").str.normalize("NFKC").str.lower().replace(_ANSWERS)
    if texts[~missing].str.endswith("%").all():
        texts = texts.str.removesuffix("%").str.strip()
    texts = texts.str.replace(r"(?<=\d)[ '](?=\d{3}(?!\d))", "", regex=True)
    commas, points = (texts.str.contains(mark, regex=False) for mark in ",.")
    if not texts[commas].str.fullmatch(_THOUSANDS).all():
        if texts[points].str.fullmatch(_THOUSANDS_POINTS).all():
            texts = texts.str.replace(".", "").str.replace(",", ".")
    else:
        if not points.any() and texts[commas].str.fullmatch(_EITHER).all():
            refuse_rows(table, commas, f"{holds}, whose comma may mark decimals or thousands; write 1234.5")
        texts = texts.str.replace(",", "")
    values = pd.to_numeric(texts, errors="coerce").to_numpy(dtype=float)
    refuse_errors(table.rename(columns={"cell": column}), column)
    refuse_rows(table, np.isnan(values) & ~missing, f"{holds}, not a number, yes or no; {literal(advice)}")
    refuse_rows(table, abs(values) > _LARGEST, f"{holds}, which is infinite or too large")
    return values
