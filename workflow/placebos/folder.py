"""The folder ``RUN/placebo/DESIGN``. The files in ``fits`` are the record; the tables are made from them."""

import csv
import json
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
import xarray as xr
from filelock import FileLock, Timeout

from party_loyalty.analysis.placebo.experiment import REAL, Replicate
from party_loyalty.analysis.placebo.results import TABLES, Placebo
from party_loyalty.analysis.placebo.statistics import NamedGroup
from party_loyalty.data_prep.files.writing import atomic, write_csv, write_netcdf, write_text
from party_loyalty.folders.contents import batch_files, batch_folders, fit_files


class BatchFolder:
    """Only the holder of ``claim`` may write."""

    def __init__(self, run_folder: Path, design: str) -> None:
        self.path = batch_folders(run_folder)[design]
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
        saved, files = read_json(record) if record.exists() else None, batch_files(self.path)
        if saved == settings:
            return
        if saved is None and files:
            raise FileExistsError(f"{files[0]} is not part of a batch, as there is no batch.json; move it")
        if saved and not overwrite and (fit_files(self.path) or self.path / "results.json" in files):
            changed = [name for name, value in settings.items() if saved.get(name) != value]
            changes = "; ".join(
                f"its {name} is {saved.get(name)}, not {settings[name]}"
                for name in (["version"] if "version" in changed else changed)  # the rest may follow from it
            )
            raise FileExistsError(
                f"{self.path} holds a different batch ({changes}); move it, or pass --overwrite"
            )
        for path in files:
            path.unlink()
        _write_json(settings, record)

    def group(self, named: NamedGroup | None) -> NamedGroup | None:
        """The group last named for this batch."""
        path = self.path / "group.json"
        if named:
            _write_json(asdict(named), path)
        return NamedGroup(**read_json(path)) if path.exists() else None

    def estimates(self, name: str, fit: Callable[[], xr.Dataset]) -> xr.Dataset:
        """A fit that replicates share, made once so that a batch can go on from another machine."""
        path = self.path / f"{name}.nc"
        if not path.exists():
            write_netcdf(fit(), path)
        return xr.load_dataset(path, engine="h5netcdf")

    def check(self, errors: Callable[[], dict[str, float]]) -> dict[str, float]:
        """The shortcut's errors against the run, which are measured once."""
        path = self.path / "check.json"
        if not path.exists():
            _write_json(errors(), path)
        return read_json(path)

    def saved(self) -> Iterator[tuple[int, Replicate]]:
        for path in fit_files(self.path):
            try:
                with np.load(path) as arrays:
                    fit = Replicate(**{name: arrays[name][()] for name in Replicate._fields})
            except (zipfile.BadZipFile, EOFError, KeyError, ValueError) as error:
                raise ValueError(f"{path} is damaged; delete it, and it is fitted again") from error
            yield int(path.stem), fit

    def save(self, number: int, fit: Replicate) -> None:
        record = self.path / "batch.json"
        if not record.exists() or read_json(record) != self._settings:  # as after fit --overwrite
            raise FileNotFoundError(f"{self.path} was moved or replaced while its batch was running")
        with atomic(self.path / "fits" / f"{number:05d}.npz", scratch_in=self.path) as scratch:
            np.savez_compressed(scratch, **fit._asdict())

    @contextmanager
    def log(self, columns: list[str]) -> Iterator[Callable[[int, dict[str, float]], None]]:
        """Start ``replicates.csv`` afresh, and yield a function that adds a row to it."""
        with (self.path / "replicates.csv").open("w", buffering=1, newline="", encoding="utf-8") as file:
            rows = csv.DictWriter(file, ["replicate", *columns], lineterminator="\n")
            rows.writeheader()

            def add(number: int, statistics: dict[str, float]) -> None:
                if number != REAL:
                    rows.writerow({"replicate": number} | statistics)

            yield add

    def write_results(self, placebo: Placebo) -> None:
        for name in ("replicates", "party_tests", "seats"):
            write_csv(getattr(placebo, name), self.path / f"{name}.csv", float_format="%.6g")
        write_csv(placebo.tests.reset_index(), self.path / "tests.csv", float_format="%.6g")
        tables = {name: getattr(placebo, name).to_dict("list") for name in TABLES}
        _write_json(vars(placebo) | tables, self.path / "results.json")


def read_json(path: Path) -> dict[str, Any]:
    try:
        return dict(json.loads(path.read_text(encoding="utf-8")))
    except (ValueError, TypeError) as error:
        raise ValueError(f"{path} is damaged: {error}") from error


def _write_json(content: dict[str, Any], path: Path) -> None:
    write_text(json.dumps(content) + "\n", path)
