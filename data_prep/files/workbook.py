"""Excel workbooks."""

import warnings
from collections.abc import Collection, Iterator
from contextlib import closing
from itertools import islice
from pathlib import Path
from typing import Any
from zipfile import ZipFile

import pandas as pd

from party_loyalty.data_prep.errors import DataError
from party_loyalty.data_prep.files import cells
from party_loyalty.data_prep.files.columns import Wanted


def read_workbook(path: Path, wanted: Wanted) -> tuple[dict[str, pd.DataFrame], list[str]]:
    """The sheets that hold the table, and the names of the others that hold anything."""
    import openpyxl

    with ZipFile(path) as archive:
        cells.check_bytes(path, sum(part.file_size for part in archive.infolist()), cells.MAX_UNPACKED_BYTES)
    with (
        path.open("rb") as file,
        warnings.catch_warnings(action="ignore"),  # of styles and extensions that openpyxl would not save
        closing(openpyxl.load_workbook(file, read_only=True, data_only=True, keep_links=False)) as book,
    ):
        places, headers = {}, {}
        for sheet in book.worksheets:
            sheet.reset_dimensions()  # some programs write wrong ones
            head = list(islice(_rows(sheet), cells.HEADER_WITHIN))
            (_, filled), place = cells.find_header(head, wanted.keys)
            if filled:
                places[sheet.title], headers[sheet.title] = place, head[place]
        if not headers:
            raise DataError(f"{path}: the file is empty")
        chosen = wanted.choose(path, headers)
        tables = {name: _table(path, book[name], places[name]) for name in chosen}
    return tables, [name for name in headers if name not in chosen]


def _rows(sheet: Any) -> Iterator[list[object]]:
    for row in sheet.iter_rows():
        values = [_value(cell) for cell in row]
        while values and values[-1] == "":
            values.pop()
        yield values


def _value(cell: Any) -> object:
    if cell.data_type == "e" and cell.value != "#N/A":
        return f"{cell.value} in cell {cell.coordinate}"  # refused by whatever uses the column
    return "" if cell.value is None else cell.value


def _table(path: Path, sheet: Any, place: int) -> pd.DataFrame:
    rows: list[Collection[object]] = []
    width = 0
    for row in islice(_rows(sheet), place, None):
        rows.append(row)
        width = max(width, len(row))
        cells.check_size(str(path), (len(rows), width))
    return cells.below_header(pd.DataFrame(rows, dtype=object), place + 1)
