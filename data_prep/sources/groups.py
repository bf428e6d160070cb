"""Lists of members, such as a caucus."""

from pathlib import Path

import pandas as pd

from party_loyalty.data_prep.errors import DataError
from party_loyalty.data_prep.files.columns import ALIASES
from party_loyalty.data_prep.files.tables import (
    SHIPPED,
    Source,
    integers,
    missing_column,
    read_table,
    refuse_gaps,
)
from party_loyalty.data_prep.files.text import are_integers

_IDENTIFIERS = ("legislator", "icpsr")
_ALIASES = {other: usual for other, usual in ALIASES.items() if other not in _IDENTIFIERS}


def load_group(name_or_path: Source) -> pd.DataFrame:
    """A shipped group, or a table of members with a column ``legislator`` or ``icpsr``.

    The shipped groups are ``freedom_caucus_2015``, ``boehner_2015_rebels`` and ``speaker_rebels``. The
    result always has ``legislator``: integers if all the identifiers are, otherwise text.

    Parameters
    ----------
    name_or_path : str or path
        A shipped group's name, or a file.

    Returns
    -------
    DataFrame

    Examples
    --------
    >>> import party_loyalty as pl
    >>> "legislator" in pl.load_group("freedom_caucus_2015")
    True
    """
    source = name_or_path
    shipped = {path.stem: path for path in sorted((SHIPPED / "groups").glob("*.csv"))}
    if isinstance(source, str) and not Path(source).expanduser().is_file():
        if source not in shipped:
            raise DataError(f"{source}: no such file, and no such group as {', '.join(shipped)}")
        source = shipped[source]
    table = read_table(source, optional=(*_IDENTIFIERS, "name"), aliases=_ALIASES, label="group")
    names_only = table.attrs["headers"].get("legislator", "").lower() == "member" and "icpsr" in table
    column = "icpsr" if names_only else next((name for name in _IDENTIFIERS if name in table), None)
    if column is None:
        raise missing_column(table, "'legislator' or 'icpsr'")
    if table.empty:
        raise DataError(f"{table.attrs['source']}: lists no member")
    refuse_gaps(table, column)
    if column == "icpsr" or are_integers(table[column]):
        table[column] = integers(table, column)
    for name in table.columns.intersection(["congress", "icpsr"]).difference([column]):
        table[name] = integers(table, name, optional=True)
    return table.assign(legislator=table[column]).reset_index(drop=True)
