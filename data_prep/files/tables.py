"""The one reader for users' tables."""

import hashlib
import os
from collections import Counter
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from party_loyalty.data_prep.errors import DataError
from party_loyalty.data_prep.files.cells import check_size, column_key, numbered
from party_loyalty.data_prep.files.columns import IGNORE, ColumnMap, Columns, Wanted
from party_loyalty.data_prep.files.formats import Cells, read_cells
from party_loyalty.data_prep.files.text import (
    by_text,
    categorical,
    clean,
    distinct,
    is_missing,
    joined,
    match_key,
    plain_numbers,
    whole_digits,
)

type Source = str | os.PathLike[str] | pd.DataFrame

SHIPPED = Path(__file__).parents[1] / "tables"
SPREADSHEET_ERROR = r"#[A-Z/0]+[!?](?: in cell [A-Z]+[0-9]+)?"

# Na and Nan are names, so case counts. A spreadsheet's 1.23E+11 has lost digits.
_NO_IDENTIFIER = (
    rf"NA|nan|NaN|N/A|n/a|NULL|<NA>|#N/A|{SPREADSHEET_ERROR}|[-.?`]+"
    r"|[0-9](?:[.,][0-9]+)?E\+[0-9]+|(?i:(?:grand )?totals?:?)"
)


def read_table(
    source: Source,
    required: Collection[str] = (),
    *,
    optional: Collection[str] = (),
    aliases: Mapping[str, str] | None = None,
    columns: Columns | None = None,
    encoding: str | None = None,
    label: str = "table",
) -> pd.DataFrame:
    """Read a DataFrame, or a CSV (plain, .gz, .bz2, .xz), Excel, Stata, R or Parquet file, as clean text.

    The separator, a byte-order mark, a title above the header, empty rows, stray spaces and the letter case
    of headers make no difference. The header is the row that has the most of the names ``required``,
    ``optional`` and ``aliases`` (other name to usual name). ``columns`` maps usual names to the table's own
    headers, and comes before both. ``label`` stands for a DataFrame in messages.

    Headers come back in lower case with underscores. Every cell is text, empty where missing, and ``7.0``
    is ``"7"``. The index holds the source's row numbers. ``attrs`` holds the ``source`` name, the ``path``
    of a file and, as ``headers``, how each header was written.
    """
    wanted = Wanted([*required, *optional], required, aliases or {}, ColumnMap.of(columns))
    table = read_categories(source, wanted, encoding=encoding, label=label)
    require(table, required)
    return table.astype("str")


def read_categories(
    source: Source, wanted: Wanted, *, encoding: str | None = None, label: str, codes: Collection[Any] = ()
) -> pd.DataFrame:
    """As ``read_table``, with categorical columns, which take a tenth of the memory.

    A vote or direction whose number is among ``codes`` stays that number, whatever label Stata gives it.
    ``attrs`` also holds the ``chosen`` names, which the user mapped, and the file's ``skipped`` sheets.
    """
    if isinstance(source, pd.DataFrame):
        name, path, cells = label, None, Cells({"": numbered(source)})
        check_size(name, source.shape)
    else:
        path = Path(source).expanduser()
        name, cells = str(path), read_cells(path, wanted, encoding)
    labels = {header: _labels(header, words, wanted, codes) for header, words in cells.labels.items()}
    parts = {
        sheet: _named(_cleaned(name, rows, labels, wanted), wanted) for sheet, rows in cells.parts.items()
    }
    table = _stacked(parts) if len(parts) > 1 else parts.popitem()[1]
    table.attrs |= {"source": name, "path": path, "skipped": cells.skipped}
    return table


def _labels(header: str, words: dict[int, str], wanted: Wanted, codes: Collection[Any]) -> dict[int, str]:
    name, uses = wanted.keys.get(column_key(header)), Counter(words.values())
    if name in ("legislator", "rollcall"):  # namesakes stay apart
        return {number: f"{word} ({number})" if uses[word] > 1 else word for number, word in words.items()}
    coded = set(map(match_key, codes)) if name in (None, "vote", "direction") else set()
    return {number: word for number, word in words.items() if str(number) not in coded}


def _cleaned(
    name: str, cells: pd.DataFrame, labels: dict[str, dict[int, str]], wanted: Wanted
) -> pd.DataFrame:
    headers = plain_numbers([clean(header) for header in cells.columns])
    columns, written = {}, _Headers()
    filled = np.zeros(len(cells), dtype=bool)
    repeats_header = np.ones(len(cells), dtype=bool)
    for place, (header, (own, column)) in enumerate(zip(headers, cells.items(), strict=True)):
        codes, values = column.array.factorize()
        measured = wanted.measures(header)
        if own in labels and not measured:
            values = [labels[own].get(value, value) for value in values]
        cleaned = [*map(clean, values), ""]  # code -1 takes the last
        texts = np.array(cleaned if measured else plain_numbers(cleaned), dtype=object)
        present = (texts != "")[codes]
        if not header and not present.any():
            continue
        key = column_key(header) or f"unnamed_{place + 1}"
        if key in columns:
            raise DataError(f"{name}: more than one column is called {header!r}")
        filled |= present
        repeats_header &= (texts == header)[codes]
        columns[key], written[key] = categorical(texts, codes), header

    table = pd.DataFrame(columns, index=cells.index.rename("row"), copy=False)
    keep = filled & ~repeats_header
    table = table if keep.all() else table[keep]
    table.attrs = {"headers": written}
    return table


def _named(table: pd.DataFrame, wanted: Wanted) -> pd.DataFrame:
    """The table with the usual names: first those that the user mapped, then those of aliases."""
    headers = table.attrs["headers"]
    chosen, written, spent = {}, {}, set()
    for usual, header, parts in wanted.columns.found(headers, wanted.names):
        if (usual, header) in wanted.columns.unused:
            wanted.columns.unused.remove((usual, header))
        if usual in chosen:
            continue
        spent |= {key for key in parts if usual == IGNORE or len(parts) == 1 or key not in wanted.names}
        if usual != IGNORE:
            chosen[usual], written[usual] = joined(table, parts), "+".join(headers[key] for key in parts)
    rest = {key: key for key in headers if key not in spent and key not in chosen}
    for other, usual in wanted.aliases.items():
        if other in rest and usual not in {*chosen, *rest.values()}:
            rest[other] = usual
    table = table[list(rest)].rename(columns=rest)
    if chosen:
        table = pd.concat([pd.DataFrame(chosen, table.index), table], axis=1)
    table.attrs = {
        "headers": _Headers({usual: headers[key] for key, usual in rest.items()} | written),
        "written": _Headers(headers),
        "chosen": list(chosen),
    }
    return table


def _stacked(parts: dict[str, pd.DataFrame]) -> pd.DataFrame:
    rows = [
        part.astype("str").rename(index=f"{{}} of {literal(repr(n))}".format) for n, part in parts.items()
    ]
    table = pd.concat(rows).fillna("").astype("category")
    table.attrs = dict(rows[0].attrs)
    table.attrs["headers"] = _Headers(item for part in rows for item in part.attrs["headers"].items())
    return table


class _Headers(dict[str, str]):
    def __deepcopy__(self, memo: object) -> _Headers:
        # pandas deep-copies attrs at every step, which is slow for the thousands of columns of a matrix.
        return self


def same_column(table: pd.DataFrame, header: str, otherwise: str) -> str:
    """The table's column that was written as this ``header`` of another table."""
    own = {column_key(written): name for name, written in table.attrs["headers"].items()}
    return otherwise if otherwise in table.attrs["chosen"] else own.get(column_key(header), otherwise)


def require(table: pd.DataFrame, columns: Collection[str], advice: str = "") -> None:
    """Raise unless the table has all these columns."""
    missing = [column for column in columns if column not in table]
    if missing:
        raise missing_column(table, " or ".join(map(repr, missing)), advice)


def missing_column(table: pd.DataFrame, wanted: str, advice: str = "") -> DataError:
    """The error for a table without a column, which shows those that it has."""
    own = [header[:30] for header in table.attrs["written"].values() if header]
    found = ", ".join(own[:12]) + (", ..." if len(own) > 12 else "")
    return DataError(f"{table.attrs['source']}: no column {wanted}; the header has: {found}{advice}")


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
    cause = f"{column} is {{{column}!r}}, which is no identifier; correct the row or delete it"
    refuse_rows(table, by_text(table[column], lambda texts: texts.str.fullmatch(_NO_IDENTIFIER)), cause)


def refuse_errors(table: pd.DataFrame, column: str) -> None:
    """Raise if a cell of this column holds what a spreadsheet leaves of a broken formula."""
    broken = by_text(table[column], lambda texts: texts.str.fullmatch(SPREADSHEET_ERROR))
    refuse_rows(table, broken, f"the {column} is {{{column}}}, a spreadsheet's error; mend the formula")


def literal(text: object) -> str:
    """Text that ``refuse_rows`` prints as it is."""
    return str(text).replace("{", "{{").replace("}", "}}")


def integers(table: pd.DataFrame, column: str, *, optional: bool = False) -> pd.Series:
    """A column of whole numbers; ``103rd`` is 103. If ``optional``, empty and ``NA`` cells are missing."""
    codes, texts = distinct(table[column])
    digits = whole_digits(texts)
    bad = digits.isna().to_numpy() & ~(optional & is_missing(texts).to_numpy())
    refuse_rows(table, bad[codes], f"{column} must be a whole number, not {{{column}!r}}")
    numbers = pd.to_numeric(digits).astype("Int64" if optional else "int64")
    return pd.Series(numbers.array.take(codes), index=table.index)


def file_hash(path: Path) -> str:
    """The SHA-256 of a file."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def add_hashes(hashes: dict[str, str], more: Mapping[str, str]) -> None:
    """Add to ``hashes``, keeping apart different files of one name."""
    for name, digest in more.items():
        hashes[name if hashes.get(name, digest) == digest else f"{name} ({len(hashes) + 1})"] = digest


def input_hash(table: pd.DataFrame) -> dict[str, str]:
    """The name and SHA-256 of a table's file; of its cells if it came as a DataFrame."""
    if path := table.attrs["path"]:
        return {path.name: file_hash(path)}
    rows = pd.util.hash_pandas_object(table, index=False).to_numpy()
    return {table.attrs["source"]: hashlib.sha256(rows.tobytes()).hexdigest()}
