"""A fit with its record, and the folder that holds them."""

import json
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import pandas as pd

from party_loyalty.analysis.checks.loo import leave_one_out
from party_loyalty.analysis.report import render_report
from party_loyalty.analysis.scores.fit import Fit
from party_loyalty.analysis.scores.survival import COLUMNS, survival_table
from party_loyalty.data_prep.files.writing import write_csv, write_netcdf, write_text
from party_loyalty.folders.contents import COEFFICIENTS
from party_loyalty.folders.formats import current_info, read_run, run_folder
from party_loyalty.folders.replacing import check_destination, new_run
from party_loyalty.models.posterior.names import with_keys
from party_loyalty.summary import summarise


@dataclass(eq=False, repr=False)
class Run(Fit):
    """A fitted model, from ``fit`` or ``open_run``.

    Its tables are ``scores``, by seat, ``rollcalls``, the covariates' ``coefficients``, the steps of any
    ``drift``, and ``survival``. A seat's ``loyalty`` is the posterior mean of ``100 * Phi(delta)``, where
    ``delta`` is its pull less the mean of its party in that term.

    Attributes
    ----------
    data : Dataset
        Votes and signals, from ``load_voteview``, ``load_votes`` or ``simulate``.
    posterior : DataTree
        The draws, labelled by name for ArviZ. ``draws`` has them by key, and ``estimates`` their means.
    info : dict
        The content of ``run.json``.
    folder : Path or None
        Where the run was saved or opened.

    Examples
    --------
    >>> import party_loyalty as pl
    >>> data = pl.simulate(40, 100, 2, signal_share=0.4).data
    >>> run = pl.fit(data, progress=False)
    >>> rebels = run.scores.query("verdict == 'rebel'")
    >>> run.save("my-run").converged
    True
    """

    info: dict[str, Any]
    folder: Path | None = None

    @property
    def survival(self) -> pd.DataFrame | None:
        """The result of ``check_survival`` as ``info`` records it, or None. Nothing is fitted here."""
        if (rows := self.info.get("survival")) is None:
            return None
        self.warn_if_unconverged()
        return pd.DataFrame(rows, columns=COLUMNS).astype({"correlation": float, "spread": float})

    def check_survival(self) -> pd.DataFrame:
        """Fit a mode with one more dimension, and record how the scores fare. A sampled ``fit`` has done so.

        A row per principal, Congress and party has the members ``scored``, the ``correlation`` of their two
        deltas, the share of their sd that remains (``spread``), and the ``verdicts`` and
        ``surviving_verdicts``. They "mostly survive" with a correlation of 0.7 and a spread of 0.5, or more.

        Returns
        -------
        DataFrame

        Examples
        --------
        >>> import party_loyalty as pl
        >>> data = pl.simulate(40, 100, 2, signal_share=0.4).data
        >>> run = pl.fit(data, method="mode", progress=False)
        >>> run.survival is None, len(run.check_survival())
        (True, 4)
        """
        table = survival_table(self).round(4)
        self.info = self.info | {"survival": json.loads(table.to_json(orient="records"))}
        return table

    def summary(self) -> str:
        """The biggest rebels and loyalists, the diagnostics, and what the scores and positions rest on.

        Returns
        -------
        str

        Examples
        --------
        >>> import party_loyalty as pl
        >>> data = pl.simulate(40, 100, 2, signal_share=0.4).data
        >>> run = pl.fit(data, progress=False)
        >>> "Converged" in run.summary()
        True
        """
        return summarise(self)

    def loo(self) -> Any:
        """Leave-one-out cross-validation, to compare runs on the same votes with ``arviz.compare``.

        ``elpd = sum_i log p(vote_i | all other votes)``, by Pareto-smoothed importance sampling. No signal
        knows the vote that is left out: a party line is derived without it, and leaders' votes are not
        scored.

        Returns
        -------
        arviz.ELPDData
            With ``elpd_i`` and ``pareto_k`` for each vote, in order of roll call and legislator.

        Examples
        --------
        >>> import arviz as az
        >>> import party_loyalty as pl
        >>> data = pl.simulate(40, 100, 2, signal_share=0.4).data
        >>> run = pl.fit(data, progress=False)
        >>> standard = pl.fit(data, "none", progress=False)
        >>> az.compare({"loyalty": run.loo(), "standard": standard.loo()}).index[0]
        'loyalty'
        """
        return leave_one_out(self)

    def save(self, folder: str | os.PathLike[str], *, overwrite: bool = False) -> Self:
        """Write the run folder, whole or not at all.

        Parameters
        ----------
        folder : path
            A new or empty folder.
        overwrite : bool
            Replace an earlier run there, with its placebo batches.

        Returns
        -------
        Run

        Examples
        --------
        >>> import party_loyalty as pl
        >>> data = pl.simulate(40, 100, 2, signal_share=0.4).data
        >>> run = pl.fit(data, progress=False)
        >>> run.save("my-run").folder.name
        'my-run'
        """
        folder = check_destination(folder, overwrite=overwrite)
        info = current_info(self.data, self.posterior, self.info)
        info["coefficients"] = COEFFICIENTS if len(self.coefficients) else None
        with new_run(folder, overwrite=overwrite) as scratch:
            write_csv(self.scores, scratch / "scores.csv", float_format="%.6g")
            write_csv(self.rollcalls, scratch / "rollcalls.csv", float_format="%.6g")
            if info["coefficients"]:
                write_csv(self.coefficients, scratch / COEFFICIENTS, float_format="%.6g")
            write_netcdf(with_keys(self.posterior), scratch / "posterior.nc")
            write_netcdf(self.data, scratch / "data.nc")
            write_text(render_report(self, info), scratch / "report.html")
            write_text(json.dumps(info, indent=2) + "\n", scratch / "run.json")
        self.info, self.folder = info, folder
        return self


def open_run(folder: str | os.PathLike[str]) -> Run:
    """Read a run folder, of this release or an earlier one, into memory.

    Parameters
    ----------
    folder : path
        What ``Run.save`` or the command ``fit`` wrote.

    Returns
    -------
    Run

    Examples
    --------
    >>> import party_loyalty as pl
    >>> data = pl.simulate(40, 100, 2, signal_share=0.4).data
    >>> run = pl.fit(data, progress=False)
    >>> saved = run.save("my-run")
    >>> pl.open_run("my-run").scores.equals(run.scores)
    True
    """
    folder = run_folder(folder, ("run.json", "data.nc", "posterior.nc"))
    run = Run(*read_run(folder), folder)
    run.warn_if_unconverged()
    return run
