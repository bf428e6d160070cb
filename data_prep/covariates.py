"""Facts about seats, such as seniority, that shift the mean of loyalty."""

import logging
from collections.abc import Sequence

import numpy as np
import pandas as pd
import xarray as xr

from party_loyalty.data_prep.blocks import addressed_seats, seat_legislators
from party_loyalty.data_prep.dataset import provenance, validate
from party_loyalty.data_prep.errors import DataError
from party_loyalty.data_prep.files.cells import advising
from party_loyalty.data_prep.files.columns import Columns
from party_loyalty.data_prep.files.numbers import numbers
from party_loyalty.data_prep.files.tables import Source, input_hash, literal, refuse_rows
from party_loyalty.data_prep.ledger import with_facts, with_inputs
from party_loyalty.data_prep.members import match_seats, rows_for
from party_loyalty.data_prep.notes import counted, covariate_notes, some
from party_loyalty.data_prep.sources.covariates import read_covariates

_VARIABLES = ["seat_covariates", "covariates_known", "covariate"]
_COLLINEAR = 1e-3  # of a covariate's spread that the others leave; above the rounding of a saved file
_log = logging.getLogger(__name__)


def with_covariates(
    data: xr.Dataset,
    source: Source,
    *,
    keep: str | Sequence[str] | None = None,
    columns: Columns | None = None,
    encoding: str | None = None,
) -> xr.Dataset:
    """A copy of ``data`` with these covariates of loyalty, in place of any that it had.

    The table names members by ``legislator``, ``icpsr``, ``bioguide_id`` or ``name``, and may add
    ``congress``, ``party`` and ``chamber``. Its other columns, up to 20, are the covariates: numbers, or yes
    and no. Columns such as ``state`` and ``district`` are left out. Every seat that a principal addresses
    needs a value, and each covariate must vary within some party and term.

    Parameters
    ----------
    data : Dataset
        Votes and signals, from ``load_voteview``, ``load_votes`` or ``simulate``.
    source : path or DataFrame
        The table.
    keep : list of str, optional
        Only these columns are covariates.
    columns : dict, optional
        Maps names to your own headers, as in ``{"legislator": "id", "margin": "V12", "ignore": "age"}``.
    encoding : str, optional
        Of the file; by default UTF-8.

    Returns
    -------
    Dataset

    Examples
    --------
    >>> import party_loyalty as pl
    >>> data = pl.simulate(40, 100, 2, signal_share=0.4).data
    >>> table = data["name"].to_dataframe().assign(age=range(data.sizes["legislator"]))
    >>> pl.data_prep.with_covariates(data, table)["covariate"].values.tolist()
    ['age']
    """
    with advising("encoding"):
        table, names, left_out = read_covariates(source, keep, columns, encoding)
    origin, hashes = table.attrs["source"], input_hash(table)
    rows = rows_for(table, data)
    pairs, unmatched = match_seats(rows, data)
    strangers = unmatched.unique().tolist()
    if pairs.empty:
        raise DataError(
            f"{origin}: no row is for a member, term and chamber of the votes, whose seats are like "
            f"{some(_seat_names(data, np.arange(data.sizes['seat']))[:2])}"
        )
    values = pd.DataFrame({name: _by_seat(rows, name, pairs) for name in names})
    values = values.reindex(range(data.sizes["seat"]))
    needed = addressed_seats(data)
    _refuse_gaps(data, values[needed], pairs, origin, strangers)
    known = values.notna().all(axis=1).to_numpy()
    caucus = data[["seat_congress", "seat_party"]].to_dataframe().groupby(["seat_congress", "seat_party"])
    caucuses = caucus.ngroup().to_numpy()
    checked = needed if needed.any() else known
    _refuse_redundant(values[checked], caucuses[checked], origin)

    # No principal addresses these seats, so the model never reads what stands in for their values.
    values = values.fillna(values.groupby(caucuses).transform("mean")).fillna(values.mean())
    data = data.drop_vars(_VARIABLES, errors="ignore").assign_coords(covariate=names)
    data = data.assign(
        seat_covariates=(("seat", "covariate"), values.to_numpy(dtype=np.float64, copy=True)),
        covariates_known=("seat", known),
    )
    data, files = with_inputs(
        data, hashes, "covariates", provenance(data).get("covariates", {}).get("files", [])
    )
    record = {"names": names, "files": files, "left_out": left_out, "unmatched": strangers}
    data = with_facts(data, covariates=record)
    for note in covariate_notes(data):
        _log.warning(note)
    return validate(data)


def require_covariates(data: xr.Dataset) -> xr.Dataset:
    """Return ``data``, unless new signals address seats that its covariates did not cover."""
    if "covariates_known" in data:
        lacking = np.flatnonzero(addressed_seats(data) & ~data["covariates_known"].values)
        if len(lacking):
            raise DataError(
                f"these positions address {counted(len(lacking), 'seat')} without covariates: "
                f"{some(_seat_names(data, lacking))}; add their rows, and read the covariates last"
            )
    return data


def _by_seat(rows: pd.DataFrame, name: str, pairs: pd.DataFrame) -> pd.Series:
    """A covariate's value for each seat that has one. Rows for nobody are not read."""
    used, place = np.unique(pairs["row"], return_inverse=True)
    advice = f"give each category a column of 0 and 1, or leave it out with --columns ignore={name}"
    given = pairs.assign(value=numbers(rows.iloc[used], name, advice)[place]).dropna().sort_values("row")
    first = given.groupby("seat")[["row", "value"]].transform("first")
    if (differs := given["value"] != first["value"]).any():
        earlier = literal(rows.index[first["row"][differs].iloc[0]])
        hint = "" if "congress" in rows else "; if it changes by term, add a column 'congress'"
        cause = f"row {earlier} gives the same member another {name}{hint}"
        refuse_rows(rows, np.isin(np.arange(len(rows)), given["row"][differs]), cause)
    return given.groupby("seat")["value"].first()


def _refuse_gaps(
    data: xr.Dataset, values: pd.DataFrame, pairs: pd.DataFrame, origin: str, strangers: list[str]
) -> None:
    if len(absent := values.index.difference(pairs["seat"]).to_numpy()):
        hint = f". Its rows for {some(strangers, 3)} match nobody" if strangers else ""
        raise DataError(
            f"{origin}: no row for {counted(len(absent), 'seat')}: {some(_seat_names(data, absent))}. "
            f"Add a row for each, with that term and party{hint}"
        )
    for name, column in values.items():
        if len(empty := values.index[column.isna()].to_numpy()):
            raise DataError(
                f"{origin}: {name} is missing for {counted(len(empty), 'seat')}: "
                f"{some(_seat_names(data, empty))}. Fill it in, or leave it out with --columns ignore={name}"
            )


def _refuse_redundant(values: pd.DataFrame, caucuses: np.ndarray, origin: str) -> None:
    """The party's level takes up whatever its members share in a term, so only differences within count."""
    groups = values.groupby(caucuses)
    for name in values.columns[(groups.nunique() <= 1).all()]:
        raise DataError(
            f"{origin}: {name} does not vary within any party and term, so the party's level absorbs it; "
            f"leave it out with --columns ignore={name}"
        )
    within = (values - groups.transform("mean")).to_numpy()
    within = within / np.abs(within).max(axis=0)
    within /= np.linalg.norm(within, axis=0)
    for place, name in enumerate(values.columns[1:], 1):
        weights = np.linalg.lstsq(within[:, :place], within[:, place])[0]
        if np.linalg.norm(within[:, place] - within[:, :place] @ weights) < _COLLINEAR:
            others = " and ".join(values.columns[:place][abs(weights) > 10 * _COLLINEAR])
            raise DataError(
                f"{origin}: within party and term, {name} is collinear with {others}; "
                f"leave one out, as with --columns ignore={name}"
            )


def _seat_names(data: xr.Dataset, seats: np.ndarray) -> list[str]:
    terms = data["term" if "term" in data else "congress"].to_series()[data["seat_congress"].values[seats]]
    names = data["name"].values[seat_legislators(data)[seats]]
    ids, parties = data["seat_legislator"].values[seats], data["seat_party"].values[seats]
    return [
        f"{name} ({'' if name == str(id_) else f'{id_}, '}{party}, term {term})"
        for name, id_, party, term in zip(names, ids, parties, terms, strict=True)
    ]
