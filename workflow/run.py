"""A fit with its record, and the folder that holds them."""

import json
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from party_loyalty.analysis.checks.loo import leave_one_out
from party_loyalty.analysis.report import render_report
from party_loyalty.analysis.scores.fit import Fit
from party_loyalty.data_prep.files.writing import write_csv, write_netcdf, write_text
from party_loyalty.folders.formats import current_info, read_run, run_folder
from party_loyalty.folders.replacing import check_destination, new_run
from party_loyalty.models.posterior.names import with_keys
from party_loyalty.summary import summarise


@dataclass(eq=False, repr=False)
class Run(Fit):
    """``info`` is the content of ``run.json``. ``folder`` is where the run was saved or opened, if it was."""

    info: dict[str, Any]
    folder: Path | None = None

    def summary(self) -> str:
        """The biggest rebels and loyalists, the diagnostics, and what the positions rest on."""
        return summarise(self)

    def loo(self) -> Any:
        return leave_one_out(self)

    def save(self, folder: str | os.PathLike[str], *, overwrite: bool = False) -> Self:
        """Write the run folder, whole or not at all. ``overwrite`` replaces only an earlier run."""
        folder = check_destination(folder, overwrite=overwrite)
        info = current_info(self.data, self.posterior, self.info)
        with new_run(folder, overwrite=overwrite) as scratch:
            write_csv(self.scores, scratch / "scores.csv", float_format="%.6g")
            write_csv(self.rollcalls, scratch / "rollcalls.csv", float_format="%.6g")
            write_netcdf(with_keys(self.posterior), scratch / "posterior.nc")
            write_netcdf(self.data, scratch / "data.nc")
            write_text(render_report(self, info), scratch / "report.html")
            write_text(json.dumps(info, indent=2) + "\n", scratch / "run.json")
        self.info, self.folder = info, folder
        return self


def open_run(folder: str | os.PathLike[str]) -> Run:
    """Read a run folder, of this release or an earlier one, into memory."""
    folder = run_folder(folder, ("run.json", "data.nc", "posterior.nc"))
    run = Run(*read_run(folder), folder)
    run.warn_if_unconverged()
    return run
