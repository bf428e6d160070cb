"""Run a placebo test, or go on with one."""

import hashlib
import json
import os
import sys
import tempfile
import warnings
from collections.abc import Callable, Generator
from contextlib import ExitStack, closing
from dataclasses import dataclass
from functools import cached_property
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr
from tqdm import tqdm

from party_loyalty import analysis
from party_loyalty.analysis.placebo.designs import DESIGNS, Lottery, default_design, make_lottery
from party_loyalty.analysis.placebo.experiment import (
    REAL,
    Experiment,
    Replicate,
    fit_baseline,
    fit_standard,
    kept_principals,
)
from party_loyalty.analysis.placebo.reliability import drift_doubts, error_doubts, shortcut_errors
from party_loyalty.analysis.placebo.results import UNCONVERGED_RUN, Placebo, tabulate
from party_loyalty.analysis.placebo.statistics import Measured, NamedGroup, measure, measure_names
from party_loyalty.analysis.scores.logit import Group, group_logit, group_members
from party_loyalty.analysis.scores.members import scored_seats
from party_loyalty.folders.formats import data_digest
from party_loyalty.models.effects import DRIFT_DIM
from party_loyalty.models.posterior.predictor import dimension_ends
from party_loyalty.models.priors.settings import Prior
from party_loyalty.models.sampling import read_model
from party_loyalty.placebos.cluster import connect, run_replicates
from party_loyalty.placebos.folder import BatchFolder
from party_loyalty.reporting import write_report
from party_loyalty.run import Run, open_run

REPLICATES = 200
MAX_REPLICATES = 100_000
_UNUSED_TEXT = ["date", "bill", "question", "description"]


def placebo(
    run: Run | str | os.PathLike[str],
    replicates: int = REPLICATES,
    *,
    design: str | None = None,
    full: bool = False,
    model: Callable[[xr.Dataset], Any] | None = None,
    group: Group | None = None,
    among: Group | None = None,
    seed: int = 0,
    scheduler: str | None = None,
    cores: int | None = None,
    overwrite: bool = False,
    progress: bool = True,
) -> Placebo:
    """Refit a run to random speeches or votes, and compare the real fit with them.

    Every refit has the run's dimensions, drift, principals and covariates. The test is of the first
    principal: the others keep their signals, and their pull on simulated votes.

    If the run did not converge or the shortcut fails its check, the result has no verdict, and a
    ``ConvergenceWarning`` says why. A saved run keeps each replicate in ``placebo/DESIGN``, and a later call
    fits only those that are missing. The results cover all that are there. The tables, the figures and the
    run's report are written at the end.

    Parameters
    ----------
    run : Run or path
        A run, or its folder.
    replicates : int
        The number of placebos. No p-value is under ``1 / (replicates + 1)``.
    design : {"uniform", "matched", "simulated"}, optional
        By default the first, but the last for a party line.
    full : bool
        Make complete refits in place of quick ones.
    model : callable, optional
        For a run of your own model, the function that builds it from a Dataset. Refits are then full.
    group : list, DataFrame, path or str, optional
        Adds the AIC with which loyalty predicts these members.
    among : list, DataFrame, path or str, optional
        Compare only with these legislators, such as those re-elected.
    seed : int
        Of the random numbers.
    scheduler : str, optional
        The address of a Dask cluster to run on.
    cores : int, optional
        Otherwise, the number of local processes.
    overwrite : bool
        Replace a batch that has another seed or method.
    progress : bool
        Show progress on standard error.

    Returns
    -------
    Placebo

    Examples
    --------
    >>> import party_loyalty as pl
    >>> data = pl.simulate(40, 100, 2, signal_share=0.4).data
    >>> run = pl.fit(data, progress=False)
    >>> batch = pl.placebo(run, 3, cores=1, progress=False)
    >>> len(batch.replicates)
    3
    """
    for name, value, least in [("replicates", replicates, 1), ("seed", seed, 0), ("cores", cores, 1)]:
        if value is not None and not (isinstance(value, int | np.integer) and value >= least):
            raise ValueError(f"{name} must be a whole number of at least {least}, not {value}")
    if replicates > MAX_REPLICATES:
        raise ValueError(f"replicates must be at most {MAX_REPLICATES:,}, not {replicates:,}")
    if scheduler is not None and cores is not None:
        raise ValueError("cores counts local processes, so it does not apply with a scheduler")
    run = run if isinstance(run, Run) else open_run(run)
    if "delta" not in run.estimates:
        raise ValueError(
            "this run has no loyalty to test: it has prior 'none', or no positions of its first principal"
        )
    _check_model(run, model)
    design = default_design(run.data) if design is None else design
    seats, lottery = scored_seats(run), make_lottery(run.data, design)
    named = _named_group(group, among, seats)

    with ExitStack() as stack:
        folder = BatchFolder(run.folder or Path(stack.enter_context(tempfile.TemporaryDirectory())), design)
        batch = _Batch(run, folder, design, lottery, int(seed), bool(full or model), progress, model)
        stack.enter_context(folder.claim(batch.settings(), overwrite=overwrite))
        named = folder.group(named)
        measured, failed = batch.complete(replicates, seats, named, scheduler, cores)
        if REAL not in measured or len(measured) < 2:
            number, cause = min(failed.items())
            raise ChildProcessError(
                f"{len(failed)} fits failed, leaving no test; replicate {number}: {cause}"
            )
        result = Placebo(
            design,
            batch.full,
            batch.seed,
            named.name if named else None,
            **tabulate(measured, seats, design),
            failed=failed,
            doubts=batch.doubts(measured),
            redirected=measured[REAL].redirected,
            kept=kept_principals(run.data),
        )
        if run.folder:
            folder.write_results(result)
            _write_figures(run, result, folder.path)
            write_report(run)
    if failed:
        warnings.warn(f"replicates {list(failed)} failed and count against the real fit", stacklevel=2)
    result.warn_if_withheld()
    return result


@dataclass(frozen=True)
class _Batch:
    run: Run
    folder: BatchFolder
    design: str
    lottery: Lottery
    seed: int
    full: bool
    progress: bool
    model: Callable[[xr.Dataset], Any] | None

    def settings(self) -> dict[str, Any]:
        """All that the replicates depend on."""
        digest = hashlib.sha256(data_digest(self.run.data).encode())
        for value in vars(self.lottery).values():
            digest.update(np.asarray(value, np.int64).tobytes())
        return {
            "seed": self.seed,
            "method": "full" if self.full else DESIGNS[self.design].quick_method,
            "prior": self.run.own_model or json.loads(self.run.posterior.attrs["prior"]),
            "data": digest.hexdigest()[:16],
            "version": version("party-loyalty"),
        }

    def complete(
        self,
        replicates: int,
        seats: pd.DataFrame,
        group: NamedGroup | None,
        scheduler: str | None,
        cores: int | None,
    ) -> tuple[dict[int, Measured], dict[int, str]]:
        """Every saved fit, with those that were missing, and the causes of any failures."""
        signal = self.run.data["signal"].values
        measured = {number: measure(fit, seats, signal, group) for number, fit in self.folder.saved()}
        failed = {}
        # Gaps are always filled, or asking for fewer would drop the replicates that failed.
        missing = [number for number in range(max([replicates, *measured]) + 1) if number not in measured]
        with (
            self.folder.log(measure_names(self.design, group)) as log,
            closing(self._fit(missing, len(measured), scheduler, cores)) as fits,
        ):
            for number, known in measured.items():
                log(number, known.statistics)
            for number, outcome in fits:
                if isinstance(outcome, str):
                    failed[number] = outcome
                    self._say(f"Replicate {number} failed: {outcome}")
                    continue
                self.folder.save(number, outcome)
                measured[number] = measure(outcome, seats, signal, group)
                log(number, measured[number].statistics)
        return measured, dict(sorted(failed.items()))

    def doubts(self, measured: dict[int, Measured]) -> list[str]:
        """Any reasons to withhold the verdict."""
        drifts = [measured[number].drift for number in sorted(measured)]
        return self._early_doubts() + (drift_doubts(drifts) if self._takes_shortcut else [])

    def _early_doubts(self) -> list[str]:
        if not self.run.converged:
            return [UNCONVERGED_RUN]
        if not self._takes_shortcut or self.run.method == "mode":  # a mode has no draws to compare with
            return []
        errors = self.folder.check(lambda: shortcut_errors(self._experiment.refit(self.run.data), self.run))
        return error_doubts(errors)

    @property
    def _takes_shortcut(self) -> bool:
        return self.lottery.keeps_votes and not self.full

    @cached_property
    def _experiment(self) -> Experiment:
        data, prior = self.run.data.drop_vars(_UNUSED_TEXT, errors="ignore"), self.run.prior
        if self.model:  # which may read any variable, and is measured against the built-in one of its shape
            found = self.run.estimates
            data = self.run.data
            prior = Prior(dimensions=len(dimension_ends(found)), drift=DRIFT_DIM in found.dims)

        def prepare() -> xr.Dataset:
            self._say("Fitting the standard model, on which every placebo rests")
            return fit_standard(data, prior, self.seed, self.lottery)

        standard, baseline = self.folder.estimates("standard", prepare), None
        if self.lottery.keeps_votes and kept_principals(data):
            baseline = self.folder.estimates("baseline", lambda: fit_baseline(data, prior, self.seed))
        return Experiment(data, prior, self.lottery, standard, self.seed, self.full, self.model, baseline)

    def _fit(
        self, numbers: list[int], done: int, scheduler: str | None, cores: int | None
    ) -> Generator[tuple[int, Replicate | str]]:
        if not numbers:
            return
        with connect(scheduler, cores, len(numbers)) as client:
            experiment = self._experiment
            for doubt in self._early_doubts():  # before the hours that a batch may take
                self._say(f"There will be no verdict: {doubt}")
            if not client.nthreads():
                self._say(f"Waiting for workers to join {scheduler}")
            with closing(run_replicates(client, experiment, numbers)) as outcomes:
                yield from tqdm(
                    outcomes,
                    "Real and placebo fits",
                    done + len(numbers),
                    initial=done,
                    unit="fit",
                    smoothing=0.05,
                    disable=not self.progress,
                )

    def _say(self, news: str) -> None:
        if self.progress:
            tqdm.write(news, sys.stderr)


def _check_model(run: Run, model: Any) -> None:
    if not run.own_model:
        if model is not None:
            raise ValueError("this run is of the built-in model; make one with fit(data, model=model) first")
    elif not callable(model) or hasattr(model, "free_RVs"):
        raise ValueError(
            "this run is of your own model, which each placebo must build anew: call "
            "placebo(run, model=build) in Python, where build(data) returns the model"
        )
    elif read_model(run.data, model).fingerprint != run.own_model:
        raise ValueError("model(data) is not the model that this run was fitted with")


def _named_group(group: Group | None, among: Group | None, seats: pd.DataFrame) -> NamedGroup | None:
    if group is None:
        if among is not None:
            raise ValueError("among needs a group")
        return None
    name = Path(group).stem if isinstance(group, str | os.PathLike) else "the group"
    others = None if among is None else group_members(among).tolist()
    named = NamedGroup(name, group_members(group).tolist(), others)
    group_logit(seats, named.members, among=others)  # a group that cannot be tested is refused before any fit
    return named


def _write_figures(run: Run, result: Placebo, folder: Path) -> None:
    analysis.save_figure(analysis.plot_placebo_tests(result), folder / "tests")
    analysis.save_figure(analysis.plot_placebo_seats(result), folder / "seats")
    if run.method != "mode":  # Figure 5 needs draws
        analysis.save_figure(
            analysis.plot_party_averages(run, result.placebo_averages), folder / "party_averages"
        )
