"""A fit with its record, and the folder that holds them."""

import json
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import xarray as xr

from party_loyalty.analysis.scores.fit import Fit
from party_loyalty.data_prep.files.writing import atomic, write_csv
from party_loyalty.summary import summarise

FORMAT_VERSION = 1


@dataclass(eq=False, repr=False)
class Run(Fit):
    """``info`` is the content of ``run.json``. ``folder`` is where the run was saved or opened, if it was."""

    info: dict[str, Any]
    folder: Path | None = None

    def summary(self) -> str:
        """The biggest rebels and loyalists, the diagnostics, and what the positions rest on."""
        return summarise(self)

    def save(self, folder: str | os.PathLike[str], *, overwrite: bool = False) -> Self:
        """Write the run folder, whole or not at all. ``overwrite`` replaces only an earlier run."""
        from party_loyalty.reporting import write_report

        folder = check_destination(folder, overwrite=overwrite)
        with atomic(folder) as scratch:
            scratch.mkdir()
            write_csv(self.scores, scratch / "scores.csv", float_format="%.6g")
            write_csv(self.rollcalls, scratch / "rollcalls.csv", float_format="%.6g")
            self.posterior.to_netcdf(scratch / "posterior.nc", engine="h5netcdf")
            self.data.to_netcdf(scratch / "data.nc", engine="h5netcdf", encoding={"vote": {"zlib": True}})
            (scratch / "run.json").write_text(json.dumps(self.info, indent=2) + "\n", encoding="utf-8")
            self.folder, before = scratch, self.folder
            try:
                write_report(self, scratch / "report.html")
            finally:
                self.folder = before
            check_destination(folder, overwrite=overwrite)  # another fit may have ended meanwhile
        self.folder = folder
        return self


def check_destination(folder: str | os.PathLike[str], *, overwrite: bool) -> Path:
    """Raise unless a run can be saved there. Commands call it first, so that no sampling is wasted."""
    folder = Path(folder).expanduser().resolve()
    parent = next(path for path in folder.parents if path.exists()) if folder.parents else folder
    if not (parent.is_dir() and os.access(parent, os.W_OK)):
        raise PermissionError(f"cannot write {folder}: {parent} is not a writable folder")
    if Path.cwd().is_relative_to(folder):
        raise FileExistsError(f"{folder} is or holds the current folder; name a new folder for the run")
    if not folder.exists() or (folder.is_dir() and not any(folder.iterdir())):
        return folder
    if not (folder / "run.json").is_file():
        raise FileExistsError(f"{folder} exists and is not a run folder; name a new one")
    if not overwrite:
        raise FileExistsError(f"{folder} already holds a run; name a new folder, or pass --overwrite")
    own = {"scores.csv", "rollcalls.csv", "posterior.nc", "data.nc", "run.json", "report.html", "placebo"}
    if others := sorted(p.name for p in folder.iterdir() if p.name not in own and not p.name.startswith(".")):
        raise FileExistsError(f"{folder} holds files that are not the run's ({', '.join(others)}); move them")
    return folder


def open_run(folder: str | os.PathLike[str]) -> Run:
    """Read a run folder into memory."""
    folder = Path(folder).expanduser().resolve()
    for name in ("run.json", "data.nc", "posterior.nc"):
        if not (folder / name).is_file():
            raise FileNotFoundError(f"{folder} is not a whole run folder: it has no {name}")
    try:
        info = json.loads((folder / "run.json").read_text(encoding="utf-8"))
        if info["format_version"] > FORMAT_VERSION:
            raise ValueError(f"it has format {info['format_version']}; upgrade party-loyalty")
        data = xr.load_dataset(folder / "data.nc", engine="h5netcdf")
        posterior = xr.load_datatree(folder / "posterior.nc", engine="h5netcdf")
    except (OSError, ValueError, KeyError) as error:
        raise ValueError(f"cannot open the run in {folder}: {error}") from error
    return Run(data.drop_encoding(), posterior, info, folder)
