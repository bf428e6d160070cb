"""Write scores or draws for R, Stata or a spreadsheet."""

import os
from collections.abc import Callable
from functools import partial
from pathlib import Path

import pandas as pd
import pyarrow as pa
from pyarrow import parquet

from party_loyalty.analysis.scores.descriptions import describe
from party_loyalty.analysis.scores.tidy import tidy_draws
from party_loyalty.data_prep.files.writing import atomic, write_csv
from party_loyalty.folders.outputs import output_file
from party_loyalty.run import Run, open_run

_STATA_NAME = 32  # characters


def export(
    run: Run | pd.DataFrame | str | os.PathLike[str],
    path: str | os.PathLike[str],
    *,
    draws: int | None = None,
    overwrite: bool = False,
) -> Path:
    """Write a run's scores, or its draws, as CSV, Parquet or Stata.

    Parameters
    ----------
    run : Run, path or DataFrame
        A run, its folder, or a table of scores such as ``published_scores()``.
    path : path
        Ends in ``.csv``, ``.parquet`` or ``.dta``. Text is UTF-8, and the last two hold variable labels.
        Stata's names are cut at 32 characters.
    draws : int, optional
        Write a row per seat and draw, for this many draws spread evenly over the chains.
    overwrite : bool
        Replace a file that exists, unless it is part of a run.

    Returns
    -------
    Path
        The file that was written.

    Examples
    --------
    >>> import party_loyalty
    >>> party_loyalty.export(party_loyalty.published_scores(), "house.dta").name
    'house.dta'
    """
    path = output_file(path, _WRITERS, overwrite=overwrite)
    if isinstance(run, pd.DataFrame):
        if draws is not None:
            raise ValueError("a table of scores has no draws; export them from its run")
        table = run if run.index.names in ([None], ["seat"]) else run.reset_index()
    else:
        run = run if isinstance(run, Run) else open_run(run)
        table = run.scores if draws is None else tidy_draws(run, draws)
    _WRITERS[path.suffix.lower()](table, path)
    return path


def _write_parquet(table: pd.DataFrame, path: Path) -> None:
    schema = pa.Schema.from_pandas(table, preserve_index=False)
    labelled = pa.schema([field.with_metadata({"label": describe(field.name)}) for field in schema])
    with atomic(path) as scratch:
        parquet.write_table(pa.Table.from_pandas(table, labelled, preserve_index=False), scratch)


def _write_stata(table: pd.DataFrame, path: Path) -> None:
    """Format 118 is the first with Unicode. Stata's numbers would round the longest identifiers."""
    long = [name for name, column in table.select_dtypes("int64").items() if column.abs().max() >= 2**53]
    short = table.columns.str[:_STATA_NAME]
    names = dict(zip(table, short if short.is_unique else table, strict=True))
    labels = {names[name]: describe(name) for name in table}
    with atomic(path) as scratch:
        table.astype(dict.fromkeys(long, str)).rename(columns=names).to_stata(
            scratch, write_index=False, version=118, variable_labels=labels
        )


_WRITERS: dict[str, Callable[[pd.DataFrame, Path], None]] = {
    ".csv": partial(write_csv, float_format="%.6g"),
    ".parquet": _write_parquet,
    ".dta": _write_stata,
}
