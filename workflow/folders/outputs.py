"""The check on every single table that a command is told to write."""

import os
from collections.abc import Collection, Iterable
from pathlib import Path

from party_loyalty.folders.contents import is_part_of_run


def output_file(path: str | os.PathLike[str], endings: Collection[str], *, overwrite: bool) -> Path:
    """``path``, if a file may be written there. Commands call it first, so that no work is wasted."""
    path = Path(path).expanduser()
    if path.is_dir() or path.suffix.lower() not in endings:
        kinds = ("one of " if len(endings) > 1 else "") + ", ".join(endings)
        raise ValueError(f"{path}: the output must be a file that ends in {kinds}")
    if is_part_of_run(path):
        raise FileExistsError(f"{path} is part of a run; name another file")
    if path.exists() and not overwrite:
        raise FileExistsError(f"{path} exists; pass --overwrite to replace it")
    return path


def refuse_input(path: Path, inputs: Iterable[str | os.PathLike[str]]) -> None:
    """Raise if this output is one of the files that are read."""
    read = (Path(other).expanduser() for other in inputs)
    if path.exists() and any(other.exists() and path.samefile(other) for other in read):
        raise ValueError(f"{path} is an input: inputs and outputs must name different files")
