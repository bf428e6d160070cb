"""Tables of the positions that parties' leaders took."""

import pandas as pd

from party_loyalty.data_prep.codes import EXAMPLE, UNKNOWN, Codes, advice, decode
from party_loyalty.data_prep.files.columns import ALIASES, ColumnMap, Columns, Wanted
from party_loyalty.data_prep.files.tables import (
    SHIPPED,
    Source,
    input_hash,
    integers,
    literal,
    missing_column,
    read_categories,
    refuse_errors,
    refuse_rows,
    require,
)
from party_loyalty.data_prep.files.text import is_missing, whole_digits

BUILTIN = SHIPPED / "leadership" / "leader_positions.csv"

_NUMBERS = ("congress", "session", "clerk_rollnumber")


def read_positions(
    source: Source = "builtin",
    *,
    direction_codes: Codes | None = None,
    columns: Columns | None = None,
    encoding: str | None = None,
) -> pd.DataFrame:
    """Read a table of positions; ``"builtin"`` is the shipped, model-labelled one for the House.

    It needs ``party``, ``direction`` and one of ``rollcall``, ``rollnumber``, or ``session`` with
    ``clerk_rollnumber``. ``direction`` comes back as +1, -1 or 0 for a free vote, by ``direction_codes``
    or the usual spellings; rows that leave it empty are left out. ``evidence`` is ``user`` unless given.
    Other columns are kept as text, and the index holds the row numbers.

    Parameters
    ----------
    source : path, DataFrame or "builtin"
        The table.
    direction_codes : dict, optional
        Maps other spellings of directions to ``"yea"``, ``"nay"`` or ``"missing"``.
    columns : dict, optional
        Maps the usual names to your own headers, as in ``{"legislator": "people_id"}``.
    encoding : str, optional
        Of the file; by default UTF-8.

    Returns
    -------
    DataFrame

    Examples
    --------
    >>> import party_loyalty as pl
    >>> "direction" in pl.data_prep.read_positions("builtin")
    True
    """
    return read_stances(source, False, direction_codes, columns, encoding)


def read_stances(
    source: Source,
    addressed: bool,
    direction_codes: Codes | None,
    columns: Columns | None,
    encoding: str | None,
) -> pd.DataFrame:
    """As ``read_positions``. If ``addressed``, it may have ``party``, ``group``, both or neither."""
    core = ("party", "direction")
    names = (
        *core,
        *["group"] * addressed,
        "rollcall",
        "rollnumber",
        *_NUMBERS,
        "chamber",
        "evidence",
        "vote_date",
    )
    table = read_categories(
        BUILTIN if isinstance(source, str) and source == "builtin" else source,
        Wanted(names, core, ALIASES | {"position": "direction"}, ColumnMap.of(columns)),
        encoding=encoding,
        label="positions",
        codes=direction_codes or (),
    ).astype("str")
    require(table, ["direction"] if addressed else core)
    refuse_errors(table, "direction")
    table.attrs["hash"] = input_hash(table)
    if not ("rollcall" in table or "rollnumber" in table or {"session", "clerk_rollnumber"} <= {*table}):
        raise missing_column(table, "'rollcall', 'rollnumber', or 'session' with 'clerk_rollnumber'")
    table = table[~is_missing(table["direction"])].copy()

    places, texts = pd.factorize(table["direction"])
    direction = decode(texts, direction_codes, binary=False)[places]
    example = "1=yea,0=nay, or 0=missing if that is no position" if "0" in texts else EXAMPLE
    cause = "the direction {direction!r} " + literal(advice(texts, "direction_codes", example))
    refuse_rows(table, direction == UNKNOWN, cause)
    table["direction"] = direction
    for column in table.columns.intersection(_NUMBERS):
        named_terms = (
            column == "congress" and whole_digits(table[column]).isna().all() and (table[column] != "").all()
        )
        if table.empty or not named_terms:
            table[column] = integers(table, column, optional=column != "congress")
    if "rollnumber" in table and table["rollnumber"].str.fullmatch("[0-9]{0,15}").all():
        table["rollnumber"] = integers(table, "rollnumber", optional=True)
    evidence = table.get("evidence", pd.Series("", index=table.index, dtype="str"))
    table["evidence"] = evidence.str.lower().mask(is_missing(evidence), "user")
    return table
