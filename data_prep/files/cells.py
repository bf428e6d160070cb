"""The cells of a table file, with its header found but nothing yet cleaned."""

import bz2
import csv
import gzip
import lzma
import re
import struct
import zlib
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import IO
from zipfile import BadZipFile

import pandas as pd

from party_loyalty.data_prep.errors import DataError

MAX_BYTES = 2 * 10**9
MAX_EXCEL_BYTES = 50 * 10**6
MAX_CELLS = 100 * 10**6
MAX_WIDE_CELLS = 25 * 10**6  # every cell of a matrix is a vote, so it costs more memory
_WIDE = 100
_HEADER_WITHIN = 50
_EXCEL = (".xlsx", ".xlsm")
_DAMAGE = (
    ValueError,
    KeyError,
    OSError,
    EOFError,
    BadZipFile,
    csv.Error,
    lzma.LZMAError,
    struct.error,
    zlib.error,
)
_OPENERS: dict[str, Callable[..., IO]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}


def column_key(header: object) -> str:
    """A header in lower case, with underscores between its words."""
    key = re.sub(r"[\W_]+", "_", str(header).casefold()).strip("_")
    return key.replace("roll_call", "rollcall").replace("roll_number", "rollnumber")


def _max_rows(width: int) -> int:
    return (MAX_CELLS if width < _WIDE else MAX_WIDE_CELLS) // max(width, 1)


def check_size(name: str, shape: tuple[int, int]) -> None:
    """Refuse a table with too many cells."""
    if shape[0] > (limit := _max_rows(shape[1])):
        raise DataError(
            f"{name}: more than the limit of {limit:,} rows for {shape[1]:,} columns; "
            "leave out columns or terms"
        )


def check_file(path: Path) -> None:
    """Refuse a path that is no file, or too large a file."""
    if not path.is_file():
        raise DataError(f"{path}: no such file")
    limit = MAX_EXCEL_BYTES if path.suffix.lower() in _EXCEL else MAX_BYTES
    if path.stat().st_size > limit:
        raise DataError(f"{path}: larger than the limit of {limit:,} bytes; leave out columns or terms")


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Turn what a library raises on a damaged file into a ``DataError`` that names the file."""
    try:
        yield
    except DataError:
        raise
    except UnicodeError as error:
        raise DataError(f"{path}: not UTF-8 text; save it as 'CSV UTF-8' or .xlsx") from error
    except _DAMAGE as error:
        raise DataError(f"{path}: cannot be read: {' '.join(str(error).split())[:300]}") from error


def open_text(path: Path) -> IO[str]:
    """A plain or compressed UTF-8 file."""
    return _OPENERS.get(path.suffix.lower(), open)(path, "rt", encoding="utf-8-sig", newline="")


def read_cells(path: Path, expected: Collection[str]) -> pd.DataFrame:
    """The rows below a file's header, indexed by the row numbers that its own program shows."""
    check_file(path)
    suffix = path.suffix.lower()
    if suffix in (".xls", ".ods", ".numbers", ".sav", ".zip"):
        raise DataError(f"{path}: {suffix} files are not read; save the table as CSV or .xlsx")
    with reading(path):
        if suffix in _EXCEL:
            return _excel(path, expected)
        if suffix not in (".dta", ".parquet", ".pq"):
            return _delimited(path, expected)
        return numbered(_stata(path) if suffix == ".dta" else _parquet(path))


def numbered(frame: pd.DataFrame) -> pd.DataFrame:
    """A DataFrame with any named index as columns, and its rows numbered from 1."""
    if frame.index.names == [None] and pd.api.types.is_string_dtype(frame.index):
        frame = frame.rename_axis("")  # row names, which R also writes under an empty header
    named = [name for name in frame.index.names if name not in (None, "row", *frame.columns)]
    if named:
        frame = pd.concat([frame.index.to_frame()[named], frame], axis=1)
    return frame.set_axis(pd.RangeIndex(1, len(frame) + 1))


def _stata(path: Path) -> pd.DataFrame:
    with pd.read_stata(path, iterator=True) as reader:
        width = len(reader.variable_labels())
        frame = reader.read(_max_rows(width) + 1)
    check_size(str(path), frame.shape)
    return frame


def _parquet(path: Path) -> pd.DataFrame:
    from pyarrow import parquet

    metadata = parquet.read_metadata(path)
    check_size(str(path), (metadata.num_rows, metadata.num_columns))
    return pd.read_parquet(path)


def _find_header(rows: Sequence[Sequence[object]], expected: Collection[str]) -> tuple[tuple[int, int], int]:
    """How well the best of ``rows`` does as a header, and its place.

    That is the first row with the most expected names or, failing any, the first that is not mostly empty.
    """
    keys = [{column_key(cell) for cell in row} - {""} for row in rows]
    filled = [sum(bool(str(cell).strip()) for cell in row) for row in rows]
    hits = [len(row.intersection(expected)) for row in keys]
    if not any(filled):
        return (0, 0), 0
    place = hits.index(max(hits)) if any(hits) else [2 * n > max(filled) for n in filled].index(True)
    return (hits[place], filled[place]), place


def _below_header(rows: pd.DataFrame, first_row: int) -> pd.DataFrame:
    rows = rows.set_axis(pd.RangeIndex(first_row, first_row + len(rows)))
    return rows.iloc[1:].set_axis(rows.head(1).to_numpy(dtype=object)[0], axis=1)


def _delimited(path: Path, expected: Collection[str]) -> pd.DataFrame:
    with open_text(path) as text:
        lines = list(islice(text, _HEADER_WITHIN))
    heads = {sep: list(csv.reader(lines, delimiter=sep, skipinitialspace=True)) for sep in ",;\t|"}
    found = {sep: _find_header(rows, expected) for sep, rows in heads.items()}
    separator = max(found, key=lambda sep: found[sep][0])
    (_, filled), place = found[separator]
    if not filled:
        raise DataError(f"{path}: the file is empty")
    width = max(len(row) for row in heads[separator][place:])
    # Categories save memory on long tables. They cost time on wide ones, and in a column that is all
    # numbers pandas 3.1 reads them as such, so that 1.10 becomes 1.1.
    numeric_header = pd.to_numeric(pd.Series(heads[separator][place]), errors="coerce").notna().any()
    with open_text(path) as text:
        rows = pd.read_csv(
            text,
            sep=separator,
            names=range(width),
            skiprows=place,
            nrows=_max_rows(width) + 1,
            dtype="category" if width < _WIDE and not numeric_header else object,
            na_filter=False,
            skip_blank_lines=False,
            skipinitialspace=True,
        )
    check_size(str(path), rows.shape)
    # An unquoted separator in a name would shift the cells after it.
    extra = rows.iloc[:, len(heads[separator][place]) :]
    if extra.size and len(shifted := extra.index[(extra != "").any(axis=1)]):
        raise DataError(f"{path}, row {place + 1 + shifted[0]}: more cells than the header has names")
    return _below_header(rows, place + 1)


def _excel(path: Path, expected: Collection[str]) -> pd.DataFrame:
    """The one sheet whose header has the most expected names."""
    options = {"header": None, "dtype": object, "na_filter": False}
    with pd.ExcelFile(path, engine="openpyxl") as book:
        heads = pd.read_excel(book, None, nrows=_HEADER_WITHIN, **options)
        found = {name: _find_header(head.values, expected) for name, head in heads.items() if head.size}
        if not found:
            raise DataError(f"{path}: the file is empty")
        most = max(score[0] for score, _ in found.values())
        sheet, *rivals = [name for name, (score, _) in found.items() if score[0] == most]
        if rivals and most:
            raise DataError(
                f"{path}: the sheets {sheet!r} and {rivals[0]!r} both look like the table; keep one"
            )
        rows = pd.read_excel(book, sheet, nrows=_max_rows(heads[sheet].shape[1]) + 1, **options)
    check_size(str(path), rows.shape)
    place = found[sheet][1]
    return _below_header(rows.iloc[place:], place + 1)
