"""Write files whole or not at all, with users' text kept as text."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import pandas as pd


@contextmanager
def atomic(path: str | Path) -> Iterator[Path]:
    """Yield a scratch path for a file or folder, and move it to ``path`` unless the block raises."""
    path = Path(path).expanduser().resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".unfinished-", dir=path.parent) as scratch:
        new = Path(scratch, "new", path.name)
        new.parent.mkdir()
        yield new
        if new.is_dir() and path.is_dir():
            path.replace(Path(scratch, "old"))
        new.replace(path)


def write_csv(table: pd.DataFrame, path: str | Path, *, float_format: str | None = None) -> None:
    """Write ``table`` without its index. Text that a spreadsheet would run gets a leading ``'``."""
    table = table.rename(columns=_as_text)
    for name in table.select_dtypes(exclude=["number", "bool", "datetime"]):
        table[name] = table[name].astype(object).map(_as_text)
    with atomic(path) as scratch:
        table.to_csv(scratch, index=False, float_format=float_format)


def _as_text(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(tuple("=+-@\t\r")) else cell
