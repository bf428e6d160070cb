"""The names by which a table's columns are known."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from party_loyalty.data_prep.errors import DataError
from party_loyalty.data_prep.files.cells import column_key

IGNORE = "ignore"

# Other name to usual name. Of several in one table the first here counts, so identifiers come before names.
ALIASES = {
    "term": "congress",
    "legislator_id": "legislator",
    "member_id": "legislator",
    "icpsr": "legislator",
    "member": "legislator",
    "rollcall_id": "rollcall",
    "vote_id": "rollcall",
    "rollcall_number": "rollcall",
}
_MAPPED = ALIASES | {"rollnumber": "rollcall"}  # no alias, since a table of positions may have both


class ColumnMap:
    """A user's own headers for the usual names, and which of them any table has turned out to have."""

    def __init__(self, columns: Mapping[str, str | Sequence[str]]) -> None:
        self.pairs = [
            (_MAPPED.get(column_key(usual), column_key(usual)), header)
            for usual, headers in columns.items()
            for header in ([headers] if isinstance(headers, str) else headers)
        ]
        self.unused = list(self.pairs)

    @classmethod
    def of(cls, columns: Columns | None) -> ColumnMap:
        return columns if isinstance(columns, ColumnMap) else cls(columns or {})

    def found(self, keys: Collection[str], names: Collection[str]) -> list[tuple[str, str, list[str]]]:
        """The pairs for these usual ``names`` that a table with these ``keys`` has, each with its keys."""
        return [
            (usual, header, parts)
            for usual, header in self.pairs
            for parts in [[column_key(header)] if column_key(header) in keys else _parts(header)]
            if (usual in names or usual == IGNORE) and set(parts) <= set(keys)
        ]

    def refuse_unused(self) -> None:
        """A mistyped name must not pass in silence."""
        for usual, header in self.unused:
            raise DataError(
                f"columns: {usual}={header} fits none of the tables; write the usual name and then the "
                "header in your file, as in legislator=people_id"
            )


type Columns = Mapping[str, str | Sequence[str]] | ColumnMap


def _parts(header: str) -> list[str]:
    return [column_key(part) for part in header.split("+")]


@dataclass(frozen=True)
class Wanted:
    """The usual ``names`` of a table's columns. The ``core`` ones tell it from other tables in its file."""

    names: Collection[str]
    core: Collection[str] = ()
    aliases: Mapping[str, str] = field(default_factory=dict)
    columns: ColumnMap = field(default_factory=lambda: ColumnMap({}))
    labels: Collection[str] | None = None  # if given, every other column holds measurements

    def measures(self, header: object) -> bool:
        """Whether a column's numbers must stay as they are, with their commas and without Stata's labels."""
        return self.labels is not None and self.keys.get(column_key(header)) not in self.labels

    @cached_property
    def keys(self) -> dict[str, str]:
        """Every key that a wanted column may have, and its usual name."""
        mapped = {
            key: usual
            for usual, header in self.columns.pairs
            for key in {column_key(header), *_parts(header)}
            if usual in self.names
        }
        return {name: name for name in self.names} | dict(self.aliases) | mapped

    def choose(self, path: Path, headers: Mapping[str, Sequence[object]]) -> list[str]:
        """Which of a file's tables are this one. Several may be, if they are terms or hold single votes."""
        known = {name: {self.keys.get(column_key(cell)) for cell in row} for name, row in headers.items()}
        core = {name: found.intersection(self.core) for name, found in known.items()}
        best = max(headers, key=lambda name: (len(core[name]), len((headers if core[name] else known)[name])))
        # With one core column, a narrow table beside a matrix is a list of its members.
        alike = [
            name
            for name in headers
            if core[name] == core[best]
            and (len(core[name]) > 1 or (core[name] and 2 * len(headers[name]) > len(headers[best])))
        ]
        if len(alike) > 1 and not all(known[name] & {"congress", "vote"} for name in alike):
            raise DataError(
                f"{path}: {alike[0]!r} and {alike[1]!r} both look like the table; keep one, or give each a "
                "column 'term'"
            )
        return alike or [best]
