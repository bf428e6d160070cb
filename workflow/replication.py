"""Rebuild the paper from roll calls and leaders' positions, and judge its claims."""

import os
import sys
import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import pandas as pd
import xarray as xr

from party_loyalty import analysis
from party_loyalty.alternatives import FOLDER as ALTERNATIVES
from party_loyalty.alternatives import Alternatives
from party_loyalty.analysis.naming import LEADERS, followed
from party_loyalty.analysis.replication.claims import GROUPS, UNTESTABLE, Evidence, judge_claims
from party_loyalty.analysis.replication.exhibits import (
    FIRST_CONGRESS,
    LAST_CONGRESS,
    gather_evidence,
    write_exhibits,
)
from party_loyalty.analysis.replication.ideology_ranks import has_members, ideology_ranks
from party_loyalty.analysis.replication.speech_gains import speech_gains
from party_loyalty.data_prep import DataError, Filters, load_voteview, read_positions
from party_loyalty.data_prep.congresses import Congresses, parse_congresses
from party_loyalty.data_prep.files.tables import Source
from party_loyalty.data_prep.files.writing import write_csv
from party_loyalty.fitting import fit
from party_loyalty.folders.replacing import check_destination
from party_loyalty.models import Prior
from party_loyalty.placebos.batch import MAX_REPLICATES, REPLICATES, placebo
from party_loyalty.run import Run, open_run

_LOYALTY_PRIORS = ("random-walk", "independent")
_PRIORS = (*_LOYALTY_PRIORS, "none")
# What the scores depend on. A stored fit with the same values is reused, wherever its files came from.
_INPUTS = [
    "vote",
    "signal",
    "evidence",
    "rollnumber",
    "seat_legislator",
    "seat_congress",
    "seat_party",
    "is_leader",
]


@dataclass(frozen=True)
class Replication:
    """``runs`` maps each prior to its fit. ``claims`` is the content of ``claims.csv``."""

    folder: Path
    runs: dict[str, Run]
    claims: pd.DataFrame
    alternatives: Alternatives

    @property
    def converged(self) -> bool:
        return all(run.converged for run in self.runs.values()) and self.alternatives.converged

    def summary(self) -> str:
        """Each claim with the paper's figure, and ours and a verdict under each prior."""
        lines = []
        for claim, rows in self.claims.groupby("claim", sort=False):
            lines += [claim, f"    {'paper':<12} {'':<17} {rows['paper'].iloc[0]}"]
            lines += [f"    {row.prior:<12} {row.verdict:<17} {row.ours}" for row in rows.itertuples()]
        lines += ["", self.alternatives.summary(), "", positions_note(self.runs["random-walk"].data)]
        if unconverged := [prior for prior, run in self.runs.items() if not run.converged]:
            lines.append(f"NOT CONVERGED: {', '.join(unconverged)}. Try another --seed, with --overwrite.")
        return "\n".join(lines)


def replicate(
    out: str | os.PathLike[str],
    *,
    data_dir: str | os.PathLike[str] | None = None,
    positions: Source | Sequence[Source] = "builtin",
    congresses: Congresses | None = None,
    replicates: int = REPLICATES,
    seed: int = 0,
    cores: int | None = None,
    overwrite: bool = False,
    progress: bool = True,
) -> Replication:
    """Fit the House under all three priors, and write the paper's tables and figures and a table of claims.

    It ends with the tables of ``replicate_alternatives``, by default for the later Houses too.

    Parameters
    ----------
    out : path
        The folder to write. Fits and replicates in it are reused.
    data_dir : path, optional
        Voteview's files, in one folder or in ``votes/``, ``members/`` and ``rollcalls/``. By default they are
        downloaded into the user's cache.
    positions : path or str
        As in ``load_voteview``.
    congresses : str or iterable of int, optional
        Must end with the 113th, since the rebellions of 2015 are predicted from earlier votes. By default
        from the first, from the 101st on, that has positions.
    replicates : int
        The size of each matched placebo test; 0 skips them, and Figure 5.
    seed : int
        Of the random numbers.
    cores : int, optional
        How many to use; by default all.
    overwrite : bool
        Replace fits of other data or another seed.
    progress : bool
        Show progress on standard error.

    Returns
    -------
    Replication

    Examples
    --------
    >>> import party_loyalty as pl
    >>> print(pl.replicate("paper").summary())  # doctest: +SKIP
    """
    announce = partial(_announce, progress)
    _check_replicates(replicates)
    folder = _check_folder(out)
    data = load_voteview(_congresses(congresses, positions), data_dir=data_dir, positions=positions)
    if not data["signal"].values[data["rollcall_congress"].values == LAST_CONGRESS].any(axis=0).sum() >= 2:
        raise ValueError(f"the positions must cover both parties in Congress {LAST_CONGRESS}")
    _check_followed(data)
    # Only the roster is used, so that those who had left by 2015 do not count as loyal.
    following = load_voteview(
        LAST_CONGRESS + 1, data_dir=data_dir, positions=[], filters=Filters(min_votes=0)
    )
    returning = following["legislator"].values.tolist()

    runs = _fits(folder / "fits", data, seed, cores, overwrite, progress, announce)
    placebos = {}
    for prior in _LOYALTY_PRIORS if replicates else ():
        announce(f"Running the matched placebo test under the {prior} prior")
        placebos[prior] = placebo(
            runs[prior],
            replicates,
            design="matched",
            group=GROUPS["Freedom Caucus"],
            among=returning,
            seed=seed,
            cores=cores,
            overwrite=overwrite,
            progress=progress,
        )
    announce("Computing the rival measures")
    calls = analysis.minozzi_volden(data)
    claims = []
    for prior in _LOYALTY_PRIORS:
        announce(f"Making the tables and figures under the {prior} prior")
        evidence = gather_evidence(runs[prior], runs["none"], calls, returning, placebos.get(prior))
        place = folder if prior == _LOYALTY_PRIORS[0] else folder / prior
        write_exhibits(evidence, returning, place, note=positions_note(data))
        claims.append(_judged(evidence, runs["none"]))
    announce("Checking predictions and sensitivity")
    _write_checks(runs["random-walk"], folder / "checks", seed)

    table = pd.concat(claims).sort_index(kind="stable").reset_index(drop=True)
    write_csv(table, folder / "claims.csv")
    alternatives = replicate_alternatives(
        folder,
        data_dir=data_dir,
        positions=positions,
        congresses=None if congresses is None else data["congress"].values.tolist(),
        replicates=replicates,
        seed=seed,
        progress=progress,
    )
    return Replication(folder, runs, table, alternatives)


def replicate_alternatives(
    out: str | os.PathLike[str],
    *,
    data_dir: str | os.PathLike[str] | None = None,
    positions: Source | Sequence[Source] = "builtin",
    congresses: Congresses | None = None,
    replicates: int = REPLICATES,
    seed: int = 0,
    progress: bool = True,
) -> Alternatives:
    """The part of ``replicate`` that sets the paper's model beside two dimensions and the party line.

    It writes two tables into ``out/alternatives``, from posterior modes. ``speech_gains`` has what the
    speeches add to both, against matched placebos. ``ideology_ranks`` has where Amash, Massie and
    Ocasio-Cortez fall within their parties under each model.

    Parameters
    ----------
    out : path
        A new folder, or that of a replication.
    data_dir : path, optional
        As in ``replicate``.
    positions : path or str
        As in ``load_voteview``.
    congresses : str or iterable of int, optional
        By default all that have positions, from the 101st on. One of those that cannot be read is then left
        out, with a warning.
    replicates : int
        Placebos for each House; 0 skips ``speech_gains``.
    seed : int
        Of the random numbers.
    progress : bool
        Show progress on standard error.

    Returns
    -------
    Alternatives
        With those two tables, ``converged`` and ``summary()``.

    Examples
    --------
    >>> import party_loyalty as pl
    >>> print(pl.replicate_alternatives("paper", congresses=113).summary())  # doctest: +SKIP
    """
    _check_replicates(replicates)
    if seed < 0:
        raise ValueError(f"seed must be at least 0, not {seed}")
    folder, notes = _check_folder(out), set()
    numbers = _with_positions(positions) if congresses is None else parse_congresses(congresses)

    read = partial(load_voteview, data_dir=data_dir, positions=positions)
    gains, with_members = [], []
    for number in numbers:
        try:
            house = read(number)
        except DataError as error:
            if congresses is not None:
                raise
            warnings.warn(f"Congress {number} is left out of the alternatives: {error}", stacklevel=2)
            continue
        if not house["signal"].values.any():
            continue
        _check_followed(house)
        notes.add(positions_note(house))
        if has_members(house):
            with_members.append(number)
        if replicates:
            _announce(progress, f"Testing what the speeches add in Congress {number}")
            gains.append(speech_gains(house, replicates, seed))
    if not notes:
        raise ValueError("no House with leaders' positions was read")
    _announce(progress, "Ranking the dissenters under each model")
    ranks = ideology_ranks(read(with_members)) if with_members else pd.DataFrame()
    alternatives = Alternatives(pd.DataFrame(gains), ranks)
    alternatives.write(folder / ALTERNATIVES, " ".join(sorted(notes)))
    return alternatives


def _announce(progress: bool, step: str) -> None:
    if progress:
        print(step, file=sys.stderr)


def _check_replicates(replicates: int) -> None:
    if not 0 <= replicates <= MAX_REPLICATES:
        raise ValueError(f"replicates must be at least 0 and at most {MAX_REPLICATES:,}, not {replicates}")


def _check_followed(data: xr.Dataset) -> None:
    if followed(data) != LEADERS:
        raise ValueError(f"the paper's claims are about the leaders' positions, not {followed(data)}")


def positions_note(data: xr.Dataset) -> str:
    if set(data["evidence"].values.ravel()).isdisjoint({"speech_explicit", "speech_implied", "speaking_day"}):
        return "The leaders' positions were supplied by the user."
    return (
        "The leaders' positions are, or include, a model-labelled reconstruction, not the paper's own data."
    )


def _check_folder(out: str | os.PathLike[str]) -> Path:
    folder = Path(out).expanduser().resolve()
    if not folder.exists() or any((folder / "fits" / prior / "run.json").is_file() for prior in _PRIORS):
        return folder
    # Tables and figures are replaced without asking, and a manuscript's own folder has files of those names.
    if folder.is_file() or any(path.name not in ("fits", ALTERNATIVES) for path in folder.iterdir()):
        raise FileExistsError(f"{folder} exists and holds no earlier replication; name a new folder")
    return folder


def _with_positions(positions: Source | Sequence[Source]) -> list[int]:
    """The Congresses that these tables cover, from the paper's first on."""
    sources = [positions] if isinstance(positions, str | os.PathLike | pd.DataFrame) else positions
    tables = [read_positions(source) for source in sources]
    if not tables or not all("congress" in table and len(table) for table in tables):
        raise ValueError("each table of positions needs rows, and a column 'congress'")
    return sorted(
        {int(number) for table in tables for number in table["congress"] if number >= FIRST_CONGRESS}
    )


def _congresses(congresses: Congresses | None, positions: Source | Sequence[Source]) -> list[int]:
    if congresses is None:
        congresses = range(min([*_with_positions(positions), LAST_CONGRESS]), LAST_CONGRESS + 1)
    numbers = parse_congresses(congresses)
    if numbers[-1] != LAST_CONGRESS:
        raise ValueError(f"the last Congress must be {LAST_CONGRESS}, the one before the rebellions of 2015")
    return numbers


def _fits(
    folder: Path,
    data: xr.Dataset,
    seed: int,
    cores: int | None,
    overwrite: bool,
    progress: bool,
    announce: Callable[[str], None],
) -> dict[str, Run]:
    # Every stored fit is looked at first, so that no sampling is wasted on a folder that will be refused.
    stored = {prior: _reusable(folder / prior, data, prior, seed, overwrite) for prior in _PRIORS}
    runs = {}
    for prior, run in stored.items():
        announce(f"{'Reusing the fit' if run else 'Fitting'} under prior {prior}")
        run = run or fit(data, prior, seed=seed, cores=cores, progress=progress).save(
            folder / prior, overwrite=overwrite
        )
        runs[prior] = run
    return runs


def _reusable(folder: Path, data: xr.Dataset, prior: str, seed: int, overwrite: bool) -> Run | None:
    if (folder / "run.json").is_file():
        run = open_run(folder)
        same_options = run.prior == Prior(prior) and run.method != "mode" and run.info["seed"] == seed
        if same_options and run.data[_INPUTS].equals(data[_INPUTS]) and (run.converged or not overwrite):
            return run
        if not overwrite:
            raise FileExistsError(
                f"{folder} is a fit of other data or options; name a new folder, or pass --overwrite"
            )
    check_destination(folder, overwrite=overwrite)
    return None


def _judged(evidence: Evidence, standard: Run) -> pd.DataFrame:
    claims = judge_claims(evidence).assign(prior=evidence.run.prior.kind)
    if not (evidence.run.converged and standard.converged):
        claims = claims.assign(verdict=UNTESTABLE, ours=claims["ours"] + " (a fit has not converged)")
    return claims[["claim", "paper", "prior", "ours", "verdict", "rule"]]


def _write_checks(run: Run, folder: Path, seed: int) -> None:
    defections = analysis.defection_check(run, seed=seed)
    write_csv(defections.members, folder / "defections_by_member.csv")
    write_csv(defections.rollcalls, folder / "defections_by_rollcall.csv")
    for name, table, caption in [
        ("defections", defections.summary(), "Defections, observed and simulated from the posterior"),
        ("holdout", analysis.holdout_scores(run.data, seed=seed), "Held-out votes, predicted from the mode"),
        ("sensitivity", analysis.sensitivity(run), "Sensitivity of the scores at the mode"),
    ]:
        analysis.save_table(table, folder / name, caption=caption, note=positions_note(run.data))
