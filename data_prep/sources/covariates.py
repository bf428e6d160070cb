"""A user's table of covariates, and which of its columns they are."""

import re
from collections.abc import Sequence

import pandas as pd

from party_loyalty.data_prep.errors import DataError
from party_loyalty.data_prep.files.cells import column_key
from party_loyalty.data_prep.files.columns import IGNORE, ColumnMap, Columns, Wanted
from party_loyalty.data_prep.files.tables import Source, missing_column, read_categories, require
from party_loyalty.data_prep.members import MEMBER_KEYS, SEAT_ALIASES, SEAT_KEYS
from party_loyalty.data_prep.sources.vote_shapes import CLERK, MAP_ADVICE, ROLLCALL_TEXT

MAX_COVARIATES = 20

# These say who or where a member is. Many are numbers, but none measures anything.
_DESCRIPTIVE = re.compile(
    r"(.*_)?(name|id|code|url)|(first|last|full|sur|nick)name|id_.*|unnamed_\d+|index|row|seat|year"
    r"|state(_abbrev|_icpsr|_cd|code)?|stabb|district|cd|constituency|group|notes?|comments?|remarks?|source"
)
_OF_OTHER_TABLES = {IGNORE, "vote", "rollcall", "direction", "evidence", "vote_date", "is_leader"}


def read_covariates(
    source: Source, keep: str | Sequence[str] | None, columns: Columns | None, encoding: str | None
) -> tuple[pd.DataFrame, list[str], list[str]]:
    """The table as text, the names of its covariates, and those of the descriptive columns left out."""
    mapping = ColumnMap.of(columns)
    renamed = {usual for usual, _ in mapping.pairs} - {*_OF_OTHER_TABLES, *CLERK, *ROLLCALL_TEXT}
    wanted = Wanted([*SEAT_KEYS, *renamed], ["legislator"], SEAT_ALIASES, mapping, labels=SEAT_KEYS)
    table = read_categories(source, wanted, encoding=encoding, label="covariates").astype("str")
    if mapping is not columns:
        mapping.refuse_unused()
    if table.columns.intersection(MEMBER_KEYS).empty:
        raise missing_column(table, "'legislator', 'icpsr', 'bioguide_id' or 'name'", MAP_ADVICE)
    others = [name for name in table if name not in (*SEAT_KEYS, *SEAT_ALIASES)]
    if keep is None:
        first = next(iter(table.attrs["written"]))  # R calls a column of row numbers X
        left_out = [name for name in others if _DESCRIPTIVE.fullmatch(name) or name == first == "x"]
        names = [name for name in others if name not in left_out]
    else:
        left_out, names = [], [*dict.fromkeys(map(column_key, [keep] if isinstance(keep, str) else keep))]
        require(table, names)
        if keys := [name for name in names if name not in others]:
            raise DataError(f"{table.attrs['source']}: {keys[0]} says whose a row is, so is no covariate")
    if not names:
        raise missing_column(table, "of covariates, beside those that say who and where a member is")
    if len(names) > MAX_COVARIATES:
        raise DataError(
            f"{table.attrs['source']}: {len(names):,} covariates are more than the limit of "
            f"{MAX_COVARIATES}; choose some with `keep`, as in --keep-covariates {','.join(names[:2])}"
        )
    return table, names, left_out
