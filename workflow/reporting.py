"""Write a run's HTML report."""

import os
from pathlib import Path

from party_loyalty.analysis.report import is_report, render_report
from party_loyalty.data_prep.files.writing import write_text
from party_loyalty.placebos.saved import read_placebos
from party_loyalty.run import Run, open_run


def write_report(run: Run | str | os.PathLike[str], path: str | os.PathLike[str] | None = None) -> Path:
    """Write one offline page about a run or a run folder, and return its path.

    ``path`` is by default ``report.html`` in the run's folder. An earlier report there is replaced, but no
    other file is.
    """
    if not isinstance(run, Run):
        run = open_run(run)
    if path is None:
        if run.folder is None:
            raise ValueError("this run has not been saved, so give a path for its report")
        path = run.folder / "report.html"
    path = Path(path).expanduser()
    if path.exists() and not (path.is_file() and is_report(path)):
        raise FileExistsError(f"{path} exists and is not a report; move it, or name another file")
    placebos = list(read_placebos(run).values())
    write_text(render_report(run, run.info, placebos), path)
    return path
