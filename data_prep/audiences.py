"""Who hears a position: the seats of a party, of a group, or all."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd
import xarray as xr

from party_loyalty.data_prep.blocks import seat_parties
from party_loyalty.data_prep.errors import DataError

MAX_AUDIENCES = 1000
NOBODY = -1


@dataclass(frozen=True)
class Audiences:
    """The columns of a principal's signal. Seats share one if they share their party and their groups."""

    of_seat: np.ndarray
    party: np.ndarray  # by column, its place in the coordinate ``party``
    groups: dict[str, np.ndarray]  # by column, whether it is in the group
    labels: list[str]

    @classmethod
    def of(cls, data: xr.Dataset, groups: Mapping[str, np.ndarray]) -> Audiences:
        """``groups`` says by seat who is in each. Without any, the columns are the parties."""
        parties = data["party"].values.tolist()
        if not groups:
            return cls(seat_parties(data), np.arange(len(parties)), {}, parties)
        kinds = np.column_stack([seat_parties(data), *groups.values()])
        kinds, of_seat = np.unique(kinds, axis=0, return_inverse=True)
        if len(kinds) > MAX_AUDIENCES:
            raise DataError(
                f"the parties and groups overlap in {len(kinds):,} ways, more than the limit of "
                f"{MAX_AUDIENCES:,}; address fewer groups"
            )
        within = dict(zip(groups, kinds[:, 1:].T.astype(bool), strict=True))
        labels = [
            "+".join([parties[party], *(name for name in within if within[name][column])])
            for column, party in enumerate(kinds[:, 0])
        ]
        return cls(of_seat.ravel(), kinds[:, 0], within, labels)

    def hearing(self, data: xr.Dataset, rows: pd.DataFrame) -> pd.DataFrame:
        """``rows``, each once for every ``column`` that it addresses, with that column's party.

        An empty ``party`` or ``group`` is any. A party that has no column is heard by ``NOBODY``.
        """
        parties = data["party"].values[self.party]
        of_party = (rows["group"] == "") & (rows["party"] != "") & (not self.groups)
        plain = rows[of_party].assign(column=data.indexes["party"].get_indexer(rows["party"][of_party]))
        addresses = rows.loc[~of_party, ["congress", "party", "group"]].drop_duplicates()
        heard = [
            (congress, party, group, column, party if column == NOBODY else parties[column])
            for congress, party, group in addresses.itertuples(index=False)
            for column in self._columns(data, congress, party, group)
        ]
        if not heard:
            return plain
        others = rows[~of_party].merge(pd.DataFrame(heard, columns=[*addresses, "column", "hearer"]))
        return pd.concat([plain, others.assign(party=others["hearer"]).drop(columns="hearer")])

    def _columns(self, data: xr.Dataset, congress: int, party: str, group: str) -> Collection[int]:
        columns = np.unique(self.of_seat[data["seat_congress"].values == congress])
        if party:
            columns = columns[data["party"].values[self.party[columns]] == party]
            if not len(columns):
                return [NOBODY]
        return columns[self.groups[group][columns]] if group else columns
