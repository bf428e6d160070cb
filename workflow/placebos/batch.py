"""Run a placebo test, or go on with one."""

import hashlib
import os
import sys
import tempfile
import warnings
from collections.abc import Generator
from contextlib import ExitStack, closing
from dataclasses import asdict, dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr
from tqdm import tqdm

from party_loyalty import analysis
from party_loyalty.analysis.placebo.designs import Lottery, make_lottery
from party_loyalty.analysis.placebo.experiment import REAL, Experiment, Replicate, fit_standard
from party_loyalty.analysis.placebo.results import Placebo, tabulate
from party_loyalty.analysis.placebo.statistics import Measured, NamedGroup, measure, measure_names
from party_loyalty.analysis.scores.logit import Group, group_logit, group_members
from party_loyalty.analysis.scores.members import scored_seats
from party_loyalty.placebos.cluster import connect, run_replicates
from party_loyalty.placebos.folder import BatchFolder
from party_loyalty.reporting import write_report
from party_loyalty.run import Run, open_run

REPLICATES = 200
_UNUSED_TEXT = ["date", "bill", "question", "description"]


def placebo(
    run: Run | str | os.PathLike[str],
    replicates: int = REPLICATES,
    *,
    design: str = "uniform",
    full: bool = False,
    group: Group | None = None,
    among: Group | None = None,
    seed: int = 0,
    scheduler: str | None = None,
    cores: int | None = None,
    overwrite: bool = False,
    progress: bool = True,
) -> Placebo:
    """Refit a run to ``replicates`` sets of random speeches, and compare the real speeches with them.

    ``design`` is ``"uniform"`` or ``"matched"``. ``full`` makes complete refits in place of the shortcut.
    ``group`` adds the AIC with which loyalty predicts these members, ``among`` all their party or only those
    given. The fits run on ``cores`` local processes, or on the Dask cluster whose address is ``scheduler``.

    A saved run keeps each replicate in ``placebo/DESIGN``, and a later call fits only those that are missing.
    The results cover all that are there. A batch with another seed or method is replaced only with
    ``overwrite``. The tables, the figures and the run's report are written at the end.
    """
    for name, value, least in [("replicates", replicates, 1), ("seed", seed, 0), ("cores", cores, 1)]:
        if value is not None and not (isinstance(value, int | np.integer) and value >= least):
            raise ValueError(f"{name} must be a whole number of at least {least}, not {value}")
    if scheduler is not None and cores is not None:
        raise ValueError("cores counts local processes, so it does not apply with a scheduler")
    run = run if isinstance(run, Run) else open_run(run)
    if "delta" not in run.estimates:
        raise ValueError("this run has no loyalty to test: it has prior 'none', or no positions")
    seats, lottery = scored_seats(run), make_lottery(run.data, design)
    named = _named_group(group, among, seats)

    with ExitStack() as stack:
        folder = BatchFolder(run.folder or Path(stack.enter_context(tempfile.TemporaryDirectory())), design)
        batch = _Batch(run, folder, lottery, int(seed), bool(full), progress)
        stack.enter_context(folder.claim(batch.settings(), overwrite=overwrite))
        named = folder.group(named)
        measured, failed = batch.complete(replicates, seats, named, scheduler, cores)
        if REAL not in measured or len(measured) < 2:
            number, cause = min(failed.items())
            raise ChildProcessError(
                f"{len(failed)} fits failed, leaving no test; replicate {number}: {cause}"
            )
        label = named.name if named else None
        result = Placebo(design, batch.full, batch.seed, label, **tabulate(measured, seats), failed=failed)
        if run.folder:
            folder.write_results(result)
            _write_figures(run, result, folder.path)
            write_report(run)
    if failed:
        warnings.warn(f"replicates {list(failed)} failed and count against the real speeches", stacklevel=2)
    return result


@dataclass(frozen=True)
class _Batch:
    run: Run
    folder: BatchFolder
    lottery: Lottery
    seed: int
    full: bool
    progress: bool

    def settings(self) -> dict[str, Any]:
        """All that the replicates depend on."""
        data, digest = self.run.data, hashlib.sha256()
        for array in (data["vote"].values, data["signal"].values, self.lottery.direction):
            digest.update(array.astype(np.int8).tobytes())
        labels = ["rollcall_congress", "seat_legislator", "seat_congress", "seat_party"]
        digest.update(
            repr([self.lottery.stratum.tolist(), *(data[n].values.tolist() for n in labels)]).encode()
        )
        return {
            "seed": self.seed,
            "method": "full" if self.full else "shortcut",
            "prior": asdict(self.run.prior),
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
            self.folder.log(measure_names(group)) as log,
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

    def _fit(
        self, numbers: list[int], done: int, scheduler: str | None, cores: int | None
    ) -> Generator[tuple[int, Replicate | str], None, None]:
        if not numbers:
            return
        data, prior = self.run.data.drop_vars(_UNUSED_TEXT, errors="ignore"), self.run.prior

        def prepare() -> xr.Dataset:
            self._say("Fitting the standard model, from which every fit starts")
            return fit_standard(data, prior, self.seed)

        with connect(scheduler, cores, len(numbers)) as client:
            standard = self.folder.standard(prepare)
            if not client.nthreads():
                self._say(f"Waiting for workers to join {scheduler}")
            experiment = Experiment(data, prior, self.lottery, standard, self.seed, self.full)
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
