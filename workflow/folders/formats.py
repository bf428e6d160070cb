"""Read a run folder of any format as the current one. Its files are never changed.

In format 1, ``delta`` is the whole pull, and the prior has no party level.
"""

import hashlib
import json
import os
from pathlib import Path
from typing import Any

import numpy as np
import xarray as xr

from party_loyalty.data_prep.blocks import principals
from party_loyalty.data_prep.dataset import provenance, validate
from party_loyalty.folders.replacing import finish_arrival
from party_loyalty.models.posterior.levels import split_level

FORMAT_VERSION = 2
_KEYS = {"options": dict, "seed": int, "versions": dict, "diagnostics": dict}


def run_folder(folder: str | os.PathLike[str], needed: tuple[str, ...]) -> Path:
    """The path of a run folder that has these files."""
    folder = Path(folder).expanduser().resolve()
    finish_arrival(folder)
    for name in needed:
        if not (folder / name).is_file():
            raise FileNotFoundError(f"{folder} is not a whole run folder: it has no {name}")
    return folder


def read_info(folder: Path) -> dict[str, Any]:
    """The content of ``run.json``, as it was written."""
    try:
        info = json.loads((folder / "run.json").read_text(encoding="utf-8"))
        _require(info, {"format_version": int})
        if not 1 <= info["format_version"] <= FORMAT_VERSION:
            raise ValueError(f"it has format {info['format_version']}; upgrade party-loyalty")
        _require(info, _KEYS)
        _require(info["versions"], {"party-loyalty": str})
        _require(info["diagnostics"], {"converged": bool})
        if info.get("survival") is not None:
            _require(info, {"survival": list})
    except ValueError as error:
        raise ValueError(f"cannot open the run in {folder}: run.json: {error}") from error
    return info


def read_data(folder: Path) -> xr.Dataset:
    try:
        return validate(xr.load_dataset(folder / "data.nc", engine="h5netcdf").drop_encoding())
    except (OSError, ValueError, KeyError) as error:
        raise ValueError(f"cannot open the run in {folder}: data.nc: {error}") from error


def read_run(folder: Path) -> tuple[xr.Dataset, xr.DataTree, dict[str, Any]]:
    """The data, the posterior and the record, once it is clear that they are of one run."""
    info, data = read_info(folder), read_data(folder)
    try:
        posterior = xr.load_datatree(folder / "posterior.nc", engine="h5netcdf")
    except (OSError, ValueError, KeyError) as error:
        raise ValueError(f"cannot open the run in {folder}: posterior.nc: {error}") from error
    if stranger := _stranger(data, posterior, info):
        raise ValueError(f"cannot open the run in {folder}: {stranger} and run.json are not of the same run")
    return data, _from_format_1(data, posterior) if info["format_version"] == 1 else posterior, info


def current_info(data: xr.Dataset, posterior: xr.DataTree, info: dict[str, Any]) -> dict[str, Any]:
    """``info`` as the record of this data and posterior, which may have been read from an older format."""
    return info | {
        "format_version": FORMAT_VERSION,
        "options": info["options"] | {"prior": json.loads(posterior.attrs["prior"])},
        "diagnostics": json.loads(posterior.attrs["diagnostics"]),
        "data_sha256": data_digest(data),
    }


def data_digest(data: xr.Dataset) -> str:
    """Of the votes, signals, seats and covariates. Stored runs are checked by it, so it must not change."""
    labels = ["rollcall_congress", "seat_legislator", "seat_congress", "seat_party", "is_leader"]
    digest = hashlib.sha256(json.dumps([data[name].values.tolist() for name in labels]).encode())
    signals = [principal.signal for principal in sorted(principals(data), key=lambda p: p.prefix)]
    for table in [data["vote"].values, *signals]:
        digest.update(np.ascontiguousarray(table, np.int8).data)
    for principal in sorted(principals(data)[1:], key=lambda p: p.prefix):
        digest.update(np.ascontiguousarray(principal.audience, "<i8").data)
    if "seat_covariates" in data:
        digest.update(np.ascontiguousarray(data["seat_covariates"].values, "<f8").data)
    return digest.hexdigest()


def _require(record: object, kinds: dict[str, type]) -> None:
    for key, kind in kinds.items():
        if not (isinstance(record, dict) and isinstance(record.get(key), kind)):
            raise ValueError(f"{key!r} is missing or damaged")


def _stranger(data: xr.Dataset, posterior: xr.DataTree, info: dict[str, Any]) -> str | None:
    """The file that comes from another run, if any. The diagnostics' digits identify the draws."""
    stored = json.loads(posterior.attrs.get("diagnostics", "null"))
    if json.dumps(stored, sort_keys=True) != json.dumps(info["diagnostics"], sort_keys=True):
        return "posterior.nc"
    if info["format_version"] > 1:
        return None if info.get("data_sha256") == data_digest(data) else "data.nc"
    fitted = posterior["estimates"].indexes
    same_shape = all(fitted[dim].equals(data.indexes[dim]) for dim in ("legislator", "rollcall"))
    return None if same_shape and provenance(data).items() <= info.items() else "data.nc"


def _from_format_1(data: xr.Dataset, posterior: xr.DataTree) -> xr.DataTree:
    prior = json.loads(posterior.attrs["prior"]) | {"level_sd": 0.0}
    groups = {name: split_level(data, group.to_dataset()) for name, group in posterior.children.items()}
    root = xr.Dataset(attrs=posterior.attrs | {"prior": json.dumps(prior)})
    return xr.DataTree.from_dict({"/": root, **groups})
