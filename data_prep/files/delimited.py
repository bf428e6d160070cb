"""Text files with commas, semicolons, tabs or bars."""

import csv
import re
from collections.abc import Collection
from pathlib import Path

import pandas as pd

from party_loyalty.data_prep.errors import DataError
from party_loyalty.data_prep.files import cells


def read_delimited(path: Path, expected: Collection[str], encoding: str | None) -> pd.DataFrame:
    """The rows below the header."""
    lines = []
    with cells.open_text(path, encoding) as text:
        for _ in range(cells.HEADER_WITHIN):
            lines.append(text.readline(cells.MAX_LINE_BYTES))
            cells.check_line(path, len(lines[-1]))
    heads = {sep: list(csv.reader(lines, delimiter=sep, skipinitialspace=True)) for sep in ",;\t|"}
    found = {sep: cells.find_header(rows, expected) for sep, rows in heads.items()}
    separator = max(found, key=lambda sep: found[sep][0])
    (_, filled), place = found[separator]
    if not filled:
        raise DataError(f"{path}: the file is empty")
    header, width = heads[separator][place], max(len(row) for row in heads[separator][place:])
    # Categories save memory on long tables. They cost time on wide ones, and in a column that is all
    # numbers pandas 3.1 reads them as such, so that 1.10 becomes 1.1.
    numeric_header = pd.to_numeric(pd.Series(header), errors="coerce").notna().any()
    try:
        with cells.open_text(path, encoding) as text:
            rows = pd.read_csv(
                text,
                sep=separator,
                names=range(width),
                skiprows=place,
                nrows=cells.max_rows(width) + 1,
                dtype="category" if width < cells.WIDE and not numeric_header else object,
                na_filter=False,
                skip_blank_lines=False,
                skipinitialspace=True,
            )
    except pd.errors.ParserError as error:
        if "out of memory" in str(error):
            raise MemoryError from error
        _refuse_stray_quote(path, encoding, separator, len(header))
        raise
    cells.check_size(str(path), rows.shape)
    if any(re.search("[\r\n]", "".join(map(str, column.unique()))) for _, column in rows.items()):
        _refuse_stray_quote(path, encoding, separator, len(header))
    # An unquoted separator in a name would shift the cells after it.
    extra = rows.iloc[:, len(header) :]
    if extra.size and len(shifted := extra.index[(extra != "").any(axis=1)]):
        raise DataError(f"{path}, row {place + 1 + shifted[0]}: more cells than the header has names")
    return cells.below_header(rows, place + 1)


def _refuse_stray_quote(path: Path, encoding: str | None, separator: str, width: int) -> None:
    """A cell may run over several lines, but must end as a quoted cell does and not hold whole rows."""
    between_cells = re.compile(re.escape(separator) + "(?! )")  # in prose a space follows
    with cells.open_text(path, encoding) as text:
        reader = csv.reader(text, delimiter=separator, skipinitialspace=True, strict=True)
        for row in range(1, cells.MAX_ROWS):
            start = reader.line_num + 1
            try:
                record = next(reader)
            except StopIteration:
                return
            except csv.Error:
                stray = reader.line_num > start
            else:
                stray = reader.line_num > start and any(
                    0 < (len(cell.splitlines()) - 1) * (width - 1) <= len(between_cells.findall(cell))
                    for cell in record
                )
            if stray:
                raise DataError(
                    f"{path}, row {row}: a cell opens with a quotation mark that it does not close, and "
                    "would swallow the rows after it; close or remove the mark"
                )
