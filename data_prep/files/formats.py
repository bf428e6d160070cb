"""The cells of a table file of any format, with its header found but nothing yet cleaned."""

from dataclasses import dataclass, field
from pathlib import Path

import pandas as pd

from party_loyalty.data_prep.errors import DataError
from party_loyalty.data_prep.files import cells
from party_loyalty.data_prep.files.columns import Wanted
from party_loyalty.data_prep.files.delimited import read_delimited
from party_loyalty.data_prep.files.r_data import R_SUFFIXES, read_r_objects
from party_loyalty.data_prep.files.workbook import read_workbook


@dataclass(frozen=True)
class Cells:
    """A table's ``parts``, such as sheets, each indexed by the row numbers that its own program shows."""

    parts: dict[str, pd.DataFrame]
    skipped: list[str] = field(default_factory=list)  # the file's other parts
    labels: dict[str, dict[int, str]] = field(default_factory=dict)  # by header, Stata's words for numbers


def read_cells(path: Path, wanted: Wanted, encoding: str | None = None) -> Cells:
    """Read a file by the ending of its name. One that is not known is delimited text."""
    cells.check_file(path)
    suffix = path.suffix.lower()
    if suffix in (".xls", ".ods", ".numbers", ".sav", ".zip"):
        raise DataError(f"{path}: {suffix} files are not read; save the table as CSV or .xlsx")
    with cells.reading(path):
        if suffix in (".xlsx", ".xlsm"):
            return Cells(*read_workbook(path, wanted))
        if suffix in R_SUFFIXES:
            return _r_tables(path, wanted, encoding)
        if suffix == ".dta":
            return _stata(path)
        if suffix in (".parquet", ".pq"):
            return _parquet(path)
        return Cells({"": read_delimited(path, wanted.keys, encoding)})


def _r_tables(path: Path, wanted: Wanted, encoding: str | None) -> Cells:
    objects = read_r_objects(path, encoding)
    frames = {name: cells.numbered(item) for name, item in objects.items() if isinstance(item, pd.DataFrame)}
    if not frames:
        raise DataError(
            f"{path}: holds 0 pscl rollcall objects and no data frame; save one, as in "
            'save(rc, file = "rc.rda")'
        )
    chosen = wanted.choose(path, {name: list(frame) for name, frame in frames.items()})
    if len(chosen) > 1:  # in a workspace these are as often drafts as terms
        raise DataError(f"{path}: {chosen[0]!r} and {chosen[1]!r} both look like the table; save one")
    cells.check_size(str(path), frames[chosen[0]].shape)
    return Cells({"": frames[chosen[0]]}, [name for name in frames if name not in chosen])


def _stata(path: Path) -> Cells:
    with pd.read_stata(path, iterator=True, convert_categoricals=False) as reader:
        frame = reader.read(cells.max_rows(len(reader.variable_labels())) + 1)
        # pandas has no public way to ask which set of labels a column uses.
        used, sets = reader._lbllist, reader.value_labels()
    cells.check_size(str(path), frame.shape)
    labels = {header: sets[name] for header, name in zip(frame, used, strict=True) if name in sets}
    return Cells({"": cells.numbered(frame)}, labels=labels)


def _parquet(path: Path) -> Cells:
    from pyarrow import parquet

    metadata = parquet.read_metadata(path)
    cells.check_size(str(path), (metadata.num_rows, metadata.num_columns))
    groups = map(metadata.row_group, range(metadata.num_row_groups))
    cells.check_bytes(path, sum(group.total_byte_size for group in groups), cells.MAX_BYTES)
    return Cells({"": cells.numbered(pd.read_parquet(path))})
