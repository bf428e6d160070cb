"""The folder ``RUN/placebo/DESIGN``. The files in ``fits`` are the record; the tables are made from them."""

import csv
import json
import os
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr
from filelock import FileLock, Timeout

from party_loyalty.analysis.placebo.designs import DESIGNS
from party_loyalty.analysis.placebo.experiment import REAL, Replicate
from party_loyalty.analysis.placebo.results import Placebo
from party_loyalty.analysis.placebo.statistics import NamedGroup
from party_loyalty.data_prep.files.writing import atomic, write_csv
from party_loyalty.run import Run

_TABLES = ("fits", "averages", "seats")
_DERIVED = [
    "results.json",
    "standard.nc",
    "group.json",
    *(f"{name}.csv" for name in ("replicates", "tests", "party_tests", "seats")),
    *(f"{name}.{ending}" for name in ("tests", "party_averages", "seats") for ending in ("pdf", "png")),
]


def read_placebos(run: Run | str | os.PathLike[str]) -> dict[str, Placebo]:
    """The last finished batch of each design in a run folder, by design. Nothing is fitted."""
    folder = run.folder if isinstance(run, Run) else Path(run).expanduser()
    if folder is None:
        return {}
    if not (folder / "run.json").is_file():
        raise FileNotFoundError(f"{folder} is not a run folder")
    paths = {design: folder / "placebo" / design / "results.json" for design in DESIGNS}
    return {design: _read_results(path) for design, path in paths.items() if path.is_file()}


def _read_results(path: Path) -> Placebo:
    saved = _read_json(path)
    saved |= {name: pd.DataFrame(saved[name]) for name in _TABLES}
    saved["failed"] = {int(number): cause for number, cause in saved["failed"].items()}
    return Placebo(**saved)


class BatchFolder:
    """Only the holder of ``claim`` may write."""

    def __init__(self, run_folder: Path, design: str) -> None:
        self.path = run_folder / "placebo" / design
        self._settings: dict[str, Any] = {}

    @contextmanager
    def claim(self, settings: dict[str, Any], *, overwrite: bool) -> Iterator[None]:
        """Lock the folder for a batch with these settings. A killed holder's lock is freed."""
        self.path.mkdir(parents=True, exist_ok=True)
        try:
            lock = FileLock(self.path / ".lock").acquire(timeout=0)
        except Timeout:
            raise BlockingIOError(f"another placebo batch is running in {self.path}") from None
        with lock:
            self._adopt(settings, overwrite)
            self._settings = settings
            yield

    def _adopt(self, settings: dict[str, Any], overwrite: bool) -> None:
        record = self.path / "batch.json"
        saved = _read_json(record) if record.exists() else {}
        if saved == settings:
            return
        if self._fit_files() and not overwrite:
            changes = "; ".join(
                f"its {name} is {saved.get(name)}, not {value}"
                for name, value in settings.items()
                if saved.get(name) != value
            )
            raise FileExistsError(
                f"{self.path} holds a different batch ({changes}); move it, or pass --overwrite"
            )
        for path in [*(self.path / name for name in _DERIVED), *self._fit_files()]:
            path.unlink(missing_ok=True)
        _write_json(settings, record)

    def group(self, named: NamedGroup | None) -> NamedGroup | None:
        """The group last named for this batch."""
        path = self.path / "group.json"
        if named:
            _write_json(asdict(named), path)
        return NamedGroup(**_read_json(path)) if path.exists() else None

    def standard(self, fit: Callable[[], xr.Dataset]) -> xr.Dataset:
        """The standard model's fit, which is made once so that a batch can go on from another machine."""
        path = self.path / "standard.nc"
        if not path.exists():
            standard = fit()
            with atomic(path) as scratch:
                standard.to_netcdf(scratch, engine="h5netcdf")
        return xr.load_dataset(path, engine="h5netcdf")

    def saved(self) -> Iterator[tuple[int, Replicate]]:
        for path in self._fit_files():
            try:
                with np.load(path) as arrays:
                    fit = Replicate(**{name: arrays[name][()] for name in Replicate._fields})
            except (zipfile.BadZipFile, EOFError, KeyError, ValueError) as error:
                raise ValueError(f"{path} is damaged; delete it, and it is fitted again") from error
            yield int(path.stem), fit

    def save(self, number: int, fit: Replicate) -> None:
        record = self.path / "batch.json"
        if not record.exists() or _read_json(record) != self._settings:  # as after fit --overwrite
            raise FileNotFoundError(f"{self.path} was moved or replaced while its batch was running")
        with atomic(self.path / "fits" / f"{number:05d}.npz") as scratch:
            np.savez_compressed(scratch, **fit._asdict())

    @contextmanager
    def log(self, columns: list[str]) -> Iterator[Callable[[int, dict[str, float]], None]]:
        """Start ``replicates.csv`` afresh, and yield a function that adds a row to it."""
        with (self.path / "replicates.csv").open("w", buffering=1, newline="", encoding="utf-8") as file:
            rows = csv.DictWriter(file, ["replicate", "mean_correlation", *columns], lineterminator="\n")
            rows.writeheader()

            def add(number: int, statistics: dict[str, float]) -> None:
                if number != REAL:
                    rows.writerow({"replicate": number} | statistics)

            yield add

    def write_results(self, placebo: Placebo) -> None:
        for name in ("replicates", "party_tests", "seats"):
            write_csv(getattr(placebo, name), self.path / f"{name}.csv", float_format="%.6g")
        write_csv(placebo.tests.reset_index(), self.path / "tests.csv", float_format="%.6g")
        tables = {name: getattr(placebo, name).to_dict("list") for name in _TABLES}
        _write_json(vars(placebo) | tables, self.path / "results.json")

    def _fit_files(self) -> list[Path]:
        return sorted(path for path in (self.path / "fits").glob("*.npz") if path.stem.isdecimal())


def _read_json(path: Path) -> dict[str, Any]:
    try:
        return json.loads(path.read_text(encoding="utf-8"))
    except ValueError as error:
        raise ValueError(f"{path} is damaged: {error}") from error


def _write_json(content: dict[str, Any], path: Path) -> None:
    with atomic(path) as scratch:
        scratch.write_text(json.dumps(content) + "\n", encoding="utf-8")
