"""Write files whole or not at all, with users' text kept as text."""

import io
import os
import re
import secrets
import shutil
import socket
import time
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import h5netcdf
import pandas as pd
import psutil
import xarray as xr

_SCRATCH = re.compile(r"\.unfinished-(?P<host>[0-9a-f]{8})-(?P<process>[0-9]{1,9})-[0-9a-f]{8}")
_LONGEST_WRITE = 24 * 3600  # seconds; another machine's processes cannot be looked up


@contextmanager
def scratch_folder(parent: Path) -> Iterator[Path]:
    """Yield an empty folder in ``parent``, and remove it afterwards, with any that killed writers left."""
    parent.mkdir(parents=True, exist_ok=True)
    remove_abandoned(parent)
    # Not from tempfile, whose folders are private: on Windows, what is made in one stays so once moved out.
    scratch = parent / f".unfinished-{_host()}-{os.getpid()}-{secrets.token_hex(4)}"
    try:
        scratch.mkdir()
        yield scratch
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


def remove_abandoned(parent: Path) -> None:
    """Remove the scratch folders in ``parent`` whose writers have ended."""
    for path in parent.glob(".unfinished-*"):
        if writer := _SCRATCH.fullmatch(path.name):
            with suppress(OSError):  # it has just gone, or is another user's
                ended = writer["host"] == _host() and not psutil.pid_exists(int(writer["process"]))
                if ended or time.time() - path.stat().st_mtime > _LONGEST_WRITE:
                    shutil.rmtree(path)


def _host() -> str:
    return f"{zlib.crc32(socket.gethostname().encode()):08x}"


@contextmanager
def atomic(path: str | Path, *, scratch_in: Path | None = None) -> Iterator[Path]:
    """Yield a scratch path for a file, and move it to ``path`` unless the block raises."""
    path = Path(path).expanduser().resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    with scratch_folder(scratch_in or path.parent) as scratch:
        new = scratch / path.name
        yield new
        with new.open("r+b") as file:
            os.fsync(file.fileno())  # a network disk may not say until now that it is full
        new.replace(path)


def write_text(text: str, path: str | Path) -> None:
    with atomic(path) as scratch:
        scratch.write_text(text, encoding="utf-8")


def write_netcdf(content: xr.Dataset | xr.DataTree, path: Path) -> None:
    """The file is made in memory, because HDF5 crashes the process when a disk fills under it."""
    groups = content.to_dict() if isinstance(content, xr.DataTree) else {"/": content}
    memory = io.BytesIO()
    # Not to_netcdf, which fails on a file in memory if the user has a Dask client open.
    with h5netcdf.File(memory, "w") as file:
        for name, group in groups.items():
            place = file if name == "/" else file.create_group(name)
            packed = _packing(group) if "vote" in group else None
            group.dump_to_store(xr.backends.H5NetCDFStore(place, mode="w"), encoding=packed)
    with atomic(path) as scratch:
        scratch.write_bytes(memory.getbuffer())


def _packing(data: xr.Dataset) -> dict[str, dict[str, object]]:
    """The matrices are mostly repeats. HDF5 compresses text only if it is stored as characters."""
    matrices = {str(name): matrix for name, matrix in data.items() if matrix.ndim == 2}
    return {
        name: {"zlib": True} | ({"dtype": "S1"} if matrix.dtype.kind in "OU" else {})
        for name, matrix in matrices.items()
    }


def write_csv(table: pd.DataFrame, path: str | Path, *, float_format: str | None = None) -> None:
    """Write ``table`` without its index. Text that a spreadsheet would run gets a leading ``'``."""
    table = table.rename(columns=_as_text)
    for name in table.select_dtypes(exclude=["number", "bool", "datetime"]):
        table[name] = table[name].astype(object).map(_as_text)
    with atomic(path) as scratch:
        table.to_csv(scratch, index=False, float_format=float_format)


def _as_text(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(tuple("=+-@\t\r")) else cell
