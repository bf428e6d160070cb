"""Write the HTML report of a run, or of the published scores."""

import os
from pathlib import Path

from party_loyalty.analysis.naming import ChamberWords, followed_under
from party_loyalty.analysis.report import Panel, is_report, render_published, render_report
from party_loyalty.analysis.report.sources import evidence_kinds
from party_loyalty.analysis.scores.survival import published_survival
from party_loyalty.data_prep.files.writing import write_text
from party_loyalty.folders.contents import is_part_of_run
from party_loyalty.placebos.saved import read_placebos
from party_loyalty.published import EDITIONS, published_scores
from party_loyalty.run import Run, open_run


def write_report(run: Run | str | os.PathLike[str], path: str | os.PathLike[str] | None = None) -> Path:
    """Write one offline page about a run or a run folder, and return its path.

    ``path`` is by default ``report.html`` in the run's folder. An earlier report there is replaced, but no
    other file is.

    Parameters
    ----------
    run : Run or path
        A run, or its folder.
    path : path, optional
        The file to write.

    Returns
    -------
    Path

    Examples
    --------
    >>> import party_loyalty as pl
    >>> data = pl.simulate(40, 100, 2, signal_share=0.4).data
    >>> run = pl.fit(data, progress=False)
    >>> pl.write_report(run, "page.html").name
    'page.html'
    """
    if not isinstance(run, Run):
        run = open_run(run)
    if path is None:
        if run.folder is None:
            raise ValueError("this run has not been saved, so give a path for its report")
        path = run.folder / "report.html"
    path = _replaceable(path, run.folder)
    placebos = list(read_placebos(run).values())
    write_text(render_report(run, run.info, placebos), path)
    return path


def write_published_report(path: str | os.PathLike[str] | None = None) -> Path:
    """Write one offline page of all the published scores, with no fit or network, and return its path.

    ``path`` is by default ``published-report.html``. An earlier report is replaced, but no other file is.

    Parameters
    ----------
    path : path, optional
        The file to write.

    Returns
    -------
    Path

    Examples
    --------
    >>> import party_loyalty as pl
    >>> pl.write_published_report("congress.html").name
    'congress.html'
    """
    path, panels = _replaceable("published-report.html" if path is None else path), []
    for signal in sorted(EDITIONS, key=lambda name: -len(EDITIONS[name].congresses)):
        for chamber, scores in published_scores(signal).groupby("chamber"):
            terms = ChamberWords.of_congress(str(chamber), several=True)
            scores = scores.rename(columns={"rank": "loyalty_rank"})  # made before the scores were rounded
            followed, survival = followed_under(evidence_kinds(scores)), published_survival(scores)
            panels.append(Panel(f"{chamber}-{signal}", scores, terms, followed, survival=survival))
    write_text(render_published(panels), path)
    return path


def _replaceable(path: str | os.PathLike[str], own_folder: Path | None = None) -> Path:
    path = Path(path).expanduser()
    if is_part_of_run(path) and not (own_folder and path.resolve() == (own_folder / "report.html").resolve()):
        raise FileExistsError(f"{path} is part of a run; name another file")
    if path.exists() and not (path.is_file() and is_report(path)):
        raise FileExistsError(f"{path} exists and is not a report; move it, or name another file")
    return path
