"""What the readers of all file formats share: limits, errors, and finding a header."""

import bz2
import codecs
import csv
import gzip
import lzma
import re
import struct
import zlib
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO
from xml.etree.ElementTree import ParseError
from zipfile import BadZipFile

import pandas as pd

from party_loyalty.data_prep.errors import DataError

MAX_BYTES = 2 * 10**9
MAX_UNPACKED_BYTES = 500 * 10**6  # of Excel's and R's files, whose readers are pure Python
MAX_LINE_BYTES = 2**24
MAX_ROWS = 50 * 10**6
MAX_CELLS = 500 * 10**6
MAX_WIDE_CELLS = 25 * 10**6  # every cell of a matrix is a vote, so it costs more memory
WIDE = 100
HEADER_WITHIN = 50
OPENERS: dict[str, Callable[..., IO]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
_DAMAGE = (
    ValueError,
    LookupError,
    OSError,
    EOFError,
    BadZipFile,
    ParseError,
    csv.Error,
    lzma.LZMAError,
    struct.error,
    zlib.error,
)


class NotText(DataError):
    """A file that is not in the encoding that it was read with."""


def column_key(header: object) -> str:
    """A header in lower case, with underscores between its words."""
    key = re.sub(r"[\W_]+", "_", str(header).casefold()).strip("_")
    return key.replace("roll_call", "rollcall").replace("roll_number", "rollnumber")


def max_rows(width: int) -> int:
    """The most rows that a table of so many columns may have."""
    return min(MAX_ROWS, (MAX_CELLS if width < WIDE else MAX_WIDE_CELLS) // max(width, 1))


def check_size(name: str, shape: tuple[int, int]) -> None:
    """Refuse a table with too many cells."""
    if shape[0] > (limit := max_rows(shape[1])):
        raise DataError(
            f"{name}: more than the limit of {limit:,} rows for {shape[1]:,} columns; "
            "leave out columns or terms"
        )


def check_bytes(path: Path, size: int, limit: int) -> None:
    """Refuse a file that holds more bytes than the limit."""
    if size > limit:
        raise DataError(f"{path}: holds more than the limit of {limit:,} bytes; leave out columns or terms")


def check_file(path: Path) -> None:
    """Refuse a path that is no file, or too large a file. A compressed one is measured without keeping it."""
    if not path.is_file():
        raise DataError(f"{path}: no such file")
    check_bytes(path, path.stat().st_size, MAX_BYTES)
    if opener := OPENERS.get(path.suffix.lower()):
        size = lines = 0
        with reading(path), opener(path, "rb") as file:
            while chunk := file.read(MAX_LINE_BYTES):
                breaks = chunk.count(b"\n") or chunk.count(b"\r")
                size, lines = size + len(chunk), lines + breaks
                check_line(path, 0 if breaks else len(chunk))
                check_bytes(path, size, MAX_BYTES)
                if lines > MAX_ROWS:
                    raise DataError(f"{path}: more than the limit of {MAX_ROWS:,} rows; leave out terms")


def check_line(path: Path, length: int) -> None:
    """Refuse a line that no table has."""
    if length >= MAX_LINE_BYTES:
        raise DataError(f"{path}: has a line longer than the limit of {MAX_LINE_BYTES:,} bytes")


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Turn what a library raises on a damaged file into a ``DataError`` that names the file."""
    try:
        yield
    except DataError:
        raise
    except UnicodeError as error:
        codec = getattr(error, "encoding", "such").upper()
        raise NotText(f"{path}: not {codec} text; save it as 'CSV UTF-8' or .xlsx") from error
    except MemoryError as error:
        raise DataError(f"{path}: too large for the memory at hand; leave out columns or terms") from error
    except _DAMAGE as error:
        raise DataError(f"{path}: cannot be read: {' '.join(str(error).split())[:300]}") from error


@contextmanager
def advising(option: str) -> Iterator[None]:
    """Name the loader's ``option`` that would read a file in another encoding."""
    try:
        yield
    except NotText as error:
        flag = "--" + option.replace("_", "-")
        raise DataError(f"{error}, or give its `{option}`, as in {flag} cp1252 or {flag} utf-16") from error


def open_text(path: Path, encoding: str | None = None) -> IO[str]:
    """A plain or compressed file, by default in UTF-8."""
    if encoding is None or codecs.lookup(encoding).name == "utf-8":
        encoding = "utf-8-sig"
    return OPENERS.get(path.suffix.lower(), open)(path, "rt", encoding=encoding, newline="")


def numbered(frame: pd.DataFrame) -> pd.DataFrame:
    """A DataFrame with any named index as columns, and its rows numbered from 1."""
    if frame.index.names == [None] and pd.api.types.is_string_dtype(frame.index):
        frame = frame.rename_axis("")  # row names, which R also writes under an empty header
    named = [name for name in frame.index.names if name not in (None, "row", *frame.columns)]
    if named:
        frame = pd.concat([frame.index.to_frame()[named], frame], axis=1)
    return frame.set_axis(pd.RangeIndex(1, len(frame) + 1))


def find_header(rows: Sequence[Sequence[object]], expected: Collection[str]) -> tuple[tuple[int, int], int]:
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


def below_header(rows: pd.DataFrame, first_row: int) -> pd.DataFrame:
    """``rows`` under the names in the first of them, which is row ``first_row`` of its file."""
    rows = rows.set_axis(pd.RangeIndex(first_row, first_row + len(rows)))
    return rows.iloc[1:].set_axis(rows.head(1).to_numpy(dtype=object)[0], axis=1)
