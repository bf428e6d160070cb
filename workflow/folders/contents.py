"""Tell the files that party-loyalty wrote from a user's own. Nothing else is ever deleted."""

import json
import re
from pathlib import Path

from party_loyalty.analysis.placebo.designs import DESIGNS
from party_loyalty.analysis.report import is_report

RUN_FILES = ("scores.csv", "rollcalls.csv", "report.html", "data.nc", "posterior.nc", "run.json")
COEFFICIENTS = "coefficients.csv"
_BATCH_FILES = [
    *(f"{name}.csv" for name in ("replicates", "tests", "party_tests", "seats")),
    *(f"{name}.{ending}" for name in ("tests", "party_averages", "seats") for ending in ("pdf", "png")),
    *("results.json", "standard.nc", "baseline.nc", "check.json", "group.json"),
]
_FIT_FILE = re.compile(r"([0-9]{5}|[1-9][0-9]{5})\.npz")


def is_run(folder: Path) -> bool:
    """Whether the folder has a ``run.json`` of ours. Other programs use that name too."""
    try:
        info = json.loads((folder / "run.json").read_text(encoding="utf-8"))
        return "format_version" in info and "party-loyalty" in info["versions"]
    except OSError, ValueError, KeyError, TypeError:
        return False


def run_files(folder: Path) -> tuple[str, ...]:
    """A run's files, ``run.json`` last. Unless that vouches for it, ``COEFFICIENTS`` is a user's own."""
    vouched = is_run(folder) and json.loads((folder / "run.json").read_bytes()).get("coefficients")
    return (COEFFICIENTS, *RUN_FILES) if vouched else RUN_FILES


def batch_folders(run_folder: Path) -> dict[str, Path]:
    """Where each design's placebo batch is, or would be."""
    return {design: run_folder / "placebo" / design for design in DESIGNS}


def fit_files(batch: Path) -> list[Path]:
    return sorted(path for path in (batch / "fits").glob("*.npz") if _FIT_FILE.fullmatch(path.name))


def batch_files(batch: Path) -> list[Path]:
    """The files in a batch's folder that have its names, apart from its record ``batch.json``."""
    return [path for path in [*(batch / name for name in _BATCH_FILES), *fit_files(batch)] if path.is_file()]


def placebo_files(run_folder: Path) -> list[Path]:
    """The files of a run's batches. Each batch's record, which vouches for the others, comes last."""
    return [
        path
        for batch in batch_folders(run_folder).values()
        if (batch / "batch.json").is_file()
        for path in [*batch_files(batch), batch / ".lock", batch / "batch.json"]
    ]


def is_part_of_run(path: Path) -> bool:
    """Whether a run or one of its placebo batches keeps, or would keep, a file at this path."""
    name, folder = path.resolve().name.lower(), path.resolve().parent
    if name in run_files(folder) and is_run(folder):
        return True
    return name in _BATCH_FILES and (folder / "batch.json").is_file() and is_run(folder.parent.parent)


def other_files(run_folder: Path) -> list[str]:
    """What a user has put in a run folder, apart from hidden files and folders."""
    own = {run_folder / name for name in run_files(run_folder)} | set(placebo_files(run_folder))
    if (report := run_folder / "report.html").is_file() and not is_report(report):
        own.remove(report)
    batches = batch_folders(run_folder).values()
    own_folders = {run_folder / "placebo", *batches, *(batch / "fits" for batch in batches)}
    others = []
    for place, folders, files in run_folder.walk():
        others += [place / name for name in folders if place / name not in own_folders]
        others += [place / name for name in files if place / name not in own]
        folders[:] = [name for name in folders if place / name in own_folders]
    return sorted(path.relative_to(run_folder).as_posix() for path in others if not path.name.startswith("."))
