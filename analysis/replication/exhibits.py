"""The paper's own choice of Congresses, groups and members, applied to the general tables and figures."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from party_loyalty.analysis.figures.chamber import plot_chamber
from party_loyalty.analysis.figures.groups import plot_group_densities, plot_group_violins
from party_loyalty.analysis.figures.ideology import (
    plot_loyalty_by_control,
    plot_measure_matrix,
    plot_rank_gaps,
)
from party_loyalty.analysis.figures.paths import plot_members, plot_party_averages
from party_loyalty.analysis.figures.style import save_figure
from party_loyalty.analysis.latex import save_table
from party_loyalty.analysis.placebo.results import Placebo
from party_loyalty.analysis.replication.claims import GROUPS, NAMED_MEMBERS, Evidence
from party_loyalty.analysis.replication.tables import fit_table, gains_table, logit_table, vote_type_table
from party_loyalty.analysis.rivals.measures import rival_measures
from party_loyalty.analysis.rivals.party_calls import PartyCalls
from party_loyalty.analysis.scores.comparisons import member_seats
from party_loyalty.analysis.scores.fit import Fit

FIRST_CONGRESS, LAST_CONGRESS = 101, 113
_LARGEST_GAINS = 10


def gather_evidence(
    run: Fit,
    standard: Fit,
    calls: PartyCalls,
    returning: Sequence[int],
    placebo: Placebo | None,
) -> Evidence:
    """``returning`` are the members of the Congress after the last, who alone could rebel in it."""
    measures = rival_measures(run.data, calls=calls)
    return Evidence(
        run,
        measures,
        vote_type_table(run.data, calls=calls),
        logit_table(run, GROUPS, measures=measures, congress=LAST_CONGRESS, among=returning),
        gains_table(run, standard, top=None),
        fit_table(run, standard),
        placebo,
    )


def write_exhibits(evidence: Evidence, returning: Sequence[int], folder: Path, *, note: str) -> None:
    """Write ``tables/table1`` to ``table4``, ``figures/figure1`` to ``figure7`` and ``figures/chamber``."""
    _write_tables(evidence, folder / "tables", note)
    run, measures, placebo = evidence.run, evidence.measures, evidence.placebo
    (caucus, rebels), members = GROUPS, _scored(run, NAMED_MEMBERS)
    figures = {
        "figure1": plot_group_violins(run, GROUPS[rebels], name=rebels, among=returning),
        "figure2": plot_group_densities(run, GROUPS, measures=measures, among=returning),
        "figure3": plot_measure_matrix(run, measures=measures),
        "figure4": plot_rank_gaps(run, measures=measures),
        "figure4-mv": plot_rank_gaps(run, "mv_loyalty", measures=measures),
        "figure5": None if placebo is None else plot_party_averages(run, placebo.placebo_averages),
        "figure6": plot_loyalty_by_control(run),
        "figure7": plot_members(run, members) if members else None,
        "chamber": plot_chamber(run, GROUPS[caucus], name=f"{caucus}, 2015"),
    }
    for name, figure in figures.items():
        stem = folder / "figures" / name
        if figure is not None:
            save_figure(figure, stem)
            continue
        for ending in (".pdf", ".png"):  # an earlier one may be of other data
            stem.with_suffix(ending).unlink(missing_ok=True)


def _scored(run: Fit, members: Sequence[str]) -> list[str]:
    scored = []
    for member in members:
        with suppress(ValueError):
            member_seats(run, member)
            scored.append(member)
    return scored


def _write_tables(evidence: Evidence, folder: Path, note: str) -> None:
    gains = evidence.gains[:_LARGEST_GAINS]
    fits = evidence.fits.drop(columns=["votes", "parameters", "percent_correct_signalled"])
    for number, (table, printed, caption, method) in enumerate(
        [
            (
                evidence.vote_types,
                None,
                "Types of votes by party-influence metric",
                "Types are in percent of those known. Unanimous roll calls are left out.",
            ),
            (
                evidence.logits,
                None,
                "Logit models predicting Freedom Caucus membership and the vote against Boehner",
                "IRT (corrected) allows for the error in the scores.",
            ),
            (
                gains,
                gains[["congress", "rollnumber", "bill", "question", "description", "gain"]],
                "Roll calls with the largest improvements in classification",
                "Gain is the number of further votes classified correctly.",
            ),
            (evidence.fits, fits, "Fit against the standard model", "All are at the posterior means."),
        ],
        start=1,
    ):
        save_table(
            table, folder / f"table{number}", caption=caption, note=f"{method} {note}", printed=printed
        )
