"""Cells as text, and long columns that repeat a few texts."""

import datetime
import re
import unicodedata
from collections.abc import Callable, Collection

import numpy as np
import pandas as pd

_WHOLE_DECIMAL = re.compile(r"([+-]?\d+)[.,]00?")
_GROUPED = re.compile(r"\d{1,3}(?:[, ']\d{3})+")
_INVISIBLE = str.maketrans({"\ufeff": None, "\u200b": None, "\N{MINUS SIGN}": "-"})


def clean(value: object) -> str:
    """One cell as text."""
    if not isinstance(value, str):
        if value is None or value is pd.NA or value != value:
            return ""
        if isinstance(value, float | np.floating) and value.is_integer():
            return str(int(value))
        if isinstance(value, datetime.datetime) and value.time() == datetime.time():
            return value.date().isoformat()
    text = " ".join(unicodedata.normalize("NFC", str(value)).translate(_INVISIBLE).split())
    whole = _WHOLE_DECIMAL.fullmatch(text)
    return whole[1] if whole else text


def plain_numbers(texts: list[str]) -> list[str]:
    """The distinct cells of a column, with whole numbers in ASCII digits and without thousands separators.

    If all its numbers end in ``,000``, the comma may be a decimal one and stays.
    """
    numbers = {text for text in texts if text.isdecimal() or _GROUPED.fullmatch(text)}
    if all(text.endswith(",000") for text in numbers):
        return texts
    plain = {text: re.sub(r"\D", "", unicodedata.normalize("NFKC", text)) for text in numbers}
    return [plain.get(text, text) for text in texts]


def match_key(value: object) -> str:
    """What two spellings of one identifier share: case, leading zeros and a last full stop do not count."""
    text = unicodedata.normalize("NFKC", clean(value)).casefold().removesuffix(".").replace("\u2019", "'")
    return str(int(text)) if text.isdecimal() else text


def is_missing(texts: pd.Series) -> pd.Series:
    """Which cells are empty, or hold the mark that R, Stata, pandas or a spreadsheet writes for that."""
    return texts.str.lower().isin(["", "na", "n/a", "#n/a", "nan", "<na>", "null", "."])


def whole_digits(texts: pd.Series) -> pd.Series:
    """The digits of the cells that are whole numbers."""
    return texts.str.extract(r"(?i)^\+?([0-9]{1,18})(?:st|nd|rd|th)?$")[0]


def are_integers(texts: pd.Series) -> bool:
    """Whether these identifiers can become integers and still be written as they were."""
    return bool(texts.str.fullmatch("0|[1-9][0-9]{0,17}").all())


def categorical(texts: Collection[str], codes: np.ndarray) -> pd.Categorical:
    """``texts[codes]``, without repeating the texts."""
    places, categories = pd.factorize(np.asarray(texts, dtype=object))
    return pd.Categorical.from_codes(places.astype(np.int32)[codes], pd.Index(categories, dtype="str"))


def distinct(column: pd.Series) -> tuple[np.ndarray, pd.Series]:
    """Each cell's place among the distinct texts of a column, and those."""
    codes, texts = column.array.factorize()
    return codes.astype(np.int32), pd.Series(np.asarray(texts, dtype=object), dtype="str")


def by_text(column: pd.Series, function: Callable[[pd.Series], pd.Series]) -> np.ndarray:
    """``function(column)``, worked out once for each distinct text."""
    codes, texts = distinct(column)
    return function(texts).to_numpy()[codes]


def number_rows(*keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each entry's rank among the distinct combinations of the keys, and the first entry of each."""
    combined = np.zeros(len(keys[0]), dtype=np.int64)
    for key in keys:
        codes, values = pd.factorize(key, sort=True)
        combined *= len(values)
        combined += codes
    ranks, values = pd.factorize(combined, sort=True)
    first = np.full(len(values), len(ranks))
    np.minimum.at(first, ranks, np.arange(len(ranks)))
    return ranks.astype(np.int32), first


def joined(table: pd.DataFrame, columns: list[str], between: str = " ") -> pd.Categorical:
    """The cells of these columns, as one text a row."""
    if len(columns) == 1:
        return table[columns[0]].array
    rank, first = number_rows(*(distinct(table[column])[0] for column in columns))
    rows = table[columns].iloc[first].itertuples(index=False)
    return categorical([between.join(filter(None, row)) for row in rows], rank)


def identifiers(texts: pd.Series) -> tuple[np.ndarray, pd.Index]:
    """Each cell's place among the distinct identifiers, and those in natural order (``v2`` before ``v10``).

    Spellings with one ``match_key`` are one identifier, which takes the commonest of them. If all are whole
    numbers without leading zeros they become integers.
    """
    codes, spellings = distinct(texts)
    table = pd.DataFrame({"text": spellings, "key": spellings.map(match_key), "uses": np.bincount(codes)})
    labels = table.sort_values(["uses", "text"], ascending=[False, True]).drop_duplicates("key")
    labels = labels.sort_values("key", key=lambda keys: keys.map(_natural))
    places = pd.Index(labels["key"]).get_indexer(table["key"]).astype(np.int32)
    return places[codes], pd.Index(labels["text"].astype("int64" if are_integers(labels["text"]) else "str"))


def _natural(key: str) -> str:
    return re.sub("[0-9]+", lambda digits: digits[0].zfill(20), key)
