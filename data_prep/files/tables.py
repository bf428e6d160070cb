"""The one reader for users' tables."""

import datetime
import hashlib
import os
import re
import unicodedata
from collections.abc import Collection, Mapping
from pathlib import Path

import numpy as np
import pandas as pd

from party_loyalty.data_prep.errors import DataError
from party_loyalty.data_prep.files.cells import check_size, column_key, numbered, read_cells

type Source = str | os.PathLike[str] | pd.DataFrame

SHIPPED = Path(__file__).parents[1] / "tables"

ALIASES = {
    "term": "congress",
    "member": "legislator",
    "member_id": "legislator",
    "legislator_id": "legislator",
    "rollcall_id": "rollcall",
    "rollcall_number": "rollcall",
    "vote_id": "rollcall",
}

_WHOLE_DECIMAL = re.compile(r"([+-]?\d+)[.,]00?")
_GROUPED = re.compile(r"\d{1,3}(?:[, ']\d{3})+")
# Na and Nan are names, so case counts. A spreadsheet's 1.23E+11 has lost digits.
_NO_IDENTIFIER = (
    r"NA|nan|NaN|N/A|n/a|NULL|<NA>|#N/A|#[A-Z/0]+[!?]|[-.?`]+"
    r"|[0-9](?:[.,][0-9]+)?E\+[0-9]+|(?i:(?:grand )?totals?:?)"
)
_INVISIBLE = str.maketrans({"\ufeff": None, "\u200b": None, "\N{MINUS SIGN}": "-"})


def read_table(
    source: Source,
    required: Collection[str] = (),
    *,
    optional: Collection[str] = (),
    aliases: Mapping[str, str] | None = None,
    label: str = "table",
) -> pd.DataFrame:
    """Read a DataFrame, or a CSV (plain, .gz, .bz2, .xz), Excel, Stata or Parquet file, as clean text.

    The separator, a byte-order mark, a title above the header, empty rows, stray spaces and the letter case
    of headers make no difference. The header is the row that has the most of the names ``required``,
    ``optional`` and ``aliases`` (other name to usual name). ``label`` stands for a DataFrame in messages.

    Headers come back in lower case with underscores. Every cell is text, empty where missing, and ``7.0``
    is ``"7"``. The index holds the source's row numbers. ``attrs`` holds the ``source`` name, the ``path``
    of a file and, as ``headers``, how each header was written.
    """
    aliases = aliases or {}
    if isinstance(source, pd.DataFrame):
        name, path, cells = label, None, numbered(source)
        check_size(name, cells.shape)
    else:
        path = Path(source).expanduser()
        name, cells = str(path), read_cells(path, {*required, *optional, *aliases})
    headers = _plain_numbers([clean(header) for header in cells.columns])
    keys = [column_key(header) for header in headers]
    for other, usual in aliases.items():
        if other in keys and usual not in keys:
            keys[keys.index(other)] = usual

    columns, written = {}, {}
    filled = np.zeros(len(cells), dtype=bool)
    repeats_header = np.ones(len(cells), dtype=bool)
    for place, (key, header, (_, column)) in enumerate(zip(keys, headers, cells.items(), strict=True)):
        codes, values = pd.factorize(column.array)
        texts = np.array(_plain_numbers([*map(clean, values), ""]), dtype=object)  # code -1 takes the last
        present = (texts != "")[codes]
        if not header and not present.any():
            continue
        key = key or f"unnamed_{place + 1}"
        if key in columns:
            raise DataError(f"{name}: more than one column is called {header!r}")
        filled |= present
        repeats_header &= (texts == header)[codes]
        columns[key], written[key] = pd.array(texts, dtype="str").take(codes), header

    table = pd.DataFrame(columns, index=cells.index.rename("row"), copy=False)
    keep = filled & ~repeats_header
    table = table if keep.all() else table[keep]
    table.attrs = {"source": name, "path": path, "headers": _Headers(written)}
    require(table, required)
    return table


class _Headers(dict[str, str]):
    def __deepcopy__(self, memo: object) -> "_Headers":
        # pandas deep-copies attrs at every step, which is slow for the thousands of columns of a matrix.
        return self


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


def _plain_numbers(texts: list[str]) -> list[str]:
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


def require(table: pd.DataFrame, columns: Collection[str]) -> None:
    """Raise unless the table has all these columns."""
    missing = [column for column in columns if column not in table]
    if missing:
        raise missing_column(table, " or ".join(map(repr, missing)))


def missing_column(table: pd.DataFrame, wanted: str) -> DataError:
    """The error for a table without a column, which shows those that it has."""
    found = ", ".join(column[:30] for column in table.columns[:12]) + (", ..." if table.shape[1] > 12 else "")
    return DataError(f"{table.attrs['source']}: no column {wanted}; the header has: {found}")


def refuse_rows(table: pd.DataFrame, bad: np.ndarray | pd.Series, cause: str) -> None:
    """Raise for the first row that is ``bad``. Its cells fill the ``{column}`` fields of ``cause``."""
    places = np.flatnonzero(bad)
    if len(places):
        more = f" (and {len(places) - 1:,} more like it)" if len(places) > 1 else ""
        row = table.iloc[places[0]]
        raise DataError(f"{table.attrs['source']}, row {row.name}: {cause.format_map(row)}{more}")


def refuse_gaps(table: pd.DataFrame, column: str) -> None:
    """Raise if a row has no identifier in this column."""
    refuse_rows(table, table[column] == "", f"{column} is missing")
    codes, texts = pd.factorize(table[column])
    cause = f"{column} is {{{column}!r}}, which is no identifier; correct the row or delete it"
    refuse_rows(table, np.asarray(texts.str.fullmatch(_NO_IDENTIFIER))[codes], cause)


def literal(text: object) -> str:
    """Text that ``refuse_rows`` prints as it is."""
    return str(text).replace("{", "{{").replace("}", "}}")


def integers(table: pd.DataFrame, column: str, *, optional: bool = False) -> pd.Series:
    """A column of whole numbers; ``103rd`` is 103. If ``optional``, empty and ``NA`` cells are missing."""
    codes, texts = pd.factorize(table[column])
    digits = pd.Series(texts).str.extract(r"(?i)^\+?([0-9]{1,15})(?:st|nd|rd|th)?$")[0]
    bad = digits.isna().to_numpy() & ~(optional & is_missing(pd.Series(texts)).to_numpy())
    refuse_rows(table, bad[codes], f"{column} must be a whole number, not {{{column}!r}}")
    numbers = pd.to_numeric(digits).astype("Int64" if optional else "int64")
    return pd.Series(numbers.array.take(codes), index=table.index)


def is_missing(texts: pd.Series) -> pd.Series:
    """Which cells are empty, or hold the mark that R, Stata, pandas or a spreadsheet writes for that."""
    return texts.str.lower().isin(["", "na", "n/a", "#n/a", "nan", "<na>", "null", "."])


def file_hash(path: Path) -> str:
    """The SHA-256 of a file."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def input_hash(table: pd.DataFrame) -> dict[str, str]:
    """The name and SHA-256 of a table's file; of its cells if it came as a DataFrame."""
    if path := table.attrs["path"]:
        return {path.name: file_hash(path)}
    rows = pd.util.hash_pandas_object(table, index=False).to_numpy()
    return {table.attrs["source"]: hashlib.sha256(rows.tobytes()).hexdigest()}
