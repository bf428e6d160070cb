"""Read finished batches, of this release or an earlier one."""

import os
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from party_loyalty.analysis.placebo.results import TABLES, UNCONVERGED_RUN, Placebo
from party_loyalty.analysis.placebo.speeches import directions
from party_loyalty.folders.contents import batch_folders
from party_loyalty.folders.formats import read_data, read_info, run_folder
from party_loyalty.placebos.folder import read_json
from party_loyalty.run import Run


def read_placebos(run: Run | str | os.PathLike[str]) -> dict[str, Placebo]:
    """The last finished batch of each design in a run folder, by design. Nothing is fitted.

    Parameters
    ----------
    run : Run or path
        A saved run, or its folder.

    Returns
    -------
    dict of Placebo

    Examples
    --------
    >>> import party_loyalty as pl
    >>> data = pl.simulate(40, 100, 2, signal_share=0.4).data
    >>> run = pl.fit(data, progress=False)
    >>> pl.read_placebos(run.save("my-run"))  # none has been run yet
    {}
    """
    folder = run.folder if isinstance(run, Run) else run
    if folder is None:
        return {}
    folder = run_folder(folder, ("run.json",))
    paths = {design: batch / "results.json" for design, batch in batch_folders(folder).items()}
    batches = {design: _read_results(path, folder) for design, path in paths.items() if path.is_file()}
    for batch in batches.values():
        batch.warn_if_withheld()
    return batches


def _read_results(path: Path, folder: Path) -> Placebo:
    saved = read_json(path)
    if "format_version" not in saved:
        saved |= _from_format_1(folder)
    try:
        saved |= {name: pd.DataFrame(saved[name]) for name in TABLES}
        saved["failed"] = {int(number): cause for number, cause in saved["failed"].items()}
        return Placebo(**saved)
    except (KeyError, TypeError) as error:
        raise ValueError(f"{path} is damaged; run the same placebo command, which writes it again") from error


def _from_format_1(folder: Path) -> dict[str, Any]:
    """Its numbers stay as written, but its verdict is withheld where 0.1.0 should have given none."""
    doubts = [] if read_info(folder)["diagnostics"]["converged"] else [UNCONVERGED_RUN]
    data = read_data(folder)
    if "leader_vote" not in data and np.any(data["signal"].values * directions(data) < 0):
        doubts.append(
            "0.1.0 gave the placebos' directions another rule than the real ones, which makes false "
            "findings, so run placebo again with --overwrite"
        )
    return {"format_version": 1, "doubts": doubts}
