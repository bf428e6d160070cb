"""Further principals: whoever else pulls on members, beside the first source of positions."""

import logging
import re
from collections.abc import Collection, Mapping
from typing import Any

import pandas as pd
import xarray as xr

from party_loyalty.data_prep.audiences import Audiences
from party_loyalty.data_prep.blocks import principals, vote_blocks
from party_loyalty.data_prep.codes import Codes
from party_loyalty.data_prep.covariates import require_covariates
from party_loyalty.data_prep.dataset import provenance, validate
from party_loyalty.data_prep.errors import DataError
from party_loyalty.data_prep.files.columns import ColumnMap, Columns
from party_loyalty.data_prep.files.tables import literal, refuse_rows
from party_loyalty.data_prep.files.text import match_key
from party_loyalty.data_prep.ledger import read_ledger, with_facts, with_inputs, with_ledger
from party_loyalty.data_prep.matching import party_labels
from party_loyalty.data_prep.notes import principal_warnings, some
from party_loyalty.data_prep.signals import Positions, read_sources, with_signals
from party_loyalty.data_prep.sources.groups import Groups, Membership, read_groups

MAX_PRINCIPALS = 5  # beside the first
MAX_NAME = 16

_EVERYONE = ["all", "everyone"]
# The first words of the model's own variables and columns, which a prefix could repeat or pass for.
_RESERVED = {
    *("alpha", "beta", "covariate", "covariates", "delta", "drift", "ever", "expected", "gamma", "ideal"),
    *("is", "leans", "level", "log", "loyalty", "model", "party", "pull", "rho", "rollcall", "seat"),
    *("signal", "step", "tau"),
}
_log = logging.getLogger(__name__)


def with_principal(
    data: xr.Dataset,
    name: str,
    source: Positions,
    *,
    groups: Groups | None = None,
    direction_codes: Codes | None = None,
    columns: Columns | None = None,
    positions_encoding: str | None = None,
    encoding: str | None = None,
) -> xr.Dataset:
    """A copy of ``data`` with a further principal, to whom members have a loyalty of its own.

    A row of a table addresses its ``party``, its ``group``, those who are in both, or everyone if either
    says ``all``. A table with neither column addresses the group called ``name`` if there is one, and
    otherwise everyone. A seat that is told different things on a roll call has no position on it.

    Parameters
    ----------
    data : Dataset
        Votes and signals, from ``load_voteview``, ``load_votes`` or ``simulate``.
    name : str
        Starts the principal's columns, as in ``president_loyalty``: up to 16 letters, digits and underscores.
    source : path, DataFrame, str or list
        As ``positions`` in ``with_positions``.
    groups : path, DataFrame, str or dict, optional
        A table of ``group`` and a member or a whole ``party``, and optionally ``congress``. A list of members
        without ``group``, such as a shipped one, is the group ``name``; a dict gives several lists names.
    direction_codes : dict, optional
        Maps other spellings of directions to ``"yea"``, ``"nay"`` or ``"missing"``.
    columns : dict, optional
        Maps the usual names to your own headers, as in ``{"group": "bench"}``.
    positions_encoding : str, optional
        Of the positions' files; by default UTF-8.
    encoding : str, optional
        Of the groups' files; by default UTF-8.

    Returns
    -------
    Dataset

    Examples
    --------
    >>> import party_loyalty as pl
    >>> data = pl.simulate(40, 100, 2, signal_share=0.4).data
    >>> "line_signal" in pl.data_prep.with_principal(data, "line", "party-line")
    True
    """
    reading = {"direction_codes": direction_codes, "positions_encoding": positions_encoding}
    return with_principals(data, {name: source}, groups, columns=columns, encoding=encoding, **reading)


def with_principals(
    data: xr.Dataset,
    sources: Mapping[str, Positions],
    groups: Groups | None = None,
    *,
    columns: Columns | None = None,
    encoding: str | None = None,
    **reading: Any,
) -> xr.Dataset:
    """``with_principal`` for each of ``sources``, which share the ``groups``."""
    if not isinstance(sources, Mapping):
        raise DataError('principals must map names to sources, as in {"president": "president"}')
    check_names([*(principal.prefix[:-1] for principal in principals(data)[1:]), *sources])
    mapping = ColumnMap.of(columns)
    read = {
        name: read_sources(of, addressed=True, columns=mapping, **reading) for name, of in sources.items()
    }
    tabled = [name for name in read if any(kind == "table" for kind, _ in read[name])]
    owner = tabled[0] if len(tabled) == 1 else None
    if groups is not None and not tabled:
        raise DataError("groups apply only to a further principal whose source is a table (--principal)")
    members = Membership() if groups is None else read_groups(groups, data, owner, mapping, encoding)
    if mapping is not columns:
        mapping.refuse_unused()
    for name in read:
        data = _add(data, name, read[name], members)
    if groups is not None and not any(provenance(data)["principals"][name]["groups"] for name in read):
        raise DataError(
            f"no position is addressed to any of the groups ({some(list(members.seats))}); name them in a "
            "column 'group' of the positions"
        )
    return require_covariates(validate(data))


def check_names(names: Collection[str]) -> None:
    """Refuse names that cannot all start columns in CSV, netCDF and Stata without a clash."""
    if len(names) > MAX_PRINCIPALS:
        raise DataError(f"{len(names)} further principals are more than the limit of {MAX_PRINCIPALS}")
    seen: list[str] = []
    for name in names:
        if not (isinstance(name, str) and re.fullmatch("[A-Za-z][A-Za-z0-9]*(_[A-Za-z0-9]+)*", name)):
            raise DataError(
                f"the principal's name {name!r} must start column names, so write it with the letters "
                "a to z, and after the first also digits or single underscores, as in freedom_caucus"
            )
        if len(name) > MAX_NAME:
            raise DataError(
                f"the principal's name {name!r} is longer than the limit of {MAX_NAME} characters"
            )
        key = name.lower()
        if (word := key.split("_")[0]) in _RESERVED and key != "party_line":
            raise DataError(f"a principal cannot be called {name!r}: the model's own names start with {word}")
        if key in seen:
            raise DataError(f"there is already a principal called {name!r}; give each its own name")
        for other in seen:
            if key.startswith(f"{other}_") or other.startswith(f"{key}_"):
                raise DataError(
                    f"the columns of the principals {other!r} and {name!r} could clash; rename one"
                )
        seen.append(key)


def _add(
    data: xr.Dataset, name: str, sources: list[tuple[str, pd.DataFrame | None]], members: Membership
) -> xr.Dataset:
    prefix = f"{name}_"
    for taken in {prefix + part for part in ("group", "audience", "evidence")} & {
        *data.variables,
        *data.dims,
    }:
        raise DataError(f"a principal cannot be called {name!r}: the Dataset has a {taken!r} already")
    sources = [
        (kind, None if rows is None else _addressed(rows, data, name, members)) for kind, rows in sources
    ]
    tables = [table for _, table in sources if table is not None]
    groups = {
        group: seats
        for group, seats in members.seats.items()
        if any((t["group"] == group).any() for t in tables)
    }
    audiences = Audiences.of(data, groups)
    data = data.assign_coords({f"{prefix}group": audiences.labels})
    data = data.assign({f"{prefix}audience": ("seat", audiences.of_seat)})
    data, hashes = with_signals(data, sources, audiences, prefix)
    if not any(block.heard(block.principals[-1]).any() for block in vote_blocks(data)):
        raise DataError(
            f"the principal {name!r} has no position on which a member whom it addresses voted; "
            "check its terms and whom it addresses, or leave it out"
        )
    data, files = with_inputs(data, hashes, name)
    data, group_files = with_inputs(data, members.hashes if groups else {}, "groups")
    record = {
        "sources": [kind for kind, _ in sources],
        "files": files + group_files,
        "everyone": any(((table["party"] == "") & (table["group"] == "")).any() for table in tables),
        "groups": list(groups),
        "unmatched": [who for group in groups for who in members.strangers.get(group, [])],
    }
    data = with_facts(data, principals=provenance(data).get("principals", {}) | {name: record})
    data = with_ledger(data, read_ledger(data))
    for note in principal_warnings(data, name):
        _log.warning(note)
    return data


def _addressed(table: pd.DataFrame, data: xr.Dataset, name: str, members: Membership) -> pd.DataFrame:
    """The table with a ``party`` and a ``group`` in every row, empty for any. Either may hold either."""
    groups, parties = {match_key(group): group for group in members.seats}, party_labels(data)
    if "party" not in table and "group" not in table:
        return table.assign(party="", group=groups.get(match_key(name), ""))
    table = table.assign(**{column: "" for column in ("party", "group") if column not in table})
    party, group = table["party"].map(match_key), table["group"].map(match_key)
    refuse_rows(table, (party == "") & (group == ""), "addresses nobody; give a party, a group or 'all'")
    alone = (party == "") | (group == "")
    to_group = alone & party.isin(groups) & ~party.isin(parties)
    to_party = alone & group.isin(parties) & ~group.isin(groups)
    party, group = party.mask(to_group | to_party, group), group.mask(to_group | to_party, party)
    group = group.mask(group.isin(_EVERYONE) & ~group.isin(groups), "")
    known = f"among the groups: {some(list(members.seats))}" if groups else "a party or 'all'"
    cause = f"the group {{group!r}} is not {literal(known)}; list its members in `groups` (--groups FILE)"
    refuse_rows(table, (group != "") & ~group.isin(groups), cause)
    return table.assign(
        party=table["party"]
        .mask(to_party, table["group"])
        .mask(to_group | (party.isin(_EVERYONE) & ~party.isin(parties)), ""),
        group=group.map(groups | {"": ""}).astype("str"),
    )
