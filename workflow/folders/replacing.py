"""Put a run in its folder, so that the old run or the new one is whole whenever the process stops.

A new run is written to a scratch folder. If the destination exists, one rename to ``.arriving`` inside it
commits the run, and its files then take the old ones' places. Whoever next uses the folder finishes that, if
need be. The folder itself never moves, so ``.git`` and the like stay where they are.
"""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from party_loyalty.data_prep.files.writing import remove_abandoned, scratch_folder
from party_loyalty.folders.contents import batch_folders, is_run, other_files, placebo_files, run_files

_ARRIVING = ".arriving"


def check_destination(folder: str | os.PathLike[str], *, overwrite: bool) -> Path:
    """Raise unless a run can be saved there. Commands call it first, so that no sampling is wasted."""
    folder = Path(folder).expanduser().resolve()
    nearest = next(path for path in [folder, *folder.parents] if path.exists())
    if Path.cwd().is_relative_to(folder):
        raise FileExistsError(f"{folder} is or holds the current folder; name a new folder for the run")
    if folder.is_file():
        raise FileExistsError(f"{folder} exists and is not a run folder; name a new one")
    if not (nearest.is_dir() and os.access(nearest, os.W_OK)):
        raise PermissionError(f"cannot write {folder}: {nearest} is not a writable folder")
    finish_arrival(folder)
    if all(path.name.startswith(".") for path in folder.glob("*")):
        return folder
    if not is_run(folder):
        raise FileExistsError(f"{folder} exists and is not a run folder; name a new one")
    if not overwrite:
        raise FileExistsError(f"{folder} already holds a run; name a new folder, or pass --overwrite")
    if others := other_files(folder):
        named = ", ".join(others[:8]) + (", ..." if others[8:] else "")
        raise FileExistsError(f"{folder} holds files that are not the run's ({named}); move them")
    return folder


@contextmanager
def new_run(folder: Path, *, overwrite: bool) -> Iterator[Path]:
    """Yield a place for ``run_files``, which become the run in ``folder`` unless the block raises."""
    with scratch_folder(folder if folder.exists() else folder.parent) as scratch:
        yield scratch
        check_destination(folder, overwrite=overwrite)  # another fit may have ended meanwhile
        try:
            scratch.rename(folder / _ARRIVING if folder.exists() else folder)
            finish_arrival(folder)
        except KeyboardInterrupt:
            finish_arrival(folder)
            raise


def finish_arrival(folder: Path) -> None:
    """Move a committed run into place, if there is one. Every step can be repeated."""
    arriving = folder / _ARRIVING
    if is_run(arriving):  # run.json leaves it last
        try:
            _remove_batches(folder)
            for name in set(run_files(folder)) - set(run_files(arriving)):
                (folder / name).unlink(missing_ok=True)
            for name in run_files(arriving):
                with suppress(FileNotFoundError):
                    (arriving / name).replace(folder / name)
        except OSError as error:  # such as a table that is open in Excel
            raise OSError(f"the new run waits in {arriving} until it can be moved: {error}") from error
    with suppress(OSError):
        arriving.rmdir()


def _remove_batches(folder: Path) -> None:
    for path in placebo_files(folder):
        path.unlink(missing_ok=True)
    batches = batch_folders(folder).values()
    for place in [*(batch / "fits" for batch in batches), *batches, folder / "placebo"]:
        remove_abandoned(place)
        with suppress(OSError):  # it is absent, or holds a user's hidden file
            place.rmdir()
