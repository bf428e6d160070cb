"""Set the paper's model beside those with a second dimension and the party line, a House at a time."""

from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from party_loyalty import analysis
from party_loyalty.analysis.replication import ideology_ranks, speech_gains

FOLDER = "alternatives"


@dataclass(frozen=True)
class Alternatives:
    """The tables ``speech_gains`` and ``ideology_ranks``. One with nothing to say is empty."""

    speech_gains: pd.DataFrame
    ideology_ranks: pd.DataFrame

    @property
    def converged(self) -> bool:
        return all(table["converged"].all() for table in vars(self).values() if len(table))

    def summary(self) -> str:
        parts = [
            f"{caption}\n{table.to_string(index=False, float_format='{:.2f}'.format)}\n{method}"
            for _, table, caption, method in self._exhibits()
            if len(table)
        ]
        return "\n\n".join(parts) or "No alternatives: there are no placebos, and none of the dissenters sat."

    def write(self, folder: Path, note: str) -> None:
        for name, table, caption, method in self._exhibits():
            if len(table):
                printed = table.drop(columns="converged") if self.converged else table
                analysis.save_table(
                    table, folder / name, caption=caption, note=f"{method} {note}", printed=printed
                )
                continue
            for ending in (".csv", ".tex"):  # an earlier one may be of other data
                (folder / name).with_suffix(ending).unlink(missing_ok=True)

    def _exhibits(self) -> list[tuple[str, pd.DataFrame, str, str]]:
        return [
            (
                "speech_gains",
                self.speech_gains,
                "What the speeches add to two dimensions and the party line",
                speech_gains.METHOD,
            ),
            (
                "ideology_ranks",
                self.ideology_ranks,
                "Where three dissenters fall on ideology under each model",
                ideology_ranks.METHOD,
            ),
        ]
